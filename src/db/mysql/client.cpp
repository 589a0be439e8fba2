#include "db/mysql/client.h"

#include <fcntl.h>
#include <mariadb/errmsg.h>
#include <mariadb/mysqld_error.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "db/failures.h"
#include "db/schema_rows.h"
#include "db/statement.h"
#include "db/url.h"
#include "dialects/mysql/dialect.h"
#include "net/certificates.h"
#include "platform/installed.h"

namespace martlet::db {
namespace {

constexpr double connect_seconds = 10;
constexpr double kill_seconds = 2;
constexpr double drain_seconds = 0.02;  // about what a new connection costs

// Of the server's modes, only these are kept: the others change how text is read, or matter to writers alone.
constexpr std::string_view kept_modes = "ONLY_FULL_GROUP_BY NO_ZERO_DATE NO_ZERO_IN_DATE";

// Gives the events that are ready, as the library names them.
int ready_events(int socket, int waiting) {
  const auto wants = [&](int what, int event) { return (waiting & what) != 0 ? event : 0; };
  pollfd event{socket, static_cast<short>(wants(MYSQL_WAIT_READ, POLLIN) | wants(MYSQL_WAIT_WRITE, POLLOUT))};
  if (poll(&event, 1, Watch::interval_ms) <= 0) return 0;
  if ((event.revents & (POLLIN | POLLOUT)) == 0) return waiting & (MYSQL_WAIT_READ | MYSQL_WAIT_WRITE);
  return ((event.revents & POLLIN) != 0 ? MYSQL_WAIT_READ : 0) |
         ((event.revents & POLLOUT) != 0 ? MYSQL_WAIT_WRITE : 0);
}

const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

// The ways of signing in that send no password as it is.
constexpr const char* hashing_plugins =
    "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519,parsec";

thread_local MYSQL* opening = nullptr;

// The handshake has already noted what it found wrong, and signing in would fail on that.
int accept_any_certificate(void* /*session*/, unsigned /*checks*/) {
  opening->net.tls_verify_status = MARIADB_TLS_VERIFY_OK;
  return 0;
}

void set_options(MYSQL* connection, const MysqlAddress& address) {
  using enum MysqlAddress::Tls;
  const unsigned off = 0;
  const unsigned tcp = MYSQL_PROTOCOL_TCP;
  const my_bool encrypts = address.tls != disabled ? 1 : 0;
  // Only when it verifies does the library stop at a server with no TLS, before it signs in.
  const my_bool verifies = address.tls == verified || (address.tls == required && address.socket.empty()) ? 1 : 0;
  mysql_options(connection, MYSQL_OPT_NONBLOCK, nullptr);
  mysql_options(connection, MYSQL_SET_CHARSET_NAME, "utf8mb4");
  mysql_options(connection, MYSQL_OPT_LOCAL_INFILE, &off);  // or a server could ask for any of our files
  mysql_options(connection, MYSQL_PLUGIN_DIR, installed_path("lib/mariadb/plugin").c_str());
  mysql_options(connection, MYSQL_OPT_SSL_ENFORCE, &encrypts);
  mysql_options(connection, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies);
  if (address.socket.empty()) mysql_options(connection, MYSQL_OPT_PROTOCOL, &tcp);
  if (address.tls < required && address.socket.empty())
    mysql_optionsv(connection, MARIADB_OPT_RESTRICTED_AUTH, hashing_plugins);
  if (address.tls == required)
    mysql_optionsv(connection, MARIADB_OPT_TLS_VERIFICATION_CALLBACK, accept_any_certificate);
  if (address.tls == disabled) return;
  const std::string authorities = address.ca_file.empty() ? system_certificates() : address.ca_file;
  if (address.tls == verified) mysql_options(connection, MYSQL_OPT_SSL_CA, or_null(authorities));
  mysql_options(connection, MYSQL_OPT_SSL_CERT, or_null(address.certificate_file));
  mysql_options(connection, MYSQL_OPT_SSL_KEY, or_null(address.key_file));
}

}  // namespace

template <class Resume>
Status MysqlClient::finish(int waiting, const Resume& resume, const Watch& watch) {
  Status going;
  while (waiting != 0) {
    const int socket = mysql_get_socket(connection_.get());
    if (going) going = watch.check();
    if (!going) {
      // The library's call must run to its end before the connection can be closed.
      shutdown(socket, SHUT_RDWR);
      broken_ = true;
    }
    if (const int events = ready_events(socket, waiting); events != 0) waiting = resume(events);
  }
  return going;
}

Status MysqlClient::open(const Watch& watch) {
  [[maybe_unused]] static const int once = mysql_library_init(0, nullptr, nullptr);
  connection_.reset(mysql_init(nullptr));
  broken_ = false;
  MYSQL* const connection = connection_.get();
  set_options(opening = connection, address_);
  MYSQL* opened = nullptr;
  const int waiting = mysql_real_connect_start(
      &opened, connection, address_.socket.empty() ? or_null(address_.host) : nullptr, address_.user.c_str(),
      address_.password.c_str(), address_.database.c_str(), address_.port, or_null(address_.socket), 0);
  // Once TLS is on, the library reads as if the socket never blocked, and leaves it blocking.
  const auto resume = [&](int events) {
    const timeval interval{.tv_usec = Watch::interval_ms * 1000L};
    setsockopt(mysql_get_socket(connection), SOL_SOCKET, SO_RCVTIMEO, &interval, sizeof interval);
    return mysql_real_connect_cont(&opened, connection, events);
  };
  const Status in_time = finish(waiting, resume, watch);
  if (opened != nullptr) fcntl(mysql_get_socket(connection), F_SETFL, O_NONBLOCK);
  std::string cause = !in_time            ? "it did not answer in time"
                      : opened == nullptr ? cause_of(mysql_error(connection))
                                          : "";
  if (cause.empty() && address_.tls >= MysqlAddress::Tls::required && mysql_get_ssl_cipher(connection) == nullptr)
    cause = "the server offers no TLS";
  if (cause.empty()) return {};
  connection_.reset();
  if (!in_time && in_time.error().kind == ErrorKind::cancelled) return in_time;
  return unavailable(cat("cannot connect to MySQL: ", cause));
}

Status MysqlClient::connect(const Watch& watch) {
  TRY(open(watch.within(connect_seconds)));
  is_mariadb_ = mariadb_connection(connection_.get()) != 0;
  const auto settle = [&]() -> Status {
    const Row own = TRY(run("SELECT @@sql_mode, @@collation_database", {}, watch)).rows.at(0);
    std::vector<std::string> modes = split(to_text(own[0]), ',');
    std::erase_if(modes, [](const std::string& mode) { return !std::ranges::contains(split(kept_modes, ' '), mode); });
    modes.emplace_back("NO_UNSIGNED_SUBTRACTION");  // or the difference of two ranks could not be negative
    // Text that a query makes must compare with the columns' without an "illegal mix of collations".
    const std::string collation = to_text(own[1]);
    const std::string names =
        collation.starts_with("utf8mb4_") ? " COLLATE " + dialects::mysql.quote_name(collation) : "";
    TRY(run(cat("SET NAMES utf8mb4", names, ", sql_mode = '", join(modes, ","), "'"), {}, watch));
    return {};
  };
  const Status settled = settle();
  if (!settled) connection_.reset();
  return settled;
}

// A server goes on with a query whose client has gone.
void MysqlClient::kill_query() const {
  MysqlClient other(address_);
  const Watch watch({.seconds = kill_seconds});
  if (!other.open(watch)) return;
  const std::string sql = cat("KILL ", mysql_thread_id(connection_.get()));
  int failed = 0;
  std::ignore = other.finish(
      mysql_real_query_start(&failed, other.connection_.get(), sql.data(), sql.size()),
      [&](int events) { return mysql_real_query_cont(&failed, other.connection_.get(), events); }, watch);
}

std::unexpected<Error> MysqlClient::failure(unsigned code, std::string_view message) {
  last_error_ = code;
  std::string cause = cause_of(message);
  const auto is = [&](auto... codes) { return ((code == static_cast<unsigned>(codes)) || ...); };
  if ((code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) || is(ER_SERVER_SHUTDOWN, ER_CONNECTION_KILLED)) {
    connection_.reset();
    return unavailable(cat("lost the connection to MySQL: ", cause));
  }
  // Such a message quotes the SQL from the fault on, with its scoping.
  if (is(ER_PARSE_ERROR)) {
    const std::string_view rest =
        cut_at(message.substr(std::min(message.find(" near '"), message.size())), '\'').second;
    return fail(ErrorKind::database, cat("syntax error at ", excerpt(rest.substr(0, rest.find_first_of(" '", 1)), 20)));
  }
  if (is(ER_DATA_OUT_OF_RANGE)) cause = cause.substr(0, cause.find(" in '"));
  if (is(ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION)) return not_a_query();
  // These name files.
  if (is(ER_DISK_FULL, ER_RECORD_FILE_FULL, ER_OUT_OF_SORTMEMORY, ER_OUT_OF_RESOURCES, ER_OUTOFMEMORY))
    return with_summary("the query met one of the database's limits", fail(ErrorKind::limit, cause));
  // And these a user and a host.
  if (is(ER_TABLEACCESS_DENIED_ERROR, ER_COLUMNACCESS_DENIED_ERROR, ER_PROCACCESS_DENIED_ERROR,
         ER_DBACCESS_DENIED_ERROR))
    return with_summary("the database denies access to that", fail(ErrorKind::database, cause));
  return fail(ErrorKind::database, cause);
}

Status MysqlClient::read_rows(MYSQL_RES& result, Collector& collector, const RunOptions& options, const Watch& watch) {
  const std::span<const MYSQL_FIELD> fields(mysql_fetch_fields(&result), mysql_num_fields(&result));
  for (const MYSQL_FIELD& field : fields) collector.add_column(repair_utf8({field.name, field.name_length}));
  MYSQL_ROW cells = nullptr;
  const auto fetch = [&](const Watch& until) -> Status {
    TRY(until.check());
    return finish(
        mysql_fetch_row_start(&cells, &result),
        [&](int events) { return mysql_fetch_row_cont(&cells, &result, events); }, until);
  };
  const auto collect = [&]() -> Status {
    for (TRY(fetch(watch)); cells != nullptr && collector.has_room(); TRY(fetch(watch))) {
      const unsigned long* lengths = mysql_fetch_lengths(&result);
      Row row(fields.size());
      for (std::size_t i = 0; i < row.size(); ++i) {
        if (cells[i] != nullptr) row[i] = mysql_value({cells[i], lengths[i]}, fields[i], options.time_zone);
      }
      TRY(collector.add(std::move(row)));
    }
    return {};
  };
  const Status collected = collect();
  if (collected && cells == nullptr) {
    if (mysql_errno(connection_.get()) == 0) return {};
    last_error_ = mysql_errno(connection_.get());
    return fail(ErrorKind::database, mysql_error(connection_.get()));
  }
  // What is left is read if it comes at once, which keeps the connection.
  const Watch drain({.seconds = drain_seconds});
  Status drained = broken_ || !watch.check() ? Status(std::unexpected(Error())) : Status();
  while (drained && cells != nullptr) drained = fetch(drain);
  if (!drained) {
    shutdown(mysql_get_socket(connection_.get()), SHUT_RDWR);
    broken_ = true;
  }
  return collected;
}

Result<ResultSet> MysqlClient::run(std::string_view sql, const RunOptions& options, const Watch& watch) {
  MYSQL* const connection = connection_.get();
  last_error_ = 0;
  int failed = 0;
  Collector collector(options);
  Status done = finish(
      mysql_real_query_start(&failed, connection, sql.data(), sql.size()),
      [&](int events) { return mysql_real_query_cont(&failed, connection, events); }, watch);
  if (done && failed != 0) return failure(mysql_errno(connection), mysql_error(connection));
  if (const std::unique_ptr<MYSQL_RES, MysqlRelease> result(failed == 0 ? mysql_use_result(connection) : nullptr);
      result && done)
    done = read_rows(*result, collector, options, watch);
  if (broken_) {
    kill_query();
    connection_.reset();
  }
  if (!done && last_error_ != 0) return failure(last_error_, done.error().message);
  TRY(done);
  return collector.finish();
}

Result<std::vector<ColumnInfo>> MysqlClient::columns_of(std::string_view sql, const Watch& watch) {
  std::unique_ptr<MYSQL_STMT, MysqlRelease> statement(mysql_stmt_init(connection_.get()));
  int failed = 0;
  const Status done = finish(
      mysql_stmt_prepare_start(&failed, statement.get(), sql.data(), sql.size()),
      [&](int events) { return mysql_stmt_prepare_cont(&failed, statement.get(), events); }, watch);
  const unsigned code = mysql_stmt_errno(statement.get());
  const std::string message = mysql_stmt_error(statement.get());
  std::vector<ColumnInfo> columns;
  if (const std::unique_ptr<MYSQL_RES, MysqlRelease> shape(failed == 0 ? mysql_stmt_result_metadata(statement.get())
                                                                       : nullptr);
      shape) {
    for (const MYSQL_FIELD& field : std::span(mysql_fetch_fields(shape.get()), mysql_num_fields(shape.get())))
      columns.push_back(column_of(field.name, mysql_type_name(field), dialects::mysql));
  }
  statement.reset();
  if (broken_) connection_.reset();
  TRY(done);
  if (failed != 0) return failure(code, message);
  return columns;
}

}  // namespace martlet::db
