// A workbook's sheets as records. Numbers keep their digits, dates become ISO 8601, and formulas give their saved
// results.
#pragma once

#include <string>
#include <vector>

#include "ingest/formats/records.h"

namespace martlet::ingest {

struct Sheet {
  std::string name;
  bool hidden = false;
  OpenReader open;  // its records' lines are the sheet's row numbers
};

Result<std::vector<Sheet>> open_workbook(const std::string& path);

}  // namespace martlet::ingest
