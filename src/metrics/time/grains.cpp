// Refuses periods and steps that are finer than the data, and spells years and months.
#include "metrics/time/grains.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/text.h"
#include "metrics/lower/groups.h"
#include "metrics/text/spelling.h"
#include "query/calendar.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/rules/semantics.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

// Whether a day can begin a span, on the calendar or in the fiscal year.
bool begins_span(Date day, mart::Grain grain, const mart::Mart& mart) {
  const int months = length_of(time_grain(grain)).months;
  if (months == 0) return true;  // a table's weeks may start on any day
  return day.day() == 1 && ((day.month() - 1) % months == 0 || (day.month() - mart.fiscal_year_start) % months == 0);
}

// Weeks do not fit into months, but each is commonly taken to belong to the month of its date.
bool holds_whole_weeks(const Period& period) {
  if (!period.start || !period.end) return true;
  const int days = period.end->days - period.start->days;
  return days % 7 == 0 || (period.start->day() == 1 && days >= 28);
}

bool is_one_span(const Period& period, mart::Grain grain, const Job& job) {
  if (!period.start || !period.end || !begins_span(*period.start, grain, job.mart)) return false;
  const Date end = stepped(*period.start, time_grain(grain), 1);
  const bool so_far =
      period.end == job.today.plus_days(1) && period.start == start_of(job.today, time_grain(grain), job.mart);
  return period.end == end || so_far;
}

std::string one_row_each(const Field& field, mart::Grain grain, const mart::Mart& mart) {
  return cat(mart.tables[table_of(field, mart)].name, " has figures only for whole ", mart::grain_name(grain), 's');
}

}  // namespace

TimeGrain time_grain(mart::Grain grain) {
  switch (grain) {
    case mart::Grain::day: return TimeGrain::day;
    case mart::Grain::week: return TimeGrain::week;
    case mart::Grain::month: return TimeGrain::month;
    case mart::Grain::quarter: return TimeGrain::quarter;
    case mart::Grain::year: return TimeGrain::year;
  }
  std::unreachable();
}

std::optional<mart::Grain> table_grain(const Field& field, const mart::Mart& mart) {
  const auto column = column_of(field, mart);
  return column && mart.tables[column->table].time == column ? mart.tables[column->table].grain : std::nullopt;
}

void check_grain(Job& job, const Filter::During& test) {
  const auto grain = table_grain(test.field, job.mart);
  if (!grain) return;
  const Period& period = test.period;
  // No rows lie between today and the end of its span, so "year to date" cuts none in two.
  const bool whole_end =
      !period.end || period.end == job.today.plus_days(1) || begins_span(*period.end, *grain, job.mart);
  const bool whole_start = !period.start || begins_span(*period.start, *grain, job.mart);
  if (whole_start && whole_end && (grain != mart::Grain::week || holds_whole_weeks(period))) return;
  job.refuse(cat(one_row_each(test.field, *grain, job.mart), ", so it has none ", describe(period)));
}

void check_grain(Job& job, const Field& field, TimeGrain step) {
  const auto grain = table_grain(field, job.mart);
  if (!grain) return;
  const Duration own = length_of(time_grain(*grain));
  const Duration asked = length_of(step);
  if (step == TimeGrain::hour_of_day || std::pair(asked.months, asked.days) < std::pair(own.months, own.days)) {
    job.refuse(cat(one_row_each(field, *grain, job.mart), ", so it cannot be split by ", name_of(step)));
  } else if (grain == mart::Grain::week && asked.months != 0) {
    job.add_note(cat("Each week counts in the ", name_of(step), " of its date."));
  }
}

void check_grain(Job& job, const mart::Metric& metric, const std::vector<Group>& groups, std::optional<Period> period,
                 const std::vector<Filter>& filters) {
  if (!metric.grain) return;
  for (const Filter& filter : filters) {
    if (const auto* during = std::get_if<Filter::During>(&filter.test); during && !filter.negated && !period)
      period = during->period;
  }
  const auto by_span = [&](const Group& group) {
    const auto step = step_of(group, job.mart);
    return step && length_of(*step) == length_of(time_grain(*metric.grain));
  };
  const auto by_time = [&](const Group& group) { return group.grain || step_of(group, job.mart); };
  if (std::ranges::any_of(groups, by_span)) return;
  const bool split = std::ranges::any_of(groups, by_time);
  if (!split && period && is_one_span(*period, *metric.grain, job)) return;
  const std::string_view span = mart::grain_name(*metric.grain);
  job.obstruct({split || period ? Obstacle::Kind::unsupported : Obstacle::Kind::missing_period,
                cat(plain_words(metric.name), " is defined for one ", span, " at a time: ask for it by ", span,
                    ", or for one ", span)});
}

Sql first_day_of(const Sql& value, Dialect dialect) {
  if (value.date_form == DateForm::date) return value;
  const std::string text = as_text(value, dialect).text;
  std::vector<std::string> parts{cat("substr(", text, ", 1, 4)"), "'-01-01'"};
  if (value.date_form != DateForm::year) {
    parts = {parts.front(), "'-'", cat("substr(", text, ", ", value.type == Type::text ? 6 : 5, ", 2)"), "'-01'"};
  }
  const Sql date = dialect->spelling.concatenated(parts);
  return {dialect->semantics.dynamic_types ? date.at(Precedence::atom) : dialect.cast(date.text, Type::date),
          Precedence::atom, Type::date, value.nullable};
}

std::vector<Sql> stored_bounds(const Sql& value, const Period& period, Dialect dialect) {
  // The first year or month that starts on or after a day.
  const auto stored = [&](Date day) {
    const Date month = day.day() == 1 ? day : day.plus_days(1 - day.day()).plus_months(1);
    std::string text = month.text().substr(0, 7);
    if (value.date_form == DateForm::year) text = cat(month.year() + (month.month() == 1 ? 0 : 1));
    return *literal(value.type == Type::text ? text : replace_all(text, "-", ""), value.type, dialect);
  };
  std::vector<Sql> tests;
  if (period.start) tests.push_back(compared(value, ">=", stored(*period.start)));
  if (period.end) tests.push_back(compared(value, "<", stored(*period.end)));
  return tests;
}

}  // namespace martlet::metrics
