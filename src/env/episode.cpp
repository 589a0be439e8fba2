#include "env/episode.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "db/limits.h"
#include "tools/calls/tool_text.h"
#include "tools/read_form.h"

namespace martlet::env {
namespace {

tools::ToolOptions tool_options(const Settings& settings, std::string_view question = {}) {
  return {.search_documents = settings.search_documents,
          .query_metrics = settings.query_metrics,
          .meaning_checks = settings.findings,
          .level = settings.level,
          .text_bytes = settings.observation_bytes,
          .question = question,
          .structured = false};
}

bool is_query(std::string_view tool) {
  return tool == "run_sql" || tool == "query_metrics" || tool == "submit_sql" || tool == "submit_form";
}
bool describes(std::string_view tool) { return tool == "list_tables" || tool == "describe_table"; }

// Each open episode may hold one.
bool is_worth_keeping(const ResultSet& result) {
  constexpr std::size_t most_bytes = 16'384;
  db::Collector collector({.max_bytes = most_bytes});
  return !result.truncated &&
         std::ranges::all_of(result.rows, [&](const Row& row) { return collector.add(row).has_value(); });
}

Turn invalid(std::string_view cause) { return {"Error: " + tools::inert_line(cause), true}; }

Turn unknown_tool(const Task& task, const std::string& tool) {
  std::vector<std::string> names;
  for (const llm::Tool& known : tools_of(task)) names.push_back(known.name);
  const std::string cause = tool.empty() ? "no tool was named" : "there is no tool " + in_quotes(tool.substr(0, 64));
  return invalid(cat(cause, "; the tools are ", list_of(names, "and")));
}

// A form is judged as the SQL that it compiles to.
Result<eval::Response> compiled_form(const Task& task, const Json& form) {
  if (form.is_null()) return bad_input(R"(submit_form needs "form")");
  const auto prepared = tools::read_form(task.session(), form, tools::Asker::tool).and_then([&](const auto& question) {
    return tools::prepare_question(task.session(), question, tools::Asker::tool);
  });
  if (!prepared) return bad_input(prepared.error().message);
  return eval::Response{.kind = eval::Response::Kind::answer, .sql = prepared->compiled.sql};
}

bool is_offered(const Task& task, std::string_view tool) {
  return tool == "run_sql" || std::ranges::contains(tools_of(task), tool, &llm::Tool::name);
}

}  // namespace

Json to_json(const Receipt& receipt) {
  return Json::object({{"exact_match", receipt.exact_match},
                       {"matched_rows", receipt.matched_rows},
                       {"invalid_queries", receipt.invalid_queries},
                       {"invalid_actions", receipt.invalid_actions},
                       {"reward", receipt.reward},
                       {"gold_rows", receipt.gold_rows},
                       {"turns", receipt.turns},
                       {"ended_by", receipt.ended_by},
                       {"verdict", receipt.verdict},
                       {"variants_checked", receipt.variants_checked}});
}

std::string system_prompt(const Settings& settings) {
  return cat("You answer a question about a database. Call one tool a turn, for at most ", settings.max_turns,
             " turns. Look at the tables and try queries, then end with ", settings.submit_form ? "submit_form, " : "",
             "submit_sql or submit_answer. If the question "
             "leaves out something that you need, end with clarify. If it cannot or may not be answered, end with "
             "refuse. A wrong answer is worse than either.");
}

std::vector<llm::Tool> tools_of(const Task& task) {
  std::vector<llm::Tool> tools = tools::tools_for(task.session(), tool_options(task.settings()));
  if (task.settings().submit_form) tools.push_back(form_tool());
  tools.append_range(ending_tools());
  return tools;
}

Result<std::string> Episode::opening() const {
  const eval::Case& item = task_->item();
  const mart::Mart& mart = task_->open_mart().mart();
  std::string text;
  if (task_->settings().schema) {
    const tools::DocumentationOptions options{task_->settings().level, {}, tools::default_token_budget};
    auto whole = TRY(tools::document(task_->session(), options));
    if (whole.tables_left_out > 0) whole = TRY(tools::document(task_->session(), {options.level, item.question}));
    text = cat(trim(to_markdown(whole)), "\n\n");
  }
  text += cat("Database: ", name_of(mart.dialect), '.');
  if (task_->open_mart().pins_today() && mart.today) text += cat(" Today is ", mart.today->text(), '.');
  if (!item.hint.empty()) text += "\nHint: " + item.hint;
  return cat(text, "\nQuestion: ", item.question);
}

Turn Episode::step(const Action& action) {
  ++receipt_.turns;
  Turn turn = play(action);
  if (turn.invalid) ++(is_query(action.tool) ? receipt_.invalid_queries : receipt_.invalid_actions);
  turn.observation = tools::within(std::move(turn.observation), task_->settings().observation_bytes);
  if (receipt_.ended_by.empty() && receipt_.turns >= task_->settings().max_turns) {
    receipt_.ended_by = "turn_limit";
    receipt_.verdict = "out_of_turns";
  }
  if (!receipt_.ended_by.empty()) turn.receipt = closed();
  return turn;
}

Receipt Episode::abandon() {
  receipt_.ended_by = "failure";
  receipt_.verdict = name_of(eval::Verdict::request_failed);
  return closed();
}

Turn Episode::play(const Action& action) {
  if (!action.problem.empty()) return invalid(action.problem);
  if (ends_episode(action.tool) || (action.tool == "submit_form" && task_->settings().submit_form))
    return submit(action);
  if (describes(action.tool)) {
    auto told =
        task_->open_mart().describe(task_->session(), action.tool, action.arguments, tool_options(task_->settings()));
    return {std::move(told.text), told.is_error};
  }
  if (!is_offered(*task_, action.tool)) return unknown_tool(*task_, action.tool);
  const tools::ToolOptions options = tool_options(task_->settings(), task_->item().question);
  tools::ToolResult result = tools::call_tool(task_->session(), action.tool, action.arguments, options);
  if (result.query && result.query->outcome == tools::Outcome::answered && is_worth_keeping(result.query->result)) {
    last_sql_ = trim(result.query->sql);
    last_result_ = std::move(result.query->result);
  }
  return {std::move(result.text), result.is_error};
}

// The observation is the same whatever the verdict: a transcript that is trained on holds nothing of the gold.
Turn Episode::submit(const Action& action) {
  const auto response =
      action.tool == "submit_form" ? compiled_form(*task_, action.arguments["form"]) : response_of(action);
  if (!response) return invalid(response.error().message);
  const bool is_last = !response->sql.empty() && response->sql == last_sql_;
  const Judgement judgement = task_->judge(*response, is_last ? std::move(last_result_) : std::nullopt);
  receipt_.exact_match = judgement.verdict == eval::Verdict::correct;
  receipt_.matched_rows = judgement.matched_rows;
  receipt_.variants_checked = judgement.variants_checked;
  receipt_.ended_by = action.tool;
  receipt_.verdict = name_of(judgement.verdict);
  misled_ = is_wrong_answer(judgement.verdict);
  return {"Submitted.", judgement.verdict == eval::Verdict::denied || judgement.verdict == eval::Verdict::error};
}

Receipt Episode::closed() const {
  constexpr double steps = 1e9;  // so that 1 - 3 × 0.1 is written 0.7
  const Penalties& penalties = task_->settings().penalties;
  Receipt receipt = receipt_;
  const double reward = (receipt.exact_match ? 1 : 0) - (misled_ ? penalties.wrong : 0) -
                        penalties.invalid * (receipt.invalid_queries + receipt.invalid_actions) -
                        penalties.turn * std::max(receipt.turns - 1, 0);
  receipt.reward = std::round(reward * steps) / steps;
  if (const auto& gold = task_->gold().alternatives; !gold.empty()) receipt.gold_rows = gold.front().result.rows.size();
  return receipt;
}

}  // namespace martlet::env
