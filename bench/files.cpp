// Loading data files, against DuckDB alone. Usage: bench_files [CSV_ROWS [PARQUET_ROWS]]
#include <sys/resource.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>

#include "base/date.h"
#include "base/text.h"
#include "db/duckdb/connection.h"
#include "db/worker/connection.h"
#include "dialects/duckdb/dialect.h"
#include "ingest/snapshot/snapshot.h"
#include "loading/database.h"
#include "platform/files.h"

namespace martlet {
namespace {

void print(const std::string& line) { std::puts(line.c_str()); }

double megabytes(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? static_cast<double>(status.st_size) / 1e6 : 0;
}

Result<double> milliseconds(const auto& work) {
  const double start = monotonic_ms();
  TRY(work());
  return monotonic_ms() - start;
}

Status run_in_duckdb(const std::string& sql, const std::string& path = {}) {
  return TRY(db::DuckdbConnection::open({path})).execute(sql);
}

Status write_rows(std::int64_t rows, const std::string& path) {
  return run_in_duckdb(
      cat("COPY (SELECT i AS id, hash(i) % 50000 AS buyer, 'item ' || hash(i, 1) % 977 AS item, "
          "(hash(i, 2) % 100000 / 100)::DECIMAL(10, 2) AS price, DATE '2020-01-01' + (i % 900)::INT AS due, "
          "TIMESTAMP '2020-01-01' + to_seconds(i) AS placed, ['new', 'paid', 'sent'][i % 3 + 1] AS stage "
          "FROM range(",
          rows, ") t(i)) TO ", dialects::duckdb.quote_text(path)));
}

Status bench_csv(std::int64_t rows, const std::string& folder) {
  const db::Source source{folder + "/rows.csv"};
  TRY(write_rows(rows, source.location));
  const auto load = [&] { return ingest::snapshot_of(source, {}); };
  const double ours = TRY(milliseconds(load));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double again = TRY(milliseconds(load));
  const double peer = TRY(milliseconds([&] {
    return run_in_duckdb(cat("CREATE TABLE t AS FROM read_csv(", dialects::duckdb.quote_text(source.location), ')'),
                         folder + "/peer.duckdb");
  }));
  print(cat("CSV of ", rows, " rows: loaded in ", fixed(ours, 0), " ms, ", fixed(ours / peer, 2),
            " times DuckDB's own load (", fixed(peer, 0), " ms); peak memory ", usage.ru_maxrss / 1024, " MB"));
  print(cat("an unchanged source: its snapshot is found in ", fixed(again, 2), " ms"));
  return {};
}

Status bench_parquet(std::int64_t rows, const std::string& folder) {
  const db::Source source{folder + "/rows.parquet"};
  TRY(write_rows(rows, source.location));
  const std::string query = "SELECT stage, sum(price) FROM ";
  const double ours = TRY(milliseconds(
      [&]() -> Result<ResultSet> { return TRY(loading::open_database(source))->run(query + "rows GROUP BY 1", {}); }));
  const double peer = TRY(milliseconds(
      [&] { return run_in_duckdb(cat(query, dialects::duckdb.quote_text(source.location), " GROUP BY 1")); }));
  print(cat("Parquet of ", rows, " rows (", fixed(megabytes(source.location), 0), " MB): opened and summed in ",
            fixed(ours, 0), " ms (DuckDB alone: ", fixed(peer, 0), " ms); its snapshot is ",
            fixed(megabytes(TRY(ingest::snapshot_of(source, {})).path), 2), " MB"));
  return {};
}

Status run(std::int64_t csv_rows, std::int64_t parquet_rows) {
  const TemporaryFolder folder = TRY(TemporaryFolder::make());
  setenv("MARTLET_CACHE", (folder.path() + "/cache").c_str(), 1);
  TRY(bench_csv(csv_rows, folder.path()));
  return bench_parquet(parquet_rows, folder.path());
}

}  // namespace
}  // namespace martlet

int main(int argc, char** argv) {
  martlet::db::run_worker_if_asked(argc, argv);
  const auto size = [&](int index, std::int64_t usual) {
    return index < argc ? martlet::parse_integer(argv[index]).value_or(usual) : usual;
  };
  const martlet::Status done = martlet::run(size(1, 10'000'000), size(2, 100'000'000));
  if (!done) martlet::print(done.error().describe());
  return done ? 0 : 1;
}
