// Everything that the four dialects spell or compute differently.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "metrics/text/select.h"
#include "metrics/vocabulary.h"
#include "query/calendar.h"

namespace martlet::metrics {

std::string_view spelling_of(Comparison op);
// A value as a literal that can be compared with `type`; nothing if it cannot be, or if SQL cannot hold it.
std::optional<Sql> literal(const Value& value, Type type, Dialect dialect);
Sql date_literal(Date date, Dialect dialect);
Sql as_text(const Sql& value, Dialect dialect);
Sql as_double(const Sql& value);
bool are_comparable(Type one, Type other, Dialect dialect);
Sql matches(const Sql& value, Filter::Text::Match match, std::string_view text, Dialect dialect);
Sql same_or_both_null(const Sql& left, const Sql& right, Dialect dialect);
Sql as_one_value(const std::vector<Sql>& parts, Dialect dialect);          // for a distinct count
std::string ordering(const Sql& value, bool descending, Dialect dialect);  // nulls last

Sql quotient(const Sql& left, const Sql& right, Dialect dialect);  // true division, null on zero

// A date or timestamp in a form that compares rightly with a date_literal, in the session's zone.
Sql against_dates(const Sql& time, Dialect dialect);
Sql against_times(const Sql& time, Dialect dialect);  // the same, against another time
Sql on_local_clock(const Sql& time, Dialect dialect);
// A whole number, by its name in EXTRACT and its format in SQLite.
std::string time_part(std::string_view part, std::string_view sqlite_format, const Sql& time, Dialect dialect);
// The first day of its week, month or the like; its hour; or its day's place in the week, from 0.
Sql truncated(const Sql& time, TimeGrain grain, const mart::Mart& mart);
Sql weekday_name(const Sql& time, Dialect dialect);
Sql moved(const Sql& date, Duration step, int count, Dialect dialect);
Sql days_apart(const Sql& earlier, const Sql& later, Dialect dialect);  // of two dates
// A query for each date from `first` to `last`, as the body of a CTE called `cte`, which on SQLite reads itself.
std::string date_series(const Sql& first, const Sql& last, Duration step, std::string_view cte, std::string_view column,
                        Dialect dialect);

}  // namespace martlet::metrics
