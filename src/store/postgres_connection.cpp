// A store in PostgreSQL, in the schema `martlet`, which several servers may share.
#include <poll.h>

#include "base/text.h"
#include "db/postgres/client.h"
#include "store/connection.h"
#include "store/data.h"
#include "store/store.h"

namespace martlet::store {
namespace {

constexpr double statement_seconds = 30;
constexpr std::int64_t lock_number = 0x4d52544c;  // "MRTL"

// $1 for ? and ?1.
std::string with_dollars(std::string_view sql) {
  std::string out;
  int count = 0;
  for (std::size_t at = 0; at < sql.size(); ++at) {
    const bool numbered = at + 1 < sql.size() && is_digit(sql[at + 1]);
    out += sql[at] != '?' ? std::string(1, sql[at]) : numbered ? "$" : cat('$', ++count);
  }
  return out;
}

// Its text can hold no NUL byte, and nothing but UTF-8. A request that has either must still be logged. U+FFFF, which
// Unicode keeps for such uses, is the escape.
std::string storable(std::string_view text) {
  return replace_all(replace_all(repair_utf8(text), "\uFFFF", "\uFFFF1"), std::string(1, '\0'), "\uFFFF0");
}

std::string restored(std::string_view text) {
  return replace_all(replace_all(text, "\uFFFF0", std::string(1, '\0')), "\uFFFF1", "\uFFFF");
}

// The cause may name a host, which is not for a caller.
std::unexpected<Error> store_failure(const Error& error) {
  return with_summary("the store failed", fail(ErrorKind::database, "the store failed: " + error.message));
}

class PostgresConnection final : public Connection {
 public:
  explicit PostgresConnection(std::string location) : location_(std::move(location)) {}

  Status prepare_schema(bool create) {
    return atomically([&]() -> Status {
      const Fields found =
          TRY(run("SELECT to_regnamespace('martlet') IS NOT NULL, to_regclass('martlet.store_format') IS NOT NULL, "
                  "EXISTS (SELECT FROM pg_class WHERE relnamespace = to_regnamespace('martlet'))"))[0];
      if (found[1] == "t") {
        const std::string format = TRY(run("SELECT max(version) FROM store_format"))[0][0];
        return format == cat(format_version) ? Status() : later_format(format);
      }
      if (found[2] == "t")
        return bad_input("this database's schema `martlet` holds tables, and is not a Martlet store");
      if (!create)
        return bad_input("there is no store in this database; `martlet serve` or `martlet token add` makes one");
      return script(cat(found[0] == "t" ? "" : "CREATE SCHEMA martlet;", data::postgres_sql()));
    });
  }

  [[nodiscard]] std::string numbers_in(int parameter) const override {
    return cat("SELECT value::bigint FROM json_array_elements_text(?", parameter, "::json)");
  }

 private:
  static db::Watch watch() { return db::Watch({.seconds = statement_seconds}); }

  // An idle connection has something to read only if the server has closed it.
  Status connect() {
    if (in_transaction_)
      return client_.get() != nullptr ? Status() : fail(ErrorKind::database, "the connection was lost");
    pollfd event{client_.get() != nullptr ? PQsocket(client_.get()) : -1, POLLIN};
    if (event.fd >= 0 && poll(&event, 1, 0) == 0) return {};
    TRY(client_.connect(location_));
    // A server that stalls inside a transaction must not hold the lock against the others.
    const auto set =
        client_.execute(cat("SET search_path = martlet; SET default_transaction_isolation = 'read committed'; ",
                            "SET standard_conforming_strings = on; SET lock_timeout = ", busy_ms,
                            "; SET idle_in_transaction_session_timeout = ", busy_ms),
                        watch());
    if (!set) client_ = {};
    return set.transform([](const auto&) {});
  }

  Status script(const std::string& sql) {
    const auto done = connect().and_then([&] { return client_.execute(sql, watch()); });
    return done ? Status() : store_failure(done.error());
  }

  Result<std::vector<Fields>> execute(std::string_view sql, const Fields& parameters) override {
    Fields texts;
    std::vector<const char*> values;
    for (const std::string& parameter : parameters) texts.push_back(storable(parameter));
    for (const std::string& text : texts) values.push_back(text.c_str());
    const auto result = connect().and_then([&] {
      return client_.finish(PQsendQueryParams(client_.get(), with_dollars(sql).c_str(), static_cast<int>(values.size()),
                                              nullptr, values.data(), nullptr, nullptr, 0),
                            watch());
    });
    if (!result) return store_failure(result.error());
    std::vector<Fields> rows(PQntuples(result->get()));
    for (int row = 0; row < std::ssize(rows); ++row) {
      for (int column = 0; column < PQnfields(result->get()); ++column)
        rows[row].push_back(restored(PQgetvalue(result->get(), row, column)));
    }
    return rows;
  }

  Status begin() override {
    TRY(script("BEGIN"));
    in_transaction_ = true;
    return script(cat("SELECT pg_advisory_xact_lock(", lock_number, ')'));
  }

  Status end(bool commit) override {
    const Status done = in_transaction_ ? script(commit ? "COMMIT" : "ROLLBACK") : Status();
    in_transaction_ = false;
    return done;
  }

  std::string location_;
  db::PostgresClient client_;
  bool in_transaction_ = false;
};

}  // namespace

Result<std::unique_ptr<Connection>> open_postgres(const std::string& location, bool create) {
  TRY(db::check_postgres_location(location));
  auto connection = std::make_unique<PostgresConnection>(location);
  TRY(connection->prepare_schema(create));
  return connection;
}

}  // namespace martlet::store
