#include "base/date.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <stdexcept>

#include "base/host.h"
#include "base/text.h"

namespace martlet {
namespace {

namespace chrono = std::chrono;

chrono::year_month_day civil(Date date) { return chrono::sys_days(chrono::days(date.days)); }
Date from_civil(chrono::year_month_day day) {
  return {static_cast<std::int32_t>(chrono::sys_days(day).time_since_epoch().count())};
}

std::string padded(std::int64_t number, std::size_t width) {
  const std::string digits = std::to_string(number);
  return std::string(width - std::min(width, digits.size()), '0') + digits;
}

// Takes fixed-width fields off the front of a text.
struct Fields {
  std::string_view rest;

  bool take(char c) {
    const bool found = rest.starts_with(c);
    if (found) rest.remove_prefix(1);
    return found;
  }
  bool digits(std::size_t count, int& out) {
    if (rest.size() < count || !std::ranges::all_of(rest.substr(0, count), is_digit)) return false;
    out = static_cast<int>(*parse_integer(rest.substr(0, count)));
    rest.remove_prefix(count);
    return true;
  }
};

std::optional<std::int64_t> take_clock(Fields& in) {
  int hour = 0, minute = 0, second = 0;
  if (!in.digits(2, hour) || !in.take(':') || !in.digits(2, minute)) return std::nullopt;
  if (in.take(':') && !in.digits(2, second)) return std::nullopt;
  if (hour > 23 || minute > 59 || second > 59) return std::nullopt;
  std::int64_t micros = (hour * 3600 + minute * 60 + second) * micros_per_second;
  if (in.take('.')) {
    int digit = 0;
    for (std::int64_t scale = micros_per_second / 10; in.digits(1, digit); scale /= 10) micros += digit * scale;
  }
  return micros;
}

std::optional<std::int32_t> take_offset(Fields& in) {
  if (in.take('Z')) return 0;
  const bool west = in.take('-');
  int hour = 0, minute = 0, second = 0;
  if ((!west && !in.take('+')) || !in.digits(2, hour)) return std::nullopt;
  in.take(':');
  in.digits(2, minute);
  if (in.take(':')) in.digits(2, second);
  return (west ? -1 : 1) * (hour * 3600 + minute * 60 + second);
}

}  // namespace

std::optional<Date> Date::of(int year, int month, int day) {
  if (std::abs(year) > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const auto date = chrono::year(year) / month / day;
  return date.ok() ? std::optional(from_civil(date)) : std::nullopt;
}

std::optional<Date> Date::parse(std::string_view text) {
  Fields in{text};
  int year = 0, month = 0, day = 0;
  const bool shaped = in.digits(4, year) && in.take('-') && in.digits(2, month) && in.take('-') && in.digits(2, day);
  return shaped && in.rest.empty() ? of(year, month, day) : std::nullopt;
}

int Date::year() const { return static_cast<int>(civil(*this).year()); }
int Date::month() const { return static_cast<int>(static_cast<unsigned>(civil(*this).month())); }
int Date::day() const { return static_cast<int>(static_cast<unsigned>(civil(*this).day())); }
int Date::weekday() const { return (days % 7 + 10) % 7; }

Date Date::plus_months(int count) const {
  const auto moved = civil(*this) + chrono::months(count);
  return from_civil(moved.ok() ? moved : moved.year() / moved.month() / chrono::last);
}

std::string Date::text() const {
  return cat(year() < 0 ? "-" : "", padded(std::abs(year()), 4), '-', padded(month(), 2), '-', padded(day(), 2));
}

std::optional<Timestamp> Timestamp::parse(std::string_view text) {
  const auto date = Date::parse(text.substr(0, 10));
  if (!date) return std::nullopt;
  Timestamp stamp{date->days * micros_per_day};
  Fields in{text.substr(10)};
  if (in.rest.empty()) return stamp;
  const auto clock = in.take('T') || in.take(' ') ? take_clock(in) : std::nullopt;
  if (!clock) return std::nullopt;
  stamp.micros += *clock;
  if (in.rest.empty()) return stamp;
  in.take(' ');
  stamp.offset_seconds = take_offset(in);
  return stamp.offset_seconds && in.rest.empty() ? std::optional(stamp) : std::nullopt;
}

Timestamp Timestamp::in_zone(std::int64_t utc_micros, std::string_view zone) {
  if (zone == "UTC") return {utc_micros, 0};  // spares reading the zone database
  const std::int32_t offset = host::zone_offset(zone, utc_micros).value();
  return {utc_micros + offset * micros_per_second, offset};
}

Date Timestamp::date() const {
  return {static_cast<std::int32_t>(chrono::floor<chrono::days>(chrono::microseconds(micros)).count())};
}

std::string Timestamp::text() const {
  const std::int64_t clock = micros - date().days * micros_per_day;
  const std::int64_t seconds = clock / micros_per_second;
  std::string out = cat(date().text(), 'T', padded(seconds / 3600, 2), ':', padded(seconds / 60 % 60, 2), ':',
                        padded(seconds % 60, 2));
  if (const auto fraction = clock % micros_per_second; fraction != 0) {
    out += cat('.', fraction % 1000 == 0 ? padded(fraction / 1000, 3) : padded(fraction, 6));
  }
  if (offset_seconds) {
    const int size = std::abs(*offset_seconds);
    out += cat(*offset_seconds < 0 ? '-' : '+', padded(size / 3600, 2), ':', padded(size / 60 % 60, 2));
    if (size % 60 != 0) out += cat(':', padded(size % 60, 2));
  }
  return out;
}

bool is_time_zone(std::string_view name) { return name == "UTC" || host::zone_offset(name, 0); }

Timestamp now_in(std::string_view zone) { return Timestamp::in_zone(host::utc_micros(), zone); }

double monotonic_ms() { return host::steady_ms(); }

}  // namespace martlet
