// Two of DuckDB's optimisers pay for themselves only on large tables. On small ones they take up to half of a query's
// time.
#pragma once

#include <string>

#include "base/text.h"
#include "db/duckdb/connection.h"

namespace martlet::db {

// A value for `disabled_optimizers`: those two if no table has over 100,000 rows, and otherwise none.
inline Result<std::string> needless_optimizers(DuckdbConnection& connection) {
  const ResultSet large = TRY(connection.query("SELECT 1 FROM duckdb_tables() WHERE estimated_size > 100000"));
  return large.rows.empty() ? "late_materialization,compressed_materialization" : "";
}

inline Status disable_optimizers(DuckdbConnection& connection, std::string_view names) {
  return connection.execute(cat("SET disabled_optimizers = '", names, '\''));
}

}  // namespace martlet::db
