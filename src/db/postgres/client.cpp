#include "db/postgres/client.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.h"
#include "db/failures.h"
#include "db/source.h"
#include "db/statement.h"

namespace martlet::db {
namespace {

constexpr double cancel_seconds = 2;

bool wait_for(int socket, short events) {
  pollfd event{socket, events};
  return poll(&event, 1, Watch::interval_ms) > 0;
}

// libpq gathers a whole row before it shows any, and does not say how much it holds.
std::uint64_t bytes_received(int socket) {
  tcp_info info{};
  socklen_t size = sizeof info;
  getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
  return info.tcpi_bytes_received;
}

// By the class of its SQLSTATE: connections, logins, resources, shutdowns, files, foreign servers and internal errors.
bool is_about_the_server(std::string_view code) {
  constexpr std::array<std::string_view, 10> classes{"08", "28", "2F", "3D", "53", "57P", "58", "F0", "HV", "XX"};
  return code.empty() || std::ranges::any_of(classes, [&](std::string_view start) { return code.starts_with(start); });
}

std::string first_line(std::string_view message) { return one_line(message.substr(0, message.find('\n'))); }

}  // namespace

// libpq's own complaint would quote the text, password and all.
Status check_postgres_location(const std::string& location) {
  PQconninfoOption* options = PQconninfoParse(location.c_str(), nullptr);
  if (options == nullptr) {
    return bad_input(cat(without_secrets(location), " is not a valid PostgreSQL address: check its parameters' names, ",
                         "and write a space as %20 and % as %25"));
  }
  PQconninfoFree(options);
  return {};
}

Status PostgresClient::connect(const std::string& location) {
  // Settings before the location yield to it, and those after it prevail.
  const char* timeout = std::getenv("PGCONNECT_TIMEOUT") == nullptr ? "10" : "";
  const std::array<const char*, 5> names{"connect_timeout", "fallback_application_name", "dbname", "client_encoding"};
  const std::array<const char*, 5> values{timeout, "martlet", location.c_str(), "UTF8"};
  connection_.reset(PQconnectdbParams(names.data(), values.data(), 1));
  if (PQstatus(get()) != CONNECTION_OK) {
    const std::string cause = first_line(PQerrorMessage(get()));
    connection_.reset();
    return unavailable(cat("cannot connect to PostgreSQL: ", cause));
  }
  PQsetNoticeProcessor(get(), [](void*, const char*) {}, nullptr);  // libpq would print them
  return {};
}

Result<PostgresResult> PostgresClient::next_result(const Watch& watch, std::size_t max_bytes) {
  constexpr std::size_t read_ahead = 32U << 20;  // what the system may have taken in of later rows
  for (std::uint64_t first = 0;;) {
    if (const Status going = watch.check(); !going) {
      abandon();
      return std::unexpected(going.error());
    }
    if (PQisBusy(get()) == 0) return PostgresResult(PQgetResult(get()));
    const std::uint64_t received = bytes_received(PQsocket(get()));
    if (first == 0) first = received;
    if (received - first > read_ahead && received - first - read_ahead > max_bytes) {
      abandon();
      return too_many_bytes(max_bytes);
    }
    if (wait_for(PQsocket(get()), POLLIN) && PQconsumeInput(get()) == 0) return lost();
  }
}

Result<PostgresResult> PostgresClient::finish(int sent, const Watch& watch) {
  if (sent != 1) return lost();
  PostgresResult last;
  while (PostgresResult next = TRY(next_result(watch))) {
    last = std::move(next);
    if (PQresultStatus(last.get()) == PGRES_COPY_IN) break;  // the server is now waiting for us
  }
  TRY(status_of(last.get()));
  return last;
}

Result<PostgresResult> PostgresClient::execute(const std::string& sql, const Watch& watch) {
  return finish(PQsendQuery(get(), sql.c_str()), watch);
}

void PostgresClient::abandon() {
  const std::unique_ptr<PGcancelConn, PostgresRelease> request(PQcancelCreate(get()));
  const Watch watch({.seconds = cancel_seconds});
  auto state = PQcancelStart(request.get()) == 1 ? PGRES_POLLING_WRITING : PGRES_POLLING_FAILED;
  while ((state == PGRES_POLLING_WRITING || state == PGRES_POLLING_READING) && watch.check()) {
    const short events = state == PGRES_POLLING_WRITING ? POLLOUT : POLLIN;
    if (wait_for(PQcancelSocket(request.get()), events)) state = PQcancelPoll(request.get());
  }
  connection_.reset();
}

std::unexpected<Error> PostgresClient::lost() {
  const std::string cause = first_line(PQerrorMessage(get()));
  connection_.reset();
  return unavailable(cat("lost the connection to PostgreSQL: ", cause));
}

Status status_of(const PGresult* result) {
  if (PQresultStatus(result) != PGRES_FATAL_ERROR) return {};
  const char* primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const std::string_view code = state != nullptr ? state : "";
  // Out of disk or memory, past a configured limit, or past one that is built in.
  const bool limit = code == "53100" || code == "53200" || code == "53400" || code == "54000";
  std::string cause = cause_of(primary != nullptr ? primary : PQresultErrorMessage(result));
  if (!limit) return is_about_the_server(code) ? unavailable(cause) : fail(ErrorKind::database, cause);
  // A full disk is reported with the name of a file.
  return with_summary(code == "53100" ? "the database is out of disk space" : "", fail(ErrorKind::limit, cause));
}

}  // namespace martlet::db
