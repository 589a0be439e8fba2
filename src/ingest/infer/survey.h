// The first pass over a table's files. It checks every row and sees every value, and says how the table is to be read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "db/file_settings.h"
#include "ingest/formats/records.h"
#include "ingest/infer/column_plan.h"
#include "ingest/infer/layout.h"
#include "ingest/infer/unpivot.h"
#include "ingest/snapshot/findings.h"

namespace martlet::ingest {

// A file or a sheet.
struct Part {
  std::string path;  // or, for a sheet, its name in messages
  OpenReader open;
  std::vector<std::pair<std::string, std::string>> partition;  // from folders named column=value
};

struct PartPlan {
  Part part;
  Layout layout;
  std::vector<std::size_t> columns;            // where each cell of a record goes
  std::vector<std::size_t> partition_columns;  // and each value of the partition
  FileTraits traits;
  bool tidy = false;  // standard CSV, a header on its first line, and nothing but rows below
};

struct TablePlan {
  std::string name;
  std::vector<PartPlan> parts;
  std::vector<ColumnPlan> columns;
  std::vector<bool> omitted;  // has neither a name nor a value
  std::int64_t rows = 0;
  // What is done to the table once it is loaded.
  std::vector<std::size_t> with_no_break_spaces;  // text columns
  bool replace_no_break_spaces = false;           // in all their values; otherwise where a plain twin is there too
  std::optional<Unpivot> unpivot;
  TableFindings findings;
};

// Is given the plan that a large file's first rows suggest, while the rest are still to be read.
using Forecast = std::function<void(TablePlan plan)>;

// Gives nothing if the parts hold no column at all.
Result<std::optional<TablePlan>> survey(const std::string& table, const std::vector<Part>& parts,
                                        const db::FileSettings& settings, const Remark& remark,
                                        const Forecast& forecast);

}  // namespace martlet::ingest
