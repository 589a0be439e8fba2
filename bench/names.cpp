// What finding a question's names costs on PostgreSQL: a first question against its own SQL, and the median question
// with many active tenants against that with ten.
// Usage: bench_names EMPTY_POSTGRESQL_DATABASE [orders, default 12000000] [tenants, default 1000]
#include "db/drivers/writer.h"
#include "db/worker/connection.h"
#include "english/reader.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support.h"

namespace {

using namespace martlet;
using bench::must;

constexpr std::int64_t customers = 50'000;

// Each tenant has a customer called Globex.
void make_orders(const std::string& source, std::int64_t orders, std::int64_t tenants) {
  const std::string script =
      cat("CREATE UNLOGGED TABLE customers AS SELECT i AS id, i % ", tenants, " AS org, CASE WHEN i < ", tenants,
          " THEN 'Globex ' || translate(i::text, '0123456789', 'abcdefghij') ELSE 'Firm ' || i END AS name, ",
          "(ARRAY['Leeds', 'York', 'Hull'])[i % 3 + 1] AS city FROM generate_series(0, ", customers - 1, ") i;\n",
          "CREATE UNLOGGED TABLE orders AS SELECT i AS id, i % ", customers, " % ", tenants, " AS org, i % ", customers,
          " AS customer_id, (ARRAY['Webshop', 'Kiosko'])[i % 2 + 1] AS channel, 'cu' || i % 2 AS currency, ",
          "'co' || i % 7 AS colour, 'ca' || i % 2 AS carrier, 'c' || i % 50 AS campaign, i % 100 AS amount ",
          "FROM generate_series(1, ", orders, ") i ORDER BY 2;\n",
          "CREATE INDEX ON orders (customer_id);\nCREATE INDEX ON orders (org);\nCREATE INDEX ON customers (org);\n",
          "VACUUM ANALYZE orders;\nVACUUM ANALYZE customers;");
  const auto writer = must(db::open_writer(source));
  for (const std::string& statement : split(script, '\n')) must(writer->execute(statement));
}

std::shared_ptr<tools::Workspace> open_orders(const std::string& source, std::string_view tenancy) {
  const std::string mart =
      cat("martlet: 1\nsource: x\ntables:\n  customers: {key: id, label: name", tenancy, "}\n  orders: {key: id",
          tenancy, "}\n", "joins: [{from: orders.customer_id, to: customers.id}]\n",
          "metrics: {revenue: {table: orders, sql: sum(amount)}}\n");
  return must(loading::workspace_over(must(loading::load_mart_text(mart, "mart.yaml", {.source = source}))));
}

std::string globex(std::int64_t tenant) {
  std::string name = cat(tenant);
  for (char& digit : name) digit = static_cast<char>(digit - '0' + 'a');
  return "Globex " + name;
}

tools::Answer answered(tools::Workspace& workspace, const policy::Caller& caller, const std::string& question) {
  tools::Answer answer = english::make_engine()->ask(question, must(workspace.session(caller)));
  if (answer.outcome != tools::Outcome::answered) must(Status(bad_input(cat(question, ": ", answer.message))));
  return answer;
}

void time_first_question(const std::string& source, const std::string& question) {
  std::vector<double> asked;
  std::vector<double> queried;
  for (int round = 0; round < 5; ++round) {
    const auto workspace = open_orders(source, "");
    std::string sql;
    asked.push_back(bench::time_ms([&] { sql = answered(*workspace, {}, question).sql; }));
    queried.push_back(bench::time_ms([&] { must(workspace->session({}))->query(sql, {}); }));
  }
  bench::say("first question, ", in_quotes(question), ": ", fixed(bench::median(asked), 0), " ms, and its SQL ",
             fixed(bench::median(queried), 0), " ms (target: at most twice the SQL plus 200 ms)");
}

// Tenants take turns, which is the hardest order for a cache. Each has asked once before.
double median_question_ms(const std::string& source, std::int64_t active, std::int64_t questions) {
  const auto workspace = open_orders(source, ", tenant: org");
  std::vector<double> times;
  for (std::int64_t turn = 0; turn < active + questions; ++turn) {
    const std::int64_t tenant = turn % active;
    const double ms =
        bench::time_ms([&] { answered(*workspace, {.tenant = cat(tenant)}, "revenue for " + globex(tenant)); });
    if (turn >= active) times.push_back(ms);
  }
  return bench::median(times);
}

}  // namespace

int main(int argc, char** argv) {
  db::run_worker_if_asked(argc, argv);
  const std::int64_t orders = parse_integer(argc > 2 ? argv[2] : "").value_or(12'000'000);
  const std::int64_t tenants = parse_integer(argc > 3 ? argv[3] : "").value_or(1000);
  const std::string source = argc > 1 ? argv[1] : "";
  make_orders(source, orders, tenants);
  bench::say(orders, " orders of ", customers, " customers");
  for (const std::string& question : {"revenue for " + globex(7), "revnue for " + globex(7), cat("revenue for Kiosko")})
    time_first_question(source, question);
  const double few = median_question_ms(source, 10, tenants);
  const double many = median_question_ms(source, tenants, tenants);
  bench::say("median question: ", fixed(few, 2), " ms with 10 active tenants, ", fixed(many, 2), " ms with ", tenants,
             ", ratio ", fixed(many / few, 2), " (target: at most 1.5)");
}
