#include "ingest/formats/csv.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>

#include "base/text.h"
#include "ingest/formats/stray_quotes.h"
#include "ingest/formats/text_stream.h"

namespace martlet::ingest {
namespace {

struct CsvFormat {
  char delimiter = ',';
  char quote = '"';
  bool backslash_escapes = false;
};

// Splits one record off the front of some text.
class Splitter {
 public:
  enum class Outcome : std::uint8_t { whole, needs_more, text_after_quote, open_quote, too_many_fields };

  explicit Splitter(CsvFormat format) : format_(format) {
    for (const char stop : {format.delimiter, format.quote, '\n', '\r'})
      stops_[static_cast<unsigned char>(stop)] = true;
  }

  Outcome split(std::string_view text, bool ends_file, std::vector<Cell>& cells,
                std::optional<StrayQuotes> strays = std::nullopt) {
    strays_ = strays;
    at_ = text.data();
    end_ = at_ + text.size();
    inner_lines_ = 0;
    cells.clear();
    unescaped_.clear();
    while (true) {
      if (!field(cells.emplace_back().text)) return ends_file ? Outcome::open_quote : Outcome::needs_more;
      if (at_ == end_ || *at_ != format_.delimiter) break;
      if (cells.size() > max_columns) return Outcome::too_many_fields;
      ++at_;
    }
    // A carriage return that ends the text may be half of a line end.
    if (!ends_file && end_ - at_ < 2) return Outcome::needs_more;
    return at_ == end_ || line_end() ? Outcome::whole : Outcome::text_after_quote;
  }

  [[nodiscard]] const CsvFormat& format() const { return format_; }
  [[nodiscard]] const char* position() const { return at_; }
  [[nodiscard]] std::int64_t inner_lines() const { return inner_lines_; }  // line ends inside the record's quotes
  [[nodiscard]] bool standard() const {
    return !irregular_ && !(saw_unix_end_ && saw_windows_end_) && format_.quote == '"' && !format_.backslash_escapes;
  }

 private:
  bool field(std::string_view& text) {
    const char* const start = at_;
    const bool* const stops = stops_.data();
    for (const char* at = start;; ++at) {
      while (at != end_ && !stops[static_cast<unsigned char>(*at)]) ++at;
      at_ = at;
      text = {start, static_cast<std::size_t>(at - start)};
      if (at == end_ || *at != format_.quote) return true;
      // Anywhere but at a field's start, a quote is a letter like any other: 5" nails.
      irregular_ = irregular_ || at != start;
      if (format_.quote != no_quote && unpadded(text).empty())
        return strays_ ? field_with_strays(text) : quoted_field(text);
    }
  }

  bool field_with_strays(std::string_view& text) {
    const char* const start = at_;
    const std::int64_t lines_before = inner_lines_;
    if (quoted_field(text) && (at_ == end_ || *at_ == format_.delimiter || *at_ == '\n' || *at_ == '\r')) return true;
    auto field = read_stray_field({start, end_}, format_.delimiter, *strays_);
    if (!field) return false;
    irregular_ = true;
    at_ = start + field->size;
    inner_lines_ = lines_before + std::count(start, at_, '\n');
    text = unescaped_.emplace_back(std::move(field->value));
    return true;
  }

  bool quoted_field(std::string_view& text) {
    const char* const start = ++at_;
    bool escaped = false;
    for (; at_ != end_; ++at_) {
      if (at_escape(at_)) {
        escaped = true;
        ++at_;
      } else if (*at_ == format_.quote) {
        break;
      } else if (*at_ == '\n') {
        ++inner_lines_;
      }
    }
    if (at_ == end_) return false;
    text = {start, at_++};
    // A line break in a value is the same value whichever system saved the file.
    if (escaped || (inner_lines_ > 0 && text.contains('\r'))) text = unescape(text);
    for (; at_ != end_ && *at_ == ' ' && format_.delimiter != ' '; ++at_) irregular_ = true;
    return true;
  }

  [[nodiscard]] bool at_escape(const char* at) const {
    if (end_ - at < 2) return false;
    if (format_.backslash_escapes && *at == '\\') return at[1] == format_.quote || at[1] == '\\';
    return *at == format_.quote && at[1] == format_.quote;
  }

  std::string_view unescape(std::string_view text) {
    std::string& out = unescaped_.emplace_back();
    for (const char* at = text.data(); at != text.data() + text.size(); ++at) {
      const bool windows_end = at[0] == '\r' && at[1] == '\n';
      irregular_ = irregular_ || windows_end;
      if (windows_end || at_escape(at)) ++at;
      out += *at;
    }
    return out;
  }

  bool line_end() {
    if (*at_ != '\n' && *at_ != '\r') return false;
    if (*at_++ == '\n') {
      saw_unix_end_ = true;
    } else if (at_ != end_ && *at_ == '\n') {
      saw_windows_end_ = true;
      ++at_;
    } else {
      irregular_ = true;
    }
    return true;
  }

  CsvFormat format_;
  std::optional<StrayQuotes> strays_;
  std::array<bool, 256> stops_{};
  std::deque<std::string> unescaped_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  std::int64_t inner_lines_ = 0;
  bool irregular_ = false;
  bool saw_unix_end_ = false;
  bool saw_windows_end_ = false;
};

// How well a format fits the start of a file: the most rows that agree on a number of fields, and that number.
std::pair<int, std::size_t> fit(CsvFormat format, std::string_view text) {
  constexpr int sample_rows = 200;
  Splitter splitter(format);
  std::map<std::size_t, int> rows_by_width;
  std::vector<Cell> cells;
  for (int row = 0; row < sample_rows && !text.empty(); ++row) {
    const Splitter::Outcome outcome = splitter.split(text, true, cells);
    if (outcome == Splitter::Outcome::too_many_fields) return {1, cells.size()};
    if (outcome == Splitter::Outcome::open_quote) break;
    if (outcome != Splitter::Outcome::whole) {
      text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size() - 1) + 1);
      continue;
    }
    if (cells.size() > 1) ++rows_by_width[cells.size()];
    text.remove_prefix(splitter.position() - text.data());
  }
  std::pair<int, std::size_t> best;
  for (const auto& [width, rows] : rows_by_width) best = std::max(best, {rows, width});
  return best;
}

CsvFormat choose_format(std::string_view text, const ReadOptions& options) {
  CsvFormat best{options.delimiter.value_or(','), options.quote, options.backslash_escapes.value_or(false)};
  auto best_fit = fit(best, text);
  const std::string delimiters = options.delimiter ? std::string(1, *options.delimiter) : ",;\t|";
  for (const char delimiter : delimiters) {
    for (const bool backslash_escapes : {false, true}) {
      const CsvFormat format{delimiter, options.quote, options.backslash_escapes.value_or(backslash_escapes)};
      if (const auto format_fit = fit(format, text); format_fit > best_fit) {
        best = format;
        best_fit = format_fit;
      }
    }
  }
  return best;
}

// Excel's first line, "sep=;". Gives its size, or 0.
std::size_t delimiter_hint(std::string_view text) {
  if (text.size() < 6 || !iequals(text.substr(0, 4), "sep=")) return 0;
  if (text.substr(5).starts_with("\r\n")) return 7;
  return text[5] == '\n' || text[5] == '\r' ? 6 : 0;
}

class CsvReader final : public RecordReader {
 public:
  CsvReader(TextStream stream, CsvFormat format, std::int64_t line)
      : stream_(std::move(stream)),
        splitter_(format),
        line_(line),
        width_(std::max<std::size_t>(fit(format, stream_.window()).second, 1)) {}

  Result<bool> next(Record& record) override {
    while (!stream_.ended() || !stream_.window().empty()) {
      const std::string_view text = stream_.window();
      const Splitter::Outcome outcome = splitter_.split(text, stream_.ended(), record.cells);
      // A row with stray quotes is tried only with this much in view, so that where the window ends decides nothing.
      constexpr std::size_t enough_for_strays = 128U << 10;
      const bool in_view = stream_.ended() || text.size() >= enough_for_strays;
      switch (outcome) {
        case Splitter::Outcome::whole: return take_row(record, text);
        case Splitter::Outcome::too_many_fields:
          return bad_input(cat("it has more than ", max_columns, " columns"), place_at(stream_.path(), line_));
        case Splitter::Outcome::needs_more:
          if (text.size() > max_record_bytes && split_with_strays(text, record.cells)) return take_row(record, text);
          break;
        case Splitter::Outcome::text_after_quote:
        case Splitter::Outcome::open_quote:
          if (!in_view) break;
          if (split_with_strays(text, record.cells)) return take_row(record, text);
          return bad_quote(
              outcome == Splitter::Outcome::open_quote ? "a quote is never closed" : "text follows a closing quote",
              text);
      }
      TRY(stream_.extend(line_));
    }
    return false;
  }

  [[nodiscard]] FileTraits traits() const override {
    FileTraits traits = stream_.traits();
    traits.delimiter = splitter_.format().delimiter;
    traits.standard_csv = splitter_.standard() && !stream_.recoded();
    if (rows_with_strays_ > 0) {
      traits.remarks.push_back(cat("read stray quotes as part of their values in ", counted(rows_with_strays_, "row"),
                                   ", from line ", first_line_with_strays_));
    }
    return traits;
  }

 private:
  Result<bool> take_row(Record& record, std::string_view text) {
    const std::size_t size = splitter_.position() - text.data();
    if (size > max_record_bytes + 2) return row_too_long(stream_.path(), line_);
    stream_.consume(size);
    record.line = std::exchange(line_, line_ + splitter_.inner_lines() + 1);
    return true;
  }

  // Whether there is a way to read the row's quotes that gives it the table's number of fields. A table of one
  // column is more likely to have a delimiter that was not found.
  bool split_with_strays(std::string_view text, std::vector<Cell>& cells) {
    using enum StrayQuotes;
    const bool fits = width_ > 1 && !splitter_.format().backslash_escapes &&
                      std::ranges::any_of(std::array{paired, unpaired, unquoted}, [&](StrayQuotes reading) {
                        return splitter_.split(text, stream_.ended(), cells, reading) == Splitter::Outcome::whole &&
                               cells.size() == width_;
                      });
    if (fits && rows_with_strays_++ == 0) first_line_with_strays_ = line_;
    return fits;
  }

  [[nodiscard]] std::unexpected<Error> bad_quote(std::string_view cause, std::string_view text) const {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    const std::string cure = line.contains("\\\"") ? how_to_set("escape", "backslash") : how_to_set("quote", "none");
    return bad_input(cat(cause, " in ", excerpt(line), "; mend the row, or ", cure), place_at(stream_.path(), line_));
  }

  TextStream stream_;
  Splitter splitter_;
  std::int64_t line_;
  std::size_t width_;  // of most of the first rows
  std::int64_t rows_with_strays_ = 0;
  std::int64_t first_line_with_strays_ = 0;
};

}  // namespace

Result<std::unique_ptr<RecordReader>> open_csv(const std::string& path, const ReadOptions& options) {
  TextStream stream = TRY(TextStream::open(path, options.encoding));
  ReadOptions hinted = options;
  const std::size_t hint = delimiter_hint(stream.window());
  if (hint > 0) hinted.delimiter = stream.window()[4];
  stream.consume(hint);
  const CsvFormat format = choose_format(stream.window(), hinted);
  return std::make_unique<CsvReader>(std::move(stream), format, hint > 0 ? 2 : 1);
}

}  // namespace martlet::ingest
