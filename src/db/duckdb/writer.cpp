// Loads DuckDB with CSV, through COPY.
#include "db/drivers/writer.h"
#include "base/text.h"
#include "db/duckdb/connection.h"
#include "dialects/duckdb/dialect.h"
#include "platform/files.h"

namespace martlet::db {
namespace {

class DuckdbWriter final : public Writer {
 public:
  explicit DuckdbWriter(DuckdbConnection connection) : Writer(dialects::duckdb), connection_(std::move(connection)) {}
  Status execute(std::string_view sql) override { return connection_.execute(sql); }

 private:
  Status append(const NewTable& table, std::span<const Row> rows) override {
    const TemporaryFolder folder = TRY(TemporaryFolder::make());
    const std::string path = folder.path() + "/rows.csv";
    TRY(write_file(path, csv_of(table, rows)));
    return execute(
        cat("COPY ", dialects::duckdb.quote_name(table.name), " FROM ", dialects::duckdb.quote_text(path),
            R"( (AUTO_DETECT false, HEADER false, NEW_LINE '\n', QUOTE '"', ESCAPE '"', ALLOW_QUOTED_NULLS false))"));
  }

  DuckdbConnection connection_;
};

}  // namespace

Result<std::unique_ptr<Writer>> duckdb_writer(const std::string& path) {
  return std::make_unique<DuckdbWriter>(TRY(DuckdbConnection::open({path})));
}

}  // namespace martlet::db
