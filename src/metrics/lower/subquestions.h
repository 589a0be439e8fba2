// Questions inside a question. Each becomes a CTE once, however often it is used, and is given as a statement that
// reads the CTE. It always has a column, even where an obstacle stopped it.
#pragma once

#include <string_view>

#include "metrics/lower/conditions.h"
#include "metrics/lower/statement.h"

namespace martlet::metrics {

const Statement& subquestion(Job& job, const BoundQuestion& query, Purpose purpose, std::string_view name);
// One row and one column.
const Statement& scalar_of(Job& job, const Derivation::Scalar& scalar);
// The entity, with its keys, and then the figure. An entity with no rows may be missing if its figure is then 0 or
// null.
const Statement& figures_of(Job& job, const Derivation::FigureOf& figure);

Condition membership(Rows& rows, const Filter::In& test, bool negated);
// The same test, as a comparison of two counts of different values.
Filter as_counts(const Filter::HasEvery& test, const mart::Mart& mart);

}  // namespace martlet::metrics
