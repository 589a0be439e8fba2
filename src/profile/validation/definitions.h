// Tries what a mart defines, by the path that a caller's question takes: the metric compiler, the guard, the database.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "guard/guard.h"
#include "profile/probe.h"
#include "query/bound_question.h"

namespace martlet::profile {

// Its caller sees every row and column, whatever the mart's roles and tenants. Each failure gives its cause alone.
class Trial {
 public:
  enum class Depth : std::uint8_t { plan, run };  // `plan` has the database check a query without reading a row

  static Result<std::unique_ptr<Trial>> make(mart::Mart mart, const Probe& probe, Depth depth);
  Trial(std::shared_ptr<const policy::Policy> policy, const Probe& probe, Depth depth)
      : policy_(std::move(policy)), guard_(policy_->mart()), probe_(probe), depth_(depth) {}

  [[nodiscard]] Status metric(mart::MetricId metric) const;
  [[nodiscard]] Status dimension(mart::DimensionId dimension) const;
  [[nodiscard]] Status segment(mart::SegmentId segment) const;
  // A listing of the table, which takes in its label, display and filter.
  [[nodiscard]] Status table(mart::TableId table) const;
  [[nodiscard]] Status sql(std::string_view text) const;

 private:
  [[nodiscard]] Status query(query::BoundQuestion query) const;

  std::shared_ptr<const policy::Policy> policy_;
  guard::Guard guard_;
  Probe probe_;
  Depth depth_;
};

}  // namespace martlet::profile
