#include "connect/client/wire/http.hpp"

#include <fmt/core.h>
#include <httplib.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <optional>
#include <thread>
#include <vector>

#include "base/text.hpp"
#include "connect/client/wire/connection.hpp"

namespace retsim::client {
namespace {

// Further connections wait in the kernel's queue.
constexpr std::size_t max_concurrent_requests = 16;
constexpr std::size_t max_body_bytes = largest_body_mib << 20U;
constexpr std::size_t large_body_bytes = std::size_t{256} << 10U;

std::string value_or_empty(const std::map<std::string, std::string>& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? "" : found->second;
}

std::map<std::string, std::string> parse_query(std::string text) {
  std::ranges::replace(text, '+', ' ');
  std::map<std::string, std::string> query;
  for (const std::string_view pair : split(text, '&')) {
    if (pair.empty()) continue;
    const std::size_t equals = std::min(pair.find('='), pair.size());
    query[percent_decoded(pair.substr(0, equals))] =
        percent_decoded(pair.substr(std::min(equals + 1, pair.size())));
  }
  return query;
}

std::string describe_refusal(int status) {
  if (status == 413) return fmt::format("The body is over {} MiB.\n", largest_body_mib);
  if (status == 414) return fmt::format("The request line is over {} KiB.\n", max_line_kib);
  if (status != 431) return "This is not a well-formed HTTP request.\n";
  return fmt::format("A header is over {} KiB, or all together are over {} KiB.\n", max_line_kib,
                     max_head_kib);
}

// Parses and answers one request at a time with the HTTP library, whose own sockets and threads are
// not used: they cannot listen in another network namespace, and do not bound their memory.
class RequestProcessor : private httplib::Server {
 public:
  RequestProcessor(std::string origin, const HttpServer::Handler& handler)
      : origin_(std::move(origin)), handler_(handler) {
    Put("/", [this](const httplib::Request& parsed, httplib::Response& response,
                    const httplib::ContentReader& reader) {
      // The library omits the body of a reply to HEAD.
      if (request_.method == "HEAD") const_cast<httplib::Request&>(parsed).method = "HEAD";
      answer_request(reader, response);
    });
    set_error_handler(httplib::Server::Handler{[](const auto& /*parsed*/, auto& response) {
      if (response.body.empty())
        response.set_content(describe_refusal(response.status), "text/plain");
    }});
  }

  // A connection carries one request, because an idle one would hold a thread.
  void serve_connection(Connection& connection) {
    connection_ = &connection;
    is_request_read_ = false;
    call_library(*this, connection, [this](httplib::Request& parsed) { take_head(parsed); });
    request_ = {};
    if (const int status = connection.get_limit_status(); status != 0) {
      const std::string body = describe_refusal(status);
      connection.send_all(
          fmt::format("HTTP/1.1 {} Refused\r\nConnection: close\r\nContent-Type: text/plain\r\n"
                      "Content-Length: {}\r\n\r\n{}",
                      status, body.size(), body));
    }
    if (!is_request_read_) connection.drain_input();
  }

 private:
  // Later releases of the library also take the connection's addresses.
  template <typename Self>
  static void call_library(Self& self, Connection& connection,
                           const std::function<void(httplib::Request&)>& on_head) {
    bool is_closed = false;
    if constexpr (requires { self.process_request(connection, true, is_closed, on_head); }) {
      self.process_request(connection, true, is_closed, on_head);
    } else {
      self.process_request(connection, "", 0, "", 0, true, is_closed, on_head);
    }
  }

  void take_head(httplib::Request& parsed) {
    connection_->expect_body_data();
    const std::size_t mark = parsed.target.find('?');
    request_ = {.origin = origin_,
                .method = parsed.method,
                .target = parsed.target,
                .path = percent_decoded(parsed.target.substr(0, mark))};
    if (mark != std::string::npos) request_.query = parse_query(parsed.target.substr(mark + 1));
    for (const auto& [name, value] : parsed.headers) request_.headers[lower_case(name)] = value;
    // Every request takes the one route, so that the same limit applies to the body of any method.
    parsed.method = "PUT";
    parsed.path = "/";
    // Or the library would parse forms, and cut and compress replies, which no store does.
    parsed.headers.erase("Content-Type");
    parsed.headers.erase("Accept-Encoding");
    parsed.ranges.clear();
    if (!parsed.has_header("Content-Length") && !parsed.has_header("Transfer-Encoding")) {
      parsed.set_header("Content-Length", "0");
    }
  }

  // Returns an HTTP status. The limit applies after any transfer or content encoding is undone.
  int read_body(const httplib::ContentReader& reader) {
    const std::int64_t length = parse_integer(request_.header("content-length")).value_or(0);
    bool is_too_large = std::cmp_greater(length, max_body_bytes);
    if (is_too_large) return 413;
    is_request_read_ = reader([&](const char* bytes, std::size_t count) {
      connection_->expect_body_data();
      is_too_large = request_.body.size() + count > max_body_bytes;
      if (is_too_large) return false;
      // Growing by doubling would leave the allocator holding as much again in each thread.
      if (request_.body.size() > large_body_bytes) request_.body.reserve(max_body_bytes);
      request_.body.append(bytes, count);
      return true;
    });
    return is_too_large ? 413 : is_request_read_ ? 200 : 400;
  }

  void answer_request(const httplib::ContentReader& reader, httplib::Response& response) {
    response.status = read_body(reader);
    if (response.status >= 400) return;
    const HttpReply reply = handler_(request_);
    if (reply.status == HttpReply::dropped) return connection_->discard_reply();
    response.status = reply.status;
    for (const auto& [name, value] : reply.headers) response.set_header(name, value);
    if (!reply.content_type.empty()) response.set_content(reply.body, reply.content_type);
  }

  std::string origin_;
  const HttpServer::Handler& handler_;
  Connection* connection_ = nullptr;
  HttpRequest request_;
  bool is_request_read_ = false;
};

}  // namespace

std::string HttpRequest::parameter(const std::string& name) const {
  return value_or_empty(query, name);
}

std::string HttpRequest::header(const std::string& name) const {
  return value_or_empty(headers, name);
}

int listen_on_loopback(const Descriptor& socket, int port) {
  const int enabled = 1;
  setsockopt(socket.number(), IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
  // The kernel keeps a connection until it has data, so a client's idle pool holds no thread.
  const int idle_seconds = 3600;
  setsockopt(socket.number(), IPPROTO_TCP, TCP_DEFER_ACCEPT, &idle_seconds, sizeof idle_seconds);
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<std::uint16_t>(port)),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (bind(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return -1;
  }
  return listen(socket.number(), SOMAXCONN);
}

int get_local_port(const Descriptor& socket) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(socket.number(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

std::string format_origin(int port) { return fmt::format("http://127.0.0.1:{}", port); }

class HttpServer::Listener {
 public:
  Listener(Descriptor socket, Handler handler)
      : socket_(std::move(socket)), handler_(std::move(handler)) {}

  // Shutting the socket down ends every wait of the workers.
  ~Listener() { shutdown(socket_.number(), SHUT_RDWR); }

  void start_workers() {
    while (workers_.size() < max_concurrent_requests) {
      workers_.emplace_back([this] { accept_connections(); });
    }
  }

 private:
  void accept_connections() {
    std::optional<RequestProcessor> processor;  // Most workers never need one.
    while (true) {
      Descriptor accepted{accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC)};
      if (!accepted.is_open()) {
        if (errno == EINVAL) return;
        std::this_thread::sleep_for(std::chrono::milliseconds{1});  // Out of descriptors, perhaps.
        continue;
      }
      if (!processor) processor.emplace(format_origin(get_local_port(socket_)), handler_);
      Connection connection{std::move(accepted), socket_};
      processor->serve_connection(connection);
    }
  }

  Descriptor socket_;
  Handler handler_;
  std::vector<std::jthread> workers_;
};

HttpServer::HttpServer(Descriptor listener, Handler handler)
    : listener_(std::make_unique<Listener>(std::move(listener), std::move(handler))) {
  listener_->start_workers();
}

HttpServer::~HttpServer() = default;

}  // namespace retsim::client
