// From what a user names as a source to a Database.
#pragma once

#include <memory>

#include "db/drivers/version.h"
#include "db/source.h"

namespace martlet::loading {

// Data files are loaded into their snapshot here, if they have changed. A source that is missing, empty or unreadable
// is an ErrorKind::bad_input.
Result<std::unique_ptr<db::Database>> open_database(const db::Source& source, const db::OpenOptions& options = {});
// The same, but DuckDB runs each query on one thread, so that it gives its rows in the same order each time. A
// server's plans stay its own.
Result<std::unique_ptr<db::Database>> open_repeatable(const db::Source& source, const db::OpenOptions& options = {});

// Of a database file or of data files, with a few system calls for each file and no engine. A missing file has one too.
db::Version version_of_files(const db::Source& source);

}  // namespace martlet::loading
