// The SQL of PostgreSQL.
#pragma once

#include "sql/dialect.h"
#include "sql/rules/names.h"

namespace martlet::dialects {

extern const sql::Lexis postgres_lexis;
extern const sql::Syntax postgres_syntax;
extern const sql::Names postgres_names;
extern const sql::Semantics postgres_semantics;
extern const sql::Scoping postgres_scoping;
extern const sql::Spelling postgres_spelling;

inline constexpr sql::Rules postgres_rules{"PostgreSQL",       postgres_lexis,   postgres_syntax,  postgres_names,
                                           postgres_semantics, postgres_scoping, postgres_spelling};
inline constexpr Dialect postgres(postgres_rules);

}  // namespace martlet::dialects
