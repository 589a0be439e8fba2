// How a dialect writes what Martlet's own queries need, so that every engine gives the same result.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sql/dialect.h"
#include "sql/fragment.h"

namespace martlet::sql {

using Texts = std::vector<std::string>;

// A day, a week, or a number of months, and where in the week or the year such a step begins.
struct CalendarStep {
  Duration length;
  int week_start = 0;  // Monday is 0
  int first_month = 1;
};

// Each date from `first` to `last`, as the body of a CTE.
struct DateSeries {
  Sql first;
  Sql last;
  Duration step;
  std::string_view cte;
  std::string_view column;
};

// A `filter` is a condition on the rows that count, or empty for all.
struct Spelling {
  Required<std::string_view(Type type)> type_name;  // for CAST

  // Text and rows
  Required<Sql(const Texts& parts)> concatenated;  // null if any part is
  Text length;                                     // the function that counts characters
  Required<Sql(const Sql& text, const Sql& pattern)> like_in_any_case;
  Required<Sql(const Sql& left, const Sql& right)> same_or_both_null;
  Required<Sql(const Texts& parts)> as_one_value;  // for a distinct count
  // For ORDER BY. `key` is the value, or a name for it that may stand only by itself.
  Required<std::string(const Sql& value, std::string_view key, bool descending, bool nulls_first)> ordering;
  Required<std::string(const Texts& names, const std::vector<Texts>& rows)> listed_rows;
  // An expression that fails, with an error that quotes the message.
  Required<std::string(std::string_view message)> failure;
  // From 0 to 99, the same for the same values and salt. No columns stands for the rowid.
  Required<std::string(const Texts& columns, std::string_view salt)> row_hash;

  // Numbers
  Required<std::string(const Sql& value)> dividend;     // so that a quotient keeps its fraction
  Required<Sql(const Sql& value, int places)> rounded;  // halves away from zero
  Required<std::string(std::string_view value)> toward_zero;

  // Aggregates
  Required<std::string(std::string_view call, std::string_view filter)> filtered;
  Required<Sql(const Sql& value)> averaged;  // the argument for avg(), so that its result is not rounded
  Required<Sql(const Sql& value, double fraction, std::string_view filter)> percentile;
  Required<Sql(const Sql& value, std::string_view filter)> standard_deviation;
  // Pearson's. The filter keeps only the rows that have both values.
  Required<Sql(const Sql& left, const Sql& right, std::string_view filter)> correlation;

  // Times
  Text today;
  Required<Sql(const Timestamp& time)> timestamp_literal;
  Required<Sql(const Sql& time)> against_dates;  // in a form that compares rightly with a date, in the session's zone
  Required<Sql(const Sql& time)> against_times;  // the same, against another time
  Required<Sql(const Sql& time)> on_local_clock;
  Required<std::string(std::string_view time)> day_of;
  // A whole number, by its name in EXTRACT. For "dow", Monday is 1 and Sunday 0 or 7.
  Required<std::string(std::string_view part, const Sql& time)> time_part;
  Required<std::string(const Sql& time, const CalendarStep& step)> first_day;
  Required<std::string(const Sql& time)> weekday_name;
  Required<std::string(const Sql& date, char sign, Duration length)> moved;  // stops at a month's last day
  Required<Sql(const Sql& time)> second_after;
  Required<Sql(const Sql& earlier, const Sql& later)> days_apart;
  // Between two instants it is the time that passed. Otherwise it is the difference on the session's clock.
  Required<Sql(const Sql& from, const Sql& to)> seconds_between;
  Required<std::string(const DateSeries& series)> date_series;
  Flag recursive_series;  // that CTE reads itself
};

}  // namespace martlet::sql
