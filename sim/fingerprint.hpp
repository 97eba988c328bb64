#pragma once

#include <bit>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "model/time/instant.hpp"

namespace retsim::sim {

// A 64-bit hash that is the same under every compiler and library, as std::hash is not.
class Fingerprint {
 public:
  [[nodiscard]] std::uint64_t value() const { return state_; }

  template <typename... Values>
  Fingerprint& add(const Values&... values) {
    (mix(values), ...);
    return *this;
  }

 private:
  template <typename Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  void mix(Number number) {
    state_ = (state_ ^ static_cast<std::uint64_t>(number)) * 0xbf58476d1ce4e5b9U;
    state_ = (state_ ^ (state_ >> 29U)) * 0x94d049bb133111ebU;
    state_ ^= state_ >> 32U;
  }
  void mix(Duration length) { mix(length.count()); }
  void mix(Instant at) { mix(at.time_since_epoch()); }
  void mix(std::string_view text) {
    constexpr std::size_t word_bytes = sizeof(std::uint64_t);
    mix(text.size());
    for (; text.size() >= word_bytes; text.remove_prefix(word_bytes)) {
      std::uint64_t word = 0;
      std::memcpy(&word, text.data(), word_bytes);
      mix(std::endian::native == std::endian::little ? word : std::byteswap(word));
    }
    std::uint64_t rest = 0;
    for (const char c : text) rest = (rest << 8U) | static_cast<unsigned char>(c);
    mix(rest);
  }
  template <typename T>
  void mix(const std::optional<T>& value) {
    mix(value.has_value());
    if (value) mix(*value);
  }
  template <typename T>
  void mix(const std::vector<T>& values) {
    mix(values.size());
    for (const T& value : values) mix(value);
  }

  std::uint64_t state_ = 0x9e3779b97f4a7c15U;
};

// A value that copies of a world share until one of them edits it, and that remembers its hash. A
// step therefore copies and hashes only what it changes. Threads may share one whose
// hash is known, if each edits only a copy of a world that it still holds.
template <typename T>
class Shared {
 public:
  Shared() = default;
  explicit Shared(T value) : box_(std::make_shared<Box>(Box{std::move(value)})) {}

  explicit operator bool() const { return box_ != nullptr; }
  const T& operator*() const {
    assert(box_);
    return box_->value;
  }
  const T* operator->() const { return &**this; }

  T& edit() {
    assert(box_);
    if (box_.use_count() > 1) box_ = std::make_shared<Box>(*box_);
    box_->hash = 0;
    return box_->value;
  }

  [[nodiscard]] std::uint64_t fingerprint() const {
    if (!box_) return 0;
    if (box_->hash == 0) box_->hash = fingerprint_of(box_->value);
    return box_->hash;
  }

 private:
  struct Box {
    T value;
    std::uint64_t hash = 0;
  };
  std::shared_ptr<Box> box_;
};

}  // namespace retsim::sim
