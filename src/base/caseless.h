// Compares and hashes names without regard to ASCII case, as SQL engines do, eight bytes at a time.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace martlet {
namespace caseless {

// Beside a short literal, GCC warns of loads in branches that are never taken.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
template <class Word>
std::uint64_t load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}
#pragma GCC diagnostic pop

// The last eight bytes. Of a shorter text it holds every byte, some twice.
inline std::uint64_t tail(std::string_view text) {
  const std::size_t size = text.size();
  const auto byte = [&](std::size_t at) { return load<std::uint8_t>(&text[at]); };
  if (size >= 8) return load<std::uint64_t>(&text[size - 8]);  // NOLINTNEXTLINE(*-data-usage)
  if (size >= 4) return load<std::uint32_t>(text.data()) | load<std::uint32_t>(&text[size - 4]) << 32U;
  return size == 0 ? 0 : byte(0) | byte(size / 2) << 8U | byte(size - 1) << 16U;
}

inline constexpr std::uint64_t each_byte = 0x0101010101010101;

// The two sums carry into a byte's top bit from 'A' on, and past 'Z'.
inline std::uint64_t lowered(std::uint64_t bytes) {
  const std::uint64_t low = bytes & (each_byte * 0x7f);
  const std::uint64_t capitals = (low + each_byte * (0x80 - 'A')) ^ (low + each_byte * (0x7f - 'Z'));
  return bytes | (capitals & ~bytes & (each_byte * 0x80)) >> 2U;
}

}  // namespace caseless

inline bool iequals(std::string_view a, std::string_view b) {
  using namespace caseless;
  if (a.size() != b.size()) return false;
  for (std::size_t at = 0; at + 8 < a.size(); at += 8) {
    if (lowered(load<std::uint64_t>(&a[at])) != lowered(load<std::uint64_t>(&b[at]))) return false;
  }
  return lowered(tail(a)) == lowered(tail(b));
}

// The same for texts that are `iequals`. Its high bits are the best mixed.
inline std::uint64_t ihash(std::string_view text) {
  using namespace caseless;
  std::uint64_t hash = text.size();
  const auto take = [&](std::uint64_t bytes) { hash = (hash ^ (bytes | each_byte * 0x20)) * 0x9E3779B97F4A7C15; };
  for (std::size_t at = 0; at + 8 < text.size(); at += 8) {
    take(load<std::uint64_t>(&text[at]));
    hash ^= hash >> 32U;
  }
  take(tail(text));
  return hash;
}

}  // namespace martlet
