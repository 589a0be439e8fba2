// Every engine describes itself in two lists of rows, from which one function makes the Schema.
#pragma once

#include <string>
#include <vector>

#include "base/value.h"
#include "db/schema.h"

namespace martlet::db {

// `columns`, in order: schema, table, whether it is a view, its comment; column, type, the plain type behind a domain
// or an enum (or null), whether it is NOT NULL, its comment; and, if the engine says, whether the user may read it.
//
// `keys`, a row to each column of a key, in order: schema, table, anything that tells the table's keys apart, 'p' for
// primary, 'u' for unique or 'f' for foreign, column; and for a foreign key the schema, table and column that it
// leads to, the last being null for the primary key. A key that names anything not among `columns` is left out.
std::vector<TableInfo> tables_from(Dialect dialect, const std::vector<Row>& columns, const std::vector<Row>& keys);

ColumnInfo column_of(std::string name, std::string type_name, Dialect dialect);

}  // namespace martlet::db
