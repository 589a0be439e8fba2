// Delimited text as records. The delimiter and the way of escaping quotes are worked out from the file's start.
#pragma once

#include <memory>
#include <string>

#include "ingest/formats/records.h"
#include "ingest/options.h"

namespace martlet::ingest {

Result<std::unique_ptr<RecordReader>> open_csv(const std::string& path, const ReadOptions& options);

}  // namespace martlet::ingest
