// Picks the date on which a stock is read.
#include "metrics/time/stocks.h"

#include <algorithm>

#include "base/text.h"
#include "metrics/plan/amounts.h"
#include "metrics/plan/plan.h"
#include "metrics/plan/table_filters.h"
#include "metrics/text/spelling.h"
#include "metrics/text/statistics.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

Sql day_of(Rows& rows, mart::ColumnId time) {
  const Sql value = rows.value(Field{time});
  return value.date_form == DateForm::date ? truncated(value, TimeGrain::day, rows.job().mart) : value;
}

// IN never matches a null, so a part that may be one is compared as text.
std::vector<Sql> thing_in(Rows& rows, const Level& level) {
  std::vector<Sql> parts;
  for (const std::size_t index : level.things) {
    Sql part = rows.column(0, index);
    if (part.nullable) part = {cat("coalesce(", as_text(part, rows.job().dialect).text, ", '')")};
    parts.push_back(std::move(part));
  }
  return parts;
}

const mart::Column* level_column_tested(const Rows& rows, const std::vector<Filter>& filters) {
  const mart::Mart& mart = rows.job().mart;
  if (mart.tables[rows.table()].validity) return nullptr;
  for (const Filter& filter : filters) {
    std::vector<Field> leaves;
    for (const Field& field : fields_of(filter, mart)) leaves.append_range(leaves_of(field));
    for (const Field& field : leaves) {
      const auto column = column_of(field, mart);
      if (column && column->table == rows.table() && mart.column(*column).stock != mart::Stock::none)
        return &mart.column(*column);
    }
  }
  return nullptr;
}

Level level_tested(const Rows& rows, const std::vector<Filter>& filters) {
  const mart::Column* column = level_column_tested(rows, filters);
  return column ? Level{.things = column->window_groupings, .runs = column->agg == mart::Agg::running_total} : Level{};
}

std::vector<Filter> date_filters(const Rows& rows, std::vector<Filter> filters) {
  const mart::Mart& mart = rows.job().mart;
  const auto temporal = [&](const Field& field) { return follows_time(field, rows.table(), mart); };
  std::erase_if(filters, [&](const Filter& filter) {
    return std::holds_alternative<Filter::Has>(filter.test) || !std::ranges::all_of(fields_of(filter, mart), temporal);
  });
  return filters;
}

// Picks the rows whose dates a level may be read on.
std::vector<Sql> readings_where(Rows& dates, const std::vector<Filter>& filters, const std::vector<Group>& lifting,
                                const Level& level) {
  TableFilters table_filters(dates, filters, lifting);
  table_filters.add_with_parents(0);
  std::vector<Condition> conditions = filter_conditions(dates, date_filters(dates, filters));
  conditions.append_range(table_filters.conditions());
  if (level.column && dates.column(0, *level.column).nullable)
    conditions.push_back({null_test(dates.column(0, *level.column), false)});
  return impose(dates, conditions);
}

std::string level_note(const mart::Table& table, const Level& level, bool first, std::string_view where) {
  std::vector<std::string> things;
  for (const std::size_t index : level.things) things.push_back(plain_words(table.columns[index].name));
  const std::string what =
      level.column ? cat("The column ", plain_words(table.columns[*level.column].name)) : "The figure";
  const std::string_view span = table.grain ? mart::grain_name(*table.grain) : "date";
  return cat(what, " is a ", level.runs ? "running total" : "level",
             ", so it is not added up over time: ", things.empty() ? "it" : "each " + list_of(things, "and"),
             " is read on ", things.empty() ? "the " : "its ", first ? "first " : "last ", span, " with data", where,
             '.');
}

}  // namespace

bool follows_time(const Field& field, mart::TableId table, const mart::Mart& mart) {
  const auto time = mart.tables[table].time;
  if (!time) return false;
  if (column_of(field, mart) == time) return true;
  if (std::holds_alternative<Field::Derived>(field.target))
    return std::ranges::all_of(leaves_of(field), [&](const Field& leaf) { return follows_time(leaf, table, mart); });
  if (const auto* computed = std::get_if<Field::Computed>(&field.target)) {
    const auto& references = mart.dimensions[computed->dimension].sql.references;
    if (std::ranges::all_of(references, [&](const auto& one) { return one.column == *time; })) return true;
  }
  // A calendar table: one that the date is the key of, or joins to.
  const mart::TableId holder = table_of(field, mart);
  if (holder == table) return false;
  const auto join = join_from(*time, mart);
  return (holder == time->table && is_unique(*time, mart)) || (join && mart.joins[*join].to == holder);
}

bool on_one_date(mart::TableId table, const std::vector<Filter>& filters, const std::vector<Group>& groups,
                 const mart::Mart& mart) {
  const auto time = mart.tables[table].time;
  if (!time) return true;
  const auto one_day = [&](const Filter& filter) {
    const auto* during = std::get_if<Filter::During>(&filter.test);
    return during && !filter.negated && during->field == Field{*time} && during->period.start &&
           during->period.start->plus_days(1) == during->period.end;
  };
  const auto by_day = [&](const Group& group) {
    return group.field == Field{Field::Entity{table}} ||
           (group.field == Field{*time} && group.grain.value_or(TimeGrain::day) == TimeGrain::day);
  };
  return std::ranges::any_of(filters, one_day) || std::ranges::any_of(groups, by_day);
}

Level level_of(const Figure& figure, const mart::Mart& mart) {
  if (figure.metric && figure.metric->stock != mart::Stock::none)
    return {.things = figure.metric->window_groupings, .of_metric = true};
  for (const mart::ColumnId id : amounts_in(figure, mart)) {
    const mart::Column& column = mart.column(id);
    if (id.table != figure.table || column.stock == mart::Stock::none) continue;
    return {column.window_groupings, id.column, column.agg == mart::Agg::running_total};
  }
  return {};
}

bool has_gaps(const Figure& figure, const mart::Mart& mart) {
  const Level level = level_of(figure, mart);
  return level.column && (level.runs || !level.things.empty() || mart.tables[figure.table].grain == mart::Grain::year);
}

mart::Stock stock_tested(const Rows& rows, const std::vector<Filter>& filters) {
  const mart::Column* column = level_column_tested(rows, filters);
  return column ? column->stock : mart::Stock::none;
}

std::vector<Condition> stock_condition(Rows& rows, mart::Stock stock, const std::vector<Filter>& filters,
                                       const std::vector<Group>& groups, const std::vector<Group>& lifting,
                                       const Level& measured) {
  Job& job = rows.job();
  const mart::Table& table = job.mart.tables[rows.table()];
  if (stock == mart::Stock::none || on_one_date(rows.table(), filters, groups, job.mart)) return {};
  const Level level = measured.column || measured.of_metric ? measured : level_tested(rows, filters);
  const auto temporal = [&](const Field& field) { return follows_time(field, rows.table(), job.mart); };

  Rows dates(job, rows.table());
  Select select;
  for (const Group& group : groups) {
    if (!group.field || !temporal(*group.field)) continue;
    if (group.grain && is_cyclic(*group.grain))
      job.refuse(cat("a level cannot be added up by ", name_of(*group.grain)));
    const Sql value = dates.value(*group.field);
    select.group_by.push_back(group.grain ? truncated(value, *group.grain, job.mart) : value);
  }
  const std::vector<Filter> period = date_filters(dates, filters);
  select.where = readings_where(dates, filters, lifting, level);

  const bool grouped = !select.group_by.empty();
  const bool first = stock == mart::Stock::start && (grouped || !period.empty() || level.of_metric);
  for (const Sql& part : thing_in(dates, level)) {
    select.group_by.push_back(part);
    select.items.push_back({after_grouping(part, select, job.dialect)});
  }
  select.items.push_back(
      {aggregated(first ? Function::minimum : Function::maximum, day_of(dates, *table.time), "", job.dialect)});
  dates.fill(select);
  const std::string_view where = grouped ? " in each time group" : period.empty() ? "" : " in the period";
  job.note(Topic::measure, cat("levels in ", table.name, " are read on the ", first ? "first" : "last", " date that ",
                               level.things.empty() ? "it" : "each thing", " has", where));
  job.add_note(level_note(table, level, first, where));

  const auto time = rows.locate({*table.time});
  if (!time) return {};
  std::vector<Sql> parts = thing_in(rows, level);
  parts.push_back(day_of(rows, *table.time));
  const Sql subject = parts.size() == 1 ? parts.front() : Sql{cat('(', join(texts_of(parts), ", "), ')')};
  return {{compared(subject, select.group_by.empty() ? "=" : "IN", {bracketed(text_of(select, job.dialect))}),
           {rows.value(*time).node}}};
}

std::optional<std::size_t> carried_along(const Plan& plan, const Figure& figure, const mart::Mart& mart) {
  const auto time = mart.tables[figure.table].time;
  if (!time || figure.time != time || figure.function != Function::sum || figure.window ||
      level_of(figure, mart).things.empty())
    return std::nullopt;
  const std::vector<Group> groups = plan.groups_of(figure);
  std::optional<std::size_t> along;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const Group& group = groups[i];
    if (!group.field || group.field == Field{Field::Entity{figure.table}}) return std::nullopt;
    if (!follows_time(*group.field, figure.table, mart)) continue;
    const bool in_steps = step_of(group, mart) || (!group.grain && mart.column(*time).date_form != DateForm::date);
    if (along || group.field != Field{*time} || !in_steps || plan.groups[figure.by[i]].names.size() != 1)
      return std::nullopt;
    along = figure.by[i];
  }
  return along;
}

Sql join_last_readings(Rows& rows, const Plan& plan, const Figure& figure, std::size_t along) {
  Job& job = rows.job();
  const Level level = level_of(figure, job.mart);
  const auto time = rows.locate({*figure.time});
  if (!time) return {};
  const auto add_cte = [&](std::string_view name, const std::string& query) {
    std::string cte = job.cte_name(name);
    job.add_cte(cte, query);
    return cte;
  };
  Rows in_period(job, figure.table);
  Select steps{.distinct = true, .where = readings_where(in_period, figure.filters, plan.lifting, level)};
  Sql step = group_columns(in_period, plan.groups[along], *time).front();
  steps.items = {{step, "step"}};
  in_period.fill(steps);

  Rows dates(job, figure.table);
  Select readings{.where = readings_where(dates, since_ever(figure), plan.lifting, level),
                  .group_by = thing_in(dates, level)};
  std::vector<std::string> keys;
  for (const Sql& part : readings.group_by)
    readings.items.push_back({part, keys.emplace_back(cat("thing_", keys.size() + 1))});
  const std::string things = join(keys, ", ");
  readings.group_by.push_back(group_columns(dates, plan.groups[along], *time).front());
  readings.items.push_back({readings.group_by.back(), "first_step"});
  readings.items.push_back(
      {aggregated(Function::maximum, day_of(dates, *figure.time), "", job.dialect), keys.emplace_back("read_on")});
  dates.fill(readings);

  const std::string read = add_cte("readings", text_of(readings, job.dialect));
  const std::string spans =
      add_cte("reading_spans", cat("SELECT ", things, ", read_on, first_step,\n  lead(first_step) OVER (PARTITION BY ",
                                   things, " ORDER BY first_step) AS next_step\nFROM ", read));
  const std::string listed = add_cte("steps_read", text_of(steps, job.dialect));
  const std::string cte =
      add_cte("last_readings", cat("SELECT DISTINCT ", things, ", read_on, step\nFROM ", spans, "\nJOIN ", listed,
                                   " ON step >= first_step AND (next_step IS NULL OR step < next_step)"));
  std::vector<Sql> ours = thing_in(rows, level);
  ours.push_back(day_of(rows, *figure.time));
  std::vector<Sql> matches;
  for (std::size_t i = 0; i < keys.size(); ++i) matches.push_back(compared({cat(cte, '.', keys[i])}, "=", ours[i]));
  rows.join_last(cte, matches);
  job.add_note(level_note(job.mart.tables[figure.table], level, false, " up to the end of each time group"));
  step.text = cte + ".step";
  step.precedence = Precedence::atom;
  return step;
}

std::vector<Filter> since_ever(const Figure& figure) {
  std::vector<Filter> filters = figure.filters;
  for (Filter& filter : filters) {
    auto* during = filter.negated ? nullptr : std::get_if<Filter::During>(&filter.test);
    if (during && during->field == Field{*figure.time}) during->period.start.reset();
  }
  return filters;
}

}  // namespace martlet::metrics
