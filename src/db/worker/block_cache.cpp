#include "db/worker/block_cache.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>
#include <utility>

namespace martlet::db {
namespace {

constinit thread_local BlockCache* cache_of_thread = nullptr;

}  // namespace

BlockCache::BlockCache() { cache_of_thread = this; }

BlockCache::~BlockCache() {
  cache_of_thread = nullptr;
  for (Shelf& shelf : shelves_) {
    while (shelf.first != nullptr) std::free(std::exchange(shelf.first, shelf.first->next));
  }
}

void* BlockCache::take(std::size_t bytes) {
  if (bytes > largest_block) return std::malloc(bytes);
  const std::size_t number = (std::max(bytes, smallest_block) - smallest_block + step - 1) / step;
  Shelf& shelf = shelves_[number];
  if (shelf.first == nullptr) return std::malloc(size_on(number));
  shelf.bytes -= size_on(number);
  return std::exchange(shelf.first, shelf.first->next);
}

void BlockCache::give(void* block) {
  if (const std::size_t bytes = malloc_usable_size(block); bytes >= smallest_block && bytes <= largest_block) {
    const std::size_t number = (bytes - smallest_block) / step;
    if (Shelf& shelf = shelves_[number]; shelf.bytes + size_on(number) <= bytes_per_size) {
      shelf.first = new (block) Link{shelf.first};
      shelf.bytes += size_on(number);
      return;
    }
  }
  std::free(block);
}

std::size_t BlockCache::bytes_held() const {
  std::size_t bytes = 0;
  for (const Shelf& shelf : shelves_) bytes += shelf.bytes;
  return bytes;
}

}  // namespace martlet::db

// These replace the C++ library's, for libduckdb too. Its forms for arrays and without exceptions call them.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  auto* cache = martlet::db::cache_of_thread;
  void* block = cache != nullptr ? cache->take(bytes) : std::malloc(std::max<std::size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (auto* cache = martlet::db::cache_of_thread) return cache->give(block);
  std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*bytes*/) noexcept { operator delete(block); }
