// The names that PostgreSQL gives to result columns that have no alias: a function's name, or "?column?".
#pragma once

#include <string>

#include "sql/ast.h"

namespace martlet::dialects {

std::string postgres_column_name(const sql::Expr& expr, std::size_t position, const sql::Tree& tree);

}  // namespace martlet::dialects
