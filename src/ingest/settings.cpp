// The settings that a user may give, and their checks.

#include <array>

#include "ingest/options.h"

namespace martlet::ingest {

std::span<const ReadSetting> read_settings() {
  static constexpr std::array<ReadSetting, 17> settings{{
      {"delimiter", "What parts the fields: one character, or comma, semicolon, tab, pipe or space."},
      {"quote", "What encloses a field: one character, or none."},
      {"escape", "How a quote is written inside quotes: double or backslash."},
      {"encoding", "utf-8, utf-16le, utf-16be, windows-1252, or another name that iconv knows."},
      {"header", "The line that holds the column names, counted from 1, or none."},
      {"header_rows", "How many rows the header has, from 1 to 5. A column's name is made of them all."},
      {"unpivot", "Read a column for each period as a row for each: years, quarters, months, days or none."},
      {"reshape", "auto finds header, header_rows, unpivot, no_break_spaces and serial dates at each load; or none."},
      {"no_break_spaces", "What to do with no-break spaces in names and text: replace or keep."},
      {"decimal", "The decimal mark: point or comma."},
      {"date_order", "How to read 01/02/03: dmy, mdy or ymd."},
      {"time_zone", "The zone of times that have no offset, in a column where others have one."},
      {"nulls", "The words that mean no value, parted by |, or none."},
      {"spaces", "What to do with spaces around text: trim or keep."},
      {"totals", "Whether the last row holds totals: skip or keep."},
      {"short_rows", "What to do with a row that has too few fields: error or pad."},
      {"ignore", "Files or sheets to pass over, as patterns such as notes* parted by |."},
  }};
  return settings;
}

Status check_read_setting(std::string_view name, std::string_view value) { return ReadOptions().set(name, value); }

Status check_column_type(std::string_view type) {
  TRY(parse_column_type(type));
  return {};
}

}  // namespace martlet::ingest
