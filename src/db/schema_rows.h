// Every engine describes itself in three lists of rows, from which one function makes the Schema.
#pragma once

#include <string>
#include <vector>

#include "base/value.h"
#include "db/schema.h"
#include "sql/dialect.h"

namespace martlet::db {

// `columns`, in order: schema, table, whether it is a view, its comment; column, type, the plain type behind a domain
// or an enum (or null), whether it is NOT NULL, its comment; and, if the engine says, whether the user may read it,
// and about how many rows the table has.
//
// `keys`, a row to each column of a key, in order: schema, table, anything that tells the table's keys apart, 'p' for
// primary, 'u' for unique, 'f' for foreign or 'i' for the start of an index, column; and for a foreign key the schema,
// table and column that it leads to, the last being null for the primary key. A key that names anything not among
// `columns` is left out.
//
// `facts`: schema, table, one of these words, and up to two texts.
//   view, materialized   its definition
//   generates            a CREATE TABLE statement that holds its generated columns
//   external             nothing
//   partition, inherits  the parent's schema and name
//   collated, orders_rows, has_enum, invisible   the column
std::vector<TableInfo> tables_from(Dialect dialect, const std::vector<Row>& columns, const std::vector<Row>& keys,
                                   const std::vector<Row>& facts);

ColumnInfo column_of(std::string name, std::string type_name, Dialect dialect);

}  // namespace martlet::db
