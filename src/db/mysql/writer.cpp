// Loads MySQL and MariaDB with INSERTs of many rows.
#include <algorithm>

#include "base/text.h"
#include "db/mysql/client.h"
#include "db/mysql/driver.h"
#include "dialects/mysql/dialect.h"

namespace martlet::db {
namespace {

constexpr std::size_t statement_bytes = 1U << 20;  // a quarter of the least that a server takes by default

class MysqlWriter final : public Writer {
 public:
  explicit MysqlWriter(MysqlClient client) : Writer(dialects::mysql), client_(std::move(client)) {}

  Status execute(std::string_view sql) override {
    if (!client_.connected()) return fail(ErrorKind::database, "lost the connection to MySQL");
    TRY(client_.run(sql, {}, Watch()));
    return {};
  }

  Status gather_statistics(const NewTable& table) override {
    return execute("ANALYZE TABLE " + dialect().quote_name(table.name));
  }

 private:
  // Text is compared byte for byte, as on the other engines.
  [[nodiscard]] std::string type_for(const NewColumn& column, const NewTable& table) const override {
    const Type type = type_named(column.type);
    if (iequals(column.type, "TIMESTAMP")) return "DATETIME(6)";
    if (type == Type::timestamptz) return "TIMESTAMP(6) NULL";
    if (!iequals(column.type, "VARCHAR")) return column.type;
    return cat(std::ranges::contains(table.primary_key, column.name) ? "VARCHAR(255)" : "MEDIUMTEXT", " COLLATE ",
               client_.is_mariadb() ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
  }

  [[nodiscard]] std::string literal_of(Type type, const Value& value) const {
    if (is_null(value)) return "NULL";
    const std::string text = text_for(type, value, "");
    if (type == Type::boolean && (text == "true" || text == "false")) return upper(text);
    return replace_all(dialect().quote_text(text), std::string(1, '\0'), "\\0");
  }

  Status append(const NewTable& table, std::span<const Row> rows) override {
    const std::vector<Type> types = types_of(table);
    for (auto row = rows.begin(); row != rows.end();) {
      std::string list;
      for (; row != rows.end() && list.size() < statement_bytes; ++row) {
        list += list.empty() ? "(" : ", (";
        for (std::size_t i = 0; i < types.size(); ++i)
          list += cat(literal_of(types[i], (*row)[i]), i + 1 < types.size() ? ',' : ')');
      }
      TRY(execute(cat("INSERT INTO ", dialect().quote_name(table.name), " VALUES ", list)));
    }
    return {};
  }

  MysqlClient client_;
};

}  // namespace

Result<std::unique_ptr<Writer>> mysql_writer(const std::string& location) {
  MysqlClient client(TRY(MysqlAddress::parse(location)));
  TRY(client.connect(Watch()));
  TRY(client.run("SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES'", {}, Watch()));
  return std::make_unique<MysqlWriter>(std::move(client));
}

}  // namespace martlet::db
