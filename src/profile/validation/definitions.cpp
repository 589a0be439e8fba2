// Builds the smallest query that exercises each kind of definition.
#include "profile/validation/definitions.h"

#include <algorithm>

#include "base/text.h"
#include "metrics/compiler.h"
#include "metrics/plan/defaults.h"
#include "query/calendar.h"

namespace martlet::profile {
namespace {

// The meaning checks are off, so nothing asks.
class NoLookup : public meaning::Lookup {
 public:
  std::optional<bool> holds_nulls(mart::ColumnId /*column*/) override { return std::nullopt; }
  std::optional<std::vector<std::string>> values(mart::ColumnId /*column*/, std::size_t /*most*/) override {
    return std::nullopt;
  }
  std::optional<std::string> time_zone() override { return std::nullopt; }
};

query::BoundQuestion count_of(mart::TableId table) {
  return {.measures = {{query::Measure::Aggregate{.table = table}}}};
}

// Supplies what a person would be asked for. False if the obstacle is of another kind, or was answered already.
bool answer(const metrics::Obstacle& obstacle, query::BoundQuestion& query) {
  if (obstacle.kind == metrics::Obstacle::Kind::missing_period && !query.period) {
    query.period = query::Period{Date::of(1900, 1, 1), Date::of(2200, 1, 1)};
    return true;
  }
  if (obstacle.kind != metrics::Obstacle::Kind::missing_unit || !obstacle.column) return false;
  const query::Group by_unit{query::Field{*obstacle.column}};
  if (std::ranges::contains(query.groups, by_unit)) return false;
  query.groups.push_back(by_unit);
  return true;
}

}  // namespace

Result<std::unique_ptr<Trial>> Trial::make(mart::Mart mart, const Probe& probe, Depth depth) {
  mart.roles.clear();
  mart.default_role.reset();
  for (mart::Metric& metric : mart.metrics) metric.hidden = false;
  for (mart::Table& table : mart.tables) table.tenancy = {};
  if (!std::holds_alternative<std::string>(mart.time_zone)) mart.time_zone = "UTC";
  auto policy = TRY(policy::Policy::make(std::make_shared<const mart::Mart>(std::move(mart)), {}));
  return std::make_unique<Trial>(std::move(policy), probe, depth);
}

Status Trial::metric(mart::MetricId metric) const { return query({.measures = {{query::Measure::Named{metric}}}}); }

Status Trial::dimension(mart::DimensionId dimension) const {
  query::BoundQuestion grouped = count_of(policy_->mart().dimensions[dimension].table);
  grouped.groups = {{query::Field{query::Field::Computed{dimension}}}};
  return query(std::move(grouped));
}

Status Trial::segment(mart::SegmentId segment) const {
  query::BoundQuestion filtered = count_of(policy_->mart().segments[segment].table);
  filtered.filters = {{query::Filter::InSegment{segment}}};
  return query(std::move(filtered));
}

Status Trial::table(mart::TableId table) const { return query({.listing = table, .limit = 1}); }

Status Trial::query(query::BoundQuestion query) const {
  NoLookup lookup;
  metrics::apply_defaults(query, *policy_, lookup, query::today_without_caller(policy_->mart()));
  while (true) {
    const auto compiled = metrics::compile(query, *policy_, query::today_without_caller(policy_->mart()));
    if (compiled) return sql(compiled->sql);
    if (!answer(compiled.error().front(), query)) return bad_input(compiled.error().front().message);
  }
}

Status Trial::sql(std::string_view text) const {
  NoLookup lookup;
  const guard::Verdict verdict = guard_.check(text, *policy_, lookup, {.meaning_checks = false});
  if (verdict.refusal) return bad_input(verdict.refusal->message + did_you_mean(verdict.refusal->suggestions));
  if (depth_ == Depth::plan) {
    TRY(probe_.database().describe(verdict.approved->text()));
    return {};
  }
  const mart::Mart& mart = policy_->mart();
  TRY(probe_.run(verdict.approved->text(), {.max_rows = verdict.approved->max_rows(),
                                            .seconds = mart.limits.seconds,
                                            .time_zone = std::get<std::string>(mart.time_zone)}));
  return {};
}

}  // namespace martlet::profile
