// Reads a column's `agg`, or finds the metrics that aggregate just that column.
#include "query/default_measure.h"

#include <utility>

#include "query/tables.h"
#include "sql/walk.h"

namespace martlet::query {
namespace {

bool is_aggregated_by(std::string_view function, mart::ColumnId column, const mart::Mart& mart) {
  bool found = false;
  for (const mart::Metric& metric : mart.metrics) {
    const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition);
    if (!aggregation || aggregation->table != column.table) continue;
    sql::walk(aggregation->sql.root(), [&](const sql::Expr& expr) {
      const auto* call = expr.as<sql::Call>();
      const bool fits = call && call->function == function && call->arguments.size() == 1;
      const auto* reference = fits ? aggregation->sql.reference(*call->arguments.front().value) : nullptr;
      found = found || (reference && reference->column == column);
      return !found;
    });
  }
  return found;
}

}  // namespace

mart::Agg default_agg(const Field& field, const mart::Mart& mart) {
  const auto column = column_of(field, mart);
  if (!column) return mart::Agg::unspecified;
  if (const mart::Agg stated = mart.column(*column).agg; stated != mart::Agg::unspecified) return stated;
  if (is_aggregated_by("sum", *column, mart)) return mart::Agg::sum;
  return is_aggregated_by("avg", *column, mart) ? mart::Agg::average : mart::Agg::unspecified;
}

std::optional<Measure> default_measure(const Field& field, const mart::Mart& mart) {
  const auto of = [&](Function function) {
    return Measure{Measure::Aggregate{function, table_of(field, mart), field}};
  };
  switch (default_agg(field, mart)) {
    case mart::Agg::sum:
    case mart::Agg::level:
    case mart::Agg::running_total: return of(Function::sum);
    case mart::Agg::average: return of(Function::average);
    case mart::Agg::none:
    case mart::Agg::unspecified: return std::nullopt;
  }
  std::unreachable();
}

}  // namespace martlet::query
