// What the tests of the engines share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <memory>
#include <string>

#include "base/text.h"
#include "db/source.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/mysql/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "dialects/trino/dialect.h"
#include "loading/database.h"
#include "platform/files.h"
#include "support/engines.h"
#include "support/helpers.h"

namespace martlet::test {

using testing::HasSubstr;
using testing::Not;

inline std::unique_ptr<db::Database> opened(const std::string& location, const db::OpenOptions& options = {}) {
  return must(loading::open_database({location}, options));
}

// The rows as JSON, or the error.
inline std::string rows_of(db::Database& database, std::string_view sql, const db::RunOptions& options = {}) {
  const auto result = database.run(sql, options);
  return result ? Json::of(result->rows).dump() : "error: " + result.error().message;
}

template <class T>
Error error_of(const Result<T>& result) {
  if (result) throw std::runtime_error("it did not fail");
  return result.error();
}

inline std::string status_of(pid_t process) { return read_file(cat("/proc/", process, "/status")).value_or(""); }

inline std::vector<pid_t> workers_of(pid_t parent) {
  std::vector<pid_t> workers;
  for (const std::string& path : must(list_folder("/proc"))) {
    const auto process = static_cast<pid_t>(parse_integer(file_name(path)).value_or(0));
    const std::string status = status_of(process);
    if (status.contains(cat("PPid:\t", parent, '\n')) && status.contains("martlet-worker")) workers.push_back(process);
  }
  return workers;
}

template <class Condition>
void wait_until(Condition holds) {
  for (int tries = 0; !holds(); ++tries) {
    if (tries == 6000) throw std::runtime_error("waited a minute in vain");
    usleep(10'000);
  }
}

// A query that takes little memory, gives no row, and runs for hours.
inline std::string endless_query(Dialect dialect) {
  if (dialect == dialects::duckdb) return "SELECT sum(hash(range)) FROM range(1000000000000000)";
  if (dialect == dialects::postgres) return "SELECT pg_sleep(36000)";
  if (dialect == dialects::mysql) return "SELECT sleep(36000)";
  if (dialect == dialects::trino) return "SELECT sum(quantity) FROM tpch.sf100000.lineitem";
  return "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n";
}

// A line for each table: name(column type[!], ...), its keys, and its comments in braces.
inline std::string outline(const db::Schema& schema) {
  const auto noted = [](const std::string& comment) { return comment.empty() ? "" : cat(" {", comment, "}"); };
  std::string text;
  for (const db::TableInfo& table : schema.tables) {
    std::vector<std::string> columns;
    for (const db::ColumnInfo& column : table.columns) {
      columns.push_back(cat(column.name, ' ', name_of(column.type), column.not_null ? "!" : "", noted(column.comment)));
    }
    text += cat(table.is_view ? "view " : "", table.schema == schema.default_schema ? "" : table.schema + ".",
                table.name, "(", join(columns, ", "), ")", noted(table.comment));
    if (!table.readable) text += " unreadable";
    if (!table.primary_key.empty()) text += cat(" key ", join(table.primary_key, "+"));
    for (const auto& key : table.unique_keys) text += cat(" unique ", join(key, "+"));
    for (const db::ForeignKey& key : table.foreign_keys) {
      text += cat(' ', join(key.columns, "+"), " -> ", key.to_table, '.', join(key.to_columns, "+"));
    }
    text += '\n';
  }
  return text;
}

}  // namespace martlet::test
