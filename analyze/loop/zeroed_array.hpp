#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace retsim {

// Memory that reads as zero, starts on a cache line, and costs nothing until it is written. Large
// blocks ask for huge pages, without which random access spends its time in the page tables.
class ZeroedBytes {
 public:
  ZeroedBytes() = default;
  explicit ZeroedBytes(std::size_t size);

  [[nodiscard]] void* data() const { return data_; }

 private:
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };

  std::unique_ptr<void, Free> block_;
  void* data_ = nullptr;
};

template <typename T>
class ZeroedArray {
  static_assert(std::is_trivial_v<T>);

 public:
  ZeroedArray() = default;
  explicit ZeroedArray(std::size_t count) : bytes_(count * sizeof(T)) {}

  T& operator[](std::size_t i) const { return static_cast<T*>(bytes_.data())[i]; }

 private:
  ZeroedBytes bytes_;
};

// Hands out such memory in pieces that last as long as it does. It adds no padding between them.
class Arena {
 public:
  [[nodiscard]] void* take(std::size_t size) {
    if (size > left_) grow(size);
    left_ -= size;
    return std::exchange(next_, next_ + size);
  }

 private:
  void grow(std::size_t at_least);

  std::vector<ZeroedBytes> blocks_;
  char* next_ = nullptr;
  std::size_t left_ = 0;
};

}  // namespace retsim
