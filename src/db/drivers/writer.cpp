#include "db/drivers/writer.h"

#include <cmath>

#include "base/text.h"
#include "db/drivers/database_file.h"
#include "db/drivers/list.h"
#include "db/url.h"
#include "dialects/duckdb/dialect.h"
#include "platform/files.h"

namespace martlet::db {
namespace {

constexpr std::size_t rows_per_batch = 100'000;

Result<std::unique_ptr<Writer>> open_file(const std::string& path) {
  const auto dialect = engine_by_name(path);
  if (!dialect) return bad_input(cat("a new database is named *.duckdb or *.sqlite, not ", in_quotes(path)));
  if (path_exists(path)) return bad_input(cat(path, " exists already"));
  TRY(make_folders(folder_of(path)));
  return dialect == dialects::duckdb ? duckdb_writer(path) : sqlite_writer(path);
}

}  // namespace

std::vector<Type> Writer::types_of(const NewTable& table) {
  std::vector<Type> types;
  for (const NewColumn& column : table.columns) types.push_back(type_named(column.type));
  return types;
}

std::string Writer::text_for(Type type, const Value& value, std::string_view utc) {
  if (const auto* real = std::get_if<double>(&value); real != nullptr && !std::isfinite(*real)) {
    return std::isnan(*real) ? "NaN" : *real > 0 ? "Infinity" : "-Infinity";
  }
  std::string text = to_text(value);
  const bool zoned = type == Type::timestamptz;
  const auto stamp = zoned || type == Type::timestamp ? Timestamp::parse(text) : std::nullopt;
  if (!stamp) return text;
  text = replace_all(Timestamp{zoned ? stamp->utc_micros() : stamp->micros}.text(), "T", " ");
  return zoned ? cat(text, utc) : text;
}

// Every value is quoted, so that only a null is empty.
std::string Writer::csv_of(const NewTable& table, std::span<const Row> rows) {
  const std::vector<Type> types = types_of(table);
  std::string csv;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!is_null(row[i])) csv += enclosed(text_for(types[i], row[i]), '"');
      csv += i + 1 < row.size() ? ',' : '\n';
    }
  }
  return csv;
}

Status Writer::create(const NewTable& table) {
  std::vector<std::string> parts, key;
  for (const NewColumn& column : table.columns)
    parts.push_back(cat(dialect_.quote_name(column.name), ' ', type_for(column, table)));
  for (const std::string& name : table.primary_key) key.push_back(dialect_.quote_name(name));
  if (!key.empty() && has_keys()) parts.push_back(cat("PRIMARY KEY (", join(key, ", "), ")"));
  return execute(cat("CREATE TABLE ", dialect_.quote_name(table.name), " (", join(parts, ", "), ")"));
}

Status Writer::insert(const NewTable& table, std::span<const Row> rows) {
  for (const Row& row : rows) {
    if (row.size() == table.columns.size()) continue;
    return bad_input(
        cat("a row of ", row.size(), " values does not fit the ", table.columns.size(), " columns of ", table.name));
  }
  for (std::size_t at = 0; at < rows.size(); at += rows_per_batch) {
    TRY(append(table, rows.subspan(at, std::min(rows_per_batch, rows.size() - at))));
  }
  return {};
}

Result<std::unique_ptr<Writer>> open_writer(const std::string& location) {
  return is_url(location) ? TRY(driver_for(location))->writer(location) : open_file(location);
}

}  // namespace martlet::db
