// From a listing of files to a DuckDB file of tables.
#pragma once

#include <string>

#include "db/files/listing.h"
#include "db/source.h"

namespace martlet::db::files {

// Writes the database at `path`, and keeps its temporary files beside it.
Status build_database(const std::string& path, const Listing& listing, const Source& source, const Notify& notify);

}  // namespace martlet::db::files
