// Reports that give a group, a date or an order's number on its first row alone.
#pragma once

#include <string>
#include <vector>

#include "db/duckdb/connection.h"
#include "ingest/infer/survey.h"

namespace martlet::ingest {

// If the loaded table's first column is given so, copies it to the rows below, with the text and dates that are blank
// on just the same rows. Numbers are never copied, or they would be counted twice. Gives the names of the columns
// filled.
Result<std::vector<std::string>> fill_down(db::DuckdbConnection& connection, const TablePlan& plan);

}  // namespace martlet::ingest
