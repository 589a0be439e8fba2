// One libpq connection, for the reader and the writer. No message from here holds a password.
#pragma once

#include <libpq-fe.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "db/limits.h"

namespace martlet::db {

struct PostgresRelease {
  void operator()(PGconn* connection) const { PQfinish(connection); }
  void operator()(PGresult* result) const { PQclear(result); }
  void operator()(PGcancelConn* request) const { PQcancelFinish(request); }
};
using PostgresResult = std::unique_ptr<PGresult, PostgresRelease>;

Status check_postgres_location(const std::string& location);

class PostgresClient {
 public:
  Status connect(const std::string& location);
  [[nodiscard]] PGconn* get() const { return connection_.get(); }  // null until connected, and once dropped

  // The next result of what was sent, or null after the last. An error from the server is a result like any other.
  // If the watch or the connection fails, the query is cancelled and the connection dropped.
  // So it is if one result takes more than `max_bytes` to arrive.
  Result<PostgresResult> next_result(const Watch& watch, std::size_t max_bytes = SIZE_MAX);
  // Waits for all the results of a libpq call that returned `sent`, and gives the last.
  Result<PostgresResult> finish(int sent, const Watch& watch);
  Result<PostgresResult> execute(const std::string& sql, const Watch& watch);
  // Cancels what is running, and drops the connection.
  void abandon();

 private:
  std::unexpected<Error> lost();
  std::unique_ptr<PGconn, PostgresRelease> connection_;
};

// Fails if the result is an error, with its primary message alone: details and hints can quote rows and names.
Status status_of(const PGresult* result);

}  // namespace martlet::db
