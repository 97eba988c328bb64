#include "connect/client/wire/connection.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace retsim::client {
namespace {

// A JVM on a busy machine can pause for long within one request.
constexpr int io_timeout_ms = 60'000;

}  // namespace

// A child that another thread has just forked may hold a copy of the descriptor.
Connection::~Connection() { shutdown(socket_.number(), SHUT_RDWR); }

bool Connection::wait_for_event(short event) const {
  // A listening socket that was shut down reports POLLHUP.
  std::array sockets{pollfd{.fd = socket_.number(), .events = event},
                     pollfd{.fd = listener_.number()}};
  return TEMP_FAILURE_RETRY(poll(sockets.data(), sockets.size(), io_timeout_ms)) > 0 &&
         sockets[1].revents == 0;
}

ssize_t Connection::fill_buffer() {
  if (!wait_for_event(POLLIN)) return -1;
  const ssize_t count = recv(socket_.number(), buffer_.data(), buffer_.size(), MSG_DONTWAIT);
  if (count > 0) unread_ = {buffer_.data(), static_cast<std::size_t>(count)};
  return count;
}

void Connection::expect_body_data() {
  is_in_head_ = false;
  undecoded_bytes_ = 0;
}

void Connection::count_input(std::string_view bytes) {
  undecoded_bytes_ += bytes.size();
  if (undecoded_bytes_ > max_head_kib << 10U) limit_status_ = is_in_head_ ? 431 : 400;
  if (!is_in_head_) return;
  for (const char byte : bytes) {
    if (++line_bytes_ > max_line_kib << 10U) limit_status_ = line_count_ == 0 ? 414 : 431;
    if (byte != '\n') continue;
    line_bytes_ = 0;
    ++line_count_;
  }
}

ssize_t Connection::read(char* bytes, std::size_t size) {
  if (unread_.empty()) {
    if (const ssize_t count = fill_buffer(); count <= 0) return count;
  }
  const std::size_t count = unread_.copy(bytes, size);
  unread_.remove_prefix(count);
  count_input({bytes, count});
  if (limit_status_ == 0) return static_cast<ssize_t>(count);
  discard_reply();
  return -1;
}

ssize_t Connection::write(const char* bytes, std::size_t size) {
  return is_reply_discarded_ || send_all({bytes, size}) ? static_cast<ssize_t>(size) : -1;
}

bool Connection::send_all(std::string_view bytes) {
  while (!bytes.empty()) {
    if (!wait_for_event(POLLOUT)) return false;
    const ssize_t count =
        send(socket_.number(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && errno != EAGAIN) return false;
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void Connection::drain_input() {
  constexpr std::size_t max_drained_bytes = std::size_t{1} << 30U;
  shutdown(socket_.number(), SHUT_WR);
  for (std::size_t total = 0; total < max_drained_bytes && fill_buffer() > 0;) {
    total += unread_.size();
  }
}

}  // namespace retsim::client
