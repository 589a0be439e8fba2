// Lists a table's rows. A column across a one-to-many join gives a row for each pair.
#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "metrics/lower/conditions.h"
#include "metrics/lower/derived.h"
#include "metrics/lower/groups.h"
#include "metrics/lower/ranking.h"
#include "metrics/lower/statement.h"
#include "metrics/lower/variants.h"
#include "metrics/plan/row_units.h"
#include "metrics/plan/table_filters.h"
#include "metrics/plan/units.h"
#include "metrics/text/statistics.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/rules/semantics.h"

namespace martlet::metrics {
namespace {

class Listing {
 public:
  Listing(Job& job, const BoundQuestion& query, Purpose purpose)
      : job_(job),
        query_(query),
        purpose_(purpose),
        table_(job.mart.tables[*query.listing]),
        rows_(job, *query.listing) {}

  Statement write() {
    if (!query_.measures.empty() || !query_.groups.empty() || !query_.having.empty() || !query_.limit_per.empty()) {
      job_.refuse("a listing of rows cannot also have measures or groups");
    }
    for (const Term& term : query_.columns) {
      if (const auto location = location_of(term)) add(*location);
    }
    if (query_.columns.empty()) add_defaults();
    if (select_.items.empty() && !job_.obstructed()) job_.require(bind::Access::denied, "any column of " + table_.name);
    // A table's usual columns stand for its row.
    if (query_.columns.empty() && !outputs_.empty() && purpose_ != Purpose::answer && !query_.distinct &&
        !key_of(table_).empty())
      outputs_.front() = {Field{Field::Entity{rows_.table()}}, rows_.key(0)};
    for (const Field& field : query_.rows_per) {
      if (const auto location = rows_.locate(field)) rows_.identity(*location);  // so that filters find its joins
    }
    filter();
    Ranking ranking = ranked();
    if (query_.distinct) merge_rows(ranking);
    rows_.fill(select_);

    std::vector<ResultColumn> columns;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const Quantity quantity = fields_[i] ? quantity_of(job_, rows_.table(), *fields_[i], query_.filters) : Quantity{};
      columns.push_back(result_column(select_.items[i].name, quantity, fields_, job_.mart));
      outputs_[i].quantity = quantity;
    }
    Statement statement{std::move(select_), std::move(columns), std::move(outputs_)};
    if (!statement.select.items.empty()) apply(job_, std::move(ranking), query_, purpose_, statement);
    return statement;
  }

 private:
  std::optional<Location> location_of(const Term& term) {
    const auto* field = std::get_if<Field>(&term.of);
    if (!field) job_.refuse("a listing of rows has only fields to show and to sort by");
    return field ? rows_.locate(*field) : std::nullopt;
  }

  void add(const Location& location) {
    std::string name = snake_case(display_name(location.field, job_.mart));
    if (names_.taken(name))
      name = cat(snake_case(singular_words(job_.mart.tables[table_of(location.field, job_.mart)].name)), '_', name);
    const Sql shown = rows_.shown(location);
    select_.items.push_back({query_.distinct ? one_spelling(job_, location.field, shown) : shown, names_.fresh(name)});
    fields_.emplace_back(location.field);
    Output& output = outputs_.emplace_back(location.field);
    if (purpose_ == Purpose::answer) return;
    const Sql value = rows_.value(location).value;  // it is compared, which a mask does not allow
    if (std::holds_alternative<Field::Entity>(location.field.target)) {
      for (const Rows::Reached& part : rows_.key_at(location)) output.keys.push_back(part.value);
    } else if (value != select_.items.back().value) {
      output.keys = {value};
    }
  }

  // What the caller may not read is left out, as by SELECT *.
  void add_if_readable(const Location& location, mart::ColumnId column) {
    const bind::Access access = job_.policy.column_access(column);
    if (access == bind::Access::visible || (access == bind::Access::masked && purpose_ == Purpose::answer))
      add(location);
  }

  void add_default(const mart::Expression& shown) {
    if (const auto column = shown.only_column()) {
      add_if_readable({{*column}, upward(shown.references.front().path)}, *column);
    } else if (job_.policy.expression_access(shown) == bind::Access::visible) {
      select_.items.push_back({rows_.expression(0, shown), names_.fresh(snake_case(singular_words(table_.name)))});
      fields_.emplace_back();
      outputs_.emplace_back();
    }
  }

  void add_defaults() {
    for (const mart::Expression& shown : table_.display) add_default(shown);
    if (select_.items.empty() && table_.label) add_default(*table_.label);
    if (!select_.items.empty()) return;
    for (std::size_t index = 0; index < table_.columns.size(); ++index) {
      const mart::ColumnId column{rows_.table(), index};
      add_if_readable({{column}, {}}, column);
    }
  }

  void filter() {
    std::vector<Filter> filters = query_.filters;
    const auto time = query_.time ? query_.time : table_.time;
    if (const auto during = query_.period
                                ? period_filter(job_, rows_.table(), time, *query_.period, query_.time.has_value())
                                : std::nullopt) {
      filters.push_back(*during);
    }
    TableFilters table_filters(rows_, filters, {});
    // Asking for the different values of a column is grouping by it.
    for (const auto& field : fields_) {
      const auto column = field && query_.distinct ? column_of(*field, job_.mart) : std::nullopt;
      if (column) table_filters.reads(*column);
    }
    table_filters.lists(query_);
    table_filters.add_for_all_rows();
    check_row_units(job_, query_);
    std::vector<Condition> conditions = filter_conditions(rows_, filters);
    conditions.append_range(table_filters.conditions());
    select_.where = impose(rows_, conditions);
  }

  // A row that has several values of a field goes by the first of them in the order, among those that the filters keep.
  Field sort_field(const Field& field, bool descending) {
    if (!would_repeat(rows_, field)) return field;
    Measure first{Measure::Aggregate{descending ? Function::maximum : Function::minimum, table_of(field, job_.mart),
                                     Field{field.target}}};
    for (const Filter& filter : query_.filters) {
      if (!filter.negated && crosses_to_many(rows_, filter)) first.filters.push_back(filter);
    }
    return derived({Derivation::FigureOf{rows_.table(), std::make_shared<const Measure>(std::move(first)), field.via}});
  }

  void add_order(Sorting& sorting) {
    int loose = 0;  // keys of which a distinct row may have several values
    for (const Order& order : query_.order) {
      const auto asked = location_of(order.term);
      if (!asked || is_literal(asked->field)) continue;
      const auto location = rows_.locate(sort_field(asked->field, order.descending));
      if (!location) continue;
      Sql value = rows_.value(*location).value;
      const bool shown = std::ranges::contains(fields_, location->field);
      if (query_.distinct && shown) value = one_spelling(job_, location->field, rows_.shown(*location));
      if (&order == query_.order.data()) check_sort_unit(job_, rows_.table(), asked->field, query_);
      const auto in_calendar = calendar_order(location->field, value, job_.mart);
      const auto fixes_it = [&](const auto& field) {
        return field && route_to_fixed(*field, location->field, job_.mart);
      };
      if (query_.distinct && !shown && std::ranges::none_of(fields_, fixes_it) && ++loose > 1)
        job_.refuse("different values can be sorted by only one thing that they do not show or decide");
      // A different value comes where its first row would.
      const auto first = [&](const Sql& key) {
        if (!query_.distinct || shown) return key;
        return aggregated(order.descending ? Function::maximum : Function::minimum, key, "", job_.dialect);
      };
      if (in_calendar) sorting.add(first(*in_calendar), order.descending);
      sorting.add(first(value), order.descending);
      sorts_by_more_ |= !shown || in_calendar;
    }
  }

  void add_partitions(Ranking& ranking) {
    for (const Field& field : query_.rows_per) {
      const auto location = has_cut(query_) && !is_literal(field) ? rows_.locate(field) : std::nullopt;
      if (!location) continue;
      std::vector<Sql> key = rows_.identity(*location);
      key.front() = one_spelling(job_, location->field, key.front());
      ranking.partition.append_range(key);
      ranking.partitions.add(one_spelling(job_, location->field, rows_.value(*location).value));
      for (const Sql& part : key) ranking.partitions.add(part);
      // The rows of no one are not one more parent's.
      if (anchor_of(field, job_.mart) && key.front().nullable) select_.where.push_back(null_test(key.front(), false));
    }
  }

  void add_tie_breaks(Ranking& ranking) {
    const auto sortable = [&](mart::ColumnId column) {
      return job_.policy.column_access(column) == bind::Access::visible;
    };
    for (std::size_t i = 0; i < fields_.size() && query_.distinct; ++i) {
      const auto column = fields_[i] ? column_of(*fields_[i], job_.mart) : std::nullopt;
      if ((column && !sortable(*column)) || (fields_[i] && is_literal(*fields_[i]))) continue;
      const Sql& value = select_.items[i].value;
      if (const auto in_calendar = fields_[i] ? calendar_order(*fields_[i], value, job_.mart) : std::nullopt) {
        ranking.tie_breaks.add(*in_calendar);
        sorts_by_more_ = true;
      }
      ranking.tie_breaks.add(value);
      for (const Sql& key : outputs_[i].keys) ranking.tie_breaks.add(key);
    }
    for (Node node = 0; node < rows_.size() && !query_.distinct; ++node) {
      if (node != 0 && !rows_.step_to(node).down) continue;
      const std::vector<std::size_t>& key = key_of(job_.mart.tables[rows_.table(node)]);
      ranking.unique &= !key.empty();
      for (const std::size_t index : key) {
        ranking.unique &= sortable({rows_.table(node), index});
        if (sortable({rows_.table(node), index})) ranking.tie_breaks.add(rows_.column(node, index));
      }
    }
  }

  Ranking ranked() {
    Ranking ranking;
    add_partitions(ranking);
    add_order(ranking.asked);
    add_tie_breaks(ranking);
    return ranking;
  }

  // SELECT DISTINCT can be neither ranked nor sorted by more than it shows, while GROUP BY can.
  void merge_rows(const Ranking& ranking) {
    const bool is_ranked = query_.offset != 0 || (query_.limit && (!query_.order.empty() || !query_.rows_per.empty()));
    const auto add = [&](const Sql& value) {
      if (!std::ranges::contains(select_.group_by, value)) select_.group_by.push_back(value);
    };
    const bool groups = is_ranked || sorts_by_more_ || !job_.dialect->semantics.matches_grouped;
    for (std::size_t i = 0; i < fields_.size() && groups; ++i) {
      if (!fields_[i] || !is_literal(*fields_[i])) add(select_.items[i].value);
      std::ranges::for_each(outputs_[i].keys, add);
    }
    for (const Sorting::Key& key : ranking.partitions.keys) add(key.value);
    select_.distinct = select_.group_by.empty();
  }

  Job& job_;
  const BoundQuestion& query_;
  Purpose purpose_;
  const mart::Table& table_;
  Rows rows_;
  Select select_;
  Namer names_;
  std::vector<std::optional<Field>> fields_;  // of each item
  std::vector<Output> outputs_;
  bool sorts_by_more_ = false;  // than its items
};

}  // namespace

Statement listing_of(Job& job, const BoundQuestion& query, Purpose purpose) {
  return Listing(job, query, purpose).write();
}

}  // namespace martlet::metrics
