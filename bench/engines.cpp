// bench_engines [TABLES [ROWS [LOCATION...]]]
// What a worker costs beside DuckDB in this process, and how long each engine takes to describe a large schema. Each
// LOCATION is an empty PostgreSQL database or Trino schema, which is filled and measured too.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/text.h"
#include "db/drivers/writer.h"
#include "db/duckdb/connection.h"
#include "db/source.h"
#include "db/worker/connection.h"
#include "dialects/trino/dialect.h"
#include "loading/database.h"
#include "platform/files.h"

namespace martlet {
namespace {

template <class T>
T must(Result<T> result) {
  if (result) return *std::move(result);
  std::puts(result.error().describe().c_str());
  std::exit(1);
}

template <class Work>
double median_ms(int rounds, Work work) {
  std::vector<double> times;
  for (int round = 0; round < rounds; ++round) {
    const double start = monotonic_ms();
    work();
    times.push_back(monotonic_ms() - start);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void report(std::string_view what, double worker_ms, double direct_ms) {
  std::puts(cat("DuckDB, ", what, ": ", fixed(worker_ms, 2), " ms in a worker, ", fixed(direct_ms, 2),
                " ms in process, ratio ", fixed(worker_ms / direct_ms, 2))
                .c_str());
}

void compare_with_direct(const std::string& path, std::int64_t rows) {
  must(must(db::open_writer(path))
           ->execute(cat("CREATE TABLE t AS SELECT range AS id, 'name ' || range % 1000 AS name, ",
                         "(range / 100)::DECIMAL(18, 2) AS amount FROM range(", rows, ")")));
  const auto direct = [&] { return must(db::DuckdbConnection::open({path, true})); };
  const auto confined = [&] { return must(loading::open_database({path})); };
  report("opening (a worker loads the library too)", median_ms(5, [&] { must(confined()->run("SELECT 1", {})); }),
         median_ms(5, [&] { must(direct().query("SELECT 1")); }));
  db::DuckdbConnection connection = direct();
  const auto database = confined();
  const auto compare = [&](std::string_view what, int rounds, std::string_view sql) {
    report(what, median_ms(rounds, [&] { must(database->run(sql, {.max_bytes = SIZE_MAX})); }),
           median_ms(rounds, [&] { must(connection.query(sql, {.max_bytes = SIZE_MAX})); }));
  };
  compare("one row", 201, "SELECT * FROM t WHERE id = 7");
  compare(cat("a sum over ", rows, " rows"), 21, "SELECT name, sum(amount) FROM t GROUP BY name");
  compare(cat("fetching ", rows, " rows"), 3, "SELECT * FROM t");
}

Dialect fill_with_tables(const std::string& location, std::int64_t tables) {
  const auto writer = must(db::open_writer(location));
  const bool has_keys = writer->dialect() != dialects::trino;
  for (std::int64_t n = 0; n < tables; ++n) {
    std::string columns = cat("id BIGINT", has_keys ? " PRIMARY KEY" : "", ", parent BIGINT");
    if (has_keys && n > 0) columns += cat(" REFERENCES t", n - 1, " (id)");
    for (int column = 0; column < 10; ++column) columns += cat(", c", column, " VARCHAR");
    must(writer->execute(cat("CREATE TABLE t", n, " (", columns, ")")));
  }
  return writer->dialect();
}

void time_schema(const std::string& location, std::int64_t tables) {
  const Dialect dialect = fill_with_tables(location, tables);
  const auto read = [&] { must(must(loading::open_database({location}))->schema()); };
  const double first = median_ms(1, read), again = median_ms(3, read);
  std::puts(cat(name_of(dialect), ", opening and the schema of ", tables, " tables: ", fixed(first, 0), " ms, and ",
                fixed(again, 0), " ms on opening it again")
                .c_str());
}

}  // namespace
}  // namespace martlet

int main(int argc, char** argv) {
  using namespace martlet;
  db::run_worker_if_asked(argc, argv);
  const std::int64_t tables = parse_integer(argc > 1 ? argv[1] : "").value_or(1000);
  const std::int64_t rows = parse_integer(argc > 2 ? argv[2] : "").value_or(1'000'000);
  const TemporaryFolder folder = must(TemporaryFolder::make());
  setenv("MARTLET_CACHE", folder.path().c_str(), 1);
  compare_with_direct(folder.path() + "/rows.duckdb", rows);
  for (const char* name : {"/tables.duckdb", "/tables.sqlite"}) time_schema(folder.path() + name, tables);
  for (int i = 3; i < argc; ++i) time_schema(argv[i], tables);
}
