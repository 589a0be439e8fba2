// Keeps small blocks that `delete` frees, for the next `new` of their size.
//
// DuckDB makes and frees thousands of them to plan one query, and the C library keeps only seven of a size at hand.
// Linking another malloc would reach every process of the program, and hold large freed blocks against a worker's
// memory limit. These are ordinary blocks of malloc's, so any thread may free them, with a cache or without.
#pragma once

#include <array>
#include <cstddef>

namespace martlet::db {

// Serves the thread that makes it, for as long as it lives. A thread may have one at a time.
class BlockCache {
 public:
  static constexpr std::size_t largest_block = 1032, bytes_per_size = 256U << 10;

  BlockCache();
  BlockCache(const BlockCache&) = delete;
  BlockCache& operator=(const BlockCache&) = delete;
  ~BlockCache();

  void* take(std::size_t bytes);  // as malloc
  void give(void* block);         // as free
  [[nodiscard]] std::size_t bytes_held() const;

 private:
  // The sizes are malloc's own, 24, 40, 56 and so on, so that rounding up wastes nothing.
  static constexpr std::size_t smallest_block = 24, step = 16;
  struct Link {
    Link* next;
  };
  struct Shelf {
    Link* first = nullptr;
    std::size_t bytes = 0;
  };
  static constexpr std::size_t size_on(std::size_t shelf) { return smallest_block + (shelf * step); }

  std::array<Shelf, ((largest_block - smallest_block) / step) + 1> shelves_;
};

}  // namespace martlet::db
