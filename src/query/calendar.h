// Arithmetic on a mart's calendar: its weeks, months, quarters and fiscal years.
#pragma once

#include <string>
#include <string_view>

#include "base/date.h"
#include "query/bound_question.h"

namespace martlet::query {

// A length of time on the calendar. Months are added first.

// Hours of the day and days of the week come round again, and are no stretch of time. Below, they count as a day.
constexpr bool is_cyclic(TimeGrain grain) { return grain == TimeGrain::hour_of_day || grain == TimeGrain::day_of_week; }

// The mart's pinned date, else the date in UTC: for work that has no caller, and so no zone.
Date today_without_caller(const mart::Mart& mart);

Duration length_of(TimeGrain grain);
// The month, from 1, in which this grain's year begins.
int first_month(TimeGrain grain, const mart::Mart& mart);
// The first day of the week, month, quarter, half or year that holds a date.
Date start_of(Date date, TimeGrain grain, const mart::Mart& mart);
Date stepped(Date date, Duration step, int count);  // a negative count goes back
Date stepped(Date date, TimeGrain grain, int count);
// The whole week, month or the like that holds a date, or the one `offset` steps from it: -1 gives "last month".
Period period_holding(Date date, TimeGrain grain, const mart::Mart& mart, int offset = 0);

std::string_view name_of(TimeGrain grain);  // "fiscal year"

// "in July 2026", "on 2026-07-01", "from 2026-07-03 to 2026-07-09" (both included), "before 2023-01-01".
std::string describe(const Period& period);

}  // namespace martlet::query
