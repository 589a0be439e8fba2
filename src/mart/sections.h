// The steps of reading a mart file, in the order in which they must run. Each takes the file's root and fills in its
// part of the mart, which may name what earlier steps read.
#pragma once

#include "db/database.h"
#include "db/file_settings.h"
#include "mart/fields.h"
#include "mart/mart.h"

namespace martlet::mart {

inline constexpr int max_minor_units = 18;

// These two need no database, so that a typo in the file is reported before any data is loaded.
Status read_options(const Node& root, Mart& mart);
Result<db::FileSettings> file_settings_of(const Node& root, db::FileSettingChecks check);

Status read_tables(const Node& root, db::Database& database, Mart& mart);  // their columns and keys
Status read_joins(const Node& root, Mart& mart);
Status read_table_meanings(const Node& root, Mart& mart);  // labels, filters and units, which may follow joins
Status read_times(const Node& root, Mart& mart);
Status read_tenancy(const Node& root, Mart& mart);
Status read_time_zone(const Node& root, Mart& mart);
Status read_exchange_rates(const Node& root, Mart& mart);
Status read_metrics(const Node& root, Mart& mart);
Status read_vocabulary(const Node& root, Mart& mart);  // dimensions, segments, ambiguous words, verified answers
Status read_roles(const Node& root, Mart& mart);

Status take_entity(const Node& node, Mart& mart);    // the last table's columns and query, from its `entity_of`
Status link_entities(const Node& root, Mart& mart);  // their joins, and the columns that belong to them
void add_unique_key(Table& table, const std::vector<std::size_t>& key);  // unless it is known, in any order
// The joins, in either direction, that a `via` on a table may mean: those with the named table, or those of that name.
std::vector<JoinId> joins_via(const Mart& mart, TableId table, std::string_view name);
// The only one, or else the only one without a name.
std::optional<JoinId> preferred_join(const Mart& mart, std::vector<JoinId> joins);
// Parts of those steps: how columns aggregate, what dates stand for, and ranges.
Status read_column_semantics(const Node& table_node, TableId id, Mart& mart);
Status read_validity(const Node& table_node, TableId id, Mart& mart);  // but for `current`, which may follow joins
Status read_join_range(const Node& node, const Mart& mart, Join& join);
Status read_as_of(const Node& node, JoinId id, Mart& mart);            // once every join is read
Status read_grain(const Node& table_node, TableId id, Mart& mart);     // and the form of its own time column
Status settle_levels(const Node& table_node, TableId id, Mart& mart);  // once every table has its time
Result<std::optional<Grain>> grain_of(const Node& node);
Status read_over_time(std::span<const Node> metric_nodes, Mart& mart);  // once every metric has its definition
Result<Age> age_of(const Mart& mart, TableId table, const Node& dimension_node);
// The column that a table's or a metric's `time` names; nothing for `none`.
Result<std::optional<ColumnId>> time_column_of(const Mart& mart, TableId table, const Node& node);

}  // namespace martlet::mart
