// JSON objects as records: one a line, or the items of one array. A nested value is kept as its JSON text.
#pragma once

#include <memory>
#include <string>

#include "ingest/formats/records.h"
#include "ingest/options.h"

namespace martlet::ingest {

Result<std::unique_ptr<RecordReader>> open_json_lines(const std::string& path, const ReadOptions& options);

}  // namespace martlet::ingest
