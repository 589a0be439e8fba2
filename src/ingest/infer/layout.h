// Where a table starts in its file: past any title, and with or without a header.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "ingest/formats/records.h"
#include "ingest/options.h"

namespace martlet::ingest {

struct Layout {
  std::vector<std::string> header;  // trimmed; empty if the file has none
  std::int64_t header_line = 0;
  std::int64_t first_line = 1;  // the rows start here
  std::int64_t last_line = std::numeric_limits<std::int64_t>::max();
  std::vector<std::int64_t> subtotal_lines;  // in order
  std::size_t width = 0;                     // how many fields each row must have; 0 where the format lets them differ
  bool regular = true;                       // most of the first rows have that many
  db::ReadSettings found;                    // what `reshape` worked out, as the settings that would say it
};

// Reads the file's first rows. Gives nothing for a file that has none.
Result<std::optional<Layout>> find_layout(RecordReader& reader, const std::string& file, const ReadOptions& options,
                                          const Remark& remark);

// The records within a layout's lines, less blank ones, subtotals and repeats of the header.
class BodyReader {
 public:
  BodyReader(RecordReader& reader, const Layout& layout);
  Result<bool> next(Record& record);

  [[nodiscard]] bool follows_blank() const { return follows_blank_; }
  // Says what was passed over. False if nothing was.
  bool report(const std::string& file, const Remark& remark) const;

 private:
  struct Skipped {
    std::int64_t count = 0;
    std::int64_t first_line = 0;
    void add(std::int64_t line) { first_line = count++ == 0 ? line : first_line; }
  };
  [[nodiscard]] bool repeats_header(const Record& record) const;

  RecordReader& reader_;
  const Layout& layout_;
  bool keyed_;
  bool omits_blank_rows_;  // as a sheet does
  std::int64_t last_line_ = 0;
  bool follows_blank_ = false;
  Skipped blanks_;
  Skipped headers_;
};

}  // namespace martlet::ingest
