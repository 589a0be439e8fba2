// Martlet's own time for an answer of the agent: all of it, less what the trace gives to the model and the database.
// The model is in this process, and looks a table up, runs a query and words a reply, with one repair of each.
#include "agent/assistant.h"
#include "db/drivers/writer.h"
#include "db/worker/connection.h"
#include "loading/workspace.h"
#include "platform/files.h"
#include "support.h"

namespace {

using namespace martlet;
using bench::must;

class Scripted final : public llm::Model {
 public:
  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] std::optional<double> most_usd(const llm::Request& /*request*/) const override { return 0; }

  Result<llm::Reply> complete(const llm::Request& request, const Patience& /*patience*/) override {
    return llm::Reply{.message = turns_.at(request.messages.size() / 2)};
  }

 private:
  static llm::Message call(std::string name, const char* key, const std::string& value) {
    return {.role = llm::Message::Role::assistant,
            .calls = {{name + value, name, Json::object({{key, value}}).dump()}}};
  }
  static llm::Message query(std::string_view condition) {
    return call("run_sql", "sql",
                cat("SELECT name, count(*) AS orders, sum(total_cents) AS spent FROM orders JOIN guests ON guests.id = "
                    "guest_id ",
                    condition, " GROUP BY guests.id, name ORDER BY guests.id"));
  }

  std::string name_ = "scripted";
  std::vector<llm::Message> turns_{
      call("search_documents", "query", "regular guest"),
      call("describe_table", "table", "orders"),
      query(""),
      query("WHERE status = 'paid'"),
      {.role = llm::Message::Role::assistant, .text = "Guest 1 spent $4,217.31, or 12.7% more than guest 2."},
      {.role = llm::Message::Role::assistant, .text = "All 500 have the 3 orders that [policy#1] asks."}};
};

std::string make_mart(const std::string& folder, int tables) {
  const auto writer = must(db::open_writer(folder + "/data.duckdb"));
  std::string script =
      "BEGIN; CREATE TABLE guests AS SELECT i AS id, 'Guest ' || i AS name FROM range(500) t(i);"
      "CREATE TABLE orders AS SELECT i AS id, i % 500 AS guest_id, 'paid' AS status, i % 977 AS total_cents "
      "FROM range(20000) t(i);";
  std::string text = R"(martlet: 1
source: data.duckdb
documents: policies
joins: [{from: orders.guest_id, to: guests.id}]
tables:
  guests: {key: id, label: name}
  orders: {key: id, filter: "status = 'paid'", columns: {total_cents: {unit: USD, minor_units: 2}}}
)";
  for (int table = 2; table < tables; ++table) {
    script += cat("CREATE TABLE other_", table, " (id INT, kind VARCHAR, amount INT, weight INT, made_on DATE);");
    text += cat("  other_", table, ": {key: id}\n");
  }
  must(writer->execute(script + "COMMIT"));
  must(make_folders(folder + "/policies"));
  must(write_file(folder + "/policies/policy.md", "# Policy\n\n## Regular guests\n\nA regular guest has 3 orders.\n"));
  must(write_file(folder + "/mart.yaml", text));
  return folder + "/mart.yaml";
}

double own_ms(const tools::Answer& answer) {
  if (answer.citations.empty()) must(Status(bad_input("the answer is not the scripted one: " + answer.message)));
  double ms = answer.cost->total_ms;
  for (const tools::TraceStep& step : answer.trace) ms -= step.step == "model" || step.step == "database" ? step.ms : 0;
  return ms;
}

}  // namespace

int main(int argc, char** argv) {
  db::run_worker_if_asked(argc, argv);
  for (const int tables : {10, 1000}) {
    const TemporaryFolder folder = must(TemporaryFolder::make());
    const auto session = must(must(loading::open_workspace(make_mart(folder.path(), tables)))->session({}));
    const auto assistant = must(agent::Assistant::make({.model = std::make_shared<Scripted>()}));
    std::vector<double> times;
    for (int round = 0; round < 50; ++round)
      times.push_back(
          own_ms(assistant->ask(cat("Which guests count as regular by their orders, take ", round), session)));
    bench::say("own time for an answer of 6 steps and 500 rows, ", tables, " tables: median ",
               fixed(bench::median(times), 1), " ms (target: under 20 ms); the first, which reads names and values, ",
               fixed(times[0], 0), " ms");
  }
}
