// The types and settings that hold a table to the way it was just read, so that a later row cannot change it.
#pragma once

#include <span>

#include "ingest/infer/survey.h"
#include "ingest/snapshot/findings.h"

namespace martlet::ingest {

TableFindings findings_of(const TablePlan& plan, std::span<const Column> columns, const ReadOptions& options);

}  // namespace martlet::ingest
