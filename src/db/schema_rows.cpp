#include "db/schema_rows.h"

#include <algorithm>
#include <map>
#include <span>

#include "base/text.h"
#include "sql/rules/names.h"

namespace martlet::db {
namespace {

namespace column_row {
enum Field : std::uint8_t {
  schema,
  table,
  is_view,
  table_comment,
  name,
  type,
  plain_type,
  not_null,
  comment,
  readable,
  row_estimate
};
}
namespace key_row {
enum Field : std::uint8_t { schema, table, id, kind, column, to_schema, to_table, to_column };
}
namespace fact_row {
enum Field : std::uint8_t { schema, table, fact, first, second };
}

std::string text_of(const Value& value) { return is_null(value) ? "" : to_text(value); }
bool is_true(const Value& value) { return value == Value(true) || value == Value(std::int64_t{1}); }

class Assembler {
 public:
  explicit Assembler(Dialect dialect) : dialect_(dialect) {}

  void add_column(const Row& row) {
    using enum column_row::Field;
    const auto [entry, is_new] = positions_.try_emplace(name_of_table(row[schema], row[table]), tables_.size());
    if (is_new) {
      tables_.push_back(
          {text_of(row[schema]), text_of(row[table]), is_true(row[is_view]), text_of(row[table_comment])});
    }
    if (row.size() > readable && !is_true(row[readable])) tables_[entry->second].readable = false;
    if (row.size() > row_estimate) tables_[entry->second].estimated_rows = std::get<std::int64_t>(row[row_estimate]);
    const Type kind = dialect_.type_named(text_of(row[is_null(row[plain_type]) ? type : plain_type]));
    tables_[entry->second].columns.push_back(
        {text_of(row[name]), text_of(row[type]), kind, is_true(row[not_null]), text_of(row[comment])});
  }

  void add_key(std::span<const Row> rows) {
    const Row& first = rows.front();
    TableInfo* table = find(first[key_row::schema], first[key_row::table]);
    std::vector<std::string> columns = columns_in(table, rows, key_row::column);
    if (columns.empty()) return;
    const std::string kind = text_of(first[key_row::kind]);
    if (kind == "p") {
      table->primary_key = std::move(columns);
    } else if (kind == "i") {
      table->indexed_columns.push_back(columns.front());
    } else if (kind == "u") {
      if (!std::ranges::contains(table->unique_keys, columns)) table->unique_keys.push_back(std::move(columns));
    } else if (const TableInfo* parent = find(first[key_row::to_schema], first[key_row::to_table])) {
      auto to = is_null(first[key_row::to_column]) ? parent->primary_key : columns_in(parent, rows, key_row::to_column);
      if (to.size() == columns.size()) table->foreign_keys.push_back({columns, parent->schema, parent->name, to});
    }
  }

  void add_fact(const Row& row) {
    TableInfo* table = find(row[fact_row::schema], row[fact_row::table]);
    if (table == nullptr) return;
    const std::string fact = text_of(row[fact_row::fact]);
    const std::string text = text_of(row[fact_row::first]);
    if (fact == "view" || fact == "materialized") {
      table->definition = text;
      table->materialized = fact == "materialized";
      table->is_view = table->is_view || table->materialized;
    } else if (fact == "generates") {
      table->definition = text;
    } else if (fact == "external") {
      table->external = true;
    } else if (fact == "partition" || fact == "inherits") {
      const TableInfo* parent = find(row[fact_row::first], row[fact_row::second]);
      if (parent == nullptr) return;
      table->parents.push_back(static_cast<std::size_t>(parent - tables_.data()));
      table->is_partition = fact == "partition";
    } else if (const auto column = std::ranges::find(table->columns, text, &ColumnInfo::name);
               column != table->columns.end()) {
      column->collated = column->collated || fact == "collated";
      column->orders_rows = column->orders_rows || fact == "orders_rows";
      column->has_enum = column->has_enum || fact == "has_enum";
      column->invisible = column->invisible || fact == "invisible";
    }
  }

  std::vector<TableInfo> finish() { return std::move(tables_); }

 private:
  // The embedded engines give a key's names as its declaration spelled them, in any case.
  [[nodiscard]] std::string comparable(std::string name) const {
    return dialect_->names.exact_case || dialect_->names.lookalikes ? std::move(name) : lower(name);
  }

  [[nodiscard]] std::string name_of_table(const Value& schema, const Value& table) const {
    return comparable(cat(text_of(schema), '\0', text_of(table)));
  }

  TableInfo* find(const Value& schema, const Value& table) {
    const auto found = positions_.find(name_of_table(schema, table));
    return found == positions_.end() ? nullptr : &tables_[found->second];
  }

  // Empty unless the table has them all.
  std::vector<std::string> columns_in(const TableInfo* table, std::span<const Row> rows, key_row::Field field) const {
    if (table == nullptr) return {};
    std::vector<std::string> names;
    for (const Row& row : rows) {
      const auto found = std::ranges::find(table->columns, comparable(text_of(row[field])),
                                           [&](const ColumnInfo& column) { return comparable(column.name); });
      if (found == table->columns.end()) return {};
      names.push_back(found->name);
    }
    return names;
  }

  Dialect dialect_;
  std::vector<TableInfo> tables_;
  std::map<std::string, std::size_t> positions_;
};

std::vector<std::span<const Row>> group_by_key(const std::vector<Row>& rows) {
  std::vector<std::span<const Row>> keys;
  for (auto start = rows.begin(); start != rows.end(); start += std::ssize(keys.back())) {
    const auto differs = [&](const Row& row) {
      return !std::equal(row.begin(), row.begin() + key_row::column, start->begin());
    };
    keys.emplace_back(start, std::find_if(start, rows.end(), differs));
  }
  return keys;
}

}  // namespace

std::vector<TableInfo> tables_from(Dialect dialect, const std::vector<Row>& columns, const std::vector<Row>& keys,
                                   const std::vector<Row>& facts) {
  Assembler assembler(dialect);
  for (const Row& row : columns) assembler.add_column(row);
  const auto grouped = group_by_key(keys);
  // Primary keys go first, as a foreign key may imply one.
  for (const bool primary : {true, false}) {
    for (const auto key : grouped) {
      if ((text_of(key.front()[key_row::kind]) == "p") == primary) assembler.add_key(key);
    }
  }
  for (const Row& row : facts) assembler.add_fact(row);
  return assembler.finish();
}

ColumnInfo column_of(std::string name, std::string type_name, Dialect dialect) {
  const Type type = dialect.type_named(type_name);
  return {std::move(name), std::move(type_name), type};
}

}  // namespace martlet::db
