// What a user names as a source, and how it is to be opened.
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
  // A file or folder of data files, a DuckDB or SQLite file, or a server's URL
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

bool is_url(std::string_view location);
// A location that is fit to print or to store.
std::string without_secrets(std::string_view location);

}  // namespace martlet::db
