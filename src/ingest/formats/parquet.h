// Parquet as views that read the files where they are.
#pragma once

#include <string>

#include "db/duckdb/connection.h"
#include "db/file_settings.h"
#include "ingest/snapshot/listing.h"

namespace martlet::ingest {

// False, and no view, if the entry's files are not the parts of one table. The view may reach them through links,
// which are made in `links_folder` and must last as long as it does.
Result<bool> create_parquet_view(db::DuckdbConnection& connection, const std::string& table, const Entry& entry,
                                 const db::FileSettings& settings, const std::string& links_folder);

}  // namespace martlet::ingest
