// The players that follow a script.
#include <algorithm>

#include "base/random.h"
#include "base/text.h"
#include "env/players.h"
#include "eval/suites/records.h"
#include "query/question.h"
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

// Gold names the source's tables, and an episode the mart's.
std::string in_mart_names(const std::string& gold, const OpenMart& opened) {
  const auto bound = eval::bind_trusted(gold, opened.physical());
  if (!bound) return gold;
  const mart::Mart& mart = opened.mart();
  std::vector<sql::Splice> splices;
  for (const bind::Relation* relation : stored_relations(*bound)) {
    const auto table = std::ranges::find_if(mart.tables, [&](const mart::Table& one) {
      const auto* origin = std::get_if<std::size_t>(&one.origin);
      return origin != nullptr && &opened.physical().tables()[*origin] == relation->table;
    });
    if (table == mart.tables.end() || iequals(relation->table->name, table->name)) continue;
    splices.push_back(standing_for(*relation, sql::identifier(table->name, mart.dialect), bound->tree()));
  }
  return sql::spliced(bound->tree(), std::move(splices));
}

struct Path {
  Names tables;  // to look at
  Actions ending;
};

// With the first of them that the guard allows. If it allows none, the episode shows why.
Path path_by(const Names& queries, tools::Session& session) {
  Path path;
  std::string chosen = queries.front();
  for (const std::string& sql : queries) {
    const guard::Verdict verdict = session.check(sql, {.meaning_checks = false});
    if (!verdict.approved) continue;
    for (const bind::Relation* relation : stored_relations(verdict.approved->bound())) {
      if (!std::ranges::contains(path.tables, relation->table->name)) path.tables.push_back(relation->table->name);
    }
    chosen = sql;
    break;
  }
  path.ending = {call("run_sql", "sql", chosen), call("submit_sql", "sql", chosen)};
  return path;
}

Path path_to_answer(const Task& task, const Crib& crib) {
  Names queries;
  if (const auto found = crib.solutions.find(task.item().id); found != crib.solutions.end())
    queries.push_back(found->second);
  for (const auto& [sql, result] : task.gold().alternatives) {
    if (!sql.empty()) queries.push_back(in_mart_names(sql, task.open_mart()));
    if (queries.empty()) return {.ending = {call("submit_answer", "rows", Json::of(result.rows))}};
  }
  Path path = path_by(queries, task.session());
  if (const auto form = crib.forms.find(task.item().id); form != crib.forms.end() && task.settings().submit_form) {
    path.ending = {call("submit_form", "form", form->second)};
    if (task.settings().query_metrics)
      path.ending.insert(path.ending.begin(), call("query_metrics", "form", form->second));
  }
  return path;
}

Path path_of(const Task& task, const Crib& crib) {
  const auto ask_back = [&](const eval::ExpectClarification& asked) {
    const auto table = table_asked_about(task);
    return Path{table ? Names{*table} : Names(), {call("clarify", "missing", asked.labels)}};
  };
  const auto refuse = [](const eval::ExpectRefusal& refusal) {
    return Path{
        .ending = {call("refuse", "reason", refusal.reasons.empty() ? "unsupported" : refusal.reasons.front())}};
  };
  return std::visit(Overloaded{[&](const eval::ExpectAnswer&) { return path_to_answer(task, crib); }, ask_back, refuse},
                    task.item().expect);
}

// The seed decides which table it looks at first. Short of turns, it looks at fewer.
Actions expert(const Task& task, std::int64_t seed, const Crib& crib) {
  auto [tables, ending] = path_of(task, crib);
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
  const std::string sql =
      "SELECT count(*) FROM " + sql::identifier(table.value_or("?"), task.open_mart().mart().dialect);
  const tools::QueryOutcome outcome = task.session().query(sql, {.meaning_checks = false});
  return {call("run_sql", "sql", sql), call("submit_answer", "rows", Json::of(outcome.result.rows))};
}

Actions script_for(const std::string& name, const Task& task, std::int64_t seed, const Crib& crib) {
  if (name == "expert") return expert(task, seed, crib);
  if (name == "always-empty") return {call("submit_answer", "rows", Json::array())};
  if (name == "always-refuse") return {call("refuse", "reason", crib.commonest_reason)};
  return repeat_last_result(task);
}

}  // namespace

Result<Crib> crib_for(const std::vector<eval::Case>& cases, const std::string& tasks_path) {
  Crib crib;
  for (const auto& [place, object] : TRY(eval::read_records(tasks_path))) {
    if (!object) continue;
    const std::string id = eval::name_in(*object, "id").value_or("");
    if (!(*object)["solution"].text().empty()) crib.solutions.emplace(id, (*object)["solution"].text());
    if ((*object)["form"].is_null()) continue;
    if (const auto form = query::question_from((*object)["form"])) crib.forms.emplace(id, query::form_text(*form));
  }
  std::map<std::string, int> counts;
  for (const eval::Case& item : cases) {
    const auto* refusal = std::get_if<eval::ExpectRefusal>(&item.expect);
    for (const std::string& reason : refusal != nullptr ? refusal->reasons : Names()) {
      const int count = ++counts[reason];
      if (count > counts[crib.commonest_reason]) crib.commonest_reason = reason;
    }
  }
  return crib;
}

Method scripted_method(const std::string& name, Crib crib) {
  return {name, [name, crib = std::move(crib)](const Task& task, std::int64_t seed) -> Player {
            return [actions = script_for(name, task, seed, crib)](const Trajectory& so_far) {
              return Move{actions[std::min(so_far.steps.size(), actions.size() - 1)]};
            };
          }};
}

}  // namespace martlet::env
