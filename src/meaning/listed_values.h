// A mart's value lists are drawn from every tenant's rows. A caller who sees only some rows is told of a listed value
// only if those rows hold it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "meaning/meaning.h"

namespace martlet::meaning {

// Whether one of the caller's rows has this value. The look-up ends at the first that does. Gives nothing where the
// caller may not read the column outright, or the look-up met its deadline.
std::optional<bool> holds(const policy::Policy& policy, Lookup& lookup, mart::ColumnId column, std::string_view value);

// The same for a value of the column's list, which needs no look-up for a caller who sees every row.
std::optional<bool> bears_out(const policy::Policy& policy, Lookup& lookup, mart::ColumnId column,
                              std::string_view value);

// The listed values that the caller may be shown, in the list's order.
std::vector<std::string> visible_values(const policy::Policy& policy, Lookup& lookup, mart::ColumnId column);

}  // namespace martlet::meaning
