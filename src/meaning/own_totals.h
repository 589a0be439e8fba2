// `init` leaves a table's totals out by name, as in `team NOT IN ('Acme subtotal', 'Total')`, and takes those names
// from every tenant's rows. These drop from such a list the names that the caller's rows do not hold, which changes no
// result on those rows. A list stays whole if its look-up fails.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "bind/bound.h"
#include "meaning/meaning.h"
#include "sql/walk.h"

namespace martlet::meaning {

// Gives the first column of at most so many rows, as Lookup::look_up does.
using FirstColumn = sql::Callback<std::optional<std::vector<std::string>>(const std::string&, std::size_t)>;

// Whether some column with `has_totals` is in a table of which the caller sees only part.
bool may_hide_totals(const policy::Policy& policy);

// The text of `part`, which is a table's filter or one of its conditions.
std::string with_own_totals(const mart::Expression& filter, const sql::Expr& part, const policy::Policy& policy,
                            Lookup& lookup);
std::string with_own_totals(const bind::BoundQuery& query, const policy::Policy& policy, FirstColumn read);

}  // namespace martlet::meaning
