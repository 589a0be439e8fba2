// Calculations to SQL, given the SQL of the figures and groups that they read.
#pragma once

#include <optional>
#include <vector>

#include "metrics/plan.h"

namespace martlet::metrics {

struct Operands {
  const Plan& plan;
  const std::vector<std::vector<Sql>>& groups;
  const std::vector<Sql>& figures;  // null where there are no rows
  Dialect dialect = Dialect::duckdb;
};

Sql calculated(const Calculation& calculation, const Operands& operands);
std::optional<std::size_t> only_figure(const Calculation& calculation);  // if it is nothing but one
// Whether it reads other groups' rows, and so must be worked out before any group is dropped.
bool uses_window(const Calculation& calculation);
// The key columns of some groups.
std::vector<Sql> keys_of(const Plan& plan, const std::vector<std::vector<Sql>>& groups,
                         const std::vector<std::size_t>& which);

}  // namespace martlet::metrics
