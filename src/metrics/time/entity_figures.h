// Conversion and retention follow each entity from one time to another. Both are joins of plans that have a figure for
// each entity, so filters, table filters, levels and access hold as they do for any figure.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/lower/scan.h"
#include "metrics/plan/metric_time.h"
#include "metrics/plan/units.h"

namespace martlet::metrics {

// What stands in for the scan of such a figure.
struct Following {
  Following() = default;
  Following(const Following&) = delete;
  Following& operator=(const Following&) = delete;
  Following(Following&&) = delete;
  Following& operator=(Following&&) = delete;
  virtual ~Following() = default;
  virtual Source source(Job& job, const Plan& plan, const Figure& figure) const = 0;

  Quantity quantity;
};

struct EntityRequest {
  Measure measure;
  Setting setting;                // `by` has the groups of the plan around it that are kept
  std::vector<Group> more;        // groups of its own: the entity's key, and perhaps a time
  std::optional<Field> own_time;  // for the kept groups that name no field
};

// The CTE of a figure for each entity.
struct EntityRows {
  std::string cte;
  std::vector<std::vector<Sql>> groups;  // as in Source: none for a group that is not kept
  std::vector<Sql> more;
  Sql value;
};

class EntityPlan {
 public:
  EntityPlan(const MetricUse& use, const EntityRequest& request);

  // That of its figures once those of many entities are added up, which they must be fit for.
  Quantity total_quantity(Job& job) const;
  Quantity entity_quantity(Job& job) const;  // that of one entity's figure
  EntityRows write(Job& job, std::string_view name) const;

 private:
  Plan plan_;
  std::vector<std::size_t> kept_;
  std::size_t outer_groups_ = 0;
};

std::vector<Group> groups_for(const std::vector<mart::ColumnId>& columns);
// That two CTEs agree on their first `count` groups of their own.
std::vector<Sql> same_entity(const EntityRows& one, const EntityRows& other, std::size_t count);
std::vector<Sql> same_groups(const Job& job, const Plan& plan, const EntityRows& one, const EntityRows& other,
                             const std::vector<std::size_t>& groups);

// Whether rows of `table` reach all of a field by way of the row of `entity` that they belong to.
bool goes_through(const Field& field, mart::TableId table, mart::TableId entity, const mart::Mart& mart);

// What was there at first and what is there later, for one entity. `whole` is all that it had at first, of which a
// group may hold a part.
struct RetainedAmounts {
  Sql first;
  Sql whole;
  Sql later;
};
Sql retention_value(const mart::Retention& retention, const RetainedAmounts& amounts, Dialect dialect);
Sql above_zero(const Sql& amount);
Calculation read_retention(const MetricUse& use, const mart::Retention& retention,
                           std::shared_ptr<Following> following);

}  // namespace martlet::metrics
