// Runs queries.
#include <mariadb/mysqld_error.h>

#include <cmath>
#include <set>

#include "base/text.h"
#include "db/mysql/catalog.h"
#include "db/mysql/client.h"
#include "db/mysql/driver.h"
#include "db/statement.h"
#include "dialects/mysql/dialect.h"

namespace martlet::db {
namespace {

constexpr double housekeeping_seconds = 10;  // for statements that a live server answers at once

// Whether a warning says that the result is not all there: a list or a text that was cut, or a recursion stopped.
bool spoils_the_result(std::int64_t code) {
  constexpr std::int64_t mariadb_result_incomplete = 1931;
  return code == ER_CUT_VALUE_GROUP_CONCAT || code == ER_WARN_ALLOWED_PACKET_OVERFLOWED ||
         code == mariadb_result_incomplete;
}

class MysqlReader final : public Connection {
 public:
  explicit MysqlReader(MysqlAddress address) : client_(std::move(address)) {}

  Result<Schema> schema() override {
    TRY(begin({}));
    return read_mysql_schema(client_, Watch());
  }

  Result<std::vector<ColumnInfo>> describe(std::string_view sql) override {
    TRY(begin({}));
    return client_.columns_of(sql, Watch({.seconds = housekeeping_seconds}));
  }

  Result<ResultSet> run(std::string_view sql, const RunOptions& options) override {
    TRY(begin(options));
    TRY(check_zone(options.time_zone));
    const Watch watch(options);
    // A read-only session still lets SELECT … INTO OUTFILE write a file.
    if (lower(sql).contains("into") && TRY(client_.columns_of(sql, watch)).empty()) return not_a_query();
    Result<ResultSet> result = client_.run(sql, options, watch);
    if (!result) TRY(watch.check());
    const bool overflowed = !result && client_.last_error() == ER_DATA_OUT_OF_RANGE;
    if (client_.connected() && (overflowed || (result && client_.warning_count() > 0))) TRY(check_warnings(overflowed));
    return result;
  }

 private:
  Status connect(const Watch& watch) {
    TRY(client_.connect(watch));
    const std::string_view recursion = client_.is_mariadb() ? "max_recursive_iterations" : "cte_max_recursion_depth";
    TRY(client_.run("SET SESSION TRANSACTION READ ONLY", {}, watch));
    TRY(client_.run(cat("SET autocommit = 1, sql_select_limit = 18446744073709551615, sql_auto_is_null = 0, "
                        "lc_time_names = 'en_US', ",
                        "max_error_count = 65535, group_concat_max_len = 1073741824, ", recursion, " = 1000000"),
                    {}, watch));
    return {};
  }

  // A connection that died while idle shows it here, before the query is sent, so it is safe to try a new one. The
  // server's own timeout is for when this process is no longer there to cancel.
  Status begin(const RunOptions& options) {
    const Watch prompt({.seconds = housekeeping_seconds, .cancel = options.cancel});
    const auto set = [&] {
      const auto seconds =
          static_cast<std::int64_t>(options.seconds > 0 ? std::min(std::ceil(options.seconds) + 1, 1e6) : 0);
      return client_.run(
          cat("SET time_zone = ", dialects::mysql.quote_text(options.time_zone == "UTC" ? "+00:00" : options.time_zone),
              client_.is_mariadb() ? cat(", max_statement_time = ", seconds)
                                   : cat(", max_execution_time = ", seconds * 1000)),
          {}, prompt);
    };
    if (client_.connected() && set()) return {};
    TRY(prompt.check());
    if (const Status connected = client_.connected() ? Status() : connect(prompt); !connected) {
      client_ = MysqlClient(client_.address());
      return connected;
    }
    const auto done = set();
    if (done) return {};
    if (client_.last_error() != ER_UNKNOWN_TIME_ZONE) return std::unexpected(done.error());
    return fail(ErrorKind::database, cat("the server does not know the time zone ", options.time_zone,
                                         "; load its time zone tables with mysql_tzinfo_to_sql"));
  }

  // A server whose tables were loaded from "slim" zone files knows each zone's name, and takes it for UTC.
  Status check_zone(const std::string& zone) {
    if (zone == "UTC" || checked_zones_.contains(zone)) return {};
    for (const std::int64_t days_ago : {30, 210}) {
      const std::int64_t seconds = (now_in("UTC").micros - days_ago * micros_per_day) / micros_per_second;
      const auto shown =
          TRY(client_.run(cat("SELECT timestampdiff(SECOND, '1970-01-01', from_unixtime(", seconds, "))"), {},
                          Watch({.seconds = housekeeping_seconds})));
      if (to_text(shown.rows.at(0).at(0)) !=
          cat(Timestamp::in_zone(seconds * micros_per_second, zone).micros / micros_per_second))
        return fail(ErrorKind::database,
                    cat("the server's clock for ", zone, " is wrong; load its time zone tables again, ",
                        "from files that `zic -b fat` made"));
    }
    checked_zones_.insert(zone);
    return {};
  }

  Status check_warnings(bool overflowed) {
    const std::string mark = cat('\'', dialects::mysql_failure_mark);
    for (const Row& warning : TRY(client_.run("SHOW WARNINGS", {}, Watch({.seconds = housekeeping_seconds}))).rows) {
      const std::string message = to_text(warning.at(2));
      if (const std::size_t at = message.find(mark); overflowed && at != std::string::npos)
        return fail(ErrorKind::database, one_line(message.substr(at + mark.size())));
      if (!overflowed && spoils_the_result(parse_integer(to_text(warning.at(1))).value_or(0)))
        return fail(ErrorKind::limit, cat("the server cut the result short: ", cause_of(message)));
    }
    return {};
  }

  MysqlClient client_;
  std::set<std::string> checked_zones_;
};

Result<MakeConnection> mysql_readers(const std::string& location, const Notify& /*notify*/) {
  return [address = TRY(MysqlAddress::parse(location))] { return std::make_unique<MysqlReader>(address); };
}

}  // namespace

constexpr ServerDriver mysql_driver{dialects::mysql, "mysql mariadb", mysql_readers, mysql_writer, ""};

}  // namespace martlet::db
