// The names that engines give to result columns that have no alias.
#include "base/text.h"
#include "sql/printer.h"

namespace martlet::sql {

std::string column_name(const Expr& expr, std::size_t position, const Tree& tree) {
  if (tree.dialect == Dialect::trino) return cat("_col", position);
  if (tree.dialect == Dialect::sqlite) return std::string(tree.source(expr.span));
  if (tree.dialect == Dialect::duckdb) return print(expr, tree.dialect);
  return expr.as<Call>() != nullptr ? std::string(expr.as<Call>()->function) : "?column?";
}

}  // namespace martlet::sql
