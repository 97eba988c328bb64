// The method is simdjson's: one bit for each byte, and a prefix XOR to tell what lies within
// quotes.

#include "analyze/sources/separators.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "base/short_text.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace retsim::optimizer {
namespace {

// Bit i is set if byte i of a block is the wanted one.
using Mask = std::uint64_t;
using Matcher = Mask (*)(const char* block, char wanted);
// Appends `base` plus the index of each bit.
using Lister = void (*)(Mask bits, std::int32_t base, std::int32_t*& out);
constexpr std::int32_t block_size = 64;

struct Cursors {
  std::int32_t* cell_end;
  std::int32_t* line_end;
};

// The top bit of each of a word's eight bytes.
Mask top_bits(std::uint64_t word) {
  constexpr std::uint64_t gather = 0x0102040810204080;  // Moves each byte's bit to the top byte.
  return (word >> 7) * gather >> 56;
}

Mask match_portably(const char* block, char wanted) {
  Mask mask = 0;
  for (int i = 0; i < block_size; i += 8) mask |= top_bits(bytes_equal_to(wanted, block + i)) << i;
  return mask;
}

Mask prefix_xor(Mask bits) {
#pragma GCC unroll 6
  for (int shift = 1; shift < block_size; shift *= 2) bits ^= bits << shift;
  return bits;
}

// Writes a whole group whether or not there are as many bits, which saves a branch for each.
template <int group>
inline void list_bits(Mask bits, std::int32_t base, std::int32_t*& out) {
  std::int32_t* next = out;
  out += std::popcount(bits);
  do {
#pragma GCC unroll 8
    for (int i = 0; i < group; ++i) {
      // The top bit spares the compiler a branch for when none is left.
      *next++ = base + std::countr_zero(bits | Mask{1} << 63);
      bits &= bits - 1;
    }
  } while (bits != 0);
}

template <Matcher match, Lister list, bool has_quotes>
[[gnu::always_inline]] inline bool scan_blocks(std::string_view text, char delimiter,
                                               Cursors& cursors) {
  Cursors out = cursors;
  [[maybe_unused]] Mask in_quotes = 0;  // All ones if the last block ended between quotes.
  const auto size = static_cast<std::int32_t>(text.size());
  for (std::int32_t base = 0; base < size; base += block_size) {
    const char* block = text.data() + base;
    Mask lines = match(block, '\n');
    Mask delimiters = match(block, delimiter);
    if (size - base < block_size) [[unlikely]] {
      const Mask present = (Mask{1} << (size - base)) - 1;
      lines &= present;
      delimiters &= present;
    }
    if constexpr (has_quotes) {
      const Mask quoted = prefix_xor(match(block, '"')) ^ in_quotes;
      if ((lines & quoted) != 0) return false;
      delimiters &= ~quoted;
      in_quotes = -(quoted >> 63);
    }
    list(delimiters | lines, base, out.cell_end);
    list_bits<1>(lines, base, out.line_end);
  }
  cursors = out;
  return true;
}

template <Matcher match, Lister list = list_bits<5>>
[[gnu::always_inline]] inline bool find_with(std::string_view text, Dialect dialect,
                                             Cursors& cursors) {
  return dialect.quotes ? scan_blocks<match, list, true>(text, dialect.delimiter, cursors)
                        : scan_blocks<match, list, false>(text, dialect.delimiter, cursors);
}

#ifdef __x86_64__

[[gnu::target("avx2")]] inline Mask match_with_avx2(const char* block, char wanted) {
  const auto* halves = reinterpret_cast<const __m256i*>(block);
  const __m256i all = _mm256_set1_epi8(wanted);
  const std::uint32_t low =
      _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), all));
  const std::uint32_t high =
      _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), all));
  return Mask{high} << 32 | low;
}

[[gnu::target("avx512bw")]] inline Mask match_with_avx512(const char* block, char wanted) {
  return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(block), _mm512_set1_epi8(wanted));
}

[[gnu::target("avx512bw,avx512vbmi2,popcnt")]] inline void list_with_avx512(Mask bits,
                                                                            std::int32_t base,
                                                                            std::int32_t*& out) {
  constexpr int lanes = 16;
  const int count = std::popcount(bits);
  if (count > lanes) return list_bits<1>(bits, base, out);
  static constexpr auto indices = [] {
    std::array<char, block_size> all{};
    std::iota(all.begin(), all.end(), 0);
    return all;
  }();
  const __m512i packed = _mm512_maskz_compress_epi8(bits, _mm512_loadu_si512(indices.data()));
  const __m512i widened =
      _mm512_maskz_cvtepu8_epi32(0xffff, _mm512_maskz_extracti32x4_epi32(0xf, packed, 0));
  _mm512_storeu_si512(out, _mm512_add_epi32(widened, _mm512_set1_epi32(base)));
  out += count;
}

[[gnu::flatten, gnu::target("avx2,bmi,popcnt")]] bool find_with_avx2(std::string_view text,
                                                                     Dialect dialect,
                                                                     Cursors& out) {
  return find_with<match_with_avx2>(text, dialect, out);
}

[[gnu::flatten, gnu::target("avx512bw,avx512vbmi2,bmi,popcnt")]] bool find_with_avx512(
    std::string_view text, Dialect dialect, Cursors& out) {
  return find_with<match_with_avx512, list_with_avx512>(text, dialect, out);
}

// Returns the size of a prefix of `text` that contains neither character. A byte matches if it
// equals the table entry at its low nibble.
[[gnu::target("avx2")]] std::size_t skip_plain_prefix_with_avx2(std::string_view text) {
  constexpr std::size_t vector_count = 16;
  constexpr std::size_t stride = vector_count * sizeof(__m256i);
  const __m256i table = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(-1, 0, '"', 0, 0, 0, 0, 0, 0, 0, 0, 0, '\\', 0, 0, 0));
  std::size_t offset = 0;
  for (; offset + stride <= text.size(); offset += stride) {
    const auto* vectors = reinterpret_cast<const __m256i*>(text.data() + offset);
    __m256i matches = _mm256_setzero_si256();
#pragma GCC unroll 16
    for (std::size_t i = 0; i < vector_count; ++i) {
      const __m256i bytes = _mm256_loadu_si256(vectors + i);
      matches |= _mm256_cmpeq_epi8(_mm256_shuffle_epi8(table, bytes), bytes);
    }
    if (_mm256_movemask_epi8(matches) != 0) break;
  }
  return offset;
}

#endif

bool find_using([[maybe_unused]] Instructions instructions, std::string_view text, Dialect dialect,
                Cursors& out) {
#ifdef __x86_64__
  if (instructions == Instructions::avx512) return find_with_avx512(text, dialect, out);
  if (instructions == Instructions::avx2) return find_with_avx2(text, dialect, out);
#endif
  return find_with<match_portably>(text, dialect, out);
}

}  // namespace

std::vector<Instructions> available_instructions() {
  std::vector<Instructions> available{Instructions::portable};
#ifdef __x86_64__
  if (!__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("popcnt")) return available;
  if (__builtin_cpu_supports("avx2")) available.push_back(Instructions::avx2);
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2"))
    available.push_back(Instructions::avx512);
#endif
  return available;
}

bool contains_quote_or_backslash(std::string_view text) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) text.remove_prefix(skip_plain_prefix_with_avx2(text));
#endif
  return text.contains('"') || text.contains('\\');
}

bool Separators::find(std::string_view text, const Dialect& dialect) {
  // Room for a separator at every byte, and for the entries that are written ahead.
  if (capacity_ < text.size() + padding) {
    capacity_ = text.size() + text.size() / 4 + padding;
    cell_ends_ = ZeroedArray<std::int32_t>{capacity_};
    line_ends_ = ZeroedArray<std::int32_t>{capacity_};
    cell_ends_[0] = -1;
  }
  Cursors out{&cell_ends_[1], &line_ends_[0]};
  const bool found = find_using(instructions_, text, dialect, out);
  cell_count_ = out.cell_end - &cell_ends_[0];
  line_count_ = out.line_end - &line_ends_[0];
  return found;
}

}  // namespace retsim::optimizer
