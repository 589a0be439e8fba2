// Values that are worked out for each row: from its fields, from the rows that belong to it, or by another question.
#pragma once

#include "metrics/lower/rows.h"

namespace martlet::metrics {

// The field's operands are found from the node's table.
Rows::Reached derived_value(Rows& rows, const Field& field, Node from);
// A field that rests on no table, as SQL that needs no FROM clause.
Sql constant_value(Job& job, const Field& field);

// Whether a field is made of literals and today alone. SQL would take such a number for a column's position.
bool is_literal(const Field& field);

}  // namespace martlet::metrics
