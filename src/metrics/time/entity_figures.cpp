// Builds and writes the plans that have a figure for each entity.
#include "metrics/time/entity_figures.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/grid.h"
#include "metrics/text/formulas.h"
#include "metrics/text/spelling.h"
#include "metrics/text/statistics.h"
#include "query/tables.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {

EntityPlan::EntityPlan(const MetricUse& use, const EntityRequest& request)
    : plan_{.lifting = use.plan.lifting, .names = use.plan.names},
      kept_(request.setting.by),
      outer_groups_(use.plan.groups.size()) {
  for (const std::size_t group : kept_) {
    std::optional<Field>& field = plan_.groups.emplace_back(use.plan.groups[group]).group.field;
    if (!field) field = request.own_time;
  }
  for (const Group& group : request.more) plan_.groups.push_back(grouping_of(use.job, group, plan_.names));
  Setting within = request.setting;
  within.by = first_indexes(plan_.groups.size());
  within.back = {};
  // Each of a metric's plans would name its own dates as the only ones that count.
  const bool took_notes = std::exchange(use.job.takes_notes, false);
  plan_.calculations.push_back(expand_measure(use.job, plan_, request.measure, within));
  use.job.takes_notes = took_notes;
  plan_.calculation_names.emplace_back("amount");
}

Quantity EntityPlan::total_quantity(Job& job) const {
  return quantity_of(job, plan_, plan_.calculations.front(), first_indexes(kept_.size()));
}

Quantity EntityPlan::entity_quantity(Job& job) const { return quantity_of(job, plan_, plan_.calculations.front()); }

EntityRows EntityPlan::write(Job& job, std::string_view name) const {
  Grid grid = wrapped(job, plan_, grid_of(job, plan_), name);
  EntityRows rows{grid.select.from.front(), std::vector<std::vector<Sql>>(outer_groups_), {}, grid.values.front()};
  for (std::size_t i = 0; i < grid.groups.size(); ++i) {
    if (i < kept_.size()) rows.groups[kept_[i]] = std::move(grid.groups[i]);
    if (i >= kept_.size()) rows.more.push_back(grid.groups[i].front());
  }
  return rows;
}

std::vector<Group> groups_for(const std::vector<mart::ColumnId>& columns) {
  std::vector<Group> groups;
  for (const mart::ColumnId column : columns) groups.push_back({Field{column}});
  return groups;
}

std::vector<Sql> same_entity(const EntityRows& one, const EntityRows& other, std::size_t count) {
  std::vector<Sql> matches;
  for (std::size_t i = 0; i < count; ++i) matches.push_back(compared(one.more[i], "=", other.more[i]));
  return matches;
}

std::vector<Sql> same_groups(const Job& job, const Plan& plan, const EntityRows& one, const EntityRows& other,
                             const std::vector<std::size_t>& groups) {
  std::vector<Sql> matches;
  for (const std::size_t group : groups) {
    for (std::size_t key = 0; key < plan.groups[group].key_count; ++key) {
      const Sql& left = one.groups[group][key];
      const Sql& right = other.groups[group][key];
      matches.push_back(left.nullable && right.nullable ? job.dialect->spelling.same_or_both_null(left, right)
                                                        : compared(left, "=", right));
    }
  }
  return matches;
}

bool goes_through(const Field& field, mart::TableId table, mart::TableId entity, const mart::Mart& mart) {
  return std::ranges::all_of(leaves_of(field), [&](const Field& leaf) {
    const Field meant = as_seen_from(table, leaf, mart);
    const std::vector<Route> found = routes(table, table_of(meant, mart), meant.via, mart);
    const std::vector<mart::JoinPath> owners = mart.paths(table, entity);
    if (found.size() != 1 || owners.size() != 1) return false;
    const Route to_entity = upward(owners.front());
    return std::ranges::mismatch(to_entity, found.front()).in1 == to_entity.end();
  });
}

Sql above_zero(const Sql& amount) { return compared(amount, ">", {"0"}); }

Sql retention_value(const mart::Retention& retention, const RetainedAmounts& amounts, Dialect dialect) {
  const auto count = [&](const std::optional<Sql>& test) {
    return aggregated(Function::count, {"*"}, test ? test->text : "", dialect);
  };
  const auto sum = [&](const Sql& value) { return aggregated(Function::sum, value, "", dialect); };
  Sql later = amounts.later;
  later.nullable = true;
  later = zero_for_null(later);
  const Sql stays = above_zero(later);
  const Sql leaves = compared(later, "<=", {"0"});
  const Sql part = amounts.whole == amounts.first
                       ? later
                       : operated(Operator::multiply, later, quotient(amounts.first, amounts.whole, dialect), dialect);
  const Sql capped{cat("CASE WHEN ", compared(later, "<", amounts.whole).text, " THEN ", part.text, " ELSE ",
                       amounts.first.text, " END")};
  using enum mart::Retention::Calculation;
  switch (retention.calculation) {
    case retention_rate: return quotient(count(stays), count({}), dialect);
    case churn_rate: return quotient(count(leaves), count({}), dialect);
    case retained: return count(stays);
    case churned: return count(leaves);
    case net: return quotient(sum(part), sum(amounts.first), dialect);
    case gross: return quotient(sum(capped), sum(amounts.first), dialect);
  }
  std::unreachable();
}

Calculation read_retention(const MetricUse& use, const mart::Retention& retention,
                           std::shared_ptr<Following> following) {
  following->quantity = {.format = use.metric.format};
  Figure figure{.following = std::move(following)};
  if (retention.counts()) figure.function = Function::count_distinct;
  return use.read(std::move(figure));
}

}  // namespace martlet::metrics
