// What loading a file worked out that its table does not show. `init` writes it into the mart file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/date.h"
#include "db/source.h"

namespace martlet::ingest {

struct ColumnFindings {
  std::string name;
  std::string type;  // a `type:` that reads its values as they were read; empty where none is called for
  bool percent = false;
  std::string currency;            // as written: "$", "CHF"
  std::vector<Timestamp> offsets;  // for each offset from UTC among its values, the earliest and the latest time
};

struct TableFindings {
  std::string name;
  db::ReadSettings settings;  // for its `file:`, so that it is always read as it was this time
  std::vector<ColumnFindings> columns;
};

std::string findings_text(const std::vector<TableFindings>& tables);
std::vector<TableFindings> parse_findings(std::string_view text);

// Those of the source's present snapshot. Nothing if it has none, and none for Parquet.
std::vector<TableFindings> findings_on_snapshot(const db::Source& source);

}  // namespace martlet::ingest
