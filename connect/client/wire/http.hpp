#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "connect/adapter/process.hpp"

namespace retsim::client {

inline constexpr std::size_t largest_body_mib = 16;

struct HttpRequest {
  std::string origin;  // "http://127.0.0.1:4711"
  std::string method;
  std::string target;  // As it was sent.
  std::string path;    // Decoded, as the query is.
  std::map<std::string, std::string> query;
  std::map<std::string, std::string> headers;  // By their names in lower case.
  std::string body;

  // Both give "" for one that is absent.
  [[nodiscard]] std::string parameter(const std::string& name) const;
  [[nodiscard]] std::string header(const std::string& name) const;
};

struct HttpReply {
  static constexpr int dropped = 0;  // As a status: the connection closes with no reply.

  int status = 200;
  std::string content_type;
  std::string body;
  std::map<std::string, std::string> headers;
};

// A request that the real service would turn down too.
class Rejection : public std::runtime_error {
 public:
  Rejection(int http_status, std::string error_code, const std::string& message)
      : std::runtime_error{message}, status(http_status), code(std::move(error_code)) {}

  int status;
  std::string code;  // "NoSuchKey", "CommitFailedException"
};

// A request that only retsim cannot answer, so that nothing can be concluded from the run.
class Unserved : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Binds a TCP socket to 127.0.0.1 and listens. Port 0 selects a free one. Returns -1 and sets errno
// on failure. Async-signal-safe.
int listen_on_loopback(const Descriptor& socket, int port);
int get_local_port(const Descriptor& socket);
// "http://127.0.0.1:4711"
std::string format_origin(int port);

// Answers the connections to a listening socket for as long as it exists.
class HttpServer {
 public:
  // Called on many threads at once.
  using Handler = std::function<HttpReply(const HttpRequest&)>;

  HttpServer(Descriptor listener, Handler handler);
  ~HttpServer();

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace retsim::client
