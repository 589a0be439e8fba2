// Lays out and writes the columns of a group.
#include "metrics/lower/groups.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/derived.h"
#include "metrics/lower/variants.h"
#include "metrics/text/spelling.h"
#include "metrics/time/grains.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

std::string key_name(const std::string& entity, const mart::Column& column) {
  const std::string name = snake_case(column.name);
  return name.starts_with(entity) ? name : cat(entity, '_', name);
}

}  // namespace

Group plain_group(const Group& group) {
  const auto* start = group.field && !group.grain ? derived_as<Derivation::StartOf>(*group.field) : nullptr;
  return start ? Group{operands_of(*group.field).front(), start->grain} : group;
}

Grouping grouping_of(Job& job, const Group& group, Namer& names) {
  Grouping grouping{.group = group};
  std::string name = snake_case(display_name(group, job.mart));
  std::vector<std::string> keys;
  if (group.grain == TimeGrain::day_of_week) keys = {"day_number"};
  if (!group.grain && !group.field) job.refuse("a group needs a field or a grain");
  if (group.field && is_literal(*group.field))
    job.refuse(cat(display_name(*group.field, job.mart), " is the same in every row"));
  if (!group.grain && group.field) {
    const auto* entity = std::get_if<Field::Entity>(&group.field->target);
    const auto column = column_of(*group.field, job.mart);
    if (entity) {
      const mart::Table& table = job.mart.tables[entity->table];
      for (const std::size_t index : key_of(table)) keys.push_back(key_name(name, table.columns[index]));
      if (keys.size() == 1 && !has_label(job, entity->table)) name = std::exchange(keys, {}).front();
    }
    // A label for null would make text of a number or a date, which then would not sort.
    if (keys.empty() && null_label_of(*group.field, job.mart) && job.mart.column(*column).type != Type::text) {
      keys = {name + "_key"};
    }
  }
  grouping.labelled = !keys.empty();
  grouping.key_count = grouping.labelled ? keys.size() : 1;
  for (const std::string& key : keys) grouping.names.push_back(names.fresh(key));
  grouping.names.push_back(names.fresh(name));
  return grouping;
}

std::optional<Anchor> anchor_of(const Field& field, const mart::Mart& mart) {
  if (const auto* entity = std::get_if<Field::Entity>(&field.target)) return Anchor{entity->table};
  const auto* column = std::get_if<mart::ColumnId>(&field.target);
  if (!column) return std::nullopt;
  if (is_unique(*column, mart)) return Anchor{column->table};
  return join_from(*column, mart).transform([&](mart::JoinId join) {
    return Anchor{mart.joins[join].to, {{join, false, mart.joins[join].as_of.has_value()}}};
  });
}

std::optional<Route> route_to_fixed(const Field& group, const Field& field, const mart::Mart& mart) {
  const auto anchor = anchor_of(group, mart);
  if (!anchor) return std::nullopt;
  if (std::holds_alternative<Field::Derived>(field.target)) {
    // Its operands are found from the anchor's table, where the group's own way has been taken already.
    const auto fixed = [&](const Field& leaf) {
      return (!leaf.via || leaf.via != group.via) && route_to_fixed(group, leaf, mart);
    };
    return !is_literal(field) && std::ranges::all_of(leaves_of(field), fixed) ? std::optional(Route{}) : std::nullopt;
  }
  const bool taken = field.via == group.via || (!anchor->onward.empty() && field.via == anchor->onward.front().join);
  const auto found = routes(anchor->table, table_of(field, mart), taken ? std::nullopt : field.via, mart);
  if (found.size() != 1 || repeats_rows(found.front())) return std::nullopt;
  return found.front();
}

std::vector<Sql> group_columns(Rows& rows, const Grouping& grouping, const Location& location, bool keys_only) {
  Job& job = rows.job();
  std::vector<Sql> columns;
  if (const auto grain = grouping.group.grain) {
    check_grain(job, location.field, *grain);
    const Sql time = first_day_of(rows.value(location).value, job.dialect);
    if (is_number(time.type) || time.type == Type::boolean ||
        (time.type == Type::date && grain == TimeGrain::hour_of_day)) {
      job.refuse(cat(display_name(location.field, job.mart), " cannot be cut by ", name_of(*grain)));
    }
    columns = {truncated(time, *grain, job.mart)};
    if (grouping.labelled) columns.push_back(weekday_name(time, job.dialect));
  } else {
    columns = rows.identity(location);
    if (!grouping.labelled) columns.clear();
    columns.push_back(one_spelling(job, location.field, rows.shown(location)));
  }
  for (std::size_t i = 0; i < grouping.carried.size() && !keys_only; ++i) {
    const Field& field = grouping.carried[i];
    const auto rest = route_to_fixed(location.field, field, job.mart);
    if (!rest) job.refuse(cat(display_name(field, job.mart), " may have several values in one group"));
    if (!rest) break;
    Location whole{field, location.route};
    whole.route.append_range(anchor_of(location.field, job.mart)->onward);
    whole.route.append_range(*rest);
    const Node from = std::holds_alternative<Field::Derived>(field.target) ? rows.follow(0, whole.route) : 0;
    rows.value(whole, from);  // it is grouped by, which a mask does not allow
    columns.push_back(rows.shown(whole, from));
  }
  columns.resize(keys_only ? grouping.key_count : grouping.names.size());
  return columns;
}

std::optional<TimeGrain> step_of(const Group& group, const mart::Mart& mart) {
  if (group.grain) return is_cyclic(*group.grain) ? std::nullopt : group.grain;
  const auto* column = group.field ? std::get_if<mart::ColumnId>(&group.field->target) : nullptr;
  const bool plain_date = column && mart.column(*column).type == Type::date && !mart.column(*column).null_label;
  return plain_date ? std::optional(TimeGrain::day) : std::nullopt;
}

}  // namespace martlet::metrics
