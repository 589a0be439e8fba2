// Loads Trino with rows as JSON.
#include "base/text.h"
#include "db/trino/client.h"
#include "db/trino/driver.h"
#include "dialects/trino/dialect.h"

namespace martlet::db {
namespace {

constexpr std::size_t trino_statement_bytes = 500'000;  // half of what a server takes by default

class TrinoWriter final : public Writer {
 public:
  explicit TrinoWriter(TrinoAddress address) : Writer(dialects::trino), client_(std::move(address)) {}

  Status execute(std::string_view sql) override {
    TRY(client_.run(sql, {}, Watch()));
    return {};
  }

 private:
  [[nodiscard]] std::string type_for(const NewColumn& column, const NewTable& /*table*/) const override {
    if (iequals(column.type, "TIMESTAMP")) return "TIMESTAMP(6)";
    return type_named(column.type) == Type::timestamptz ? "TIMESTAMP(6) WITH TIME ZONE" : column.type;
  }
  [[nodiscard]] bool has_keys() const override { return false; }

  // Trino plans each cell of a VALUES list as an expression. Rows in one JSON literal cost it far less.
  Status append(const NewTable& table, std::span<const Row> rows) override {
    const std::vector<Type> types = types_of(table);
    std::vector<std::string> casts;
    for (const NewColumn& column : table.columns) {
      casts.push_back(cat("CAST(cells[", casts.size() + 1, "] AS ", type_for(column, table), ")"));
    }
    for (auto row = rows.begin(); row != rows.end();) {
      std::string list;
      for (; row != rows.end() && list.size() < trino_statement_bytes; ++row) {
        list += cat(list.empty() ? "" : ",", json_of(*row, types));
      }
      TRY(execute(cat("INSERT INTO ", dialects::trino.quote_name(table.name), " SELECT ", join(casts, ", "),
                      " FROM UNNEST(CAST(json_parse(", dialects::trino.quote_text(cat('[', list, ']')),
                      ") AS array(array(varchar)))) t(cells)")));
    }
    return {};
  }

  static std::string json_of(const Row& row, const std::vector<Type>& types) {
    Json cells = Json::array();
    for (std::size_t i = 0; i < row.size(); ++i) {
      cells.push(is_null(row[i]) ? Json() : Json(text_for(types[i], row[i])));
    }
    return cells.dump();
  }

  TrinoClient client_;
};

}  // namespace

Result<std::unique_ptr<Writer>> trino_writer(const std::string& location) {
  const TrinoAddress address = TRY(TrinoAddress::parse(location));
  auto writer = std::make_unique<TrinoWriter>(address);
  if (!address.schema.empty())
    TRY(writer->execute("CREATE SCHEMA IF NOT EXISTS " + dialects::trino.quote_name(address.schema)));
  return writer;
}

}  // namespace martlet::db
