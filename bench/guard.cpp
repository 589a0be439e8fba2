// The whole guard, meaning checks included, beside sqlglot with its compiled extension, on the corpus's gold queries.
// Each mart comes from `init`, and every table is given a tenant column.
#include "guard/guard.h"

#include <map>

#include "base/json.h"
#include "db/drivers/writer.h"
#include "db/worker/connection.h"
#include "loading/mart.h"
#include "platform/files.h"
#include "profile/init.h"
#include "support.h"

namespace martlet::bench {
namespace {

// The database's time is not the guard's.
struct NoLookup : meaning::Lookup {
  std::optional<bool> holds_nulls(mart::ColumnId /*column*/) override { return {}; }
  std::optional<std::vector<std::string>> values(mart::ColumnId /*column*/, std::size_t /*most*/) override {
    return {};
  }
  std::optional<std::string> time_zone() override { return "UTC"; }
};

struct Guarded {
  std::shared_ptr<const policy::Policy> policy;
  guard::Guard guard;
};

Guarded with_tenants(const std::string& source) {
  const std::string text = must(profile::init({.source = source, .open = {.sandbox = false}})).text;
  auto mart = std::make_shared<mart::Mart>(*must(loading::load_mart_text(text, "mart.yaml", {.source = source})).mart);
  for (mart::Table& table : mart->tables) {
    mart->schema.tables[std::get<std::size_t>(table.origin)].columns.push_back({"owned_by", "VARCHAR", Type::text});
    table.tenancy = {mart::Tenancy::Kind::column, table.columns.size()};
    mart::Column& column = table.columns.emplace_back();
    column.name = "owned_by";
    column.type = Type::text;
  }
  return {must(policy::Policy::make(mart, {.tenant = "mine"})), guard::Guard(*mart)};
}

Json columns_of(const mart::Mart& mart) {
  Json tables = Json::object();
  for (const mart::Table& table : mart.tables) {
    Json columns = Json::object();
    for (const mart::Column& column : table.columns)
      columns.set(column.name, is_number(column.type) ? "DOUBLE" : "TEXT");
    tables.set(table.name, columns);
  }
  return tables;
}

std::string from_script(const std::string& script, const std::string& path) {
  const auto writer = must(db::open_writer(path));
  for (const auto& statement : split(must(read_file(script)), ';')) {
    if (!trim(statement).empty()) must(writer->execute(statement));
  }
  return path;
}

// The same queries through the program, in ms for all of them, without its start. Each table's first column is its
// tenant.
double in_batch(const std::string& source, const std::string& lines, const std::string& folder) {
  Json file =
      to_json(must(mart::yaml::parse(must(profile::init({.source = source, .open = {.sandbox = false}})).text, "")));
  const auto mart = must(loading::load_mart_text(file.dump(), "mart.yaml", {.source = source})).mart;
  Json tables = Json::object();
  for (const mart::Table& table : mart->tables) {
    const mart::Column& first = table.columns.front();
    const bool suits = first.type == Type::integer || first.type == Type::text;
    tables.set(table.name, Json(file["tables"][table.name]).set("tenant", suits ? first.name : "shared"));
  }
  must(write_file(folder + "/mart.yaml", file.set("tables", tables).set("source", source).dump()));
  const std::string command = cat("build/bin/martlet check --batch --tenant 1 --mart ", shell_word(folder), " <",
                                  shell_word(folder + "/input"));
  const auto time = [&](std::size_t rounds) {
    std::string input;
    for (std::size_t round = 0; round < rounds; ++round) input += lines;
    must(write_file(folder + "/input", input));
    return median_ms(3, [&] { output_of(command + " >/dev/null"); });
  };
  must(write_file(folder + "/input", lines));
  if (output_of(command).contains(R"({"allowed": false)")) must(Status(bad_input("a query was refused in " + source)));
  const std::size_t rounds = 1 + 1'000'000 / lines.size();
  return (time(rounds + 1) - time(1)) / static_cast<double>(rounds);
}

void compare(const std::string& corpus, const std::string& name, bool sqlite) {
  const auto scratch = must(TemporaryFolder::make());
  const std::string folder = path_from(corpus, name);
  std::map<std::string, Guarded> marts;
  std::map<std::string, std::string> sources, lines;  // by database
  Json schemas = Json::object();
  Json queries = Json::array();
  for (const auto& line :
       split(trim(must(read_file(folder + (sqlite ? "/questions.jsonl" : "/queries.jsonl")))), '\n')) {
    const Json one = must(Json::parse(line));
    const std::string& db = one["db"].text();
    if (!marts.contains(db)) {
      const std::string source = sqlite ? cat(folder, "/database/", db, ".sqlite")
                                        : from_script(folder + "/schema.sql", scratch.path() + "/empty.duckdb");
      sources[db] = source;
      schemas.set(db, columns_of(marts.emplace(db, with_tenants(source)).first->second.policy->mart()));
    }
    queries.push(Json::object({{"db", db}, {"sql", one["sql"]}}));
  }
  const std::string job = scratch.path() + "/job.json";
  must(write_file(
      job,
      Json::object({{"dialect", sqlite ? "sqlite" : "duckdb"}, {"schemas", schemas}, {"queries", queries}}).dump()));
  const Json peer = must(Json::parse(output_of(
      cat(shell_word(from_environment("MARTLET_BENCH_PYTHON")), " bench/sqlglot_guard.py ", shell_word(job)))));

  NoLookup lookup;
  double theirs = 0, ours = 0, unchecked = 0;
  int count = 0;
  for (std::size_t i = 0; i < queries.items().size(); ++i) {
    if (peer.items()[i].is_null()) continue;
    const Guarded& guarded = marts.at(queries.items()[i]["db"].text());
    const std::string& sql = queries.items()[i]["sql"].text();
    const auto time = [&](bool meaning_checks) {
      return median_ms(3, [&] {
        if (!guarded.guard.check(sql, *guarded.policy, lookup, {.meaning_checks = meaning_checks}).approved)
          must(Status(bad_input("refused: " + sql)));
      });
    };
    ours += time(true);
    unchecked += time(false);
    theirs += *peer.items()[i].number();
    ++count;
    lines[queries.items()[i]["db"].text()] += Json::object({{"sql", sql}}).dump() + '\n';
  }
  double batched = 0;
  for (const auto& [db, text] : lines) batched += in_batch(sources[db], text, scratch.path());
  say(name, ": ", count, " of ", queries.items().size(), " queries that sqlglot takes; sqlglot ",
      fixed(1000 * theirs / count, 0), " us, guard ", fixed(1000 * ours / count, 1), " us, ratio ",
      fixed(theirs / ours, 0), " (", fixed(theirs / unchecked, 0), " without meaning checks, ",
      fixed(theirs / batched, 0), " through check --batch)");
}

}  // namespace
}  // namespace martlet::bench

int main(int argc, char** argv) {
  using namespace martlet::bench;
  martlet::db::run_worker_if_asked(argc, argv);
  const std::string corpus = from_environment("MARTLET_CORPUS");
  if (corpus.empty()) say("skipped: MARTLET_CORPUS is not set");
  if (corpus.empty()) return 0;
  for (const char* name : {"spider", "bird"}) compare(corpus, name, true);
  for (const char* name : {"tpch", "tpcds"}) compare(corpus, name, false);
}
