// Copies the rows of CSV, JSON Lines or a sheet into a snapshot.
#pragma once

#include <string>
#include <vector>

#include "db/duckdb/connection.h"
#include "ingest/infer/survey.h"

namespace martlet::ingest {

// DuckDB reads tidy files itself. Any others are first written out again, as tidy CSV, in `scratch_folder`.
// Nothing, and no table, if the parts are empty.
Result<std::optional<TableFindings>> load_table(db::DuckdbConnection& connection, const std::string& table,
                                                const std::vector<Part>& parts, const db::FileSettings& settings,
                                                const std::string& scratch_folder, const Remark& remark);

}  // namespace martlet::ingest
