// Which files of a source hold data, and which of them make one table. It opens none of them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"

namespace martlet::ingest {

enum class Format : std::uint8_t { csv, json_lines, parquet, xlsx };

struct DataFile {
  std::string path;
  std::vector<std::pair<std::string, std::string>> partition;  // from folders named column=value
};

// One file, or the parts in a subfolder.
struct Entry {
  std::string name;  // the file's, less its extensions
  std::string path;
  Format format = Format::csv;
  bool doubtful = false;  // its extension, such as .txt or .json, is also that of files that are no table
  std::vector<DataFile> files;
};

struct Listing {
  std::vector<Entry> entries;
  std::vector<std::pair<std::string, std::string>> passed_over;  // what looks like data but cannot be read, and why
  std::string stamp;                                             // changes whenever a listed file does
};

// `ignored` are patterns for names. Fails for a missing path, or one with no data file.
Result<Listing> list_source(const std::string& location, const std::vector<std::string>& ignored);
// The name of the folder that holds a partition, with whatever is special in a path escaped.
std::string partition_folder(const std::string& column, const std::string& value);
bool is_ignored(const std::string& name, const std::vector<std::string>& ignored);

}  // namespace martlet::ingest
