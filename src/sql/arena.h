// Memory for one tree: handed out in order, and freed all at once.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sql/ast.h"

namespace martlet::sql {

class Arena {
 public:
  Arena() { next_ = first_block_.data(); }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  template <class T>
  T* allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
    const std::size_t bytes = (count * sizeof(std::array<T, 1>) + alignment - 1) / alignment * alignment;
    if (bytes > room_) add_block(bytes);
    void* memory = next_;
    next_ += bytes;
    room_ -= bytes;
    return static_cast<T*>(memory);
  }

  template <class T>
  T* make() {
    return new (static_cast<void*>(allocate<T>(1))) T;
  }

  std::string_view keep(std::string_view text) {
    char* copy = allocate<char>(text.size());
    text.copy(copy, text.size());
    return {copy, text.size()};
  }

 private:
  static constexpr std::size_t alignment = alignof(void*);
  static constexpr std::size_t first_block_bytes = 8 << 10;  // holds a query of a few lines
  static constexpr std::size_t largest_block_bytes = 1 << 20;

  void add_block(std::size_t bytes) {
    block_bytes_ = std::min(block_bytes_ * 2, largest_block_bytes);
    room_ = std::max(bytes, block_bytes_);
    next_ = blocks_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(room_)).get();
  }

  alignas(alignment) std::array<std::byte, first_block_bytes> first_block_;
  std::byte* next_;
  std::size_t room_ = first_block_bytes;
  std::size_t block_bytes_ = first_block_bytes;
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
};

// A list that grows inside an arena.
template <class T>
class ListBuilder {
 public:
  explicit ListBuilder(Arena& arena) : arena_(arena) {}

  void add(const T& item) {
    if (size_ == capacity_) {
      capacity_ = std::max<std::size_t>(2, capacity_ * 2);
      T* larger = arena_.allocate<T>(capacity_);
      std::uninitialized_copy_n(items_, size_, larger);
      items_ = larger;
    }
    std::construct_at(items_ + size_++, item);
  }
  [[nodiscard]] List<T> list() const { return {items_, size_}; }

 private:
  Arena& arena_;
  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace martlet::sql
