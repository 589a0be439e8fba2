// The rules of the grammar that one of the parse_*.cpp files offers to the others.
#pragma once

#include "sql/parse/cursor.h"

namespace martlet::sql::grammar {

// parse_operators.cpp
Expr* expression(Cursor& in, Level loosest = Level::arrow);
List<const Expr*> expressions(Cursor& in);                     // a, b
List<const Expr*> expressions_until(Cursor& in, Term closer);  // which may be none; takes the closer too

// parse_operands.cpp
Expr* operand(Cursor& in);
Expr* literal(Cursor& in);
bool at_colon_cast(const Cursor& in);
Expr* colon_cast(Cursor& in, const Expr* operand);
bool at_star(const Cursor& in);
Expr* star(Cursor& in);

// parse_calls.cpp
Call call_named(Cursor& in, List<Name> parts);
void call_arguments(Cursor& in, Call& call);  // from the opening bracket
void call_clauses(Cursor& in, Call& call);    // WITHIN GROUP, FILTER, OVER
Window window(Cursor& in);                    // with its brackets

// parse_types.cpp
TypeName type_name(Cursor& in);
bool at_typed_literal(const Cursor& in);
std::string_view interval_unit(Cursor& in);  // empty if none is next

// parse_from.cpp
const TableRef* from_clause(Cursor& in);
const TableRef* named_table(Cursor& in);

// parse_queries.cpp
Query* query(Cursor& in);
const Query* bracketed_query(Cursor& in);
Query* values_query(Cursor& in);
List<OrderItem> order_by(Cursor& in);  // empty if no ORDER BY is next

}  // namespace martlet::sql::grammar
