// How each column is to be read, decided from the evidence of all its values, and the reading itself.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ingest/formats/records.h"
#include "ingest/infer/evidence.h"
#include "ingest/options.h"

namespace martlet::ingest {

struct Column {
  std::string name;
  Evidence evidence;
  std::optional<ColumnType> declared;
  bool unnamed = false;  // the file gives it no name
  bool no_break_space_in_name = false;
};

struct ColumnPlan {
  std::string name;
  ColumnType type;
  char decimal_mark = '.';
  DateOrder date_order = DateOrder::ymd;
  std::string time_zone;  // of times that have no offset
  std::vector<std::string> null_words;
  bool credit_is_negative = false;  // "5.00 CR", where debits have no mark, as on a card's statement
  bool trim = false;                // of text
  bool as_written = true;           // DuckDB can read its cells as they are

  // The cell as DuckDB reads this type, or nothing if it is not of this type.
  [[nodiscard]] std::optional<std::string> respell(std::string_view text, Cell::Origin origin) const;
  bool operator==(const ColumnPlan&) const = default;
};

ColumnType decimal_for(const NumberRange& range);
// A date or a timestamp, if the column is named as one and its numbers are a spreadsheet's days of a likely time.
std::optional<ColumnType> serial_date_type(const Column& column);

// Whether the column is named as a date and holds only such as 20240131, or as a month and holds only such as Jan-24.
bool holds_terse_dates(const Column& column);

// Fails where values could be read in two ways and neither the settings nor the table's other columns say which.
Result<std::vector<ColumnPlan>> plan_columns(std::span<const Column> columns, const ReadOptions& options,
                                             char delimiter, const Remark& remark);

}  // namespace martlet::ingest
