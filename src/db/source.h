// From what a user names as a source to a Database.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"
#include "db/database.h"
#include "db/file_settings.h"

namespace martlet::db {

struct Source {
  // A file or folder of data files, a DuckDB or SQLite file, postgresql://… or trino://…
  std::string location;
  FileSettings files;
};

// Receives one line for the person at the terminal.
using Notify = std::function<void(std::string_view)>;

struct OpenOptions {
  bool sandbox = true;  // run the embedded engines in confined worker processes
  int memory_mb = 2048;
  int connections = 4;      // how many queries may run at once; more wait their turn
  Notify notify;            // progress, and whatever was skipped or read in an unusual way; may be empty
  double idle_seconds = 0;  // unless 0, a DuckDB or SQLite file is let go once it has been unused for this long
};

// Data files are loaded into their snapshot here, if they have changed. A source that is missing, empty or unreadable
// is an ErrorKind::bad_input.
Result<std::unique_ptr<Database>> open(const Source& source, const OpenOptions& options = {});

bool is_url(std::string_view location);
// A location that is fit to print or to store.
std::string without_secrets(std::string_view location);

// Workers are this same program, started again. Call it first in main(): in a worker it never returns.
void run_worker_if_asked(int argc, char** argv);

}  // namespace martlet::db
