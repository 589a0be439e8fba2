// Spells aggregates, and works out those that an engine lacks or only estimates.
#include "metrics/text/statistics.h"

#include <utility>

#include "base/text.h"
#include "metrics/text/spelling.h"

namespace martlet::metrics {
namespace {

// Trino's own percentiles are approximate.
Sql trino_percentile(const Sql& value, double fraction, std::string_view filter) {
  const std::string sorted = cat("array_sort(array_agg(", as_double(value).text, ')', filter, ')');  // nulls last
  const std::string place =
      cat("(nullif(count(", value.text, ')', filter, ", 0) - 1) * ", as_double({cat(fraction)}).text);
  const auto element = [&](std::string_view rounding) {
    return cat("element_at(", sorted, ", CAST(", rounding, '(', place, ") AS BIGINT) + 1)");
  };
  return {
      cat(element("floor"), " + (", element("ceil"), " - ", element("floor"), ") * (", place, " - floor(", place, "))"),
      Binding::sum, Type::real};
}

Sql percentile_of(const Sql& value, double percent, std::string_view filter, Dialect dialect) {
  const double fraction = percent / 100;
  if (dialect == Dialect::trino) return trino_percentile(value, fraction, filter);
  if (dialect == Dialect::postgres)
    return {cat("percentile_cont(", fraction, ") WITHIN GROUP (ORDER BY ", value.text, ')', filter), Binding::atom,
            Type::real};
  // DuckDB would cut a point between two decimals to their scale.
  const Sql wide = dialect == Dialect::duckdb && value.type != Type::integer ? as_double(value) : value;
  if (percent == 50) return {cat("median(", wide.text, ')', filter), Binding::atom, Type::real};
  return {
      cat(dialect == Dialect::duckdb ? "quantile_cont(" : "percentile_cont(", wide.text, ", ", fraction, ')', filter),
      Binding::atom, Type::real};
}

// SQLite has no variance, so this is the mean of the products less the product of the means.
std::string sqlite_covariance(const Sql& left, const Sql& right, std::string_view filter) {
  return cat("(avg(1.0 * ", left.at(Binding::atom), " * ", right.at(Binding::atom), ')', filter, " - avg(", left.text,
             ')', filter, " * avg(", right.text, ')', filter, ')');
}

// Rounding would leave a little over, or under, where all the values are the same.
std::string sqlite_variance(const Sql& value, std::string_view filter) {
  return cat("max(0, (max(", value.text, ')', filter, " > min(", value.text, ')', filter, ") * ",
             sqlite_covariance(value, value, filter), ')');
}

Sql standard_deviation_of(const Sql& value, std::string_view filter, Dialect dialect) {
  if (dialect != Dialect::sqlite) return {cat("stddev_samp(", value.text, ')', filter), Binding::atom, Type::real};
  const std::string count = cat("count(", value.text, ')', filter);
  return {cat("sqrt(1.0 * ", sqlite_variance(value, filter), " * ", count, " / nullif(", count, " - 1, 0))"),
          Binding::atom, Type::real};
}

}  // namespace

Sql aggregated(Function function, const Sql& value, std::string_view filter, Dialect dialect, double percent) {
  const auto call = [&](std::string_view opening, const Sql& argument, Type type, bool nullable = true) {
    return Sql{cat(opening, argument.text, ')', filter), Binding::atom, type, nullable};
  };
  // PostgreSQL has no min or max of booleans.
  const bool truth = value.type == Type::boolean && dialect == Dialect::postgres;
  switch (function) {
    case Function::count: return call("count(", value, Type::integer, false);
    case Function::count_distinct: return call("count(DISTINCT ", value, Type::integer, false);
    case Function::sum: return call("sum(", value, value.type);
    // Trino would round an average of decimals to their scale.
    case Function::average: return call("avg(", dialect == Dialect::trino ? as_double(value) : value, Type::real);
    case Function::minimum: return call(truth ? "bool_and(" : "min(", value, value.type);
    case Function::maximum: return call(truth ? "bool_or(" : "max(", value, value.type);
    case Function::median: return percentile_of(value, 50, filter, dialect);
    case Function::percentile: return percentile_of(value, percent, filter, dialect);
    case Function::standard_deviation: return standard_deviation_of(value, filter, dialect);
  }
  std::unreachable();
}

Sql correlated(const Sql& left, const Sql& right, std::string_view filter, Dialect dialect) {
  if (dialect == Dialect::sqlite) {
    return {cat("1.0 * ", sqlite_covariance(left, right, filter), " / nullif(sqrt(", sqlite_variance(left, filter),
                " * ", sqlite_variance(right, filter), "), 0)"),
            Binding::product, Type::real};
  }
  // Where one side never varies there is none, but DuckDB would give NaN.
  const auto varies = [&](const Sql& side) {
    return cat("max(", side.text, ')', filter, " > min(", side.text, ')', filter);
  };
  // Trino would take whole numbers as single precision.
  const auto wide = [&](const Sql& side) { return dialect == Dialect::trino ? as_double(side).text : side.text; };
  return {cat("CASE WHEN ", varies(left), " AND ", varies(right), " THEN corr(", wide(left), ", ", wide(right), ')',
              filter, " END"),
          Binding::atom, Type::real};
}

}  // namespace martlet::metrics
