// Ways to look at a tree that do not rest on the printer's own choices. The fuzz target uses them too.
#pragma once

#include <string>

#include "sql/ast.h"

namespace martlet::test {

// Every field of every node, but for places and ids. Two trees are the same if their shapes are.
std::string shape_of(const sql::Query& query);

// The query with brackets around every operator, so that an engine has no precedence left to apply.
std::string fully_bracketed(const sql::Tree& tree);

// The query as the guard would cap it.
std::string with_limit(const sql::Tree& tree, std::int64_t count);

}  // namespace martlet::test
