// Reads a mart file against a source that may be out of reach, or may have lost columns that the file names.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "db/database.h"
#include "mart/mart.h"
#include "mart/yaml.h"

namespace martlet::live {

// All that reading a mart file asks of its source.
struct KnownSource {
  Dialect dialect;
  db::Schema schema;
  std::map<std::string, std::vector<db::ColumnInfo>, std::less<>> queries;  // of derived tables, by their SQL
};

// Every call fails with `error`.
std::shared_ptr<db::Database> failing_database(Dialect dialect, Error error);

// For one thread, and one state of the source.
class MartReader {
 public:
  // `known` is the source as it was when a mart file last fitted it. `database` is null while it is out of reach.
  MartReader(std::string path, KnownSource known, db::Database* database, db::Schema schema);

  // A column that the file needs and the source has lost is kept as a hidden one, so that only what names it fails.
  Result<mart::Mart> read(const mart::yaml::Node& root);

  // Of the last mart that was read.
  [[nodiscard]] const KnownSource& source() const { return used_; }
  [[nodiscard]] const std::optional<Error>& misfit() const { return misfit_; }  // why lost columns had to be kept
  // The last step for such a mart, once its roles are final: whatever rested on a lost column is denied.
  void close_gaps(mart::Mart& mart) const;

 private:
  std::string path_;
  KnownSource known_;
  db::Database* database_;
  db::Schema schema_;
  KnownSource used_;
  std::optional<Error> misfit_;
  std::vector<std::string> failed_queries_;
};

}  // namespace martlet::live
