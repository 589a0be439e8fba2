// JSON objects as records: one a line, or the items of one array. A nested value is kept as its JSON text.
#pragma once

#include <memory>
#include <string>

#include "db/files/options.h"
#include "db/files/records.h"

namespace martlet::db::files {

Result<std::unique_ptr<RecordReader>> open_json_lines(const std::string& path, const ReadOptions& options);

}  // namespace martlet::db::files
