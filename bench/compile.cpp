// How long a metric query takes to compile, beside the guard's check of the SQL that comes out.
// Usage: bench_compile [ROUNDS]
#include <algorithm>
#include <cstdio>

#include "base/date.h"
#include "base/text.h"
#include "db/drivers/writer.h"
#include "db/worker/connection.h"
#include "loading/workspace.h"
#include "metrics/compiler.h"
#include "platform/files.h"
#include "query/calendar.h"
#include "tools/session.h"

namespace {

using namespace martlet;
using namespace martlet::metrics;
using namespace martlet::query;

constexpr std::string_view mart_text = R"(
martlet: 1
source: shop.sqlite
tables:
  regions: {key: [id], label: name}
  customers: {key: [id], label: name}
  orders: {key: [id], time: made_on, filter: name = 'completed'}
  lines: {key: [id], time: none}
joins:
  - {from: customers.parent_id, to: regions.id}
  - {from: orders.parent_id, to: customers.id}
  - {from: lines.parent_id, to: orders.id}
metrics:
  revenue: {table: lines, sql: sum(amount), time: orders.made_on}
  order_count: {table: orders, sql: count(*)}
  order_value: {formula: revenue / order_count}
)";

Status make_source(const std::string& path) {
  db::NewTable table{
      .columns = {
          {"id", "BIGINT"}, {"parent_id", "BIGINT"}, {"name", "VARCHAR"}, {"amount", "BIGINT"}, {"made_on", "DATE"}}};
  const auto writer = TRY(db::open_writer(path));
  for (const char* name : {"regions", "customers", "orders", "lines"}) {
    table.name = name;
    TRY(writer->create(table));
  }
  return {};
}

double median_microseconds(std::int64_t rounds, const auto& work) {
  std::vector<double> times;
  for (std::int64_t round = 0; round < rounds; ++round) {
    const double start = monotonic_ms();
    work();
    times.push_back((monotonic_ms() - start) * 1000);
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Status measure(std::string_view title, const BoundQuestion& query, tools::Session& session, std::int64_t rounds) {
  const Date today = today_without_caller(session.mart());
  const auto compiled = compile(query, session.policy(), today);
  if (!compiled) return bad_input(compiled.error().front().message);
  const double compiling = median_microseconds(rounds, [&] { return compile(query, session.policy(), today); });
  const double checking = median_microseconds(rounds, [&] { return session.check(compiled->sql, {}); });
  std::puts(cat("compile ", title, ": ", fixed(compiling, 0), " us, ", fixed(compiling / checking, 2),
                " times the guard's check")
                .c_str());
  return {};
}

Status run(std::int64_t rounds) {
  const auto folder = TRY(TemporaryFolder::make());
  const std::string path = path_from(folder.path(), "mart.yaml");
  TRY(make_source(path_from(folder.path(), "shop.sqlite")));
  TRY(write_file(path, mart_text));
  const auto session = TRY(TRY(loading::open_workspace(path))->session({}));
  const auto metric = [&](std::string_view name) {
    return Measure{Measure::Named{*session->mart().find_metric(name)}};
  };

  BoundQuestion query{.measures = {metric("revenue")}, .period = Period{Date::of(2025, 1, 1), Date::of(2026, 1, 1)}};
  TRY(measure("a total in a period", query, *session, rounds));
  query.groups = {{Field{Field::Entity{*session->mart().find_table("regions")}}}};
  query.order = {{{Term::OfMeasure{0}}, true}};
  query.limit = 5;
  TRY(measure("a top five along three joins", query, *session, rounds));
  query.measures.push_back(metric("order_value"));
  query.groups.push_back({.grain = TimeGrain::month});
  return measure("two grains by two groups", query, *session, rounds);
}

}  // namespace

int main(int argc, char** argv) {
  db::run_worker_if_asked(argc, argv);
  const Status status = run(std::max<std::int64_t>(1, parse_integer(argc > 1 ? argv[1] : "").value_or(2000)));
  if (!status) std::puts(status.error().describe().c_str());
  return status ? 0 : 1;
}
