// Whether a query's result can show the order in which a table's rows were read. Where it cannot, a scope that would
// sort them (policy::Scope::order) is spared the work.
#pragma once

#include "bind/bound.h"

namespace martlet::guard {

bool may_show_row_order(const bind::BoundQuery& query, const bind::Block& block);

}  // namespace martlet::guard
