// Loads PostgreSQL with CSV, through COPY.
#include "base/text.h"
#include "db/postgres/client.h"
#include "db/postgres/driver.h"
#include "dialects/postgres/dialect.h"

namespace martlet::db {
namespace {

class PostgresWriter final : public Writer {
 public:
  explicit PostgresWriter(PostgresClient client) : Writer(dialects::postgres), client_(std::move(client)) {}

  Status execute(std::string_view sql) override {
    TRY(client_.execute(std::string(sql), Watch()));
    return {};
  }

  [[nodiscard]] bool has_transactional_tables() const override { return true; }
  Status gather_statistics(const NewTable& table) override {
    return execute("ANALYZE " + dialects::postgres.quote_name(table.name));
  }

 private:
  [[nodiscard]] std::string type_for(const NewColumn& column, const NewTable& /*table*/) const override {
    return iequals(column.type, "DOUBLE") ? "DOUBLE PRECISION" : column.type;
  }

  Status append(const NewTable& table, std::span<const Row> rows) override {
    constexpr std::size_t piece = 1U << 20;
    TRY(execute(cat("COPY ", dialects::postgres.quote_name(table.name), " FROM STDIN (FORMAT csv)")));
    const std::string csv = csv_of(table, rows);
    for (std::size_t at = 0; at < csv.size(); at += piece) {  // a failure shows at the end
      PQputCopyData(client_.get(), csv.data() + at, static_cast<int>(std::min(piece, csv.size() - at)));
    }
    TRY(client_.finish(PQputCopyEnd(client_.get(), nullptr), Watch()));
    return {};
  }

  PostgresClient client_;
};

}  // namespace

Result<std::unique_ptr<Writer>> postgres_writer(const std::string& location) {
  TRY(check_postgres_location(location));
  PostgresClient client;
  TRY(client.connect(location));
  TRY(client.execute("SET standard_conforming_strings = on; SET TimeZone = UTC", Watch()));
  return std::make_unique<PostgresWriter>(std::move(client));
}

}  // namespace martlet::db
