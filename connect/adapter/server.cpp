#include "connect/adapter/server.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/decoder.hpp"
#include "base/text.hpp"
#include "base/tree/json.hpp"
#include "connect/adapter/codec.hpp"
#include "connect/adapter/hello.hpp"
#include "connect/adapter/lines.hpp"

namespace retsim {
namespace {

using namespace protocol;

constexpr std::size_t block_bytes = std::size_t{1} << 16U;
// A line that is too long is passed over, but one that is longer than this may never end.
constexpr std::size_t most_skipped_mib = 256;

class Server {
 public:
  explicit Server(const Variant& variant) : variant_(&variant) {}

  void answer(const LineBuffer::Line& line, std::string& output) const {
    Value reply = Value::Map{};
    try {
      const Tree request = parse(line, reply);
      answer(Cursor{request}, reply);
    } catch (const Error& error) {
      write_reply(reply, Refused{error.what()});
    }
    output += json_line(reply);
    output += '\n';
  }

 private:
  // Copies the id into the reply, even that of a faulty line where it can.
  static Tree parse(const LineBuffer::Line& line, Value& reply) {
    if (line.too_long) {
      throw Error{fmt::format("the line is longer than the limit of {} MiB.", longest_line_mib)};
    }
    try {
      Tree tree = parse_line(line.text);
      const Cursor request{tree};
      const std::optional<Cursor> id = request.find("id");
      if (request.has("id")) reply.add("id", id ? id->value() : Value{});
      return tree;
    } catch (const Error&) {
      if (const std::optional<Value> id = salvage_id(line.text)) reply.add("id", *id);
      throw;
    }
  }

  void answer(Cursor request, Value& reply) const {
    const std::string op = request["op"].text();
    if (op == "hello") {
      write_hello(reply, hello());
    } else if (std::ranges::find(ops_, op) == ops_.end()) {
      write_reply(
          reply, Unsupported{fmt::format("there is no op {}. {}The ops are hello, {}.",
                                         in_quotes(op), did_you_mean(op, ops_), join(ops_, ", "))});
    } else {
      write_reply(reply, decide(read_request(op, request)));
    }
  }

  [[nodiscard]] Reply decide(const Request& request) const {
    Reply reply = variant_->answer(request);
    const auto* refused = std::get_if<Refused>(&reply);
    if (refused != nullptr && std::holds_alternative<VacuumRequest>(request)) {
      return VacuumReply{.error = refused->why};  // The empty lists say that nothing was touched.
    }
    return reply;
  }

  [[nodiscard]] Hello hello() const {
    Hello hello{.name = "retsim " + variant_->name(),
                .ops = ops_,
                .tzdata = tzdata_version(),
                .extensions = all_extensions(),
                .settings = settings_of(variant_->rules())};
    hello.ops.insert(hello.ops.begin(), "hello");
    return hello;
  }

  const Variant* variant_;
  std::vector<std::string> ops_ = all_ops();
};

// Waits for some input. Empty at its end.
std::string_view read_some(int input, std::string& buffer) {
  while (true) {
    const ssize_t count = ::read(input, buffer.data(), buffer.size());
    if (count >= 0) return {buffer.data(), static_cast<std::size_t>(count)};
    if (errno == EAGAIN) {
      pollfd readable{.fd = input, .events = POLLIN};
      poll(&readable, 1, -1);
    } else if (errno != EINTR) {
      throw Error{fmt::format("standard input cannot be read: {}.", std::strerror(errno))};
    }
  }
}

bool is_saved_file(int input) {
  struct stat status{};
  return fstat(input, &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

void serve(const Variant& variant, int input, const std::function<void(std::string_view)>& send) {
  const Server server{variant};
  LineBuffer lines;
  std::string output;
  bool has_answered = false;
  const auto answer = [&](std::string_view bytes) {
    lines.append(bytes);
    while (const std::optional<LineBuffer::Line> line = lines.next()) server.answer(*line, output);
    has_answered = has_answered || !output.empty();
    if (!output.empty()) send(output);
    output.clear();
    if (lines.skipped_bytes() > most_skipped_mib << 20U) {
      throw Error{
          fmt::format("standard input: a line has not ended after {} MiB. Write one JSON "
                      "object on each line.",
                      most_skipped_mib)};
    }
  };

  std::string buffer(block_bytes, '\0');
  std::string_view bytes = read_some(input, buffer);
  for (Decoder decoder{bytes, "standard input"};; bytes = read_some(input, buffer)) {
    std::string text = decoder.decode(bytes, bytes.empty());
    // Only a saved file is UTF-16, and its lines may end in CR alone.
    if (decoder.converts()) std::ranges::replace(text, '\r', '\n');
    answer(text);
    if (bytes.empty()) break;
  }
  answer("\n");  // The last line needs no end.
  // A program may hang up without asking anything, but an empty file of requests is a mistake.
  if (!has_answered && is_saved_file(input)) {
    throw Error{"standard input: the file is empty. Check that it was saved completely."};
  }
}

}  // namespace retsim
