// The SQL of Trino.
#pragma once

#include "sql/dialect.h"
#include "sql/rules/names.h"

namespace martlet::dialects {

extern const sql::Lexis trino_lexis;
extern const sql::Syntax trino_syntax;
extern const sql::Names trino_names;
extern const sql::Semantics trino_semantics;
extern const sql::Scoping trino_scoping;
extern const sql::Spelling trino_spelling;

inline constexpr sql::Rules trino_rules{"Trino",         trino_lexis,   trino_syntax,  trino_names,
                                        trino_semantics, trino_scoping, trino_spelling};
inline constexpr Dialect trino(trino_rules);

}  // namespace martlet::dialects
