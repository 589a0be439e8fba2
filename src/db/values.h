// From the forms in which engines hold values to Values, so that all engines give the same ones.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/value.h"

namespace martlet::db {

__extension__ using Int128 = __int128;
inline constexpr std::int64_t nanos_per_second = 1'000'000'000;

template <class T>
T load(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// An integer of any size, from its magnitude with the most significant byte first.
Value integer_value(std::string_view magnitude, bool negative);
Value decimal_value(Int128 unscaled, int scale);
Value float_value(float number);                                            // 0.1f gives 0.1, not 0.10000000149
Value double_value(std::string_view text);                                  // takes NaN and Infinity too
Value blob_value(std::string_view bytes);                                   // \x00ff
Value uuid_value(std::string_view bytes);                                   // from sixteen bytes
std::string clock_text(std::int64_t ticks, std::int64_t ticks_per_second);  // 07:15:00.25

// These give text for a year outside 1 to 9999. An empty zone is for a plain timestamp; with one, the ticks are UTC.
Value date_value(std::int64_t days);
Value timestamp_value(std::int64_t ticks, std::int64_t ticks_per_second, std::string_view zone);

// When a clock in `zone` showed that time. Of the hour that a zone has twice, this takes the first.
std::int64_t instant_of(std::int64_t wall_micros, std::string_view zone);

using Members = std::vector<std::pair<std::string, Value>>;
Value list_value(const std::vector<Value>& items);
Value object_value(const Members& members);

}  // namespace martlet::db
