// Tries a plan's thresholds on a group with no rows.
#include "metrics/plan/empty_groups.h"

#include <algorithm>
#include <utility>

#include "metrics/plan/amounts.h"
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
    const auto* other = std::get_if<std::size_t>(&limit.right);
    const auto* constant = other ? std::get_if<Calculation::Constant>(&plan.calculations[*other].kind) : nullptr;
    const auto* written = constant ? derived_as<Derivation::Literal>(constant->field) : nullptr;
    const Value* value = written ? &written->value : std::get_if<Value>(&limit.right);
    // Another question's figure, such as an average, is not known yet, and zero may well be under it.
    const bool is_upper_bound = limit.op == Comparison::less || limit.op == Comparison::less_equal;
    admitted |= !value && constant && is_upper_bound && is_zero_without_rows(plan, plan.calculations[limit.left]);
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
