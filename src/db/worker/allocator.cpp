// mimalloc behind operator new, for every program that can be a worker. DuckDB makes thousands of small objects for a
// query, and takes this definition in place of its own.
#include <mimalloc.h>

#include <new>

void* operator new(std::size_t size) {
  // Its usual reserve of 1 GB would count against a worker's limit on memory.
  [[maybe_unused]] static const bool once = (mi_option_set(mi_option_arena_reserve, 32L << 10), true);
  if (void* const block = mi_malloc(size)) return block;
  throw std::bad_alloc();
}

void* operator new(std::size_t size, std::align_val_t alignment) {
  if (void* const block = mi_malloc_aligned(size, static_cast<std::size_t>(alignment))) return block;
  throw std::bad_alloc();
}

void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { mi_free(block); }
void operator delete(void* block, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept { mi_free(block); }
void operator delete(void* block) noexcept { mi_free(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { mi_free(block); }
