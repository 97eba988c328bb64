#include "connect/client/launcher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <optional>

#include "base/text.hpp"
#include "base/tree/json.hpp"
#include "connect/adapter/lines.hpp"
#include "connect/adapter/process.hpp"
#include "model/subject.hpp"
#include "model/time/time_text.hpp"

namespace retsim::client {
namespace {

using Clock = Process::Clock;

constexpr std::chrono::milliseconds tick{10};
constexpr int timeouts_in_a_run = 20;
constexpr int timeouts_after_lasting_failure = 2;

Ending make_cancelled_ending() {
  return {Ending::Kind::cancelled, "is stopped before it has finished"};
}

// Passes requests to the host of the current run, one at a time, and times the client's silences.
class Door {
 public:
  explicit Door(Duration timeout) : timeout_(timeout) {}

  void open(const Host* host) {
    const std::scoped_lock lock{mutex_};
    host_ = host;
    opened_ = Clock::now();
    heard_ = opened_ + timeout_;
    retry_deadline_ = Deadline::max();
  }
  void close() { open(nullptr); }

  [[nodiscard]] bool has_killed() {
    const std::scoped_lock lock{mutex_};
    return host_ != nullptr && host_->has_killed();
  }
  // Why the client counts as hung, or "".
  [[nodiscard]] std::string hang() {
    const std::scoped_lock lock{mutex_};
    if (Clock::now() > heard_ + timeout_) return "was silent for longer than --timeout";
    if (Clock::now() > retry_deadline_)
      return "was still retrying after " + to_text(timeouts_after_lasting_failure * timeout_);
    if (Clock::now() < opened_ + timeouts_in_a_run * timeout_) return "";
    return "was still running after " + to_text(timeouts_in_a_run * timeout_);
  }

  // Stops serving any earlier listener.
  void start_server(Descriptor listener) {
    server_.emplace(std::move(listener),
                    [this](const HttpRequest& request) { return serve(request); });
  }

 private:
  HttpReply serve(const HttpRequest& request) {
    const std::scoped_lock lock{mutex_};
    if (host_ == nullptr) return {403, "text/plain", "No run is in progress.\n"};
    heard_ = Clock::now();
    HttpReply reply = host_->serve(request);
    if (host_->has_killed() || host_->has_lasting_failure()) {
      retry_deadline_ =
          std::min(retry_deadline_, heard_ + timeouts_after_lasting_failure * timeout_);
    }
    return reply;
  }

  Duration timeout_;
  std::mutex mutex_;
  const Host* host_ = nullptr;
  Clock::time_point opened_;
  Clock::time_point heard_;
  Deadline retry_deadline_;
  std::optional<HttpServer> server_;
};

class ColdLauncher final : public Launcher {
 public:
  ColdLauncher(Launch launch, const Spawner& spawner)
      : Launcher(launch.command), launch_(std::move(launch)), spawner_(spawner) {}

  Ending run(const Host& host) override {
    if (should_stop(launch_.deadline)) return make_cancelled_ending();
    Door door{launch_.timeout};
    door.open(&host);
    // A new listener, so that a late request cannot reach the next run.
    ClientProcess client = spawner_.start_client(host.variables);
    door.start_server(std::move(client.listener));
    Process& process = *client.process;
    std::string hang;
    for (std::string_view nothing; !process.output_ended() && hang.empty(); hang = door.hang()) {
      if (door.has_killed()) break;
      if (should_stop(launch_.deadline)) return make_cancelled_ending();
      process.exchange(nothing, Clock::now() + tick);
    }
    const bool has_exited = process.output_ended();
    const std::string how =
        process.stop(has_exited ? Clock::now() + launch_.timeout : Clock::now());
    if (is_interrupted()) return make_cancelled_ending();  // The signal may have reached it too.
    const std::string output_tail = redact(process.error_tail());
    if (door.has_killed()) return {Ending::Kind::killed, "is killed", output_tail};
    if (!has_exited) return {Ending::Kind::hung, hang, output_tail};
    const bool succeeded = how == "exited with status 0";
    return {succeeded ? Ending::Kind::succeeded : Ending::Kind::failed, how, output_tail};
  }

 private:
  Launch launch_;
  const Spawner& spawner_;
};

// An adapter is not really killed: the host turns down the rest of its requests.
class WarmLauncher final : public Launcher {
 public:
  WarmLauncher(Launch launch, const Spawner& spawner)
      : Launcher(launch.command),
        launch_(std::move(launch)),
        spawner_(spawner),
        door_(launch_.timeout) {}

  Hello hello() override {
    if (process_) return hello_;
    ClientProcess client = spawner_.start_client({});
    process_ = std::move(client.process);
    server_variables_ = std::move(client.server_variables);
    lines_ = {};
    door_.close();
    door_.start_server(std::move(client.listener));
    const Ending ending = ask({{"op", "hello"}, {"protocol", 1}},
                              [&](Cursor reply) { hello_ = protocol::read_hello(reply); });
    if (ending.kind == Ending::Kind::cancelled) {
      throw WaitCancelled{"Time ran out before the client had started. Raise --time."};
    }
    if (ending.kind != Ending::Kind::succeeded) {
      throw SubjectFailure{fmt::format("the adapter did not answer `hello`: it {}.\n{}", ending.how,
                                       ending.output_tail)};
    }
    hello_.name = redact(hello_.name);
    if (std::ranges::count(hello_.ops, "client") > 0) return hello_;
    throw SubjectFailure{"--job needs an adapter that offers the op `client`. Or use --client."};
  }

  Ending run(const Host& host) override {
    try {
      hello();
    } catch (const WaitCancelled&) {
      return make_cancelled_ending();
    }
    Variables variables = host.variables;
    variables.insert_range(server_variables_);
    door_.open(&host);
    Ending ending = ask({{"op", "client"}, {"env", variables}}, [](Cursor /*reply*/) {});
    if (door_.has_killed() && ending.kind != Ending::Kind::cancelled)
      ending = {Ending::Kind::killed, "is killed", ending.output_tail};
    door_.close();
    return ending;
  }

 private:
  Ending ask(Value request, const std::function<void(Cursor)>& read) {
    const std::string line = json_line(request.add("id", ++asked_)) + '\n';
    std::string hang;
    for (std::string_view unsent = line; !process_->output_ended() && hang.empty();
         hang = door_.hang()) {
      if (should_stop(launch_.deadline)) break;
      lines_.append(process_->exchange(unsent, Clock::now() + tick));
      if (const auto reply = lines_.next()) return ending_in(reply->text, read);
    }
    const std::unique_ptr<Process> ended = std::move(process_);
    const std::string how =
        ended->stop(hang.empty() && !is_interrupted()
                        ? std::min(Clock::now() + launch_.timeout, launch_.deadline)
                        : Deadline{});
    if (hang.empty() && should_stop(launch_.deadline)) return make_cancelled_ending();
    if (hang.empty()) return {Ending::Kind::failed, how, redact(ended->error_tail())};
    return {Ending::Kind::hung, hang, redact(ended->error_tail())};
  }

  Ending ending_in(std::string_view line, const std::function<void(Cursor)>& read) {
    try {
      const Tree tree = parse_json(line, {.max_depth = 32});
      const Cursor reply{tree};
      if (reply["id"].integer() != asked_) reply["id"].fail("it is not the request's.");
      for (const char* key : {"error", "unsupported"}) {
        if (!reply.find(key)) continue;
        return {Ending::Kind::failed, "answered " + in_quotes(redact(reply[key].text())),
                redact(process_->error_tail())};
      }
      read(reply);
      return {Ending::Kind::succeeded, "answered that it succeeded",
              redact(process_->error_tail())};
    } catch (const Error& error) {
      door_.close();
      throw SubjectFailure{fmt::format("the adapter wrote {}, which is no reply: {}\n{}",
                                       in_quotes(redact(line)), redact(error.what()),
                                       redact(process_->error_tail()))};
    }
  }

  Launch launch_;
  const Spawner& spawner_;
  Door door_;
  Variables server_variables_;
  std::unique_ptr<Process> process_;
  protocol::LineBuffer lines_;
  Hello hello_;
  std::int64_t asked_ = 0;
};

}  // namespace

std::unique_ptr<Launcher> make_launcher(const Launch& launch, const Spawner& spawner) {
  if (launch.is_warm) return std::make_unique<WarmLauncher>(launch, spawner);
  return std::make_unique<ColdLauncher>(launch, spawner);
}

}  // namespace retsim::client
