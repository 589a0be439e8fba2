// The one shape in which every kind of file gives up its rows, and the ways of speaking about them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/text.h"
#include "language/inflection.h"

namespace martlet::ingest {

inline constexpr std::size_t max_record_bytes = 16U << 20;
inline constexpr std::size_t max_columns = 16'384;

struct Cell {
  enum class Origin : std::uint8_t {
    written,  // as a person or a program wrote it: anything, in any spelling
    number,   // the format itself says that it is a number, so its point is a decimal point
    string,   // the format tells it from null, so as text it is kept to the letter
  };
  std::string_view text;
  Origin origin = Origin::written;
};

struct Record {
  std::int64_t line = 0;  // where it starts
  std::vector<Cell> cells;
};

// A record that outlives the reader's next step.
class SavedRecord {
 public:
  explicit SavedRecord(const Record& record);
  SavedRecord(SavedRecord&&) = default;
  SavedRecord& operator=(SavedRecord&&) = default;
  const Record& operator*() const { return record_; }
  const Record* operator->() const { return &record_; }

 private:
  std::vector<char> bytes_;  // unlike a short string's, these stay where they are when moved
  Record record_;
};

// Cells of one column that a sheet shows as one. The first holds the value.
struct Merge {
  std::int64_t first_line = 0;
  std::int64_t last_line = 0;
  std::size_t cell = 0;
};

// What a reader has learnt of its file so far.
struct FileTraits {
  char delimiter = '\0';                         // none outside CSV
  bool compressed = false;                       // with gzip
  bool standard_csv = false;                     // DuckDB would split it into the same fields
  std::optional<std::vector<std::string>> keys;  // the cells' names, in a format that has no header row
  std::vector<std::string> remarks;              // for the user
  std::vector<Merge> merges;                     // by first line; known only after the last row
};

class RecordReader {
 public:
  virtual ~RecordReader() = default;
  // False at the end. The cells are good until the next call.
  virtual Result<bool> next(Record& record) = 0;
  [[nodiscard]] virtual FileTraits traits() const = 0;
};
using OpenReader = std::function<Result<std::unique_ptr<RecordReader>>()>;

inline bool has_no_break_space(std::string_view text) {
  return text.contains(no_break_space) || text.contains(narrow_no_break_space);
}
std::size_t filled_cells(const Record& record);
std::string_view first_filled(const Record& record);  // empty for a blank record

// As the name of a table or column: trimmed, on one line, and with its accents composed as keyboards type them.
std::string as_name(std::string_view written);

std::unexpected<Error> row_too_long(const std::string& file, std::int64_t line);
Place place_at(const std::string& file, std::int64_t line);
using language::counted;

// Tells the user what was skipped, or read in a way that they might not expect.
using Remark = std::function<void(const Place& place, const std::string& message)>;
inline void say_nothing(const Place& /*place*/, const std::string& /*message*/) {}

}  // namespace martlet::ingest
