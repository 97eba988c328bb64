#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "base/deadline.hpp"
#include "connect/adapter/hello.hpp"
#include "model/subject.hpp"

namespace retsim {

struct AdapterOptions {
  std::string command;  // For /bin/sh.
  // The longest wait for one reply. Starting up and answering `hello` may take twice as long.
  Duration timeout = std::chrono::seconds{30};
  DeclaredSettings settings;  // These override what `hello` declares.
  // The end of --time. A reply that is not there shortly afterwards throws WaitCancelled.
  Deadline deadline = Deadline::max();
};

// As Subject::flag().
std::string flag_of(const AdapterOptions& options);

// An outside process that speaks the protocol. For one thread at a time. A method that throws
// SubjectFailure stops the process first. The message has the request, the reply and standard
// error.
class Adapter final : public Subject {
 public:
  // Starts the command and exchanges `hello`.
  explicit Adapter(AdapterOptions options);
  ~Adapter() override;

  [[nodiscard]] const Hello& hello() const { return hello_; }

  // Pipelines the requests. One that needs an op or an extension that `hello` did not announce is
  // answered Unsupported without being sent.
  std::vector<Reply> ask(std::span<const Request> requests) const override;
  [[nodiscard]] std::string flag() const override { return flag_of(options_); }
  [[nodiscard]] const Rules& settings() const override { return settings_; }

  // Ends its input and lets it exit. Throws SubjectFailure if it wrote after its last reply.
  void finish();

 private:
  class Conversation;

  [[nodiscard]] std::string_view op_for(const Request& request) const;
  [[nodiscard]] std::string why_unsupported(const Request& request) const;

  AdapterOptions options_;
  std::unique_ptr<Conversation> conversation_;
  Hello hello_;
  Rules settings_;
  mutable bool has_backup_ = false;
};

}  // namespace retsim
