#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

// Comparing, hashing and copying the short texts of a row. A call into the C library for each would
// take longer than the work does.
namespace retsim {

inline constexpr std::size_t uuid_size = 36;

template <typename Word>
Word word_at(const char* text) {
  Word word{};
  std::memcpy(&word, text, sizeof word);
  return word;
}

// Eight bytes, with the first as the lowest on any machine.
inline std::uint64_t eight_bytes_at(const char* text) {
  const auto word = word_at<std::uint64_t>(text);
  return std::endian::native == std::endian::little ? word : std::byteswap(word);
}

// Sets the top bit of each of the eight bytes at `text` that equals `wanted`.
inline std::uint64_t bytes_equal_to(char wanted, const char* text) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  constexpr std::uint64_t low_bits = 0x7f * ones;
  const std::uint64_t differences =
      eight_bytes_at(text) ^ (static_cast<std::uint8_t>(wanted) * ones);
  return ~(((differences & low_bits) + low_bits) | differences | low_bits);
}

// Comparing these compares each byte, and sets all its bits if that holds.
using SixteenBytes [[gnu::vector_size(16)]] = signed char;

inline bool has_any_bit(SixteenBytes bytes) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(bytes);
  return (halves[0] | halves[1]) != 0;
}

// The index of the first byte that is not 0. There must be one.
inline int first_with_a_bit(SixteenBytes bytes) {
  const auto text = std::bit_cast<std::array<char, sizeof bytes>>(bytes);
  const std::uint64_t head = eight_bytes_at(text.data());
  return head != 0 ? std::countr_zero(head) / 8
                   : 8 + std::countr_zero(eight_bytes_at(text.data() + 8)) / 8;
}

// The same as ==, but inline for common lengths, by comparing words that may overlap.
inline bool same_text(std::string_view left, std::string_view right) {
  const std::size_t size = left.size();
  if (size != right.size()) return false;
  const auto difference = [&]<typename Word>(Word, std::size_t at) {
    return word_at<Word>(left.data() + at) ^ word_at<Word>(right.data() + at);
  };
  constexpr std::uint32_t four = 0;
  constexpr std::uint64_t eight = 0;
  if (size >= 4 && size <= 8) return (difference(four, 0) | difference(four, size - 4)) == 0;
  if (size >= 16 && size <= 24)
    return (difference(eight, 0) | difference(eight, 8) | difference(eight, size - 8)) == 0;
  return left == right;
}

std::uint64_t hash_of_any_text(std::string_view text);

// Both halves of the hash are well mixed, even for names that count upwards.
inline std::uint64_t hash_of_text(std::string_view text) {
  if (text.size() < 16) return hash_of_any_text(text);
  const auto mix = [](std::uint64_t left, std::uint64_t right) {
    const __uint128_t product = __uint128_t{left} * right;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  };
  std::uint64_t hash = 0xe7037ed1a0b428db + text.size();
  const auto add = [&](const char* sixteen) {
    hash = mix(word_at<std::uint64_t>(sixteen) ^ 0xa0761d6478bd642f,
               word_at<std::uint64_t>(sixteen + 8) ^ hash);
  };
  for (std::size_t at = 0; at + 16 < text.size(); at += 16) add(text.data() + at);
  add(text.data() + text.size() - 16);
  return mix(hash, 0x9e3779b97f4a7c15);
}

// The same, with no loop for the usual length.
inline std::uint64_t hash_of_id(std::string_view id) {
  return id.size() == uuid_size ? hash_of_text({id.data(), uuid_size}) : hash_of_text(id);
}

// Returns the copy, and moves `to` past it.
inline std::string_view copy_text(std::string_view text, char*& to) {
  to += text.copy(to, text.size());
  return {to - text.size(), text.size()};
}

}  // namespace retsim
