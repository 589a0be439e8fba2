// Lists a table's rows.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/conditions.h"
#include "metrics/statement.h"
#include "metrics/table_filters.h"
#include "metrics/units.h"
#include "query/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

class Listing {
 public:
  Listing(Job& job, const BoundQuestion& query)
      : job_(job), query_(query), table_(job.mart.tables[*query.listing]), rows_(job, *query.listing) {}

  Statement write() {
    job_.note(Topic::measure, cat(query_.distinct ? "the different values in " : "rows of ", table_.name));
    if (!query_.measures.empty() || !query_.groups.empty() || !query_.having.empty() || !query_.limit_per.empty()) {
      job_.refuse("a listing of rows cannot also have measures or groups");
    }
    select_.distinct = query_.distinct;
    select_.limit = query_.limit;
    for (const Term& term : query_.columns) {
      if (const auto location = location_of(term)) add(*location);
    }
    if (query_.columns.empty()) add_defaults();
    if (select_.items.empty() && !job_.obstructed()) job_.require(bind::Access::denied, "any column of " + table_.name);
    filter();
    const Sorting sorting = sorted();
    rows_.fill(select_);

    std::vector<ResultColumn> columns;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const Quantity quantity = fields_[i] ? quantity_of(job_, rows_.table(), *fields_[i], query_.filters) : Quantity{};
      columns.push_back(result_column(select_.items[i].name, quantity, fields_, job_.mart));
    }
    Statement statement{std::move(select_), std::move(columns)};
    sorting.apply_to(statement);
    return statement;
  }

 private:
  std::optional<Location> location_of(const Term& term) {
    const auto* field = std::get_if<Field>(&term.of);
    if (!field) job_.refuse("a listing of rows has only fields to show and to sort by");
    auto location = field ? rows_.locate(*field) : std::nullopt;
    if (location && repeats_rows(location->route) && !query_.distinct) {
      job_.refuse(cat("a row of ", table_.name, " may have several of ", display_name(*field, job_.mart)));
    }
    return location;
  }

  void add(const Location& location) {
    std::string name = snake_case(display_name(location.field, job_.mart));
    if (names_.taken(name))
      name = cat(snake_case(singular_words(job_.mart.tables[table_of(location.field, job_.mart)].name)), '_', name);
    select_.items.push_back({rows_.shown(location), names_.fresh(name)});
    fields_.emplace_back(location.field);
  }

  // What the caller may not read is left out, as by SELECT *.
  void add_if_readable(const Location& location, mart::ColumnId column) {
    const bind::Access access = job_.policy.column_access(column);
    if (access == bind::Access::visible || access == bind::Access::masked) add(location);
  }

  void add_default(const mart::Expression& shown) {
    if (const auto column = shown.only_column()) {
      add_if_readable({{*column}, upward(shown.references.front().path)}, *column);
    } else if (job_.policy.expression_access(shown) == bind::Access::visible) {
      select_.items.push_back({rows_.expression(0, shown), names_.fresh(snake_case(singular_words(table_.name)))});
      fields_.emplace_back();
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
    if (const auto during = query_.period ? period_filter(job_, rows_.table(), time, *query_.period) : std::nullopt) {
      job_.note(Topic::filter, describe(*during, job_.mart));
      filters.push_back(*during);
    }
    TableFilters table_filters(rows_, filters, {});
    // Asking for the different values of a column is grouping by it.
    for (const auto& field : fields_) {
      const auto column = field && query_.distinct ? column_of(*field, job_.mart) : std::nullopt;
      if (column) table_filters.reads(*column);
    }
    table_filters.add_for_all_rows();
    std::vector<Condition> conditions = filter_conditions(rows_, filters);
    conditions.append_range(table_filters.conditions());
    select_.where = impose(rows_, conditions);
  }

  Sorting sorted() {
    Sorting sorting(job_);
    for (const Order& order : query_.order) {
      const auto location = location_of(order.term);
      if (!location) continue;
      const Sql value = rows_.value(*location).value;
      if (query_.distinct && !std::ranges::contains(fields_, location->field)) {
        job_.refuse("different values can be sorted only by what is shown");
      }
      sorting.add(query_.distinct ? rows_.shown(*location) : value, order.descending);
      job_.note(Topic::ranking, cat("sorted by ", display_name(location->field, job_.mart),
                                    order.descending ? ", highest first" : ", lowest first"));
    }
    const auto sortable = [&](mart::ColumnId column) {
      return job_.policy.column_access(column) == bind::Access::visible;
    };
    for (std::size_t i = 0; i < fields_.size() && query_.distinct; ++i) {
      const auto column = fields_[i] ? column_of(*fields_[i], job_.mart) : std::nullopt;
      if (!column || sortable(*column)) sorting.add(select_.items[i].value);
    }
    for (const std::size_t index : key_of(table_)) {
      if (!query_.distinct && sortable({rows_.table(), index})) sorting.add(rows_.column(0, index));
    }
    return sorting;
  }

  Job& job_;
  const BoundQuestion& query_;
  const mart::Table& table_;
  Rows rows_;
  Select select_;
  Namer names_;
  std::vector<std::optional<Field>> fields_;  // of each item
};

}  // namespace

Statement listing_of(Job& job, const BoundQuestion& query) { return Listing(job, query).write(); }

}  // namespace martlet::metrics
