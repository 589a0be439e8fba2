// Two sources that agree on all that a caller may see, and differ in all else, give that caller the same replies by
// every route. The second's mart lists its own hidden words too, and each request tries the hidden words of both.
#include <algorithm>
#include <array>
#include <filesystem>

#include "base/random.h"
#include "cafes.h"
#include "dialects/duckdb/dialect.h"
#include "dialects/mysql/dialect.h"
#include "dialects/postgres/dialect.h"
#include "dialects/trino/dialect.h"
#include "sql/rules/semantics.h"
#include "support/engines.h"
#include "support/paths.h"
#include "support/respelling.h"

namespace martlet::test {
namespace {

using Texts = std::vector<std::string>;
using Engine = std::optional<Dialect>;  // nothing for a folder of CSV files

const std::array<Texts, 2> hidden_projects{Texts{"Apollo", "Borealis"}, Texts{"Cassini", "Draconis"}};
const std::array<std::string, 2> hidden_currency{"CHF", "NOK"};

struct Sheet {
  std::string name;
  std::string header;
  std::vector<Texts> rows;  // as SQL
};

// The caller is of the tenant "acme". Other tenants are spelled much the same, and share keys and logins with it.
std::vector<Sheet> sheets_of(std::uint64_t seed, std::size_t side) {
  Random shown(seed);
  Random hidden(1000 + 2 * seed + side);
  Sheet tickets{"tickets", "id,org,project,team,hours,cost,code,currency,fee"};
  Sheet comments{"comments", "ticket_id,words"};
  Sheet members{"members", "org,login,team", {{"'acme'", "'ann'", shown.chance(50) ? "'red'" : "'blue'"}}};
  for (int id = 1; id <= 40; ++id) {
    const bool own = id <= 2 || shown.chance(50);
    Random& random = own ? shown : hidden;
    const std::string org = own ? "'acme'" : hidden.chance(50) ? "'ACME'" : "'other'";
    const std::string project = own ? shown.pick(Texts{"Website", "Billing"}) : hidden.pick(hidden_projects.at(side));
    const std::string team = id == 1 || (id != 2 && random.chance(50)) ? "'red'" : "'blue'";
    tickets.rows.push_back(
        {cat(id), org, dialects::duckdb.quote_text(project), team, cat(random.between(1, 40)),
         cat(hidden.between(1, 900)), own ? cat("'", id % 5 + 1, "'") : dialects::duckdb.quote_text(project),
         dialects::duckdb.quote_text(own ? shown.pick(Texts{"EUR", "USD"}) : hidden_currency.at(side)),
         cat(random.between(1, 90))});
    for (int n = random.between(id <= 2 ? 1 : 0, 2); n > 0; --n)
      comments.rows.push_back({cat(id), cat(random.between(1, 99))});
    if (!own) members.rows.push_back({org, "'ann'", team});
  }
  // Its key is the caller's and another tenant's, so its comments are neither's.
  tickets.rows.push_back({"50", "'acme'", "'Website'", "'red'", "1", "1", "'1'", "'EUR'", "1"});
  tickets.rows.push_back({"50", "'other'", dialects::duckdb.quote_text(hidden_projects.at(side)[0]), "'red'", "1", "1",
                          "'x'", "'EUR'", "1"});
  comments.rows.push_back({"50", cat(hidden.between(100, 999))});
  return {tickets, comments, members};
}

const std::vector<std::pair<std::string, std::string>> view_queries{
    {"long_tickets", "SELECT id, org, project, hours, cost FROM tickets WHERE hours > 5 AND CAST(code AS INTEGER) > 1"},
    {"project_totals", "SELECT project, sum(hours) AS hours, max(cost) AS dearest FROM tickets GROUP BY project"}};

std::string script_of(Dialect dialect, const std::vector<Sheet>& sheets, std::size_t side) {
  const bool postgres = dialect == dialects::postgres;
  const bool has_enums = postgres || dialect == dialects::duckdb;
  const std::string_view org = postgres                                                   ? "citext"
                               : dialect == dialects::trino || dialect == dialects::mysql ? "VARCHAR"
                                                                                          : "VARCHAR COLLATE NOCASE";
  const Texts& words = hidden_projects.at(side);
  std::string script = postgres ? "CREATE EXTENSION citext;\n" : "";
  if (has_enums)
    script += cat("CREATE TYPE project AS ENUM ('Website', '", words[0], "', 'Billing', '", words[1], "');\n");
  script +=
      cat("CREATE TABLE tickets (id INTEGER, org ", org, ", project ", has_enums ? "project" : "VARCHAR",
          ", team VARCHAR, hours INTEGER, cost INTEGER, code VARCHAR, currency VARCHAR, fee INTEGER)",
          postgres ? " PARTITION BY LIST (team)" : "", ";\nCREATE TABLE comments (ticket_id INTEGER, words INTEGER);\n",
          "CREATE TABLE members (org ", org, ", login VARCHAR, team VARCHAR);\n");
  if (postgres) {
    script +=
        "CREATE TABLE red_tickets PARTITION OF tickets FOR VALUES IN ('red');\n"
        "CREATE TABLE other_tickets PARTITION OF tickets DEFAULT;\n";
  }
  for (const Sheet& sheet : sheets) {
    Texts tuples;
    for (const Texts& row : sheet.rows) tuples.push_back(cat('(', join(row, ", "), ')'));
    script += cat("INSERT INTO ", sheet.name, " VALUES ", join(tuples, ", "), ";\n");
  }
  if (dialect != dialects::trino) script += "CREATE INDEX by_cost ON tickets (org, cost);\n";
  for (const auto& [name, query] : view_queries)
    script += cat("CREATE ", postgres && name == "project_totals" ? "MATERIALIZED " : "", "VIEW ", name, " AS ", query,
                  ";\n");
  if (!postgres) script += "CREATE VIEW red_tickets AS SELECT * FROM tickets WHERE team = 'red';\n";
  return test::respelled(script, dialect);
}

std::string mart_of(Engine engine, const std::string& source, std::size_t side) {
  const Texts& words = hidden_projects.at(side);
  const auto made = [&](const std::string& query) { return engine ? "" : cat("sql: ", Json(query).dump(), ", "); };
  return cat("martlet: 1\nname: desk\ntoday: 2026-03-01\nsource: ", Json(source).dump(), R"(
tables:
  tickets:
    key: id
    tenant: org
    columns:
      project: {values: {Website: [], Billing: [], )",
             words[0], ": [the moonshot], ", words[1], R"(: []}}
      currency: {values: [EUR, )",
             hidden_currency.at(side), R"(, USD]}
      fee: {unit: currency}
  comments: {tenant: {via: tickets}}
  members: {tenant: org}
  long_tickets: {)",
             made(view_queries[0].second), R"(tenant: org}
  project_totals: {)",
             made(view_queries[1].second), R"(tenant: shared}
  red_tickets: {)",
             made("SELECT * FROM tickets WHERE team = 'red'"), R"yaml(tenant: org}
  shares: {sql: "SELECT id, org, hours * 1000 / (SELECT sum(hours) FROM tickets) AS share FROM )yaml",
             engine ? "long_tickets" : "tickets", R"yaml(", tenant: org}
joins: [{from: comments.ticket_id, to: tickets.id}]
metrics:
  effort: {table: tickets, sql: sum(hours)}
  billed: {table: tickets, sql: sum(fee)}
roles:
  clerk: {deny: [tickets.cost]}
  member: {deny: [tickets.cost], rows: {tickets: "team IN (SELECT team FROM members WHERE login = :login)"}}
verified:
  - {question: How is )yaml",
             words[0], " going?, sql: \"SELECT count(*) FROM tickets WHERE project = '", words[0], "'\"}\n");
}

struct Request {
  std::string target;  // or the name of a tool
  Json body;
};

std::vector<Request> requests(Engine engine) {
  std::vector<Request> all{{"/v1/docs"}, {"/v1/catalog"}, {"list_tables", Json::object()}};
  // Trino has no index to order rows by, and no steady order of its own.
  Texts queries{engine == dialects::trino ? "SELECT id FROM tickets ORDER BY id" : "SELECT id FROM tickets",
                "SELECT * FROM long_tickets ORDER BY id",
                "SELECT * FROM red_tickets ORDER BY id",
                "SELECT * FROM project_totals ORDER BY project",
                "SELECT * FROM shares ORDER BY id",
                "SELECT count(*), sum(words) FROM comments",
                "SELECT dearest FROM project_totals",
                "SELECT max(CAST(code AS INTEGER)) FROM red_tickets",
                "SELECT max(typeof(project)) FROM tickets"};
  Texts questions{"which project has the fewest tickets", "tickets for every project", "billed",
                  "effort for the moonshot"};
  for (const Texts& words : hidden_projects) {
    const std::string& word = words[0];
    queries.push_back(cat("SELECT count(*) FROM tickets WHERE project = '", word, '\''));
    queries.push_back(cat("SELECT id FROM tickets WHERE project = '", word.substr(0, word.size() - 1), '\''));
    questions.append_range(Texts{cat("How is ", word, " going?"), "effort for " + lower(words[1]),
                                 cat("effort for ", words[1].substr(0, 3), words[1].substr(4))});
    Json filters = Json::array();
    filters.push(Json::object({{"field", "tickets.project"}, {"op", "="}, {"value", lower(word)}}));
    all.push_back({"query_metrics", Json::object({{"metrics", Texts{"effort"}}, {"filters", filters}})});
    all.push_back({"/v1/docs?question=" + word});
  }
  for (const std::string& sql : queries)
    all.push_back({"/v1/query", Json::object({{"sql", test::respelled(sql, engine.value_or(dialects::duckdb))}})});
  for (const std::string& question : questions) all.push_back({"/v1/ask", Json::object({{"question", question}})});
  all.push_back({"ask", Json::object({{"question", questions[0]}})});
  all.push_back({"run_sql", Json::object({{"sql", queries[3]}})});
  all.push_back({"query_metrics", Json::object({{"metrics", Texts{"billed"}}})});
  for (const char* table : {"tickets", "project_totals"})
    all.push_back({"describe_table", Json::object({{"table", table}})});
  return all;
}

// Without times and the ids of log entries.
Json comparable(const Json& json) {
  if (json.kind() == Json::Kind::array) {
    Json items = Json::array();
    for (const Json& item : json.items()) items.push(comparable(item));
    return items;
  }
  if (json.kind() != Json::Kind::object) return json;
  Json members = Json::object();
  for (const auto& [key, value] : json.members()) {
    if (key != "ms" && !key.ends_with("_ms") && key != "log_id") members.set(key, comparable(value));
  }
  return members;
}

// One of the two sources, behind the real program.
class Copy {
 public:
  Copy(Engine engine, std::uint64_t seed, std::size_t side) : engine_(engine), side_(side), source_(fill(seed)) {
    const std::string mart =
        scratch_.write("mart.yaml", test::respelled(mart_of(engine, source_, side), engine.value_or(dialects::duckdb)));
    const auto store = must(store::Store::open(scratch_.path("martlet.store")));
    for (const char* role : {"clerk", "member"})
      tokens_.push_back(must(store->add_token({role, {role, "acme", {{"login", "ann"}}}}, std::nullopt)));
    server_.emplace(Texts{binary_path("bin/martlet"), "serve", "--mart", mart});
  }

  // Gives the source. Files that are there already are written over, or for an even seed replaced.
  std::string fill(std::uint64_t seed) {
    const std::vector<Sheet> sheets = sheets_of(seed, side_);
    const auto put = [&](const std::string& name, const std::string& content) {
      const std::string written = scratch_.write(seed % 2 == 0 ? "new" : name, content);
      std::filesystem::rename(written, scratch_.path(name));
      return scratch_.path(name);
    };
    if (!engine_) {
      std::filesystem::create_directory(scratch_.path("data"));
      for (const Sheet& sheet : sheets) {
        std::string text = sheet.header + '\n';
        for (const Texts& row : sheet.rows) text += replace_all(join(row, ","), "'", "") + '\n';
        put(cat("data/", sheet.name, ".csv"), text);
      }
      return scratch_.path("data");
    }
    std::string location = make_database_from_script(*engine_, script_of(*engine_, sheets, side_));
    return location.contains("://") ? location
                                    : put("data" + location.substr(location.rfind('.')), must(read_file(location)));
  }

  [[nodiscard]] Engine engine() const { return engine_; }

  [[nodiscard]] std::string reply(std::size_t caller, const Request& request) const {
    const User user{server_->port(), tokens_[caller]};
    const Json json = !request.target.starts_with('/') ? user.mcp(request.target, request.body)
                      : request.body.is_null()         ? user.get(request.target)
                                                       : user.post(request.target, request.body);
    const std::string text = comparable(json).dump();
    // In Trino and MySQL, each copy is a schema of its own name.
    return engine_ == dialects::trino || engine_ == dialects::mysql
               ? replace_all(text, source_.substr(source_.rfind('/') + 1), "copy")
               : text;
  }

 private:
  Engine engine_;
  std::size_t side_;
  Scratch scratch_;
  std::string source_;
  Texts tokens_;
  std::optional<ServerProcess> server_;
};

void expect_same_replies(const Copy& first, const Copy& second, std::size_t caller) {
  std::size_t with_rows = 0;
  for (const Request& request : requests(first.engine())) {
    const std::string reply = first.reply(caller, request);
    const std::string other = second.reply(caller, request);
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(reply, other).in1 - reply.begin());
    const std::size_t from = same - std::min<std::size_t>(same, 100);
    EXPECT_EQ(reply.substr(from, 300), other.substr(from, 300)) << request.target << ' ' << request.body.dump();
    with_rows += reply.contains("\"rows\": [[") ? 1 : 0;
  }
  EXPECT_GE(with_rows, 10U);
}

TEST(TwoCopiesEngines, GiveACallerTheSameRepliesByEveryRoute) {
  std::vector<Engine> all(std::from_range, engines());
  if (all.size() > 1) all.emplace_back();
  for (const Engine engine : all) {
    const bool is_server = engine && !(*engine)->semantics.in_process;
    std::optional<Copy> first;
    for (std::uint64_t seed = 0; seed < (is_server ? 1U : 3U); ++seed) {
      SCOPED_TRACE(cat(engine ? name_of(*engine) : "CSV", ", seed ", seed));
      // Its files change under the running server, which must then agree with a new one.
      if (first) {
        first->fill(seed);
      } else {
        first.emplace(engine, seed, 0);
      }
      const Copy second(engine, seed, 1);
      expect_same_replies(*first, second, seed % 2);
      if (is_server) expect_same_replies(*first, second, 1);
    }
  }
}

}  // namespace
}  // namespace martlet::test
