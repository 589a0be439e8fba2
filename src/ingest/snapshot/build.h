// From a listing of files to a DuckDB file of tables.
#pragma once

#include <string>
#include <vector>

#include "db/source.h"
#include "ingest/snapshot/findings.h"
#include "ingest/snapshot/listing.h"

namespace martlet::ingest {

struct BuildPaths {
  std::string database;  // temporary files go beside it
  std::string links;     // a folder that outlasts the build
};

struct Built {
  std::vector<std::string>
      notes;  // what `notify` was told about how the files were read, without the lines of progress
  std::vector<TableFindings> findings;
};

Result<Built> build_database(const BuildPaths& paths, const Listing& listing, const db::Source& source,
                             const db::Notify& notify);

}  // namespace martlet::ingest
