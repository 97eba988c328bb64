#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/deadline.hpp"
#include "base/secrets.hpp"
#include "connect/adapter/hello.hpp"
#include "connect/client/spawner.hpp"
#include "connect/client/wire/http.hpp"

namespace retsim::client {

struct Launch {
  std::string command;   // For /bin/sh.
  bool is_warm = false;  // It is an adapter with the op `client`, and is started only once.
  // The longest silence of a client. Its start may take twice as long.
  Duration timeout = std::chrono::seconds{30};
  bool is_sandboxed = true;
  Deadline deadline = Deadline::max();  // A run that is still in flight then is cancelled.
};

// The world, as one run of a client meets it.
struct Host {
  Variables variables;  // What the job is to do.
  HttpServer::Handler serve;
  std::function<bool()> has_killed;
  // Whether a request has failed that will fail again, however often the client retries it.
  std::function<bool()> has_lasting_failure;
};

struct Ending {
  enum class Kind : std::uint8_t { succeeded, failed, killed, hung, cancelled };

  Kind kind{};
  std::string how;  // "exited with status 1"
  std::string output_tail;
};

// Runs a client, one run at a time, with a server and an environment of its own.
class Launcher {
 public:
  explicit Launcher(std::string_view command) : redactor_(command) {}
  virtual ~Launcher() = default;

  // Redacts the secrets in something that the client wrote or sent.
  [[nodiscard]] std::string redact(std::string_view text) const { return redactor_.redact(text); }

  // No request reaches the host once this has returned. Both throw SubjectFailure, or Error
  // if the sandbox cannot be created.
  virtual Ending run(const Host& host) = 0;
  // What it says of itself. Only an adapter can say anything. May throw WaitCancelled.
  virtual Hello hello() { return {}; }

 private:
  Redactor redactor_;
};

std::unique_ptr<Launcher> make_launcher(const Launch& launch, const Spawner& spawner);

}  // namespace retsim::client
