// Dates and times of day as people write them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/date.h"
#include "ingest/options.h"

namespace martlet::ingest {

struct Moment {
  enum class Shape : std::uint8_t {
    no_date,
    settled,     // the parts are year, month and day
    year_last,   // 01/02/2024
    short_year,  // 01/02/24
  };
  Shape shape = Shape::no_date;
  std::array<int, 3> parts{};
  char separator = '\0';
  std::optional<std::int64_t> micros;  // since midnight
  std::optional<std::int32_t> offset_seconds;
  bool standard = false;  // ISO 8601 as DuckDB reads it, with nothing to lose

  [[nodiscard]] std::optional<Date> date(DateOrder order) const;
};

// Reads "2024-01-31T08:00:00Z", "31.01.2024 8:00", "1/31/24 8:00 PM", "Wed, 31 Jan 2024", "January 31st, 2024",
// "08:00".
std::optional<Moment> read_moment(std::string_view text);

std::optional<Date> read_digit_date(std::string_view text);  // 20240131
std::optional<Date> read_month(std::string_view text);       // the first day of "Jan-24" or "January 2024"

int full_year(int two_digits);  // as POSIX has it: 69 is 1969 and 68 is 2068

// A spreadsheet's count of days, with the time as its fraction. Some workbooks count from 1904.
std::optional<Timestamp> from_serial_day(std::string_view number, bool from_1904 = false);
std::string time_of_day(const Timestamp& stamp);  // 08:00:00

}  // namespace martlet::ingest
