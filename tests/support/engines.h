// Real databases of each engine, filled by a test. Servers start on first use, on loopback, and stop with the program.
#pragma once

#include <string>
#include <vector>

#include "base/value.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/mysql/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "dialects/trino/dialect.h"
#include "sql/dialect.h"

namespace martlet {

// For fixtures that are kept by dialect.
inline bool operator<(Dialect a, Dialect b) { return name_of(a) < name_of(b); }

}  // namespace martlet

namespace martlet::test {

// DuckDB, SQLite, PostgreSQL and MySQL. With MARTLET_TEST_TRINO set as `make test-trino` sets it, Trino alone; with
// MARTLET_TEST_MARIADB, as by `make test-mariadb`, MySQL's dialect on MariaDB alone. A suite that is to run on those
// too has "Engines" in its name.
std::vector<Dialect> engines();

bool is_mariadb();
// The server's certificate authority, for TLS.
std::string mysql_authority();

struct TableData {
  std::string name;
  // Each as "name TYPE", with a type of BIGINT, DOUBLE, DECIMAL(p,s), VARCHAR, BOOLEAN, DATE, TIMESTAMP or TIMESTAMPTZ.
  std::vector<std::string> columns;
  std::vector<Row> rows;  // text serves for dates, timestamps and decimals too
};

// Makes a new database and gives its location, as a mart's `source` takes it. It lasts as long as the program.
// PostgreSQL's names the user martlet, who owns it and may create roles. Any role can log in by putting its name there,
// as can the superuser, postgres; only a role named secret_* needs its password. db::open_writer runs statements.
// MySQL's names the user martlet, who may do anything, with the password "open sesame".
std::string make_database(Dialect dialect, const std::vector<TableData>& tables);
// The same from statements in that engine's own dialect, each ended by a semicolon and a newline.
std::string make_database_from_script(Dialect dialect, const std::string& script);

}  // namespace martlet::test
