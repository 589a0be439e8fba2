// What a source says about its own tables.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/dialect.h"

namespace martlet::db {

struct ColumnInfo {
  std::string name;
  std::string type_name;  // as the engine spells it
  Type type = Type::unknown;
  bool not_null = false;  // declared so
  std::string comment;
};

struct ForeignKey {
  std::vector<std::string> columns;
  std::string to_schema;
  std::string to_table;
  std::vector<std::string> to_columns;  // never empty: an implied primary key is spelled out
};

struct TableInfo {
  std::string schema;
  std::string name;
  bool is_view = false;
  std::string comment;
  std::vector<ColumnInfo> columns;
  std::vector<std::string> primary_key;
  std::vector<std::vector<std::string>> unique_keys;
  std::vector<ForeignKey> foreign_keys;
  bool readable = true;  // false where PostgreSQL's grants keep the connection's user from some or all of it
};

struct Schema {
  std::string catalog;            // Trino's catalog, PostgreSQL's database; empty for the embedded engines
  std::string default_schema;     // where a bare name is looked for: "main", "public"
  std::vector<TableInfo> tables;  // users' tables and views, never the system's
};

}  // namespace martlet::db
