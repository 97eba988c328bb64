#include "analyze/loop/zeroed_array.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "base/prefetch.hpp"

namespace retsim {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace

ZeroedBytes::ZeroedBytes(std::size_t size) {
  const std::size_t alignment = size >= huge_page ? huge_page : cache_line;
  std::size_t space = size + alignment;
  block_.reset(std::calloc(space, 1));
  if (!block_) throw std::bad_alloc{};
  data_ = block_.get();
  std::align(alignment, size, data_, space);
#ifdef MADV_HUGEPAGE
  if (alignment == huge_page) madvise(data_, size, MADV_HUGEPAGE);
#endif
}

// The first blocks are small, so that a small fleet stays small.
void Arena::grow(std::size_t at_least) {
  constexpr std::size_t small_blocks = 4;
  const std::size_t usual =
      blocks_.size() < small_blocks ? std::size_t{1024} << (3 * blocks_.size()) : huge_page;
  left_ = std::max(usual, at_least);
  next_ = static_cast<char*>(blocks_.emplace_back(left_).data());
}

}  // namespace retsim
