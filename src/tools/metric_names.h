// Finds what a caller names in a tool's arguments. Names match without regard to case, accents, quotes or the choice of
// space or underscore. A hidden thing is unknown, a denied one is refused by name, and only usable ones are suggested.
#pragma once

#include <expected>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "policy/policy.h"
#include "query/bound_question.h"
#include "tools/answer.h"

namespace martlet::tools {

// What stops a call: a mistake in it; or a refusal or a question back.
using Snag = std::variant<Error, Answer>;
template <class T>
using OrSnag = std::expected<T, Snag>;

OrSnag<mart::TableId> table_named(std::string_view name, const policy::Policy& policy);
OrSnag<mart::SegmentId> segment_named(std::string_view name, const policy::Policy& policy);
// A metric; or "count(table)", "sum(table.column)" and their like.
OrSnag<query::Measure> measure_named(std::string_view name, const policy::Policy& policy);
// A dimension, a table, "table.column" or a bare column; the middle two may follow "WAY.". A bare column is `home`'s
// own, or else the only one of its name among the tables that `home` joins up to, or else among all.
OrSnag<query::Field> field_named(std::string_view name, std::optional<mart::TableId> home,
                                 const policy::Policy& policy);
// A field, a grain such as "month", or "month(table.column)".
OrSnag<query::Group> group_named(std::string_view name, std::optional<mart::TableId> home,
                                 const policy::Policy& policy);

std::optional<query::TimeGrain> grain_named(std::string_view name);
// What stands for a join in a field's name: its own name, or else its first column's.
std::string way_name(mart::JoinId join, const mart::Mart& mart);
// What two spellings of a name have in common.
std::string name_key(std::string_view name);

}  // namespace martlet::tools
