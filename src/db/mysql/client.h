// One connection through MariaDB Connector/C, for the reader and the writer. No message from here holds a password.
#pragma once

#include <mariadb/mysql.h>

#include <memory>
#include <string>
#include <string_view>

#include "db/limits.h"
#include "db/mysql/address.h"

namespace martlet::db {

struct MysqlRelease {
  void operator()(MYSQL* connection) const { mysql_close(connection); }
  void operator()(MYSQL_RES* result) const { mysql_free_result(result); }
  void operator()(MYSQL_STMT* statement) const { mysql_stmt_close(statement); }
};

// For one thread at a time. Where a watch or the connection fails, the query is killed and the connection dropped.
class MysqlClient {
 public:
  explicit MysqlClient(MysqlAddress address) : address_(std::move(address)) {}

  // The session reads SQL as the dialect does, whatever the server's sql_mode is.
  Status connect(const Watch& watch);
  [[nodiscard]] bool connected() const { return connection_ != nullptr; }
  [[nodiscard]] bool is_mariadb() const { return is_mariadb_; }
  [[nodiscard]] const MysqlAddress& address() const { return address_; }
  [[nodiscard]] unsigned warning_count() const { return mysql_warning_count(connection_.get()); }
  [[nodiscard]] unsigned last_error() const { return last_error_; }

  // One statement. It need give no rows.
  Result<ResultSet> run(std::string_view sql, const RunOptions& options, const Watch& watch);
  // Without running it. There are none for a statement that gives no rows, such as SELECT … INTO.
  Result<std::vector<ColumnInfo>> columns_of(std::string_view sql, const Watch& watch);

 private:
  Status open(const Watch& watch);
  // Drives one of the library's calls that do not block: `waiting` is what it last returned.
  template <class Resume>
  Status finish(int waiting, const Resume& resume, const Watch& watch);
  Status read_rows(MYSQL_RES& result, Collector& collector, const RunOptions& options, const Watch& watch);
  void kill_query() const;
  std::unexpected<Error> failure(unsigned code, std::string_view message);

  MysqlAddress address_;
  std::unique_ptr<MYSQL, MysqlRelease> connection_;
  bool is_mariadb_ = false;
  bool broken_ = false;  // its socket has been shut, so every call returns at once
  unsigned last_error_ = 0;
};

std::string mysql_type_name(const MYSQL_FIELD& field);
// A TIMESTAMP comes as the session's clock shows it, and gets the offset of `zone`.
Value mysql_value(std::string_view text, const MYSQL_FIELD& field, std::string_view zone);

}  // namespace martlet::db
