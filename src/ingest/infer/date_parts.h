// Tables that have a year beside a quarter, a month or a week, and no date.
#pragma once

#include <string>

#include "db/duckdb/connection.h"
#include "ingest/infer/survey.h"

namespace martlet::ingest {

// Adds to such a table, once it is loaded, the first day of each row's period. Gives that column's name, or else
// nothing.
Result<std::string> add_date_from_parts(db::DuckdbConnection& connection, const TablePlan& plan);

}  // namespace martlet::ingest
