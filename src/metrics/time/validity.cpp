// Writes the conditions that pick rows by their ranges.
#include "metrics/time/validity.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/plan/amounts.h"
#include "metrics/plan/plan.h"
#include "metrics/text/spelling.h"
#include "query/describe/names.h"
#include "sql/rules/semantics.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

bool is_one_day(const Period& period) { return period.start && period.start->plus_days(1) == period.end; }

Period up_to_today(Period period, Date today) {
  const Date tomorrow = today.plus_days(1);
  if (period.start < tomorrow) period.end = std::min(period.end.value_or(tomorrow), tomorrow);
  return period;
}

Sql or_open(const Sql& bound, const Sql& test) {
  Sql either = bound.nullable ? any_of({null_test(bound, true), test}) : test;
  either.nullable = bound.nullable ? false : test.nullable;
  return either;
}

// The first version of a thing may have no start, but anything else with none has yet to begin.
Sql has_started(const Rows& rows, Node node, const Sql& start, const Sql& test) {
  return is_history(rows.job().mart.tables[rows.table(node)]) ? or_open(start, test) : test;
}

std::vector<Sql> in_force_tests(Rows& rows, Node node, const Period& period) {
  const Job& job = rows.job();
  const auto against = [&](const Sql& time, std::string_view op, Date day) {
    return compared_times(time, op, date_literal(day, job.dialect), job.dialect);
  };
  const Sql start = rows.column(node, job.mart.tables[rows.table(node)].validity->range.start);
  const Sql end = validity_end(rows, node);
  std::vector<Sql> tests;
  if (period.end) tests.push_back(has_started(rows, node, start, against(start, "<", *period.end)));
  // One day is read at its close, so that a thing that changed during it counts once.
  if (period.start)
    tests.push_back(
        or_open(end, is_one_day(period) ? against(end, ">=", *period.end) : against(end, ">", *period.start)));
  return tests;
}

std::vector<Sql> current_tests(Rows& rows, Node node) {
  const Job& job = rows.job();
  const auto& current = job.mart.tables[rows.table(node)].validity->current;
  if (current) return {rows.expression(node, *current)};
  return in_force_tests(rows, node, {job.today, job.today.plus_days(1)});
}

// Open ends are null, and so is every column of a row that an outer join did not find.
Condition of_present_row(Rows& rows, Node node, std::vector<Sql> tests) {
  if (rows.optional(node)) tests.push_back(rows.present(node));
  return {all_of(tests), {node}};
}

// A row for each thing, with the columns that the join matches as key_1 and so on.
std::string latest_names_cte(Job& job, const mart::Join& link) {
  const mart::Table& table = job.mart.tables[link.to];
  Rows rows(job, link.to);
  Select versions;
  std::vector<Sql> key;
  std::vector<std::string> names;
  for (const std::size_t column : link.to_columns)
    versions.items.push_back(
        {key.emplace_back(rows.column(0, column)), names.emplace_back(cat("key_", names.size() + 1))});
  const std::vector<std::string> order{cat("CASE WHEN ", all_of(current_tests(rows, 0)).text, " THEN 0 ELSE 1 END"),
                                       ordering(rows.column(0, table.validity->range.start), true, job.dialect)};
  versions.items.push_back({rows.expression(0, *table.label), "label"});
  versions.items.push_back({over("row_number()", key, order), "place"});
  rows.fill(versions);
  const std::string ranked = job.cte_name(snake_case(table.name) + "_versions");
  job.add_cte(ranked, text_of(versions, job.dialect));
  std::string cte = job.cte_name(snake_case(table.name) + "_names");
  job.add_cte(cte, cat("SELECT ", join(names, ", "), ", max(label) AS label\nFROM ", ranked,
                       "\nWHERE place = 1\nGROUP BY ", join(names, ", ")));
  return cte;
}

std::vector<Sql> range_tests(const mart::Join& join, JoinEnd many, JoinEnd one) {
  const Dialect dialect = one.rows.job().dialect;
  const Sql value = many.rows.column(many.node, join.from_columns.back());
  const auto within = [&](std::size_t column, std::string_view op) {
    Sql bound = one.rows.column(one.node, column);
    bound.nullable = !one.rows.job().mart.column({join.to, column}).not_null;
    if (!is_time(value.type) && !is_time(bound.type)) return or_open(bound, compared(bound, op, value));
    // A date stands for the whole of its day.
    const Sql time = bound.type == Type::date ? truncated(value, TimeGrain::day, one.rows.job().mart) : value;
    return or_open(bound, compared_times(bound, op, time, dialect));
  };
  return {within(join.range->start, "<="), within(join.range->end, join.range->end_included ? ">=" : ">")};
}

std::vector<Sql> as_of_tests(const mart::Join& join, JoinEnd many, JoinEnd one) {
  const Job& job = one.rows.job();
  const Node holder = many.rows.follow(many.node, upward(job.mart.paths(join.from, join.as_of->table).front()));
  const Sql moment = many.rows.column(holder, join.as_of->column);
  const auto test = [&](const Sql& bound, std::string_view op) {
    const Sql time = moment.type == Type::date ? truncated(bound, TimeGrain::day, job.mart) : bound;
    return or_open(bound, compared_times(time, op, moment, job.dialect));
  };
  return {test(one.rows.column(one.node, job.mart.tables[join.to].validity->range.start), "<="),
          test(validity_end(one.rows, one.node), ">")};
}

}  // namespace

bool starts_validity(std::optional<mart::ColumnId> time, const mart::Mart& mart) {
  if (!time) return false;
  const auto& validity = mart.tables[time->table].validity;
  return validity && validity->range.start == time->column;
}

bool is_history(const mart::Table& table) { return table.validity && !table.validity->key.empty(); }

std::string in_force_note(const mart::Table& table, std::string_view when) {
  return cat("Only ", is_history(table) ? "the versions of " : "", plural_words(table.name), " in force ", when,
             " count.");
}

Filter in_force_filter(Job& job, mart::ColumnId start, Period period, bool at_end) {
  // "As of March" has no start, and means its last day.
  if (!period.start && period.end) period.start = period.end->plus_days(-1);
  period = up_to_today(period, job.today);
  if (at_end) {
    const Date day = period.end ? period.end->plus_days(-1) : *period.start;
    period = {day, day.plus_days(1)};
  }
  const std::string when =
      !period.start ? "at any time so far" : cat(is_one_day(period) ? "" : "at some time ", describe(period));
  job.add_note(in_force_note(job.mart.tables[start.table], when));
  return {Filter::During{{start}, period, true}};
}

const Filter::During* in_force_test(const Figure& figure) {
  for (const Filter& filter : figure.filters) {
    if (const auto* during = std::get_if<Filter::During>(&filter.test); during && during->in_force) return during;
  }
  return nullptr;
}

bool is_read_at_end(const Figure& figure, const mart::Mart& mart) {
  const auto is_date = [&](mart::ColumnId column) { return is_time(mart.column(column).type); };
  const std::vector<mart::ColumnId> amounts = amounts_in(figure, mart);
  return figure.at_end || !std::ranges::all_of(amounts, is_date);
}

bool counts_versions(const Figure& figure, const mart::Mart& mart) {
  const Filter::During* days = in_force_test(figure);
  return days && !is_one_day(days->period) && is_history(mart.tables[figure.table]);
}

std::optional<Filter> time_filter(Job& job, const Plan& plan, const Figure& figure, std::optional<Period> period,
                                  bool chosen) {
  const auto along_own_time = [&](std::size_t group) { return !plan.groups[group].group.field; };
  const auto in_steps = [&](std::size_t group) {
    return along_own_time(group) && step_of(plan.groups[group].group, job.mart);
  };
  const bool stepped = std::ranges::any_of(figure.by, in_steps);
  const bool by_events = chosen || (figure.metric && figure.metric->own_time) ||
                         (!stepped && std::ranges::any_of(figure.by, along_own_time));
  auto during = period ? period_filter(job, figure.table, figure.time, *period, true) : std::nullopt;
  if (!figure.time) return during;

  if (starts_validity(figure.time, job.mart) && !by_events && (period || stepped)) {
    const bool at_end = is_read_at_end(figure, job.mart);
    if (!stepped) return in_force_filter(job, *figure.time, *period, at_end);
    const Period days = up_to_today(period.value_or(Period{}), job.today);
    if (!days.end) job.refuse("a period that is still to come needs an end");
    return Filter{Filter::During{{*figure.time}, days, true}};
  }
  // A filter that bounds nothing still names the date, and so lifts the condition that rows be current.
  if (!during && job.mart.tables[figure.time->table].validity && (by_events || stepped))
    return Filter{Filter::During{{*figure.time}}};

  // A running total keeps its last value through days with no row.
  const auto runs = [&](mart::ColumnId column) { return job.mart.column(column).agg == mart::Agg::running_total; };
  const auto is_dated = [&](const Group& group) { return group.field == Field{*figure.time}; };
  if (during && period->end && figure.function == Function::sum &&
      std::ranges::any_of(amounts_in(figure, job.mart), runs) && std::ranges::none_of(plan.groups_of(figure), is_dated))
    return Filter{Filter::During{{*figure.time}, {.end = period->end}}};
  return during;
}

Sql compared_times(const Sql& left, std::string_view op, const Sql& right, Dialect dialect) {
  const bool as_days = left.type == Type::date && right.type == Type::date;
  const auto comparable = [&](Sql time) {
    if (!dialect->semantics.dynamic_types) return against_dates(time, dialect);
    if (!is_time(time.type)) time.type = Type::timestamp;
    return as_days ? time : against_times(time, dialect);
  };
  return compared(comparable(left), op, comparable(right));
}

Sql validity_end(Rows& rows, Node node) {
  const Job& job = rows.job();
  const mart::Table& table = job.mart.tables[rows.table(node)];
  const mart::Range& range = table.validity->range;
  const Sql stored = rows.column(node, range.end);
  const Sql day = truncated(stored, TimeGrain::day, job.mart);
  Sql end = stored;
  if (range.end_included) {
    // The next version of a thing may start on the same day, a second later.
    const bool has_time = stored.type == Type::timestamp || stored.type == Type::timestamptz;
    end = has_time && is_history(table) ? job.dialect->spelling.second_after(stored)
                                        : moved(day, {.days = 1}, 1, job.dialect);
    end.nullable = true;  // SQLite has no day after 9999-12-31
  }
  if (!range.open_end) return end;
  return {cat("CASE WHEN ", compared(day, "<>", date_literal(*range.open_end, job.dialect)).text, " THEN ", end.text,
              " END"),
          Precedence::atom, end.type};
}

Condition in_force_condition(Rows& rows, const Filter::During& test) {
  const auto location = rows.locate(test.field);
  if (!location) return {};
  const Node node = rows.follow(0, location->route);
  return of_present_row(rows, node, in_force_tests(rows, node, test.period));
}

Condition current_condition(Rows& rows, Node node) {
  Job& job = rows.job();
  job.add_note(in_force_note(job.mart.tables[rows.table(node)], "today"));
  return of_present_row(rows, node, current_tests(rows, node));
}

std::vector<Sql> join_bounds(Step step, JoinEnd many, JoinEnd one) {
  const mart::Join& join = one.rows.job().mart.joins[step.join];
  if (join.range) return range_tests(join, many, one);
  // From a version down, the rows are those of the thing, whichever version they were made under.
  if (!join.to_version || step.down) return {};
  return join.as_of && !step.current ? as_of_tests(join, many, one) : current_tests(one.rows, one.node);
}

Rows::Reached latest_label(Rows& rows, Node from, mart::JoinId id) {
  Job& job = rows.job();
  const mart::Join& join = job.mart.joins[id];
  job.require(job.policy.join_access(id), cat("the join to ", job.mart.tables[join.to].name));
  if (!job.latest_names.contains(id)) job.latest_names.emplace(id, latest_names_cte(job, join));
  const std::string& cte = job.latest_names.at(id);
  std::vector<std::pair<Sql, Sql>> matches;
  for (const std::size_t column : join.from_columns)
    matches.emplace_back(Sql{cat(cte, ".key_", matches.size() + 1)}, rows.column(from, column));
  const Node node = rows.attach(from, cte, matches);
  const auto column = job.mart.tables[join.to].label->only_column();
  return {
      rows.attached(node, {cte + ".label", Precedence::atom, column ? job.mart.column(*column).type : Type::unknown}),
      node};
}

}  // namespace martlet::metrics
