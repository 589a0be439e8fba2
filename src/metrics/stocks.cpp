// Picks the date on which a stock is read.
#include "metrics/stocks.h"

#include <algorithm>

#include "base/text.h"
#include "metrics/amounts.h"
#include "metrics/spelling.h"
#include "metrics/statistics.h"
#include "metrics/table_filters.h"
#include "query/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

Sql day_of(Rows& rows, mart::ColumnId time) {
  const Sql value = rows.value(Field{time});
  return value.date_form == mart::DateForm::date ? truncated(value, TimeGrain::day, rows.job().mart) : value;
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
  std::vector<Filter> period = filters;
  std::erase_if(period, [&](const Filter& filter) {
    return std::holds_alternative<Filter::Has>(filter.test) ||
           !std::ranges::all_of(fields_of(filter, job.mart), temporal);
  });
  TableFilters table_filters(dates, filters, lifting);
  table_filters.add_with_parents(0);
  std::vector<Condition> conditions = filter_conditions(dates, period);
  conditions.append_range(table_filters.conditions());
  if (level.column && dates.column(0, *level.column).nullable)
    conditions.push_back({null_test(dates.column(0, *level.column), false)});
  select.where = impose(dates, conditions);

  const bool grouped = !select.group_by.empty();
  const bool first = stock == mart::Stock::start && (grouped || !period.empty() || level.of_metric);
  for (const Sql& part : thing_in(dates, level)) {
    select.items.push_back({part});
    select.group_by.push_back(part);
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

}  // namespace martlet::metrics
