// How long a mart of many tables takes to open, up to the guard's first verdict.
// Usage: bench_open_mart [TABLES]
#include <algorithm>
#include <cstdio>

#include "base/date.h"
#include "base/text.h"
#include "db/drivers/writer.h"
#include "db/worker/connection.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/sqlite/dialect.h"
#include "loading/workspace.h"
#include "platform/files.h"
#include "tools/session.h"

namespace {

using namespace martlet;

constexpr int plain_columns = 14;  // beside the six that mean something

Status make_source(const std::string& path, int tables) {
  db::NewTable table{.columns = {{"id", "BIGINT"},
                                 {"parent_id", "BIGINT"},
                                 {"owner_id", "BIGINT"},
                                 {"state", "VARCHAR"},
                                 {"amount", "BIGINT"},
                                 {"made_on", "DATE"}},
                     .primary_key = {"id"}};
  for (int column = 0; column < plain_columns; ++column) table.columns.push_back({cat('c', column), "VARCHAR"});
  const auto writer = TRY(db::open_writer(path));
  for (int i = 0; i < tables; ++i) {
    table.name = cat('t', i);
    TRY(writer->create(table));
  }
  return {};
}

// The tables form a binary tree of joins, and each has a metric that reads its parent.
std::string mart_of(int tables, const std::string& source) {
  std::string text = cat("martlet: 1\nsource: ", source, "\ntables:\n"), joins = "joins:\n", metrics = "metrics:\n";
  for (int i = 0; i < tables; ++i) {
    text += cat("  t", i, ":\n    description: One row per thing.\n    label: c0\n    filter: state = 'open'\n",
                i % 10 == 0 ? "    time: made_on\n" : "", "    tenant: owner_id\n    columns:\n",
                "      state: {values: [open, shut]}\n      amount: {unit: USD, minor_units: 2}\n");
    if (i == 0) continue;
    joins += cat("  - {from: t", i, ".parent_id, to: t", i / 2, ".id}\n");
    metrics += cat("  m", i, ": {table: t", i, ", sql: sum(amount), where: t", i / 2, ".amount > 0}\n");
  }
  return text + joins + metrics + "default_role: clerk\nroles:\n  clerk: {deny: [t0.c1], rows: {t0: amount > 0}}\n";
}

Result<double> open_ms(const std::string& mart, int tables) {
  const double start = monotonic_ms();
  const auto session = TRY(TRY(loading::open_workspace(mart))->session({.tenant = "1"}));
  const auto verdict = session->check(cat("SELECT id FROM t", tables - 1), {});
  if (verdict.refusal) return bad_input(verdict.refusal->message);
  return monotonic_ms() - start;
}

Status measure(Dialect dialect, int tables) {
  const auto folder = TRY(TemporaryFolder::make());
  const std::string source = path_from(folder.path(), dialect == dialects::duckdb ? "many.duckdb" : "many.sqlite");
  const std::string mart = path_from(folder.path(), "mart.yaml");
  TRY(make_source(source, tables));
  TRY(write_file(mart, mart_of(tables, source)));
  // The two differ where the source's schema is cached.
  for (const std::string_view when : {"first", "second"}) {
    const std::string ms = fixed(TRY(open_ms(mart, tables)), 0);
    std::puts(cat("open a mart of ", tables, " tables on ", name_of(dialect), " and check a query, ", when,
                  " time: ", ms, " ms")
                  .c_str());
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  db::run_worker_if_asked(argc, argv);
  const int tables = std::max<int>(argc > 1 ? parse_integer(argv[1]).value_or(0) : 1000, 2);
  for (const Dialect dialect : {dialects::duckdb, dialects::sqlite}) {
    const Status measured = measure(dialect, tables);
    if (measured) continue;
    std::puts(measured.error().describe().c_str());
    return 1;
  }
  return 0;
}
