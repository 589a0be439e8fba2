#include "metrics/text/statistics.h"

#include <utility>

#include "base/text.h"
#include "sql/rules/semantics.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {

Sql aggregated(Function function, const Sql& value, std::string_view filter, Dialect dialect, double percent) {
  const sql::Spelling& spelling = dialect->spelling;
  const auto call = [&](std::string_view opening, const Sql& argument, Type type, bool nullable = true) {
    return Sql{spelling.filtered(cat(opening, argument.text, ')'), filter), Precedence::atom, type, nullable};
  };
  const bool truth = value.type == Type::boolean && !dialect->semantics.min_of_booleans;
  switch (function) {
    case Function::count: return call("count(", value, Type::integer, false);
    case Function::count_distinct: return call("count(DISTINCT ", value, Type::integer, false);
    case Function::sum: return call("sum(", value, value.type);
    case Function::average: return call("avg(", spelling.averaged(value), Type::real);
    case Function::minimum: return call(truth ? "bool_and(" : "min(", value, value.type);
    case Function::maximum: return call(truth ? "bool_or(" : "max(", value, value.type);
    case Function::median: return spelling.percentile(value, 0.5, filter);
    case Function::percentile: return spelling.percentile(value, percent / 100, filter);
    case Function::standard_deviation: return spelling.standard_deviation(value, filter);
  }
  std::unreachable();
}

}  // namespace martlet::metrics
