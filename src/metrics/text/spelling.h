// Literals, text and dates for the compiler, in the dialect's own spelling.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "metrics/text/select.h"
#include "metrics/vocabulary.h"
#include "query/calendar.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {

std::string_view spelling_of(Comparison op);
// A value as a literal that can be compared with `type`; nothing if it cannot be, or if SQL cannot hold it.
std::optional<Sql> literal(const Value& value, Type type, Dialect dialect);
Sql date_literal(Date date, Dialect dialect);
inline Sql as_text(const Sql& value, Dialect dialect) { return dialect.cast(value, Type::text); }

bool are_comparable(Type one, Type other, Dialect dialect);
Sql matches(const Sql& value, Filter::Text::Match match, std::string_view text, Dialect dialect);

Sql as_one_value(const std::vector<Sql>& parts, Dialect dialect);          // for a distinct count
std::string ordering(const Sql& value, bool descending, Dialect dialect);  // nulls last

Sql quotient(const Sql& left, const Sql& right, Dialect dialect);  // true division, null on zero

// A date or timestamp in a form that compares rightly with a date_literal, in the session's zone.
Sql against_dates(const Sql& time, Dialect dialect);
inline Sql against_times(const Sql& time, Dialect dialect) { return dialect->spelling.against_times(time); }
Sql on_local_clock(const Sql& time, Dialect dialect);
// A whole number, by its name in EXTRACT.
std::string time_part(std::string_view part, const Sql& time, Dialect dialect);

// The first day of its week, month or the like; its hour; or its day's place in the week, from 0.
Sql truncated(const Sql& time, TimeGrain grain, const mart::Mart& mart);
Sql weekday_name(const Sql& time, Dialect dialect);
Sql moved(const Sql& date, Duration step, int count, Dialect dialect);

}  // namespace martlet::metrics
