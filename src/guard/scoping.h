// Prints a bound query as it is to run, and confirms the result.
//
//   WITH big AS (SELECT * FROM orders WHERE total > 9) SELECT count(*) FROM big
//
//   WITH cte_1_big AS (SELECT * FROM (SELECT * FROM main.orders AS orders WHERE orders.shop_id = 2) AS orders
//   WHERE total > 9) SELECT count(*) FROM cte_1_big AS big LIMIT 501
//
// Every table is replaced, by its scope or its qualified name, and every CTE renamed, so no table name of the caller's
// is left for the engine to resolve, and none of the caller's CTEs can capture one of ours.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bind/bound.h"
#include "meaning/meaning.h"
#include "policy/policy.h"
#include "sql/refusal.h"

namespace martlet::guard {

struct ScopedText {
  // Where one of the caller's tables was replaced.
  struct Replacement {
    sql::Span span;
    mart::TableId table = 0;
  };
  std::string text;
  std::vector<Replacement> replacements;  // in the order of the text
};

sql::OrRefusal<ScopedText> print_scoped(const bind::BoundQuery& query, const policy::Policy& policy,
                                        meaning::Lookup& lookup, std::size_t max_rows);

// Parses the text afresh and binds it to the physical tables. It must read none outside a replacement, and each
// replacement must have the filter and the columns that the policy gives it.
sql::OrRefusal<void> confirm(const ScopedText& scoped, const policy::Policy& policy, const bind::Catalog& physical);

}  // namespace martlet::guard
