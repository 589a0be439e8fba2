// Tries a plan's thresholds on a group with no rows.
#include "metrics/empty_groups.h"

#include <algorithm>
#include <utility>

#include "metrics/amounts.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

bool passes(double figure, Comparison op, double bound) {
  switch (op) {
    case Comparison::equal: return figure == bound;
    case Comparison::not_equal: return figure != bound;
    case Comparison::less: return figure < bound;
    case Comparison::less_equal: return figure <= bound;
    case Comparison::greater: return figure > bound;
    case Comparison::greater_equal: return figure >= bound;
  }
  std::unreachable();
}

// Whether the groups, time apart, are one list of things. Otherwise every pair of their values would be made up.
bool is_one_list(const Plan& plan, const mart::Mart& mart) {
  std::vector<Field> fields;
  for (const Grouping& grouping : plan.groups) {
    if (!grouping.group.grain && !step_of(grouping.group, mart)) fields.push_back(*grouping.group.field);
  }
  return fields.size() <= 1 || std::ranges::any_of(fields, [&](const Field& root) {
           const mart::TableId table = table_of(root, mart);
           const auto decided = [&](const Field& field) {
             return field.via == root.via && leads_to(table, table_of(field, mart), mart);
           };
           return (anchor_of(root, mart) || !std::ranges::contains(plan.figures, table, &Figure::table)) &&
                  std::ranges::all_of(fields, decided);
         });
}

}  // namespace

bool thresholds_admit_empty_groups(Job& job, const Plan& plan) {
  bool admitted = false;
  bool only_zero = false;
  for (const Plan::Limit& limit : plan.thresholds) {
    const auto* value = std::get_if<Value>(&limit.right);
    if (!value) continue;
    const auto bound = to_double(*value);
    if (!bound || !is_zero_without_rows(plan, plan.calculations[limit.left]) || !passes(0, limit.op, *bound))
      return false;
    admitted = true;
    only_zero |= !passes(1, limit.op, *bound) && limit.op != Comparison::not_equal;
  }
  // A thing with no reading has an unknown level, and not one of zero.
  const auto is_level = [&](const Figure& figure) {
    return !figure.inner && stock_of(job, plan, figure) != mart::Stock::none;
  };
  return admitted && !job.obstructed() && std::ranges::none_of(plan.figures, is_level) &&
         (only_zero || is_one_list(plan, job.mart));
}

}  // namespace martlet::metrics
