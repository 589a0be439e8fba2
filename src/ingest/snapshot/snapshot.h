// Data files as a database: a file or folder of CSV, Parquet, JSON Lines or xlsx becomes a DuckDB file in the cache.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/result.h"
#include "db/source.h"

namespace martlet::ingest {

struct Snapshot {
  std::string path;                        // a DuckDB file that never changes, with its tables in schema main
  std::vector<std::string> read_in_place;  // absolute paths of the Parquet files that its views read
  // While a copy of this is held, no process removes the file, even once a newer snapshot has taken its place.
  std::shared_ptr<const void> lease;
};

// The snapshot of the files at `source.location`, built first if they or their settings have changed. A fresh one
// costs a few system calls and no DuckDB. Any number of processes and threads may ask at once, and may be killed at
// any time. The files are only read.
Result<Snapshot> snapshot_of(const db::Source& source, const db::OpenOptions& options);

// Changes whenever a file of the source does, or is added or removed.
std::string stamp_of_source(const db::Source& source);

// What was said when the source's present snapshot was built, a line each. Nothing if it has no such snapshot.
std::vector<std::string> notes_on_snapshot(const db::Source& source);

// Lets the source's present snapshot, if it has one, also serve under other settings that read its files just the same.
void keep_snapshot_as(const db::Source& source, const db::FileSettings& settings);

}  // namespace martlet::ingest
