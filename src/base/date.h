// Calendar dates, timestamps and time zones, without <chrono> in the header.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace martlet {

inline constexpr std::int64_t micros_per_second = 1'000'000;
inline constexpr std::int64_t micros_per_day = 86'400 * micros_per_second;

struct Date {
  std::int32_t days = 0;  // since 1970-01-01

  static std::optional<Date> of(int year, int month, int day);  // nothing for 30 February
  static std::optional<Date> parse(std::string_view text);      // YYYY-MM-DD

  [[nodiscard]] int year() const;
  [[nodiscard]] int month() const;
  [[nodiscard]] int day() const;
  [[nodiscard]] int weekday() const;  // Monday is 0
  [[nodiscard]] Date plus_days(int count) const { return {days + count}; }
  [[nodiscard]] Date plus_months(int count) const;  // stops at the month's last day
  [[nodiscard]] std::string text() const;

  auto operator<=>(const Date&) const = default;
};

// A number of months or of days.
struct Duration {
  int months = 0;
  int days = 0;
  bool operator==(const Duration&) const = default;
};

struct Timestamp {
  std::int64_t micros = 0;                     // on the wall clock, since 1970-01-01 00:00
  std::optional<std::int32_t> offset_seconds;  // east of UTC, for a zoned one

  // ISO 8601, with "T" or a space, and an optional "Z" or offset. A bare date is its midnight.
  static std::optional<Timestamp> parse(std::string_view text);
  // The instant as a clock in `zone` shows it. The zone must be known.
  static Timestamp in_zone(std::int64_t utc_micros, std::string_view zone);

  [[nodiscard]] Date date() const;
  [[nodiscard]] std::int64_t utc_micros() const { return micros - offset_seconds.value_or(0) * micros_per_second; }
  [[nodiscard]] std::string text() const;  // 2026-03-08T07:15:00-06:00

  bool operator==(const Timestamp&) const = default;
};

bool is_time_zone(std::string_view name);  // an IANA name, such as America/Denver or UTC
Timestamp now_in(std::string_view zone);
double monotonic_ms();  // for durations and deadlines

}  // namespace martlet
