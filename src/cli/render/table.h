// Rows as text for a terminal, a spreadsheet, a program or a page. Whatever a cell holds, it stays text there.
#pragma once

#include <cstdint>
#include <string>

#include "base/value.h"
#include "cli/command.h"

namespace martlet::cli {

enum class TableFormat : std::uint8_t { table, csv, json, md };

Option format_option();                             // --format
TableFormat format_of(const Arguments& arguments);  // `table` if it was not given

// Ends with a newline. Only `json` says whether rows were cut: with the others, print cut_notice on standard error.
std::string render(const ResultSet& result, TableFormat format);
// A line that says that rows were cut, or empty if the result is whole.
std::string cut_notice(const ResultSet& result);

}  // namespace martlet::cli
