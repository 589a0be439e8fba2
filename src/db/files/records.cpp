#include "db/files/records.h"

#include <utf8proc.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "base/text.h"

namespace martlet::db::files {
namespace {

std::size_t padding_size(std::string_view text, bool at_end) {
  if (text.empty()) return 0;
  const char edge = at_end ? text.back() : text.front();
  if (edge > ' ') return 0;
  if (edge == ' ' || edge == '\t' || edge == '\0') return 1;
  return (at_end ? text.ends_with(no_break_space) : text.starts_with(no_break_space)) ? no_break_space.size() : 0;
}

}  // namespace

SavedRecord::SavedRecord(const Record& record) : record_(record) {
  for (const Cell& cell : record.cells) bytes_.insert(bytes_.end(), cell.text.begin(), cell.text.end());
  const char* start = bytes_.data();
  for (Cell& cell : record_.cells) {
    cell.text = {start, cell.text.size()};
    start += cell.text.size();
  }
}

std::string_view unpadded(std::string_view text) {
  while (const std::size_t size = padding_size(text, false)) text.remove_prefix(size);
  while (const std::size_t size = padding_size(text, true)) text.remove_suffix(size);
  return text;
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

std::string shown(std::string_view value) {
  constexpr std::size_t longest = 60;
  return in_quotes(one_line(shortened(value, longest)));
}

std::string counted(std::int64_t count, std::string_view noun) { return cat(count, ' ', noun, count == 1 ? "" : "s"); }

}  // namespace martlet::db::files
