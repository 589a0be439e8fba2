#include "ingest/infer/layout.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "ingest/infer/header_finder.h"

namespace martlet::ingest {
namespace {

constexpr std::size_t sample_rows = 200;

Result<std::vector<SavedRecord>> read_sample(RecordReader& reader, std::int64_t from_line) {
  std::vector<SavedRecord> rows;
  Record record;
  while (rows.size() < sample_rows && TRY(reader.next(record))) {
    if (record.line >= from_line && !first_filled(record).empty()) rows.emplace_back(record);
  }
  return rows;
}

// Some programs end each row with a delimiter, but not the header; others, the header alone.
std::size_t width_of(const Layout& layout, Rows body) {
  if (body.empty()) return layout.header.size();
  const std::size_t usual = usual_width(body);
  if (layout.header.empty()) return usual;
  const auto is_blank_from = [](const auto& items, std::size_t start, auto text) {
    return std::all_of(items.begin() + start, items.end(), [&](const auto& item) { return text(item).empty(); });
  };
  if (usual <= layout.header.size()) {
    return is_blank_from(layout.header, usual, std::identity()) ? usual : layout.header.size();
  }
  const bool extra_is_blank = std::ranges::all_of(body, [&](const SavedRecord& row) {
    if (row->cells.size() < layout.header.size()) return true;
    return row->cells.size() == usual &&
           is_blank_from(row->cells, layout.header.size(), [](const Cell& cell) { return unpadded(cell.text); });
  });
  return extra_is_blank ? usual : layout.header.size();
}

void take_header(Layout& layout, Rows& rows, std::size_t count = 1) {
  count = std::min(count, rows.size());
  layout.header = header_names(rows.first(count));
  layout.header_line = rows.front()->line;
  layout.first_line = rows[count - 1]->line + 1;
  rows = rows.subspan(count);
}

class LayoutGuesser {
 public:
  LayoutGuesser(Rows rows, const std::string& file, const ReadOptions& options, const Remark& remark)
      : rows_(rows), finder_(rows, options), file_(file), options_(options), remark_(remark) {}

  // Gives the rows of values too.
  std::pair<Layout, Rows> guess(bool has_fixed_width) {
    std::size_t index = past_details(finder_.first_of_table(), has_fixed_width);
    std::size_t count = options_.header_rows.value_or(options_.reshape ? finder_.header_rows_at(index) : 1);
    if (!options_.header_rows && options_.reshape && count == 1 && finder_.needs_row_above(index)) count = 2;
    if (count > 1 && !layout_.found.contains("header") && finder_.is_last_of_header(index)) --index;
    // With its line given, a header has no row of units but as a row of its own.
    if (layout_.found.contains("header") && count == 1 && finder_.is_units(index + 1)) count = 2;
    if (index > 0) {
      say(0, cat("skipped ", counted(static_cast<std::int64_t>(index), "row"), " above the table, from ",
                 excerpt(first_filled(*rows_.front())), "; if the header is here, ", set_header(0)));
    }
    Rows body = rows_.subspan(index);
    layout_.first_line = body.front()->line;
    if (count == 1 && finder_.is_values(index)) {
      say(index, cat("this row holds values, so the columns are named column_1 and so on; if it is the header, ",
                     set_header(index)));
      return {layout_, body};
    }
    take_header(layout_, body, count);
    if (count > 1 && !options_.header_rows) {
      layout_.found["header_rows"] = cat(count);
      say(index, cat("the header has ", count, " rows; if it has not, ", how_to_set("header_rows", "1")));
    }
    if (count == 1 && skips_row_below(index)) {
      layout_.first_line = body.front()->line + 1;
      body = body.subspan(1);
    }
    return {layout_, body};
  }

 private:
  void say(std::size_t index, const std::string& message) const {
    remark_(place_at(file_, rows_[index]->line), message);
  }
  [[nodiscard]] std::string set_header(std::size_t index) const {
    return how_to_set("header", cat(rows_[index]->line));
  }

  // A mart file may have been written for the block's own columns, unless those could never have been loaded.
  std::size_t past_details(std::size_t index, bool has_fixed_width) {
    const auto later = finder_.header_below_details(index);
    if (!later) return index;
    if (has_fixed_width && !options_.pad_short_rows && rows_[index]->cells.size() != rows_[*later]->cells.size())
      return *later;
    if (!options_.reshape) {
      say(*later, cat("this row is read as data; if it is the header, ", set_header(*later)));
      return index;
    }
    layout_.found["header"] = cat(rows_[*later]->line);
    return *later;
  }

  // A second row of the header is skipped unasked only where that leaves every column's name and type as they were.
  [[nodiscard]] bool skips_row_below(std::size_t index) const {
    if (finder_.is_units(index + 1)) {
      say(index + 1, cat("skipped a row of units, such as ", excerpt(first_filled(*rows_[index + 1])), "; to keep it, ",
                         set_header(index)));
      return true;
    }
    const std::size_t count = options_.header_rows ? 1 : finder_.header_rows_at(index);
    if (count == 1) return false;
    const bool skips = count == 2 && !finder_.names_types_below(index + 1);
    say(index + 1,
        skips ? cat("skipped a second row of the header; to keep it, ", how_to_set("header_rows", "1"))
              : cat("this row is read as data; if it is part of the header, ", how_to_set("header_rows", cat(count))));
    return skips;
  }

  Rows rows_;
  HeaderFinder finder_;
  const std::string& file_;
  const ReadOptions& options_;
  const Remark& remark_;
  Layout layout_;
};

}  // namespace

Result<std::optional<Layout>> find_layout(RecordReader& reader, const std::string& file, const ReadOptions& options,
                                          const Remark& remark) {
  if (reader.traits().keys) {
    Record record;
    return TRY(reader.next(record)) ? std::optional(Layout()) : std::nullopt;
  }
  const std::int64_t header_line = options.header_line.value_or(0);
  const std::vector<SavedRecord> sample = TRY(read_sample(reader, header_line));
  if (header_line > 0 && (sample.empty() || sample.front()->line != header_line)) {
    return bad_input("the setting header names this line, but no row starts on it", place_at(file, header_line));
  }
  if (sample.empty()) return std::nullopt;
  Rows rows = sample;
  Layout layout;
  const bool has_fixed_width = reader.traits().delimiter != '\0';
  if (!options.header_line) std::tie(layout, rows) = LayoutGuesser(rows, file, options, remark).guess(has_fixed_width);
  if (header_line > 0) take_header(layout, rows, options.header_rows.value_or(1));
  if (!has_fixed_width) return layout;
  layout.width = width_of(layout, rows);
  const auto fitting = std::ranges::count(rows, layout.width, [](const SavedRecord& row) { return row->cells.size(); });
  layout.regular = fitting * 5 >= std::ssize(rows) * 4;
  return layout;
}

BodyReader::BodyReader(RecordReader& reader, const Layout& layout)
    : reader_(reader),
      layout_(layout),
      keyed_(reader.traits().keys.has_value()),
      omits_blank_rows_(reader.traits().delimiter == '\0') {}

Result<bool> BodyReader::next(Record& record) {
  follows_blank_ = false;
  while (TRY(reader_.next(record))) {
    if (omits_blank_rows_) follows_blank_ = record.line > std::exchange(last_line_, record.line) + 1;
    if (record.line > layout_.last_line) break;
    if (record.line < layout_.first_line || std::ranges::binary_search(layout_.subtotal_lines, record.line)) continue;
    if (keyed_) return true;
    if (first_filled(record).empty()) {
      follows_blank_ = true;
      blanks_.add(record.line);
    } else if (repeats_header(record)) {
      headers_.add(record.line);
    } else {
      return true;
    }
  }
  return false;
}

// In a single column, a value may well be the column's name.
bool BodyReader::repeats_header(const Record& record) const {
  const auto text = [](const Cell& cell) { return unpadded(cell.text); };
  return layout_.header.size() > 1 && std::ranges::equal(record.cells, layout_.header, {}, text);
}

bool BodyReader::report(const std::string& file, const Remark& remark) const {
  if (blanks_.count > 0) remark(place_at(file, blanks_.first_line), "skipped " + counted(blanks_.count, "empty row"));
  if (headers_.count > 0) {
    remark(place_at(file, headers_.first_line), cat("skipped ", counted(headers_.count, "repeat"), " of the header"));
  }
  const auto& subtotals = layout_.subtotal_lines;
  if (!subtotals.empty()) {
    remark(place_at(file, subtotals.front()), cat("skipped ", counted(std::ssize(subtotals), "row"),
                                                  " of subtotals; if that is data, ", how_to_set("totals", "keep")));
  }
  return blanks_.count + headers_.count > 0 || !subtotals.empty();
}

}  // namespace martlet::ingest
