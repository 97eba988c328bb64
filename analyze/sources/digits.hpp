#pragma once

#include <cstdint>

#include "base/short_text.hpp"

namespace retsim::optimizer {

// Eight characters at once, checked against a shape such as "29:59:59", in which each digit is the
// greatest that may stand there.
class Digits {
 public:
  struct Shape {
    consteval Shape(const char (&shape)[9]) {  // NOLINT(google-explicit-constructor)
      for (int i = 7; i >= 0; --i) {
        const bool is_digit = shape[i] >= '0' && shape[i] <= '9';
        zeros = zeros << 8 | static_cast<std::uint8_t>(is_digit ? '0' : shape[i]);
        headroom = headroom << 8 | (0x7f - (is_digit ? shape[i] - '0' : 0));
      }
    }
    std::uint64_t zeros = 0;
    std::uint64_t headroom = 0;  // Adding it sets the top bit of any byte that is out of range.
  };

  Digits(const char* text, Shape shape) {
    const std::uint64_t word = eight_bytes_at(text) ^ shape.zeros;
    misfits_ = (word | (word + shape.headroom)) & 0x8080808080808080;
    pairs_ = word * 10 + (word >> 8);
  }

  [[nodiscard]] bool fits() const { return misfits_ == 0; }
  // The two-digit number that starts at `index`.
  [[nodiscard]] unsigned pair(int index) const { return (pairs_ >> (8 * index)) & 0xff; }

 private:
  std::uint64_t misfits_;
  std::uint64_t pairs_;
};

}  // namespace retsim::optimizer
