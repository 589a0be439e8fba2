// What a source says about its own tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/type.h"

namespace martlet::db {

struct ColumnInfo {
  std::string name;
  std::string type_name;  // as the engine spells it
  Type type = Type::unknown;
  bool not_null = false;  // declared so
  std::string comment;
  bool collated = false;     // two texts that differ may be equal in it, as under NOCASE or as citext
  bool orders_rows = false;  // in an index or a partition key, so that rows may come back in its order
  bool has_enum = false;     // its type is an ENUM, or holds one
  bool invisible = false;    // a star leaves it out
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
  // What gives it other tables' rows, as the engine keeps it: a query or a CREATE statement. Empty if not known.
  std::string definition;
  bool materialized = false;                 // a view whose rows are stored
  bool external = false;                     // its rows are outside the database: a file read in place, a foreign table
  bool is_partition = false;                 // of its one parent
  std::vector<std::size_t> parents;          // in Schema::tables: those that it is a partition of, or inherits from
  std::vector<std::string> indexed_columns;  // each is the first column of an index over all rows
  std::int64_t estimated_rows = 0;           // from the engine's statistics; 0 where it has none
};

struct Schema {
  std::string catalog;            // Trino's catalog, PostgreSQL's database; empty for the embedded engines
  std::string default_schema;     // where a bare name is looked for: "main", "public"
  std::vector<TableInfo> tables;  // users' tables and views, never the system's
  std::string user;               // PostgreSQL's current user; empty elsewhere
  // In lower case: users' functions that a bare name may call, and that may read a table.
  std::vector<std::string> own_functions;
};

}  // namespace martlet::db
