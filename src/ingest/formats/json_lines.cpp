#include "ingest/formats/json_lines.h"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "ingest/formats/text_stream.h"

namespace martlet::ingest {
namespace {

// Python writes these bare, though JSON has no such values.
std::string_view bare_word_at(std::string_view text) {
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
    if (text.starts_with(word)) return word;
  }
  return {};
}

struct Extent {
  std::size_t size = 0;
  std::size_t members = 0;
  std::vector<std::size_t> bare_words;
};

// The object that opens `text`, or nothing if it goes on past the end. The parser judges what is inside.
std::optional<Extent> object_extent(std::string_view text) {
  Extent extent;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') {
      in_string = !in_string;
    } else if (in_string) {
      at += letter == '\\' ? 1 : 0;
    } else if (letter == '{' || letter == '}') {
      depth += letter == '{' ? 1 : -1;
    } else if (letter == ':' && depth == 1) {
      ++extent.members;
    } else if (letter == 'N' || letter == 'I') {
      extent.bare_words.push_back(text[at - 1] == '-' ? at - 1 : at);
    }
    if (depth == 0 || (in_string && letter == '\n')) {
      extent.size = at + 1;
      return extent;
    }
  }
  return std::nullopt;
}

Result<Json> parse_object(std::string_view text, const Extent& extent) {
  if (extent.bare_words.empty()) return Json::parse(text.substr(0, extent.size));
  std::string mended;
  std::size_t copied = 0;
  for (const std::size_t at : extent.bare_words) {
    const std::string_view word = bare_word_at(text.substr(at));
    if (word.empty()) continue;
    mended += cat(text.substr(copied, at - copied), in_quotes(word));
    copied = at + word.size();
  }
  return Json::parse(cat(mended, text.substr(copied, extent.size - copied)));
}

class JsonLinesReader final : public RecordReader {
 public:
  JsonLinesReader(TextStream stream, std::string encoding)
      : stream_(std::move(stream)), encoding_(std::move(encoding)) {}

  Result<bool> next(Record& record) override {
    constexpr std::size_t many_keys = 256;
    const std::size_t size = TRY(read_object());
    if (size == 0) return false;
    record.line = line_;
    TRY(fill(record.cells));
    advance(size);
    if (keys_.size() > many_keys && !std::exchange(keys_counted_, true)) TRY(count_all_keys());
    return true;
  }

  [[nodiscard]] FileTraits traits() const override {
    FileTraits traits = stream_.traits();
    traits.keys = keys_;
    if (!nested_key_.empty()) {
      traits.remarks.push_back(
          cat("nested values, such as those of ", excerpt(nested_key_), ", are kept as JSON text"));
    }
    if (comments_ > 0) traits.remarks.push_back(cat("skipped ", counted(comments_, "comment line")));
    return traits;
  }

 private:
  // Gives its size in the window, or 0 at the end of the file.
  Result<std::size_t> read_object() {
    if (!TRY(reach_object())) return 0;
    std::optional<Extent> extent;
    while (!(extent = object_extent(stream_.window()))) {
      if (stream_.ended()) return malformed("this object is never closed");
      if (stream_.window().size() > max_record_bytes)
        return malformed(cat("this object is never closed, or is longer than ", max_record_bytes >> 20, " MB"));
      TRY(stream_.extend(line_));
    }
    if (extent->size > max_record_bytes) return row_too_long(stream_.path(), line_);
    if (extent->members > max_columns) return too_many_keys();
    auto parsed = parse_object(stream_.window(), *extent);
    if (!parsed) return malformed(parsed.error().message);
    object_ = *std::move(parsed);
    return extent->size;
  }

  // Each row costs a cell for every key so far, so a file with too many is refused by a pass that makes no cells.
  [[nodiscard]] Status count_all_keys() const {
    JsonLinesReader ahead(TRY(TextStream::open(stream_.path(), encoding_)), encoding_);
    while (const std::size_t size = TRY(ahead.read_object())) {
      for (const auto& [key, value] : ahead.object_.members()) {
        if (ahead.column_of(key) >= max_columns) return ahead.too_many_keys();
      }
      ahead.advance(size);
    }
    return {};
  }

  [[nodiscard]] std::unexpected<Error> too_many_keys() const {
    return malformed(cat("the objects have more than ", max_columns, " different keys"));
  }

  // Passes over what may stand between objects. False at the end of the file.
  Result<bool> reach_object() {
    while (true) {
      const std::string_view text = stream_.window();
      if (text.size() < 3 && !stream_.ended()) {
        TRY(stream_.extend(line_));
      } else if (text.empty()) {
        if (in_array_) return malformed("the array is never closed; is the file cut short?");
        return false;
      } else if (text.front() == '{') {
        return true;
      } else {
        TRY(pass_over(text));
      }
    }
  }

  Status pass_over(std::string_view text) {
    const char letter = text.front();
    if (text.starts_with("//") || text.starts_with("```") || letter == '#') {
      const std::size_t end = text.find_first_of("\r\n");
      if (end == std::string_view::npos && !stream_.ended()) return stream_.extend(line_);
      ++comments_;
      advance(std::min(end, text.size()));
      return {};
    }
    const bool bracket = letter == (in_array_ ? ']' : '[');
    if (!bracket && !std::string_view(" \t\r\n,").contains(letter)) return malformed("a row must be a JSON object");
    in_array_ = in_array_ != bracket;
    if (letter == '\r' && !text.starts_with("\r\n")) ++line_;
    advance(1);
    return {};
  }

  void advance(std::size_t size) {
    line_ += std::ranges::count(stream_.window().substr(0, size), '\n');
    stream_.consume(size);
  }

  Status fill(std::vector<Cell>& cells) {
    cells.assign(keys_.size(), {});
    nested_.clear();
    std::size_t column = 0;
    for (const auto& [key, value] : object_.members()) {
      if (column >= keys_.size() || keys_[column] != key) column = column_of(key);
      if (column >= max_columns) return too_many_keys();
      cells.resize(keys_.size());
      cells[column++] = cell_of(key, value);
    }
    return {};
  }

  std::size_t column_of(const std::string& key) {
    const auto [entry, is_new] = columns_.try_emplace(key, keys_.size());
    if (is_new) keys_.push_back(key);
    return entry->second;
  }

  Cell cell_of(const std::string& key, const Json& value) {
    switch (value.kind()) {
      case Json::Kind::null: return {};
      case Json::Kind::boolean: return {value.text()};
      case Json::Kind::number: return {value.text(), Cell::Origin::number};
      case Json::Kind::string: return {value.text(), Cell::Origin::string};
      case Json::Kind::array:
      case Json::Kind::object: break;
    }
    if (nested_key_.empty()) nested_key_ = key;
    return {nested_.emplace_back(value.dump()), Cell::Origin::string};
  }

  [[nodiscard]] std::unexpected<Error> malformed(std::string_view cause) const {
    const std::string_view line = stream_.window().substr(0, stream_.window().find_first_of("\r\n"));
    return bad_input(cat(cause, line.empty() ? "" : ": " + excerpt(line)), place_at(stream_.path(), line_));
  }

  TextStream stream_;
  std::string encoding_;
  bool keys_counted_ = false;
  std::int64_t line_ = 1;
  bool in_array_ = false;
  std::int64_t comments_ = 0;
  Json object_;
  std::deque<std::string> nested_;
  std::string nested_key_;
  std::vector<std::string> keys_;
  std::unordered_map<std::string, std::size_t> columns_;
};

}  // namespace

Result<std::unique_ptr<RecordReader>> open_json_lines(const std::string& path, const ReadOptions& options) {
  return std::make_unique<JsonLinesReader>(TRY(TextStream::open(path, options.encoding)), options.encoding);
}

}  // namespace martlet::ingest
