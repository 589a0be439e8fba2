// The SQL of DuckDB.
#pragma once

#include "sql/dialect.h"
#include "sql/rules/names.h"

namespace martlet::dialects {

extern const sql::Lexis duckdb_lexis;
extern const sql::Syntax duckdb_syntax;
extern const sql::Names duckdb_names;
extern const sql::Semantics duckdb_semantics;
extern const sql::Scoping duckdb_scoping;
extern const sql::Spelling duckdb_spelling;

inline constexpr sql::Rules duckdb_rules{"DuckDB",         duckdb_lexis,   duckdb_syntax,  duckdb_names,
                                         duckdb_semantics, duckdb_scoping, duckdb_spelling};
inline constexpr Dialect duckdb(duckdb_rules);

}  // namespace martlet::dialects
