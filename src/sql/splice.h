// Changes to a statement's text that leave all the rest, comments too, as it was written.
#pragma once

#include <string>
#include <vector>

#include "sql/ast.h"
#include "sql/walk.h"

namespace martlet::sql {

struct Splice {
  Span span;  // empty to insert
  std::string text;
};

// The spans must not overlap. Insertions at one place keep their order.
std::string spliced(const Tree& tree, std::vector<Splice> splices);
// Every expression of a query, those of its subqueries too, parents first.
void for_each_expression(const Tree& tree, Callback<void(const Expr&)> visit);

}  // namespace martlet::sql
