#include "ingest/infer/moments.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "base/value.h"
#include "language/calendar.h"

namespace martlet::ingest {
namespace {

using language::months;
using language::weekdays;

class MomentReader {
 public:
  explicit MomentReader(std::string_view text) : at_(text.data()), end_(at_ + text.size()) {}

  std::optional<Moment> read() {
    const char* const start = at_;
    if (!numeric_date() && !restart(start).named_date()) {
      // A bare 3:45 is as likely a duration or a score.
      const bool is_time = restart(start).time() && at_ == end_ && end_ - start > 4;
      return is_time ? std::optional(moment_) : std::nullopt;
    }
    if (at_ == end_) return moment_;
    if (!take('T') && !take(' ') && !(take(',') && unusual())) return std::nullopt;
    skip_spaces();
    return time() && zone() && at_ == end_ ? std::optional(moment_) : std::nullopt;
  }

 private:
  struct Digits {
    int value = 0;
    int count = 0;
    [[nodiscard]] bool is_short() const { return count == 1 || count == 2; }
  };

  MomentReader& restart(const char* start) {
    at_ = start;
    moment_ = {};
    return *this;
  }

  bool unusual() {
    moment_.standard = false;
    return true;
  }

  bool take(char letter) {
    if (at_ == end_ || *at_ != letter) return false;
    ++at_;
    return true;
  }

  bool take_word(std::string_view word) {
    if (end_ - at_ < std::ssize(word) || !iequals({at_, word.size()}, word)) return false;
    at_ += word.size();
    return unusual();
  }

  void skip_spaces() {
    while (take(' ') || (at_ != end_ && (*at_ & 0x80) != 0 && take_word("\u202f"))) unusual();
  }

  void skip_punctuation() {
    while (at_ != end_ && std::string_view(" ,.-/").contains(*at_)) ++at_;
  }

  Digits digits(int most = 4) {
    Digits number;
    for (; at_ != end_ && is_digit(*at_) && number.count < most; ++at_, ++number.count) {
      number.value = number.value * 10 + (*at_ - '0');
    }
    return number;
  }

  // The position from 1 of the name that the next word is, or shortens; 0 for none.
  int name_among(std::span<const std::string_view> names) {
    const std::string_view word(at_, std::find_if_not(at_, end_, is_ascii_letter));
    if (word.size() < 3) return 0;
    const auto found =
        std::ranges::find_if(names, [&](auto name) { return iequals(name.substr(0, word.size()), word); });
    if (found == names.end()) return 0;
    at_ += word.size();
    skip_punctuation();
    return static_cast<int>(found - names.begin()) + 1;
  }

  bool numeric_date() {
    const Digits first = digits();
    if (first.count == 0 || at_ == end_ || (*at_ != '-' && *at_ != '/' && *at_ != '.')) return false;
    const char separator = moment_.separator = *at_++;
    const Digits second = digits();
    if (!second.is_short() || !take(separator)) return false;
    const Digits third = digits();
    moment_.parts = {first.value, second.value, third.value};
    if (first.count == 4) {
      moment_.shape = Moment::Shape::settled;
      moment_.standard = separator == '-' && second.count == 2 && third.count == 2;
      return third.is_short() && first.value > 0;
    }
    moment_.shape = third.count == 4 ? Moment::Shape::year_last : Moment::Shape::short_year;
    // 1.2.10 is a version.
    const bool short_year = third.count == 2 && (separator == '/' || first.count + second.count == 4);
    return first.is_short() && (short_year || third.value >= 1000);
  }

  Digits day_number() {
    const Digits day = digits();
    if (day.is_short())
      std::ranges::any_of(std::array{"st", "nd", "rd", "th"}, [&](auto end) { return take_word(end); });
    return day;
  }

  bool named_date() {
    name_among(weekdays);
    Digits day = day_number();
    if (day.count > 0) skip_punctuation();
    const int month = name_among(months);
    if (month == 0) return false;
    if (day.count == 0) {
      day = day_number();
      if (!day.is_short()) return false;
      skip_punctuation();
    }
    Digits year = digits();
    if (day.count == 4) std::swap(day, year);
    moment_.shape = Moment::Shape::settled;
    moment_.parts = {year.count == 2 ? full_year(year.value) : year.value, month, day.value};
    return day.is_short() && (year.count == 2 || year.value >= 1000);
  }

  // Digits past the sixth are dropped, which the user is told of unless they are zeros.
  std::int64_t fraction_micros() {
    Digits fraction = digits(6);
    if (fraction.count == 0) unusual();
    for (; fraction.count < 6; ++fraction.count) fraction.value *= 10;
    if (digits(6).value != 0) unusual();
    return fraction.value;
  }

  bool apply_half_of_day(int& hour) {
    const char* const before = at_;
    if (at_ == end_ || *at_ == 'Z' || *at_ == '+') return true;
    skip_spaces();
    const bool afternoon = take_word("pm") || take_word("p.m.");
    if (!afternoon && !take_word("am") && !take_word("a.m.")) {
      at_ = before;
      return true;
    }
    if (hour < 1 || hour > 12) return false;
    hour = hour % 12 + (afternoon ? 12 : 0);
    return true;
  }

  bool time() {
    Digits hour = digits();
    if (!hour.is_short() || !take(':')) return false;
    if (moment_.shape == Moment::Shape::no_date) moment_.standard = true;
    const Digits minute = digits();
    const bool has_seconds = take(':');
    const Digits second = has_seconds ? digits() : Digits{0, 2};
    if (hour.count != 2 || !has_seconds) unusual();
    const std::int64_t fraction = has_seconds && (take('.') || (take(',') && unusual())) ? fraction_micros() : 0;
    if (minute.count != 2 || second.count != 2 || !apply_half_of_day(hour.value)) return false;
    moment_.micros = ((hour.value * 60 + minute.value) * 60 + second.value) * micros_per_second + fraction;
    return hour.value < 24 && minute.value < 60 && second.value < 60;
  }

  bool zone() {
    skip_spaces();
    if (at_ == end_) return true;
    if (take('Z') || take_word("UTC") || take_word("GMT")) moment_.offset_seconds = 0;
    const bool west = take('-');
    if (!west && !take('+')) return true;
    const Digits hours = digits(2);
    const Digits minutes = take(':') || at_ != end_ ? digits(2) : Digits{0, 2};
    if (hours.count != 2 || moment_.offset_seconds) unusual();
    moment_.offset_seconds = (hours.value * 60 + minutes.value) * (west ? -60 : 60);
    return hours.is_short() && hours.value < 16 && minutes.count == 2 && minutes.value < 60;
  }

  const char* at_;
  const char* end_;
  Moment moment_;
};

}  // namespace

std::optional<Date> Moment::date(DateOrder order) const {
  const auto [first, second, third] = parts;
  if (shape == Shape::no_date) return std::nullopt;
  if (shape == Shape::settled) return Date::of(first, second, third);
  const int year = shape == Shape::year_last ? third : full_year(third);
  switch (order) {
    case DateOrder::dmy: return Date::of(year, second, first);
    case DateOrder::mdy: return Date::of(year, first, second);
    case DateOrder::ymd: return shape == Shape::short_year ? Date::of(full_year(first), second, third) : std::nullopt;
  }
  std::unreachable();
}

int full_year(int two_digits) { return two_digits + (two_digits < 69 ? 2000 : 1900); }

std::optional<Moment> read_moment(std::string_view text) { return MomentReader(text).read(); }

std::optional<Date> read_digit_date(std::string_view text) {
  if (text.size() != 8 || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  const auto digits = static_cast<int>(parse_integer(text).value_or(0));
  return Date::of(digits / 10'000, digits / 100 % 100, digits % 100);
}

std::optional<Date> read_month(std::string_view text) {
  const std::size_t gap = text.find_first_of(" -");
  const auto month = gap == std::string_view::npos ? std::nullopt : language::month_named(text.substr(0, gap));
  if (!month) return std::nullopt;
  const std::string_view digits = text.substr(gap + 1);
  if ((digits.size() != 2 && digits.size() != 4) || !std::ranges::all_of(digits, is_digit)) return std::nullopt;
  const auto year = static_cast<int>(parse_integer(digits).value_or(0));
  return Date::of(digits.size() == 2 ? full_year(year) : year, *month, 1);
}

std::optional<Timestamp> from_serial_day(std::string_view number, bool from_1904) {
  constexpr double last_day = 2'958'465;  // 9999-12-31
  constexpr double millis_per_day = 86'400'000;
  const auto serial = parse_double(number);
  if (!serial || !(*serial >= 0 && *serial < last_day + 1)) return std::nullopt;
  // Spreadsheets count a 29 February 1900 that never was, as day 60.
  const Date start = *(from_1904 ? Date::of(1904, 1, 1) : Date::of(1899, 12, *serial < 60 ? 31 : 30));
  return Timestamp{start.days * micros_per_day + std::llround(*serial * millis_per_day) * 1000};
}

std::string time_of_day(const Timestamp& stamp) {
  const std::string text = stamp.text();
  return text.substr(text.find('T') + 1);
}

}  // namespace martlet::ingest
