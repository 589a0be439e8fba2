// How the naive evaluation sorts rows, cuts them, and combines the rows of several questions.
#pragma once

#include <vector>

#include "query/bound_question.h"

namespace martlet::test {

struct NaiveRow {
  Row shown;
  Row keys;  // the same, with each entity's id in place of its label
  Row partition;
  Row order;  // a value for each of the question's orders
  Row tie_breaks;
};

int compare_rows(const Row& one, const Row& other);
int compare_orders(const NaiveRow& one, const NaiveRow& other, const query::BoundQuestion& query);
std::vector<NaiveRow> sorted_and_cut(std::vector<NaiveRow> rows, const query::BoundQuestion& query);
std::vector<NaiveRow> combine_rows(std::vector<NaiveRow> left, query::BoundQuestion::Combination::Op op,
                                   const std::vector<NaiveRow>& right);

}  // namespace martlet::test
