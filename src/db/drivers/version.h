// Tells cheaply whether a source has changed, for a program that keeps it open.
#pragma once

#include <string>

#include "db/source.h"

namespace martlet::db {

struct Version {
  std::string files;        // once this differs, the source must be opened again
  std::string content;      // once this does, its schema must be read again, and what was learnt of its rows is void
  bool has_writer = false;  // another program holds a DuckDB file, so nothing can read it

  bool operator==(const Version&) const = default;
};

// Of a server's schema; its rows may change unseen. It is one small query, or else the whole listing.
Result<Version> version_of_server(Database& database);

}  // namespace martlet::db
