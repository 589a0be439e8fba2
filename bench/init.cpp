// What `martlet init` costs on large sources. Usage: bench_init [CSV_ROWS [PARQUET_ROWS [TABLES]]], from the checkout.
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "db/duckdb/connection.h"
#include "dialects/duckdb/dialect.h"
#include "platform/files.h"
#include "support.h"

namespace martlet {
namespace {

constexpr double megabyte = 1 << 20;

double resident_bytes(const std::string& process) {
  const auto fields = split(read_file(cat("/proc/", process, "/statm")).value_or(""), ' ');
  double bytes = fields.size() > 1 ? parse_double(fields[1]).value_or(0) * getpagesize() : 0;
  for (const std::string& thread : list_folder(cat("/proc/", process, "/task")).value_or(std::vector<std::string>())) {
    for (const std::string& child : split(read_file(thread + "/children").value_or(""), ' ')) {
      if (!child.empty()) bytes += resident_bytes(child);
    }
  }
  return bytes;
}

struct Cost {
  double seconds = 0;
  double peak_bytes = 0;  // of the program and its workers together
};

Result<Cost> run_martlet(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "build/bin/martlet");
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_WRONLY, 0);
  const double start = monotonic_ms();
  pid_t process = 0;
  int status = posix_spawn(&process, pointers[0], &quiet, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&quiet);
  Cost cost;
  while (process != 0 && waitpid(process, &status, WNOHANG) == 0) {
    cost.peak_bytes = std::max(cost.peak_bytes, resident_bytes(cat(process)));
    usleep(10'000);
  }
  if (status != 0) return bad_input(cat(join(arguments, " "), " failed"));
  cost.seconds = (monotonic_ms() - start) / 1000;
  return cost;
}

double stored_bytes(const std::string& path) {
  struct stat status{};
  if (!is_folder(path)) return stat(path.c_str(), &status) == 0 ? static_cast<double>(status.st_size) : 0;
  double bytes = 0;
  for (const std::string& entry : list_folder(path).value_or(std::vector<std::string>())) bytes += stored_bytes(entry);
  return bytes;
}

Status run_duckdb(const std::string& path, const std::string& script) {
  return TRY(db::DuckdbConnection::open({path})).execute(script);
}

Status write_sales(const std::string& path, std::int64_t rows) {
  TRY(make_folders(folder_of(path)));
  TRY(run_duckdb("",
                 cat("COPY (SELECT i AS sale_id, hash(i) % 100000 AS customer_id,"
                     " TIMESTAMP '2024-01-01' + to_seconds(i * 3) AS sold_at,"
                     " ['web', 'shop', 'phone'][1 + (hash(i, 1) % 3)::INT] AS channel,"
                     " ['EUR', 'USD'][1 + (hash(i, 2) % 2)::INT] AS currency, 1 + hash(i, 3) % 9 AS quantity,"
                     " ((hash(i, 4) % 50000) / 100)::DECIMAL(9, 2) AS amount, 'note ' || hash(i, 5) % 1000000 AS note"
                     " FROM range(",
                     rows, ") r(i)) TO ", dialects::duckdb.quote_text(path))));
  return {};
}

Status csv(const std::string& folder, std::int64_t rows) {
  const std::string file = folder + "/csv/sales.csv";
  TRY(write_sales(file, rows));
  const Cost init = TRY(run_martlet({"init", file, "-o", folder + "/csv.yaml"}));
  const double start = monotonic_ms();
  TRY(run_duckdb(folder + "/peer.duckdb", cat("CREATE TABLE sales AS FROM ", dialects::duckdb.quote_text(file),
                                              "; CREATE TEMP TABLE summary AS FROM (SUMMARIZE sales)")));
  const double peer = (monotonic_ms() - start) / 1000;
  bench::say("init on ", rows, " CSV rows: ", fixed(init.seconds, 1), " s, ", fixed(init.seconds / peer, 2),
             " times DuckDB's load and SUMMARIZE (", fixed(peer, 1), " s); peak memory ",
             fixed(init.peak_bytes / megabyte, 0), " MB");
  return {};
}

Status parquet(const std::string& folder, std::int64_t rows) {
  const std::string file = folder + "/parquet/sales.parquet";
  const std::string mart = folder + "/parquet.yaml";
  TRY(write_sales(file, rows));
  const double cached_before = stored_bytes(cache_folder());
  const Cost init = TRY(run_martlet({"init", file, "-o", mart}));
  const Cost query =
      TRY(run_martlet({"query", "--mart", mart, "SELECT currency, sum(amount) FROM sales GROUP BY currency"}));
  bench::say(rows, " Parquet rows (", fixed(stored_bytes(file) / megabyte, 0), " MB): cache ",
             fixed((stored_bytes(cache_folder()) - cached_before) / megabyte, 2), " MB, init ", fixed(init.seconds, 1),
             " s at a peak of ", fixed(init.peak_bytes / megabyte, 0), " MB, a grouped sum ", fixed(query.seconds, 2),
             " s");
  return {};
}

// Each table has a key, a date, a category, an amount, and a join to an earlier one.
Status many_tables(const std::string& folder, std::int64_t tables) {
  std::string script = "BEGIN;";
  for (std::int64_t table = 0; table < tables; ++table) {
    script +=
        cat("CREATE TABLE t", table, " AS SELECT i AS id, i AS t", table / 2,
            "_id, DATE '2026-01-01' AS day, 'open' AS status, 5 AS amount, 'n' || i AS name FROM range(20) r(i);");
  }
  const std::string mart = folder + "/many.yaml";
  TRY(run_duckdb(folder + "/many.duckdb", script + "COMMIT"));
  const Cost init = TRY(run_martlet({"init", folder + "/many.duckdb", "-o", mart}));
  const Cost open = TRY(run_martlet({"query", "--mart", mart, "SELECT count(*) FROM t0"}));
  bench::say("a mart of ", tables, " tables: opened and queried in ", fixed(open.seconds, 2), " s; init took ",
             fixed(init.seconds, 1), " s");
  return {};
}

Status run(std::span<char*> arguments) {
  const auto size = [&](std::size_t index, std::int64_t usual) {
    return index < arguments.size() ? parse_integer(arguments[index]).value_or(usual) : usual;
  };
  const TemporaryFolder folder = TRY(TemporaryFolder::make());
  setenv("MARTLET_CACHE", (folder.path() + "/cache").c_str(), 1);
  TRY(csv(folder.path(), size(1, 10'000'000)));
  TRY(parquet(folder.path(), size(2, 100'000'000)));
  return many_tables(folder.path(), size(3, 1'000));
}

}  // namespace
}  // namespace martlet

int main(int argc, char** argv) { martlet::bench::must(martlet::run({argv, static_cast<std::size_t>(argc)})); }
