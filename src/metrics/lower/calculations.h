// Calculations to SQL, given the SQL of the figures and groups that they read.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "metrics/plan/plan.h"

namespace martlet::metrics {

using Ready = std::vector<std::pair<const Calculation*, Sql>>;  // those that an earlier SELECT has worked out

struct Operands {
  const Plan& plan;
  const std::vector<std::vector<Sql>>& groups;
  const std::vector<Sql>& figures;  // null where there are no rows
  Dialect dialect;
  const Ready& ready;
};

Sql calculated(const Calculation& calculation, const Operands& operands);
std::optional<std::size_t> only_figure(const Calculation& calculation);  // if it is nothing but one
// Whether it reads other groups' rows, and so must be worked out before any group is dropped.
bool uses_window(const Calculation& calculation);
// The innermost windows that are not ready and that another window reads, which SQL cannot do in one SELECT.
std::vector<const Calculation*> inner_windows(const Plan& plan, const Ready& ready);
// The key columns of some groups.
std::vector<Sql> keys_of(const Plan& plan, const std::vector<std::vector<Sql>>& groups,
                         const std::vector<std::size_t>& which);

}  // namespace martlet::metrics
