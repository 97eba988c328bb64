#include "connect/adapter/adapter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/secrets.hpp"
#include "base/text.hpp"
#include "base/tree/json.hpp"
#include "connect/adapter/codec.hpp"
#include "connect/adapter/lines.hpp"
#include "connect/adapter/process.hpp"
#include "connect/adapter/shell_command.hpp"
#include "model/time/time_text.hpp"

namespace retsim {
namespace {

using namespace protocol;
using namespace std::chrono_literals;
using Clock = Process::Clock;

constexpr auto time_to_exit = 2s;
// For the requests that are in flight when --time ends.
constexpr auto deadline_grace_period = 3s;
constexpr auto interrupt_poll_interval = 50ms;

std::string excerpt(std::string_view line, std::size_t most_bytes) {
  if (line.empty()) return "(none)";
  if (line.size() <= most_bytes) return printable(line);
  return fmt::format("{}... ({})", printable(line.substr(0, most_bytes)),
                     count_of(line.size(), "byte"));
}

std::string last_lines(std::string_view text) {
  constexpr std::size_t most_lines = 20;
  if (trim(text).empty()) return " (empty)";
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  std::string shown;
  for (const std::string_view line : std::span{lines}.last(std::min(lines.size(), most_lines))) {
    shown += "\n    " + printable(line);
  }
  return shown;
}

// Tells a reply that leaves out its id from a log line that happens to be JSON.
bool looks_like_reply(Cursor line) {
  constexpr std::array keys{"error",   "unsupported",       "protocol",      "ops",     "valid",
                            "label",   "delete_before",     "backup_before", "dropped", "schedule",
                            "orphans", "expired_snapshots", "expired_files", "moved",   "policies"};
  return std::ranges::any_of(keys, [&](const char* key) { return line.has(key); });
}

Tree parse_reply(std::string_view line) {
  try {
    Tree tree = parse_line(line);
    if (Cursor{tree}.find("id") || looks_like_reply(Cursor{tree})) return tree;
    throw Error{"the line is not a reply to the request."};
  } catch (const Error& error) {
    throw Error{fmt::format("{} Standard output is for replies alone; logs go to standard error.",
                            error.what())};
  }
}

void check_id(Cursor reply, std::int64_t expected) {
  const std::optional<std::string> id = reply.find("id", read_as_text);
  if (!id || *id == std::to_string(expected)) return;
  throw Error{fmt::format("the reply has id {}, not {}. Reply once to each request, in order.",
                          in_quotes(*id), expected)};
}

bool has(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

// Numbered lines to the process, and one line back for each.
class Adapter::Conversation {
 public:
  explicit Conversation(const AdapterOptions& options)
      : redactor_(options.command),
        process_({options.command}),
        cancel_at_(std::min(options.deadline, Deadline::max() - deadline_grace_period) +
                   deadline_grace_period) {}

  void queue(const std::function<void(Value&)>& write) {
    Value line{{"id", ++last_queued_}};
    write(line);
    queued_ += json_line(line);
    queued_ += '\n';
  }

  // Sends what is queued, and passes each reply in turn to `read`, which may throw Error.
  void flush(Duration timeout, const std::function<void(Cursor)>& read) {
    const std::string requests = std::exchange(queued_, {});
    std::string_view unsent = requests;
    for (std::string_view unanswered = requests; !unanswered.empty();) {
      const std::string_view request = unanswered.substr(0, unanswered.find('\n'));
      const std::string_view reply = await_line(unsent, timeout, request);
      try {
        const Tree tree = parse_reply(reply);
        check_id(Cursor{tree}, ++last_answered_);
        read(Cursor{tree});
      } catch (const Error& error) {
        throw failure(fmt::format("broke the protocol: {}", error.what()), request, reply);
      }
      unanswered.remove_prefix(request.size() + 1);
    }
  }

  // Ends the process. Returns whatever it wrote after its last reply.
  std::string hang_up() {
    if (is_cancelled_) return "";  // Late replies are no fault.
    process_.end_input();
    const Clock::time_point deadline = Clock::now() + time_to_exit;
    std::string_view nothing;
    std::string surplus{lines_.unfinished()};
    while (trim(surplus).empty() && !process_.output_ended() && Clock::now() < deadline) {
      surplus = process_.exchange(nothing, deadline);
    }
    process_.stop(deadline);
    return std::string{trim(surplus)};
  }

  SubjectFailure failure(std::string_view cause, std::string_view request, std::string_view reply) {
    process_.stop();
    return SubjectFailure{
        fmt::format("the adapter {}\n  request: {}\n  reply:   {}\n  standard error:{}\n"
                    "docs/protocol.md says what an adapter must do.",
                    redact(cause), excerpt(request, 8000), excerpt(redact(reply), 500),
                    last_lines(redact(process_.error_tail())))};
  }

  [[nodiscard]] std::string redact(std::string_view output) const {
    return redactor_.redact(output);
  }

 private:
  std::string_view await_line(std::string_view& unsent, Duration timeout,
                              std::string_view request) {
    const Clock::time_point deadline = Clock::now() + timeout;
    for (bool late = false;; late = Clock::now() >= deadline) {
      if (const std::optional<LineBuffer::Line> line = lines_.next()) {
        if (!line->too_long) return line->text;
        throw failure(fmt::format("sent a reply over the limit of {} MiB.", longest_line_mib),
                      request, line->text);
      }
      if (should_stop(cancel_at_)) throw cancel_request(request);
      if (process_.output_ended()) throw ended_early(request);
      if (late) throw silent(timeout, request);
      lines_.append(
          process_.exchange(unsent, std::min(deadline, Clock::now() + interrupt_poll_interval)));
    }
  }

  WaitCancelled cancel_request(std::string_view request) {
    is_cancelled_ = true;
    return WaitCancelled{failure("had sent no reply when --time ran out. Raise --time, and check "
                                 "that it flushes each reply.",
                                 request, lines_.unfinished())
                             .what()};
  }

  SubjectFailure ended_early(std::string_view request) {
    const std::string ending = process_.stop(Clock::now() + time_to_exit);
    return failure(fmt::format("ended its output without replying, and {}.", ending), request,
                   lines_.unfinished());
  }

  SubjectFailure silent(Duration timeout, std::string_view request) {
    return failure(fmt::format("sent no reply within {}. It must end each reply with a newline and "
                               "flush it; if it is only slow, raise --timeout.",
                               to_text(timeout)),
                   request, lines_.unfinished());
  }

  Redactor redactor_;
  Process process_;
  Deadline cancel_at_;
  bool is_cancelled_ = false;
  LineBuffer lines_;
  std::string queued_;
  std::int64_t last_queued_ = 0;
  std::int64_t last_answered_ = 0;
};

Adapter::Adapter(AdapterOptions options) : options_(std::move(options)) {
  if (trim(options_.command).empty()) {
    throw Error{"the adapter's command is empty. Give one such as 'python3 adapter.py'."};
  }
  apply_settings(options_.settings, settings_);  // Bad usage is refused before anything starts.
  conversation_ = std::make_unique<Conversation>(options_);
  conversation_->queue([](Value& line) { line.add("op", "hello"); });
  conversation_->flush(2 * options_.timeout, [&](Cursor reply) {
    hello_ = read_hello(reply);
    hello_.name = conversation_->redact(hello_.name);
    apply_settings(hello_.settings, settings_);
  });
  apply_settings(options_.settings, settings_);
}

Adapter::~Adapter() { conversation_->hang_up(); }

// The extension `vacuum_context` can carry a direct call too.
std::string_view Adapter::op_for(const Request& request) const {
  const std::string_view op = op_of(request);
  const bool needs_detour = std::holds_alternative<VacuumRequest>(request) &&
                            !has(hello_.ops, op) && has(hello_.extensions, "vacuum_context");
  return needs_detour ? "vacuum" : op;
}

std::string Adapter::why_unsupported(const Request& request) const {
  const std::string_view op = op_for(request);
  if (op.empty()) return "the protocol has no such request";
  if (!has(hello_.ops, op)) return fmt::format("`{}` is not among its ops", op);
  for (const std::string& extension : extensions_of(op, request)) {
    if (has(hello_.extensions, extension)) continue;
    return fmt::format("`{}` is not among its extensions", extension);
  }
  return "";
}

std::vector<Reply> Adapter::ask(std::span<const Request> requests) const {
  std::vector<Reply> replies(requests.size());
  std::vector<std::size_t> sent;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    if (std::string why = why_unsupported(requests[index]); !why.empty()) {
      replies[index] = Unsupported{std::move(why)};
      continue;
    }
    const Request& request = requests[index];
    conversation_->queue([&](Value& line) { write_request(line, op_for(request), request); });
    sent.push_back(index);
  }
  auto next = sent.begin();
  conversation_->flush(options_.timeout, [&](Cursor line) {
    const std::size_t index = *next++;
    replies[index] = read_reply(requests[index], line);
    std::visit(
        [&](auto& reply) {
          if constexpr (requires { reply.why; }) reply.why = conversation_->redact(reply.why);
        },
        replies[index]);
    // A null may be left out. So once an adapter has named `backup_before`, a reply without that
    // key means that the backup failed.
    if (auto* retention = std::get_if<RetentionReply>(&replies[index])) {
      has_backup_ = has_backup_ || retention->has_backup;
      retention->has_backup = has_backup_;
    }
  });
  return replies;
}

std::string flag_of(const AdapterOptions& options) {
  std::string flag = format_command_option("--against", options.command);
  if (options.timeout > AdapterOptions{}.timeout) {
    flag += " --timeout " + shell_word(to_text(options.timeout));
  }
  for (const auto& [name, value] : options.settings) {
    flag += fmt::format(" --setting {}={}", name, value);
  }
  return flag;
}

void Adapter::finish() {
  if (const std::string surplus = conversation_->hang_up(); !surplus.empty()) {
    throw conversation_->failure(
        "wrote to standard output after its last reply; logs go to standard error.", "", surplus);
  }
}

}  // namespace retsim
