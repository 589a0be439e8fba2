// Finds tables that have one row for each date and thing, and how far apart their dates are.
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

constexpr std::size_t most_thing_columns = 8;
constexpr std::size_t most_dates_read = 3'000;

bool may_name_things(const DraftColumn& column) {
  const ColumnSample& sample = column.sample;
  return (column.type == Type::text || column.is_identifier()) && sample.distinct > 1 &&
         sample.distinct * 2 <= sample.rows && sample.nulls * 2 < sample.rows;
}

// Nearly every date has nearly every thing, once, where chance would have brought many twice.
bool fills_grid(const DraftTable& table, Columns columns, std::size_t time) {
  columns.push_back(time);
  const auto rows = static_cast<double>(table.columns[time].sample.rows);
  double cells = 1;
  for (const std::size_t column : columns) cells *= static_cast<double>(table.columns[column].sample.distinct);
  const double expected = expected_repeats(table, columns);
  const auto allowed = static_cast<std::size_t>(std::min(expected / 20, rows / 50));
  return expected >= 3 && sampled_repeats(table, columns, allowed + 1) <= allowed &&
         (rows >= cells / 4 || expected >= 50);
}

// Whether most steps between the dates are the same, a month's days aside.
bool is_regular(const ColumnSample& sample) {
  std::vector<double> dates = sample.points;
  std::ranges::sort(dates);
  std::vector<double> steps;
  for (std::size_t at = 1; at < dates.size(); ++at) steps.push_back(dates[at] - dates[at - 1]);
  if (steps.size() < 5) return false;
  std::ranges::sort(steps);
  return steps[steps.size() * 3 / 4] <= steps.front() * 1.12;
}

std::optional<Series> series_of(const DraftTable& table, std::size_t time) {
  Columns key = table.key_columns();
  if (std::erase(key, time) > 0) return Series{time, key};
  const DraftColumn& date = table.columns[time];
  if (date.sample.unique()) {
    // Things with names or ids of their own are not one thing over time, however regular their dates.
    const bool numbers_rows = key.size() == 1 && only_of("row_number", table.columns[key[0]].reading.stem) &&
                              has_a("snapshot", table.subject);
    const bool whole_table =
        (date.type == Type::date || is_month(date)) && std::cmp_equal(date.sample.rows, table.rows);
    if ((key.empty() && (whole_table || is_regular(date.sample))) || numbers_rows) return Series{time, {}};
    return std::nullopt;
  }
  // A table of named things has one row for each, and its date is when that began.
  if (table.label && key.size() == 1 && table.columns[key[0]].reading.stem == table.subject) return std::nullopt;
  Columns things;
  for (std::size_t column = 0; column < table.columns.size() && things.size() < most_thing_columns; ++column) {
    if (may_name_things(table.columns[column])) things.push_back(column);
  }
  for (const std::size_t thing : things) {
    if (fills_grid(table, {thing}, time)) return Series{time, {thing}};
  }
  for (const std::size_t one : things) {
    for (const std::size_t other : things) {
      if (one < other && fills_grid(table, {one, other}, time)) return Series{time, {one, other}};
    }
  }
  return std::nullopt;
}

// Beside a month or a quarter, a year alone is not the row's date.
bool is_part_of_year(const DraftColumn& column) {
  return column.sample.distinct > 1 && !column.reading.plural && ends_in_a("part_of_year", column.reading.stem);
}

bool is_date_in_digits(const DraftColumn& column) {
  const auto could_be = [](double point) { return point > 19'000'000 && point < 21'000'000; };
  return column.type == Type::integer && column.sample.distinct > 1 && has_a("period", column.reading.meaning) &&
         std::ranges::all_of(column.sample.points, could_be);
}

// Periods that a mart cannot follow still show which numbers must not be summed.
std::optional<Series> undated_series(const DraftTable& table, std::size_t time, std::optional<std::size_t> part) {
  Columns things = table.key_columns();
  if (things.empty()) {
    const Columns period = part ? Columns{time, *part} : Columns{time};
    if (sampled_repeats(table, period, 1) > 0) return std::nullopt;
  } else if (std::erase(things, part.value_or(time)) == 0) {
    return std::nullopt;
  }
  std::erase(things, time);
  return Series{time, things, part, false};
}

std::string grain_of(const std::vector<Date>& dates) {
  const auto all = [&](auto test) { return std::ranges::all_of(dates, test); };
  if (dates.size() < 3) return "";
  const int first_month = dates[0].month();
  if (all([](Date date) { return date.day() == 1; })) {
    if (all([](Date date) { return date.month() == 1; })) return "year";
    const bool quarters = dates.size() > 3 && first_month % 3 == 1;
    return quarters && all([](Date date) { return date.month() % 3 == 1; }) ? "quarter" : "month";
  }
  if (all([](Date date) { return date.plus_days(1).day() == 1; })) return "month";
  return dates.size() > 4 && all([](Date date) { return date.weekday() == 0; }) ? "week" : "";
}

Status find_grain(DraftTable& table, const DraftColumn& time, const Probe& probe) {
  std::vector<Date> dates;
  for (const double point : time.sample.points) dates.push_back({static_cast<std::int32_t>(std::floor(point))});
  if (dates.size() >= 3 && grain_of(dates).empty()) return {};
  const std::vector<Frequency> found = TRY(probe.frequencies({table.relation, {time.name}}, most_dates_read));
  dates.clear();
  for (const Frequency& frequency : found) {
    const auto date = Date::parse(frequency.value);
    if (!date) return {};
    dates.push_back(*date);
  }
  if (std::string grain = grain_of(dates); !grain.empty()) table.grain = {std::move(grain), guess()};
  return {};
}

}  // namespace

Status find_series(Draft& draft, std::size_t index, const Survey& survey) {
  DraftTable& table = draft.tables[index];
  const auto time = table.own_time();
  if (table.validity) return {};
  const auto position_of = [&](auto test) -> std::optional<std::size_t> {
    const auto found = std::ranges::find_if(table.columns, test);
    if (found == table.columns.end()) return std::nullopt;
    return found - table.columns.begin();
  };
  if (!time) {
    const auto digits = position_of(is_date_in_digits);
    if (digits && !draft.refers(index, *digits)) table.series = undated_series(table, *digits, std::nullopt);
    return {};
  }
  const DraftColumn& date = table.columns[*time];
  if (const auto part = position_of(is_part_of_year); part && is_year(date)) {
    table.series = undated_series(table, *time, part);
    return {};
  }
  if (date.sample.distinct < 2) return {};
  table.series = series_of(table, *time);
  // Rent that is paid on the first of each month is paid on that day. A row that stands for the month is named so.
  const bool stands_for_period = has_a("long_period", date.reading.meaning) || has_a("long_period", table.subject) ||
                                 (table.series && !ends_in_a("dealing", table.subject) &&
                                  !has_a("whole_of_lines", table.subject) && table.key_columns().size() != 1);
  if (date.type != Type::date || !stands_for_period || !draft.metrics.empty()) return {};
  return find_grain(table, date, survey.probe);
}

}  // namespace martlet::profile
