#include "connect/adapter/lines.hpp"

#include "base/decoder.hpp"
#include "base/text.hpp"

namespace retsim::protocol {

void LineBuffer::append(std::string_view bytes) {
  bytes_.erase(0, taken_);
  searched_ -= taken_;
  taken_ = 0;
  bytes_ += bytes;
}

std::optional<LineBuffer::Line> LineBuffer::next() {
  while (taken_ < bytes_.size()) {
    const std::size_t end = bytes_.find('\n', searched_);
    const bool ended = end != std::string::npos;
    std::string_view text = unfinished().substr(0, end - taken_);
    searched_ = ended ? end + 1 : bytes_.size();
    const bool too_long = text.size() > longest_line_mib << 20U;
    const bool skipping = skipped_ > 0;
    if (!ended && !too_long && !skipping) break;

    taken_ = searched_;
    skipped_ = ended ? 0 : skipped_ + text.size();
    if (skipping) continue;
    text = trim(without_byte_order_mark(text));
    if (too_long || !text.empty()) return Line{text, too_long};
  }
  return {};
}

std::string_view LineBuffer::unfinished() const { return std::string_view{bytes_}.substr(taken_); }

}  // namespace retsim::protocol
