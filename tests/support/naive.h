// The answer to a query about the store (store.h), worked out row by row in memory. It shares no code with the
// compiler, and knows the store's metrics, segments and filters by heart. It covers what random_query makes.
#pragma once

#include <string>
#include <vector>

#include "query/bound_question.h"

namespace martlet::test {

std::vector<Row> naive_answer(const mart::Mart& store, const query::BoundQuestion& query);
// The same rows, with each entity's id in place of its label.
std::vector<Row> naive_keys(const mart::Mart& store, const query::BoundQuestion& query);
// The figure of each row of the entity's table, in order.
std::vector<Value> naive_figures(const mart::Mart& store, const query::Derivation::FigureOf& figure);

// The first difference, or nothing if the rows agree, in order. Numbers agree to nine digits, and dates as text.
std::string difference(const std::vector<Row>& expected, const std::vector<Row>& actual);

}  // namespace martlet::test
