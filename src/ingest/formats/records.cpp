#include "ingest/formats/records.h"

#include <utf8proc.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "base/text.h"

namespace martlet::ingest {

SavedRecord::SavedRecord(const Record& record) : record_(record) {
  for (const Cell& cell : record.cells) bytes_.insert(bytes_.end(), cell.text.begin(), cell.text.end());
  const char* start = bytes_.data();
  for (Cell& cell : record_.cells) {
    cell.text = {start, cell.text.size()};
    start += cell.text.size();
  }
}

std::size_t filled_cells(const Record& record) {
  return std::ranges::count_if(record.cells, [](const Cell& cell) { return !unpadded(cell.text).empty(); });
}

std::string_view first_filled(const Record& record) {
  for (const Cell& cell : record.cells) {
    if (const std::string_view text = unpadded(cell.text); !text.empty()) return text;
  }
  return {};
}

std::string as_name(std::string_view written) {
  const std::string line(trim(one_line(unpadded(written))));
  utf8proc_uint8_t* composed = utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(line.c_str()));
  std::string name = composed != nullptr ? reinterpret_cast<const char*>(composed) : line;
  std::free(composed);
  return name;
}

std::unexpected<Error> row_too_long(const std::string& file, std::int64_t line) {
  return bad_input(cat("this row is longer than ", max_record_bytes >> 20, " MB; is a quote left open?"),
                   place_at(file, line));
}

Place place_at(const std::string& file, std::int64_t line) {
  return {file, line <= INT_MAX ? static_cast<int>(line) : 0};
}

}  // namespace martlet::ingest
