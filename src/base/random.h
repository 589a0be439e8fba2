// Seeded randomness that gives the same sequence on every platform, which <random>'s distributions do not promise.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace martlet {

// SplitMix64.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }
  std::size_t below(std::size_t count) { return next() % count; }
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }  // both included
  bool chance(int percent) { return between(0, 99) < percent; }
  auto pick(const auto& items) { return items[below(std::size(items))]; }

 private:
  std::uint64_t state_;
};

}  // namespace martlet
