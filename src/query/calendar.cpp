// Steps along a mart's calendar, and periods in words.
#include "query/calendar.h"

#include <array>
#include <utility>

#include "base/text.h"
#include "language/calendar.h"

namespace martlet::query {
namespace {

// Whether the days are one calendar month, quarter or year, of `months` months.
bool is_whole(Date start, Date end, int months) {
  return start.day() == 1 && (start.month() - 1) % months == 0 && start.plus_months(months) == end;
}

}  // namespace

Date today_without_caller(const mart::Mart& mart) { return mart.today ? *mart.today : now_in("UTC").date(); }

Duration length_of(TimeGrain grain) {
  switch (grain) {
    case TimeGrain::day:
    case TimeGrain::hour_of_day:
    case TimeGrain::day_of_week: return {.days = 1};
    case TimeGrain::week: return {.days = 7};
    case TimeGrain::month: return {.months = 1};
    case TimeGrain::quarter:
    case TimeGrain::fiscal_quarter: return {.months = 3};
    case TimeGrain::half: return {.months = 6};
    case TimeGrain::year:
    case TimeGrain::fiscal_year: return {.months = 12};
  }
  std::unreachable();
}

int first_month(TimeGrain grain, const mart::Mart& mart) {
  return grain == TimeGrain::fiscal_quarter || grain == TimeGrain::fiscal_year ? mart.fiscal_year_start : 1;
}

Date start_of(Date date, TimeGrain grain, const mart::Mart& mart) {
  if (grain == TimeGrain::week) return date.plus_days(-((date.weekday() - mart.week_start + 7) % 7));
  const int months = length_of(grain).months;
  if (months == 0) return date;
  return date.plus_days(1 - date.day()).plus_months(-((date.month() - first_month(grain, mart) + 12) % months));
}

Date stepped(Date date, Duration step, int count) {
  return date.plus_months(step.months * count).plus_days(step.days * count);
}

Date stepped(Date date, TimeGrain grain, int count) { return stepped(date, length_of(grain), count); }

Period period_holding(Date date, TimeGrain grain, const mart::Mart& mart, int offset) {
  const Date start = stepped(start_of(date, grain, mart), grain, offset);
  return {start, stepped(start, grain, 1)};
}

std::string_view name_of(TimeGrain grain) {
  switch (grain) {
    case TimeGrain::day: return "day";
    case TimeGrain::week: return "week";
    case TimeGrain::month: return "month";
    case TimeGrain::quarter: return "quarter";
    case TimeGrain::half: return "half year";
    case TimeGrain::year: return "year";
    case TimeGrain::fiscal_quarter: return "fiscal quarter";
    case TimeGrain::fiscal_year: return "fiscal year";
    case TimeGrain::hour_of_day: return "hour of day";
    case TimeGrain::day_of_week: return "day of week";
  }
  std::unreachable();
}

std::string describe(const Period& period) {
  if (!period.start) return period.end ? cat("before ", period.end->text()) : "at any time";
  const Date start = *period.start;
  if (!period.end) return cat("from ", start.text(), " on");
  const Date end = *period.end;
  if (start.plus_days(1) == end) return cat("on ", start.text());
  if (is_whole(start, end, 1)) return cat("in ", language::month_name(start.month()), ' ', start.year());
  if (is_whole(start, end, 3)) return cat("in Q", (start.month() + 2) / 3, ' ', start.year());
  if (is_whole(start, end, 12)) return cat("in ", start.year());
  return cat("from ", start.text(), " to ", end.plus_days(-1).text());
}

}  // namespace martlet::query
