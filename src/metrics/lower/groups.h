// A group as columns: the keys that it is grouped and matched by, what is shown for it, and the fields that it fixes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metrics/lower/rows.h"

namespace martlet::metrics {

struct Grouping {
  Group group;
  std::size_t key_count = 1;
  bool labelled = false;           // a column after the keys is shown in their place
  std::vector<Field> carried;      // the last columns
  std::vector<std::string> names;  // of all its columns

  [[nodiscard]] std::size_t shown() const { return labelled ? key_count : 0; }
  [[nodiscard]] std::size_t first_carried() const { return key_count + (labelled ? 1 : 0); }
};

Group plain_group(const Group& group);  // the start of a date's month is that date by month
Grouping grouping_of(Job& job, const Group& group, Namer& names);

// The table of which a field picks one row: an entity's, a unique column's, or the one that a foreign key leads to.
struct Anchor {
  mart::TableId table = 0;
  Route onward;  // from the field's own table
};
std::optional<Anchor> anchor_of(const Field& field, const mart::Mart& mart);
// The route from a group's anchor up to a field that has one value in each group; nothing if it may have several.
std::optional<Route> route_to_fixed(const Field& group, const Field& field, const mart::Mart& mart);

// The columns for a field's location, in the order of Grouping::names. With `keys_only`, the rest are not joined for.
std::vector<Sql> group_columns(Rows& rows, const Grouping& grouping, const Location& location, bool keys_only = false);

// The step of a group that runs along time: its grain, or a day for a date column.
std::optional<TimeGrain> step_of(const Group& group, const mart::Mart& mart);

}  // namespace martlet::metrics
