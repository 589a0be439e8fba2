// The mistakes in a mart file that only binding finds.
#include <algorithm>

#include "base/text.h"
#include "policy/policy.h"
#include "policy/row_sql.h"
#include "policy/rules.h"

namespace martlet::policy {
namespace {

class Checker {
 public:
  explicit Checker(const mart::Mart& mart) : mart_(mart), everything_(mart.dialect, mart.schema) {
    everything_.allow_functions(mart.functions);
    for (mart::TableId id = 0; id < mart.tables.size(); ++id) everything_.add(whole_table(mart, id));
  }

  Status expression(std::string_view what, std::string_view name, mart::TableId table,
                    const mart::Expression* expression) {
    if (expression == nullptr || expression->only_column()) return {};
    const auto bound = bind_with_tables(mart_, table, *expression, everything_);
    if (bound) return {};
    sql::Refusal refusal = bound.error();
    if (refusal.reason == sql::Reason::forbidden_function) refusal.message += " (`functions:` adds one)";
    return mistake_in(cat(what, name), refusal, expression->place);
  }

 private:
  const mart::Mart& mart_;
  bind::Catalog everything_;
};

const mart::Expression* if_any(const std::optional<mart::Expression>& maybe) { return maybe ? &*maybe : nullptr; }

Status check_expressions(const mart::Mart& mart) {
  Checker check(mart);
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    const mart::Table& table = mart.tables[id];
    TRY(check.expression("the label of ", table.name, id, if_any(table.label)));
    TRY(check.expression("the filter of ", table.name, id, if_any(table.filter)));
    for (const auto& shown : table.display) TRY(check.expression("the display of ", table.name, id, &shown));
  }
  for (const mart::Metric& metric : mart.metrics) {
    const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition);
    if (aggregation == nullptr) continue;
    TRY(check.expression("the metric ", metric.name, aggregation->table, &aggregation->sql));
    TRY(check.expression("the metric ", metric.name, aggregation->table, if_any(aggregation->where)));
  }
  for (const auto& dimension : mart.dimensions)
    TRY(check.expression("the dimension ", dimension.name, dimension.table, &dimension.sql));
  for (const auto& segment : mart.segments)
    TRY(check.expression("the segment ", segment.name, segment.table, &segment.where));
  return {};
}

}  // namespace

Result<std::vector<std::string>> attributes_of(const mart::Mart& mart, const mart::Role& role) {
  std::vector<std::string> names;
  const auto note = [&](std::string_view name, const bind::CatalogColumn*) -> Result<std::string> {
    if (!std::ranges::contains(names, name)) names.emplace_back(name);
    return "NULL";
  };
  Sources sources(mart);
  const RowConditions conditions = TRY(row_conditions(sources, &role));
  RowSql rows(sources, conditions, {.attribute = note});
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) TRY(rows.where(id, Rows::visible));
  return names;
}

Status check_mart(const mart::Mart& mart) {
  TRY(check_expressions(mart));
  Sources sources(mart);
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    if (!sources.stored(id)) TRY(sources.reach(id));
  }
  // Finding a role's attributes writes out each of its filters, and so meets any mistake in them.
  for (const mart::Role& role : mart.roles) TRY(attributes_of(mart, role));
  return {};
}

}  // namespace martlet::policy
