#include "db/values.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

#include "base/json.h"
#include "base/text.h"

namespace martlet::db {
namespace {

constexpr std::int64_t first_day = -719'162;  // 0001-01-01
constexpr std::int64_t last_day = 2'932'896;  // 9999-12-31
constexpr std::int64_t days_in_400_years = 146'097;
constexpr std::int64_t seconds_per_day = 86'400;

std::string zero_padded(std::string digits, std::size_t width) {
  return digits.insert(0, width - std::min(width, digits.size()), '0');
}

Int128 floor_divide(Int128 number, std::int64_t divisor) { return number / divisor - (number % divisor < 0 ? 1 : 0); }

// The calendar repeats every 400 years, so a far date is a near one with another year.
std::string far_date_text(std::int64_t days) {
  const Date near{static_cast<std::int32_t>(days % days_in_400_years)};
  const std::int64_t year = near.year() + days / days_in_400_years * 400;
  return cat(year < 0 ? "-" : "", zero_padded(cat(std::abs(year)), 4), near.text().substr(4));
}

std::string json_text(const Value& value) {
  const auto* nested = std::get_if<Nested>(&value);
  return nested != nullptr ? nested->json : Json::of(value).dump();
}

}  // namespace

Value integer_value(std::string_view magnitude, bool negative) {
  constexpr std::uint32_t base = 1'000'000'000;
  std::vector<std::uint32_t> groups{0};  // of nine digits, the lowest first
  for (const unsigned char byte : magnitude) {
    std::uint64_t carry = byte;
    for (std::uint32_t& group : groups) {
      carry += std::uint64_t{group} << 8;
      group = carry % base;
      carry /= base;
    }
    if (carry != 0) groups.push_back(carry);
  }
  std::string text = cat(negative ? "-" : "", groups.back());
  for (std::size_t i = groups.size() - 1; i-- > 0;) text += zero_padded(cat(groups[i]), 9);
  if (const auto small = parse_integer(text)) return *small;
  return Decimal{std::move(text)};
}

Value decimal_value(Int128 unscaled, int scale) {
  std::string text;
  for (Int128 rest = unscaled; rest != 0 || std::ssize(text) <= scale; rest /= 10) {
    text += static_cast<char>('0' + std::abs(static_cast<int>(rest % 10)));
  }
  if (scale > 0) text.insert(scale, ".");
  if (unscaled < 0) text += '-';
  std::ranges::reverse(text);
  return Decimal{std::move(text)};
}

Value float_value(float number) {
  std::array<char, 32> text{};
  return double_value(
      {text.data(), std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific).ptr});
}

Value double_value(std::string_view text) {
  const auto number = parse_double(text);
  return number ? Value(*number) : Value(std::string(text));
}

Value blob_value(std::string_view bytes) { return "\\x" + hex(bytes); }

Value uuid_value(std::string_view bytes) {
  std::string text = hex(bytes);
  for (const std::size_t at : {20, 16, 12, 8}) text.insert(at, "-");
  return text;
}

std::string clock_text(std::int64_t ticks, std::int64_t ticks_per_second) {
  const std::int64_t seconds = std::abs(ticks / ticks_per_second);
  const auto two = [](std::int64_t number) { return zero_padded(cat(number), 2); };
  std::string text =
      cat(ticks < 0 ? "-" : "", two(seconds / 3600), ':', two(seconds / 60 % 60), ':', two(seconds % 60));
  if (const std::int64_t fraction = std::abs(ticks % ticks_per_second); fraction != 0) {
    text += cat('.', cat(ticks_per_second + fraction).substr(1));
    text.erase(text.find_last_not_of('0') + 1);
  }
  return text;
}

Value date_value(std::int64_t days) {
  if (days < first_day || days > last_day) return far_date_text(days);
  return Date{static_cast<std::int32_t>(days)};
}

Value timestamp_value(std::int64_t ticks, std::int64_t ticks_per_second, std::string_view zone) {
  const Int128 micros = floor_divide(Int128{ticks} * micros_per_second, ticks_per_second);
  const auto days = static_cast<std::int64_t>(floor_divide(ticks, ticks_per_second * seconds_per_day));
  if (days < first_day || days > last_day) {
    const auto clock = static_cast<std::int64_t>(micros - Int128{days} * micros_per_day);
    return cat(far_date_text(days), 'T', clock_text(clock, micros_per_second), zone.empty() ? "" : "+00:00");
  }
  const auto near = static_cast<std::int64_t>(micros);
  return zone.empty() ? Timestamp{near} : Timestamp::in_zone(near, zone);
}

std::int64_t instant_of(std::int64_t wall_micros, std::string_view zone) {
  const auto with_offset_at = [&](std::int64_t nearby) {
    return wall_micros - *Timestamp::in_zone(nearby, zone).offset_seconds * micros_per_second;
  };
  const std::int64_t first = with_offset_at(wall_micros - micros_per_day);
  return Timestamp::in_zone(first, zone).micros == wall_micros ? first : with_offset_at(wall_micros + micros_per_day);
}

Value list_value(const std::vector<Value>& items) {
  std::vector<std::string> texts;
  for (const Value& item : items) texts.push_back(json_text(item));
  return Nested{cat('[', join(texts, ", "), ']')};
}

Value object_value(const Members& members) {
  std::vector<std::string> texts;
  for (const auto& [name, value] : members) texts.push_back(cat(Json(name).dump(), ": ", json_text(value)));
  return Nested{cat('{', join(texts, ", "), '}')};
}

}  // namespace martlet::db
