// Reads a mart file, opens its source, and checks the one against the other.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/result.h"
#include "db/source.h"
#include "mart/read.h"

namespace martlet::loading {

struct LoadOptions {
  std::optional<std::string> source;  // replaces the file's; a path is relative to the working folder
  db::OpenOptions open;               // its memory_mb is replaced by the file's limit
};

// The tree of a YAML file, in any encoding that decode_text reads.
Result<mart::yaml::Node> parse_yaml(std::string_view bytes, const std::string& path);

// A mistake in the file is an ErrorKind::bad_input with its line and the nearest right names.
Result<mart::Loaded> load_mart(const std::string& path, const LoadOptions& options = {});
// The same for text that is not on disk; `path` names it in errors, and other paths are relative to it.
Result<mart::Loaded> load_mart_text(const std::string& text, const std::string& path, const LoadOptions& options = {});
// Against a database that is open already, whatever the text's `source` says.
Result<mart::Loaded> load_mart_text(const std::string& text, const std::string& path,
                                    std::shared_ptr<db::Database> database);

}  // namespace martlet::loading
