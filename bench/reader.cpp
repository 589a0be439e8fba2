// The reader: question to SQL with few names and with many, on 10 tables and on 1,000, and a cold `ask` against a cold
// `query` of its SQL. Usage: bench_reader [distinct names, default 100000]
#include "english/reader.h"
#include "base/random.h"
#include "db/drivers/writer.h"
#include "db/worker/connection.h"
#include "dialects/duckdb/dialect.h"
#include "loading/workspace.h"
#include "platform/files.h"
#include "support.h"

namespace {

using namespace martlet;
using bench::must;

constexpr std::string_view mart_text = R"(martlet: 1
source: shop.duckdb
today: 2026-01-15
tables:
  customers: {key: [id], label: name}
  orders: {key: [id], time: placed_on, columns: {channel: {values: [app, counter]}}}
joins: [{from: orders.customer_id, to: customers.id}]
metrics:
  revenue: {table: orders, sql: sum(total)}
)";

// Two words of letters alone, different for each number.
std::string name_of(std::size_t number) {
  std::string name = "Ka Lo";
  for (std::size_t place = 0; place < 5; ++place, number /= 20)
    name.insert(place % 2 == 0 ? name.size() : 2, {"bcdfghjklmnpqrstvwxz"[number % 20], "aeiou"[place]});
  return name;
}

// A shop of two tables. Any others hang from its customers and have the same columns.
std::string make_mart(const std::string& folder, std::size_t names, std::size_t tables = 2) {
  std::string rows = "id,name\n";
  for (std::size_t id = 0; id < names; ++id) rows += cat(id, ',', name_of(id), '\n');
  must(write_file(folder + "/names.csv", rows));
  const auto writer = must(db::open_writer(folder + "/shop.duckdb"));
  must(writer->execute(cat("CREATE TABLE customers AS SELECT *, ['Leeds', 'York', 'Hull'][id % 3 + 1] AS city FROM ",
                           dialects::duckdb.quote_text(folder + "/names.csv"))));
  must(writer->execute(cat("CREATE TABLE orders AS SELECT i AS id, i % ", names,
                           " AS customer_id, ['app', 'counter'][i % 2 + 1] AS channel, ",
                           "i % 97 AS total, DATE '2024-01-01' + (i % 730)::INT AS placed_on FROM range(", names * 2,
                           ") t(i)")));
  std::string listed;
  std::string joins;
  for (std::size_t table = 2; table < tables; ++table) {
    const std::string name = lower(replace_all(name_of(table), " ", "_"));
    must(writer->execute(cat("CREATE TABLE ", name,
                             " AS SELECT i AS id, i AS customer_id, 'n' || i AS name, i AS total, ",
                             "DATE '2025-01-01' AS created_on FROM range(3) t(i)")));
    listed += cat("  ", name, ": {key: [id], label: name}\n");
    joins += cat("{from: ", name, ".customer_id, to: customers.id}, ");
  }
  must(write_file(folder + "/mart.yaml", replace_all(mart_text, "joins: [", cat(listed, "joins: [", joins))));
  return folder + "/mart.yaml";
}

void time_reading(const std::string& mart, std::size_t names) {
  const auto reader = english::reader_of(must(must(loading::open_workspace(mart))->session({})));
  Random random(1);
  std::size_t declined = 0;
  std::vector<double> times;
  for (int round = 0; round < 100; ++round) {
    const std::string name = name_of(random.below(names));
    for (const std::string& question :
         {cat("revenue from ", name, " last year"), cat("How many app orders did ", lower(name), " place in Q3 '25?"),
          cat("top 5 customers by revnue in Leeds"), cat("what share of 2025 revenue came from York, by month"),
          cat("Which customers in Hull have no orders since March? Return name and city.")}) {
      times.push_back(bench::time_ms([&] { declined += reader->read(question) ? 0 : 1; }));
    }
  }
  bench::say("question to SQL, ", names, " names: median ", fixed(bench::median(times), 3),
             " ms; the slowest, which reads the names, ", fixed(std::ranges::max(times), 0), " ms; ", declined, " of ",
             times.size(), " declined");
}

void time_tables(std::size_t tables) {
  const TemporaryFolder folder = must(TemporaryFolder::make());
  const std::string path = make_mart(folder.path(), 500, tables);
  const auto reader = english::reader_of(must(must(loading::open_workspace(path))->session({})));
  const std::vector<std::string> questions{
      "revenue last year",
      "top 5 customers by revnue in Leeds",
      "How many app orders were placed in Q3 '25?",
      "what share of 2025 revenue came from York, by month",
      "average total of orders by channel",
      "best customers",
      "Which customers in Hull have no orders since March? Return name and city.",
      "What are the names and cities of the customers who have more than 2 orders, in alphabetical order?"};
  const double first = bench::time_ms([&] { std::ignore = reader->read(questions[1]); });
  std::vector<double> times;
  for (int round = 0; round < 50; ++round) {
    for (const std::string& question : questions)
      times.push_back(bench::time_ms([&] { std::ignore = reader->read(question); }));
  }
  std::ranges::sort(times);
  std::string longest;
  while (split(longest, ' ').size() < 380)
    longest += "total revenue and name of customers with no orders by channel or city over 5 ";
  bench::say("reading, ", tables, " tables: median ", fixed(bench::median(times), 2), " ms (target: 5), p99 ",
             fixed(times[times.size() * 99 / 100], 1), " ms (target: 50); the first question ", fixed(first, 0),
             " ms; the longest allowed ", fixed(bench::time_ms([&] { std::ignore = reader->read(longest); }), 0),
             " ms");
}

// The two commands take turns, so that a busy machine slows both alike.
void time_cold(const std::string& program, const std::string& mart, std::size_t names, const std::string& question) {
  const auto run = [&](std::string_view command, std::string_view words) {
    return bench::output_of(cat(bench::shell_word(program), ' ', command, " --json --mart ", bench::shell_word(mart),
                                ' ', bench::shell_word(words)));
  };
  const std::string sql = must(Json::parse(run("ask", question)))["sql"].text();
  std::vector<double> ratios;
  for (int round = 0; round < 15; ++round)
    ratios.push_back(bench::time_ms([&] { run("ask", question); }) / bench::time_ms([&] { run("query", sql); }));
  bench::say("cold ask against cold query, ", names, " names, ", in_quotes(question), ": ",
             fixed(bench::median(ratios), 2), " times (target: at most 1.5)");
}

}  // namespace

int main(int argc, char** argv) {
  db::run_worker_if_asked(argc, argv);
  const std::size_t most = argc > 1 ? parse_integer(argv[1]).value_or(1) : 100'000;
  for (const std::size_t tables : {10, 1000}) time_tables(tables);
  for (const std::size_t names : {std::size_t{500}, most}) {
    const TemporaryFolder folder = must(TemporaryFolder::make());
    const std::string mart = make_mart(folder.path(), names);
    time_reading(mart, names);
    for (const std::string& question : {cat("monthly revenue in 2025"), cat("revenue from ", name_of(7), " in 2025")})
      time_cold(folder_of(argv[0]) + "/martlet", mart, names, question);
  }
}
