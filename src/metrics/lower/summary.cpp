// Gives a grid its columns, order and limits.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/calculations.h"
#include "metrics/lower/grid.h"
#include "metrics/lower/ranking.h"
#include "metrics/lower/statement.h"
#include "metrics/plan/amounts.h"
#include "metrics/plan/empty_groups.h"
#include "metrics/plan/units.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/rules/names.h"
#include "sql/rules/semantics.h"

namespace martlet::metrics {
namespace {

// A term's place in the grid: a column of a group, or else a measure.
struct Cell {
  std::optional<std::size_t> group;
  std::size_t index = 0;
};

class Summary {
 public:
  Summary(Job& job, const BoundQuestion& query, Purpose purpose)
      : job_(job),
        query_(query),
        purpose_(purpose),
        plan_{.lifting = query.groups,
              .include_empty = query.include_empty,
              .filters = query.filters,
              .period = query.period} {}

  Statement write() {
    for (const Group& group : query_.groups) {
      plan_.groups.push_back(grouping_of(job_, plain_group(group), plan_.names));
    }
    if (std::ranges::contains(query_.groups, Group{})) return {};
    if (!query_.rows_per.empty()) job_.refuse("rows for each parent need a listing, and not measures or groups");
    if (purpose_ == Purpose::figures) lift_own_filter();
    std::vector<Cell> columns;
    for (const Term& term : query_.columns.empty() ? default_terms() : query_.columns) columns.push_back(cell_of(term));
    for (const Cell& cell : columns) keys_.push_back(key_cells(cell));
    for (const Order& order : query_.order) order_.push_back(cell_of(order.term));
    drop_nulls_from_candidates();
    add_measures(job_, plan_, query_);
    if (plan_.figures.empty() && !plan_.groups.empty()) count_rows_of_groups();
    if (columns.empty() || (plan_.figures.empty() && !plan_.groups.empty())) {
      job_.refuse("the query asks for nothing");
      return {};
    }
    plan_.include_empty |= thresholds_admit_empty_groups(job_, plan_);
    std::vector<Quantity> quantities;
    for (const Calculation& calculation : plan_.calculations)
      quantities.push_back(quantity_of(job_, plan_, calculation));
    check_ranking_units(job_, plan_, query_);
    check_threshold_units(job_, plan_);

    grid_ = grid_of(job_, plan_);
    // A cut is ranked by windows. Beside a HAVING and a count(DISTINCT), MariaDB's can lose every row.
    if (!job_.dialect->semantics.matches_grouped && has_cut(query_) && !grid_.select.group_by.empty())
      grid_ = wrapped(job_, plan_, std::move(grid_), "figures");
    if (grid_.windowed && has_cut(query_)) grid_ = wrapped(job_, plan_, std::move(grid_), "figures");
    Statement statement = shown(columns, quantities);
    if (!plan_.groups.empty()) {
      apply(job_, ranking(), query_, purpose_, statement);
    } else if (query_.offset != 0 || query_.limit == 0) {
      statement.select.limit = 0;
    }
    return statement;
  }

 private:
  [[nodiscard]] std::vector<Term> default_terms() const {
    std::vector<Term> terms;
    for (std::size_t i = 0; i < query_.groups.size(); ++i) terms.push_back({Term::OfGroup{i}});
    for (std::size_t i = 0; i < query_.measures.size(); ++i) terms.push_back({Term::OfMeasure{i}});
    return terms;
  }

  void lift_own_filter() {
    const auto& filter = job_.mart.tables[table_of(*query_.groups.front().field, job_.mart)].filter;
    if (!filter) return;
    for (const auto& reference : filter->references) plan_.lifting.push_back({Field{reference.column}});
  }

  // A ranking or a threshold picks among things, and null is not one unless the mart has a label for it.
  void drop_nulls_from_candidates() {
    if (query_.having.empty() && !has_cut(query_)) return;
    for (std::size_t index = 0; index < query_.groups.size(); ++index) {
      const Group& group = query_.groups[index];
      const bool labelled = !group.grain && null_label_of(*group.field, job_.mart);
      if (!labelled && !std::ranges::contains(query_.limit_per, index)) plan_.without_null.push_back(index);
    }
  }

  // Groups alone are those that their own table has rows in.
  void count_rows_of_groups() {
    const auto named = std::ranges::find_if(query_.groups, [](const Group& group) { return group.field.has_value(); });
    if (named == query_.groups.end()) return;
    BoundQuestion counted = query_;
    counted.having.clear();
    counted.measures = {{Measure::Aggregate{.table = table_of(*named->field, job_.mart)}}};
    add_measures(job_, plan_, counted);
  }

  Cell cell_of(const Term& term) {
    return std::visit(Overloaded{[&](Term::OfGroup of) { return Cell{of.index, plan_.groups[of.index].shown()}; },
                                 [](Term::OfMeasure of) { return Cell{std::nullopt, of.index}; },
                                 [&](const Field& field) { return cell_of(field); }},
                      term.of);
  }

  Cell cell_of(const Field& field) {
    const auto plain = [&](const Grouping& grouping) { return grouping.group == plain_group({field}); };
    const auto fixes = [&](const Grouping& grouping) {
      return !grouping.group.grain && route_to_fixed(*grouping.group.field, field, job_.mart);
    };
    const auto place = [&](auto found) { return static_cast<std::size_t>(found - plan_.groups.begin()); };
    if (const auto same = std::ranges::find_if(plan_.groups, plain); same != plan_.groups.end())
      return {place(same), same->shown()};
    if (const auto owner = std::ranges::find_if(plan_.groups, fixes); owner != plan_.groups.end()) {
      const std::size_t index = std::ranges::find(owner->carried, field) - owner->carried.begin();
      if (index == owner->carried.size()) {
        owner->carried.push_back(field);
        owner->names.push_back(plan_.names.fresh(snake_case(display_name(field, job_.mart))));
      }
      return {place(owner), owner->first_carried() + index};
    }
    const auto fixed = fixed_by(query_.filters, job_.mart);
    const auto has_one_value = [&](const Field& leaf) {
      return std::ranges::contains(fixed, leaf, &std::pair<Field, Value>::first) ||
             std::ranges::contains(query_.groups, Group{leaf});
    };
    if (!has_one_value(field) && !std::ranges::all_of(leaves_of(field), has_one_value)) {
      job_.refuse(cat(display_name(field, job_.mart), " may have several values in one group"));
    }
    plan_.groups.push_back(grouping_of(job_, {field}, plan_.names));
    return {plan_.groups.size() - 1, plan_.groups.back().shown()};
  }

  // Another question matches a group by its keys, and an entity that a group fixes by that entity's.
  std::vector<Cell> key_cells(const Cell& cell) {
    std::vector<Cell> keys;
    if (purpose_ == Purpose::answer || !cell.group) return keys;
    if (cell.index == plan_.groups[*cell.group].shown()) {
      for (std::size_t i = 0; i < plan_.groups[*cell.group].key_count; ++i) keys.push_back({cell.group, i});
      return keys;
    }
    const Field field = *field_of(cell);
    if (const auto* entity = std::get_if<Field::Entity>(&field.target)) {
      for (const std::size_t index : key_of(job_.mart.tables[entity->table]))
        keys.push_back(cell_of(Field{mart::ColumnId{entity->table, index}, field.via}));
    }
    return keys;
  }

  [[nodiscard]] const Sql& sql_of(const Cell& cell) const {
    return cell.group ? grid_.groups[*cell.group][cell.index] : grid_.values[cell.index];
  }

  // Entities sort by their labels; a day's name, or a number with a label for null, by its key.
  void sort_by(Sorting& sorting, const Cell& cell, bool descending) const {
    const Grouping* grouping = cell.group ? &plan_.groups[*cell.group] : nullptr;
    const auto field = field_of(cell);
    if (const auto in_calendar = field ? calendar_order(*field, sql_of(cell), job_.mart) : std::nullopt)
      sorting.add(*in_calendar, descending);
    if (!grouping || cell.index != grouping->shown()) return sorting.add(sql_of(cell), descending);
    const auto* entity = grouping->group.field ? std::get_if<Field::Entity>(&grouping->group.field->target) : nullptr;
    if (entity && has_label(job_, entity->table)) return sorting.add(sql_of(cell), descending);
    for (const Sql& key : keys_of(plan_, grid_.groups, {*cell.group})) sorting.add(key, descending);
  }

  void sort_by_groups(Sorting& sorting, const std::vector<std::size_t>& groups) const {
    for (const std::size_t group : groups) {
      sort_by(sorting, {group, plan_.groups[group].shown()}, false);
      for (const Sql& key : keys_of(plan_, grid_.groups, {group})) sorting.add(key);
    }
  }

  Ranking ranking() {
    const std::vector<std::size_t> apart = has_cut(query_) ? query_.limit_per : std::vector<std::size_t>{};
    std::vector<std::size_t> free = first_indexes(plan_.groups.size());
    std::erase_if(free, [&](std::size_t group) { return std::ranges::contains(apart, group); });
    Ranking ranking{.partition = keys_of(plan_, grid_.groups, apart)};
    sort_by_groups(ranking.partitions, apart);
    for (std::size_t i = 0; i < order_.size(); ++i) {
      const bool descending = query_.order[i].descending;
      sort_by(ranking.asked, order_[i], descending);
    }
    if (order_.empty()) sort_by_groups(ranking.tie_breaks, free);
    for (const Sql& key : keys_of(plan_, grid_.groups, free)) ranking.tie_breaks.add(key);
    return ranking;
  }

  [[nodiscard]] std::string name_of(const Cell& cell) const {
    if (cell.group) return plan_.groups[*cell.group].names[cell.index];
    const std::string& given = query_.measures[cell.index].name;
    return given.empty() ? plan_.calculation_names[cell.index] : one_line(given);
  }

  [[nodiscard]] std::optional<Field> field_of(const Cell& cell) const {
    if (!cell.group) return std::nullopt;
    const Grouping& grouping = plan_.groups[*cell.group];
    if (cell.index >= grouping.first_carried()) return grouping.carried[cell.index - grouping.first_carried()];
    return grouping.group.grain ? std::nullopt : grouping.group.field;
  }

  Statement shown(const std::vector<Cell>& cells, const std::vector<Quantity>& quantities) {
    std::vector<std::optional<Field>> fields;
    for (const Cell& cell : cells) fields.push_back(field_of(cell));
    Statement statement{grid_.select};
    Namer names;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      Quantity quantity = cells[i].group ? Quantity{} : quantities[cells[i].index];
      if (fields[i]) quantity = quantity_of(job_, plan_.figures.front().table, *fields[i], query_.filters);
      ResultColumn column = result_column(names.fresh(name_of(cells[i])), quantity, fields, job_.mart);
      column.is_measure = !cells[i].group;
      if (cells[i].group && !fields[i]) column.grain = plan_.groups[*cells[i].group].group.grain;
      statement.select.items.push_back({sql_of(cells[i]), column.name});
      statement.columns.push_back(std::move(column));
      Output& output = statement.outputs.emplace_back(fields[i], std::vector<Sql>{}, quantity);
      for (const Cell& key : keys_[i]) output.keys.push_back(sql_of(key));
      output.zero_if_empty = !cells[i].group && is_zero_without_rows(plan_, plan_.calculations[cells[i].index]);
    }
    return statement;
  }

  Job& job_;
  const BoundQuestion& query_;
  Purpose purpose_;
  Plan plan_;
  Grid grid_;
  std::vector<Cell> order_;
  std::vector<std::vector<Cell>> keys_;  // of each column
};

}  // namespace

Statement summary_of(Job& job, const BoundQuestion& query, Purpose purpose) {
  return Summary(job, query, purpose).write();
}

}  // namespace martlet::metrics
