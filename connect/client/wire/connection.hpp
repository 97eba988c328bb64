#pragma once

#include <httplib.h>

#include <array>
#include <cstddef>
#include <string>

#include "connect/adapter/process.hpp"

namespace retsim::client {

inline constexpr std::size_t max_line_kib = 8;
inline constexpr std::size_t max_head_kib = 64;

// One accepted socket, as the HTTP library reads and writes it. The library buffers a line or a
// header block of any length, so this stream fails once one is too long.
// The library's releases differ in their virtual functions, so those that only some have lack
// `override`.
class Connection final : public httplib::Stream {
 public:
  // Every wait ends once `listener` is shut down.
  Connection(Descriptor socket, const Descriptor& listener)
      : socket_(std::move(socket)), listener_(listener) {}
  ~Connection() override;

  // Called after the head, and whenever the library has decoded some of the body. Up to
  // max_head_kib of chunk framing may follow each call.
  void expect_body_data();
  // 414, 431 or 400 if a limit on the request line, the headers or the framing was exceeded, or 0.
  [[nodiscard]] int get_limit_status() const { return limit_status_; }
  // From now on, write() sends nothing.
  void discard_reply() { is_reply_discarded_ = true; }
  // Unlike write(), it ignores discard_reply().
  bool send_all(std::string_view bytes);
  // Reads and discards the rest of a refused request. Closing with unread input would reset the
  // connection before the client has read the reply.
  void drain_input();

  ssize_t read(char* bytes, std::size_t size) override;
  ssize_t write(const char* bytes, std::size_t size) override;
  // The library would refuse a descriptor above FD_SETSIZE, and needs none.
  [[nodiscard]] socket_t socket() const override { return INVALID_SOCKET; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] bool is_readable() const override { return true; }
  // Each of these is virtual in only some releases of cpp-httplib.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winconsistent-missing-override"
#endif
  // NOLINTBEGIN(modernize-use-override)
  [[nodiscard]] bool is_writable() const { return true; }
  [[nodiscard]] bool wait_readable() const { return true; }
  [[nodiscard]] bool wait_writable() const { return true; }
  [[nodiscard]] time_t duration() const { return 0; }
  // NOLINTEND(modernize-use-override)
#ifdef __clang__
#pragma clang diagnostic pop
#endif

 private:
  [[nodiscard]] bool wait_for_event(short event) const;
  // Returns as recv() does.
  ssize_t fill_buffer();
  void count_input(std::string_view bytes);

  Descriptor socket_;
  const Descriptor& listener_;
  std::array<char, std::size_t{16} << 10U> buffer_{};
  std::string_view unread_;  // Of buffer_.
  bool is_in_head_ = true;
  std::size_t line_count_ = 0;
  std::size_t line_bytes_ = 0;
  std::size_t undecoded_bytes_ = 0;  // Of the head, or since expect_body_data().
  int limit_status_ = 0;
  bool is_reply_discarded_ = false;
};

}  // namespace retsim::client
