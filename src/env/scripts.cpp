// The players that follow a script.
#include <algorithm>

#include "base/random.h"
#include "base/text.h"
#include "env/players.h"
#include "sql/printer.h"
#include "sql/splice.h"

namespace martlet::env {
namespace {

using Actions = std::vector<Action>;
using Names = std::vector<std::string>;

Action call(std::string tool, const std::string& argument, Json value) {
  return {std::move(tool), Json::object({{argument, std::move(value)}})};
}

// The table that shares the most words with the question; nothing for a caller who may read none.
std::optional<std::string> table_asked_about(const Task& task) {
  const std::string question = fold(task.item().question);
  const auto mentioned = [&](const std::string& word) {
    return question.contains(word.size() > 3 && word.ends_with('s') ? word.substr(0, word.size() - 1) : word);
  };
  std::optional<std::string> best;
  std::ptrdiff_t most = 0;
  for (const bind::CatalogTable& table : task.session().policy().catalog().tables()) {
    const Names words = name_words(table.name);
    const std::ptrdiff_t score = 2 * std::ranges::count_if(words, mentioned) - std::ssize(words);
    if (table.access != bind::Access::visible || (best && score <= most)) continue;
    best = table.name;
    most = score;
  }
  return best;
}

struct Solution {
  std::string sql;
  Names tables;
};

// Gold names the source's tables, and an episode the mart's.
Solution in_mart_names(const std::string& gold, const Ground& ground) {
  const auto bound = eval::bind_trusted(gold, ground.physical());
  if (!bound) return {gold};
  const mart::Mart& mart = ground.mart();
  Solution solution;
  std::vector<sql::Splice> splices;
  for (const bind::Relation* relation : stored_relations(*bound)) {
    const auto table = std::ranges::find_if(mart.tables, [&](const mart::Table& one) {
      const auto* origin = std::get_if<std::size_t>(&one.origin);
      return origin != nullptr && &ground.physical().tables()[*origin] == relation->table;
    });
    if (table == mart.tables.end()) continue;
    if (!std::ranges::contains(solution.tables, table->name)) solution.tables.push_back(table->name);
    const auto parts = relation->syntax->as<sql::NamedTable>()->parts;
    if (iequals(parts.back().text, table->name)) continue;
    std::string text = sql::identifier(table->name, mart.dialect);
    if (relation->syntax->alias.absent()) text += cat(" AS ", bound->tree().source(parts.back().span));
    splices.push_back({{parts.front().span.begin, parts.back().span.end}, std::move(text)});
  }
  solution.sql = sql::spliced(bound->tree(), std::move(splices));
  return solution;
}

struct Path {
  Names tables;  // to look at
  Actions ending;
};

Path path_to_answer(const Task& task) {
  std::optional<Solution> chosen;
  for (const auto& [sql, result] : task.gold().alternatives) {
    if (sql.empty()) return {.ending = {call("submit_answer", "rows", Json::of(result.rows))}};
    Solution solution = in_mart_names(sql, task.ground());
    const bool allowed = task.session().check(solution.sql, {.meaning_checks = false}).approved.has_value();
    if (!chosen || allowed) chosen = std::move(solution);
    if (allowed) break;
  }
  const Solution solution = chosen.value_or(Solution());
  return {solution.tables, {call("run_sql", "sql", solution.sql), call("submit_sql", "sql", solution.sql)}};
}

Path path_of(const Task& task) {
  const auto ask_back = [&](const eval::ExpectClarification& asked) {
    const auto table = table_asked_about(task);
    return Path{table ? Names{*table} : Names(), {call("clarify", "missing", asked.labels)}};
  };
  const auto refuse = [](const eval::ExpectRefusal& refusal) {
    return Path{
        .ending = {call("refuse", "reason", refusal.reasons.empty() ? "unsupported" : refusal.reasons.front())}};
  };
  return std::visit(Overloaded{[&](const eval::ExpectAnswer&) { return path_to_answer(task); }, ask_back, refuse},
                    task.item().expect);
}

// The seed decides which table it looks at first. Short of turns, it looks at fewer.
Actions expert(const Task& task, std::int64_t seed) {
  auto [tables, ending] = path_of(task);
  Actions actions;
  if (!task.settings().schema) {
    if (!tables.empty()) std::ranges::rotate(tables, tables.begin() + Random(seed).below(tables.size()));
    actions.push_back({"list_tables"});
    for (const std::string& table : tables) actions.push_back(call("describe_table", "table", table));
  }
  const std::size_t turns = task.settings().max_turns;
  if (ending.size() > turns) ending.erase(ending.begin());
  actions.resize(std::min(actions.size(), turns - ending.size()));
  actions.append_range(ending);
  return actions;
}

Actions repeat_last_result(const Task& task) {
  const auto table = table_asked_about(task);
  const std::string sql = "SELECT count(*) FROM " + sql::identifier(table.value_or("?"), task.ground().mart().dialect);
  const tools::QueryOutcome outcome = task.session().query(sql, {.meaning_checks = false});
  return {call("run_sql", "sql", sql), call("submit_answer", "rows", Json::of(outcome.result.rows))};
}

Actions script_for(const std::string& name, const Task& task, std::int64_t seed) {
  if (name == "expert") return expert(task, seed);
  if (name == "always-empty") return {call("submit_answer", "rows", Json::array())};
  if (name == "always-refuse") return {call("refuse", "reason", "unsupported")};
  return repeat_last_result(task);
}

}  // namespace

Method scripted_method(const std::string& name) {
  return {name, [name](const Task& task, std::int64_t seed) -> Player {
            return [actions = script_for(name, task, seed)](const Trajectory& so_far) {
              return Move{actions[std::min(so_far.steps.size(), actions.size() - 1)]};
            };
          }};
}

}  // namespace martlet::env
