// Tables that have a year beside a quarter, a month or a week, and no date.
#pragma once

#include <string>

#include "db/duckdb/connection.h"
#include "db/files/survey.h"

namespace martlet::db::files {

// Adds to such a table, once it is loaded, the first day of each row's period. Gives that column's name, or else
// nothing.
Result<std::string> add_date_from_parts(DuckdbConnection& connection, const TablePlan& plan);

}  // namespace martlet::db::files
