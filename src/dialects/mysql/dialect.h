// The SQL of MySQL 8.0.17 and later, and MariaDB, under the default sql_mode.
#pragma once

#include "sql/dialect.h"
#include "sql/rules/names.h"

namespace martlet::dialects {

extern const sql::Lexis mysql_lexis;
extern const sql::Syntax mysql_syntax;
extern const sql::Names mysql_names;
extern const sql::Semantics mysql_semantics;
extern const sql::Scoping mysql_scoping;
extern const sql::Spelling mysql_spelling;

inline constexpr sql::Rules mysql_rules{"MySQL",         mysql_lexis,   mysql_syntax,  mysql_names,
                                        mysql_semantics, mysql_scoping, mysql_spelling};
inline constexpr Dialect mysql(mysql_rules);

// Opens the text of Spelling::failure, by which the driver finds it among the server's warnings.
inline constexpr std::string_view mysql_failure_mark = "martlet: ";

}  // namespace martlet::dialects
