// The SQL of SQLite.
#pragma once

#include "sql/dialect.h"
#include "sql/rules/names.h"

namespace martlet::dialects {

extern const sql::Lexis sqlite_lexis;
extern const sql::Syntax sqlite_syntax;
extern const sql::Names sqlite_names;
extern const sql::Semantics sqlite_semantics;
extern const sql::Scoping sqlite_scoping;
extern const sql::Spelling sqlite_spelling;

inline constexpr sql::Rules sqlite_rules{"SQLite",         sqlite_lexis,   sqlite_syntax,  sqlite_names,
                                         sqlite_semantics, sqlite_scoping, sqlite_spelling};
inline constexpr Dialect sqlite(sqlite_rules);

}  // namespace martlet::dialects
