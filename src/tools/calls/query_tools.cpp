// run_sql and query_metrics.
#include <algorithm>
#include <limits>
#include <utility>

#include "base/text.h"
#include "tools/calls/tool_arguments.h"
#include "tools/calls/tool_calls.h"
#include "tools/calls/tool_text.h"
#include "tools/read_form.h"

namespace martlet::tools {
namespace {

// Models often wrap SQL in Markdown's fence.
std::string_view unfenced(std::string_view sql) {
  constexpr std::string_view fence = "```";
  const std::size_t line_end = sql.find('\n');
  if (!sql.starts_with(fence) || !sql.ends_with(fence) || line_end == std::string_view::npos) return sql;
  return trim(sql.substr(line_end, sql.size() - fence.size() - line_end));
}

// `verdict` is the guard's step of the trace, which has the reason, place and suggestions that an Answer leaves out.
std::string refusal_text(const Json& verdict) {
  const std::string& reason = verdict["reason"].text();
  std::string out = cat("Refused (", reason, ')');
  if (!verdict["line"].is_null())
    out += cat(" at line ", verdict["line"].text(), ", column ", verdict["column"].text());
  out += cat(": ", inert_line(verdict["message"].text()));
  if (reason == "unknown_table") return out + "\nlist_tables gives the tables.";
  if (reason == "unknown_column") return out + "\ndescribe_table gives a table's columns.";
  return out + "\nMend the query and call run_sql again.";
}

Runner runner_for(const ToolCall& call) {
  return [&call](const std::string& sql) {
    const ToolOptions& options = call.options;
    return answer_with(
        call.session, sql,
        guard::Options{.question = options.question,
                       .meaning_checks = options.meaning_checks,
                       .approved_by_person = !options.approved_sql.empty() && sql == options.approved_sql,
                       .cancel = options.cancel});
  };
}

// A refusal of the guard's is told with its place and suggestions.
ToolResult result_of_query(Answer answer, const ToolOptions& options) {
  const bool can_be_mended = answer.reason == "unsupported";
  ToolResult result = result_of(std::move(answer), options);
  const auto guarded = std::ranges::find(result.trace, "guard", &TraceStep::step);
  if (can_be_mended && guarded != result.trace.end()) {
    const Json& verdict = guarded->detail;
    result.text = within(refusal_text(verdict), options.text_bytes);
    result.structured.set("reason", verdict["reason"]).set("options", verdict["suggestions"]);
  }
  return result;
}

// The arguments are the form's own keys, or else `form` holds all of it.
Result<Json> form_in(const Json& arguments) {
  Json rest = Json::object();
  for (const auto& [key, value] : arguments.members()) {
    if (key != "form" && !is_left_out(value)) rest.set(key, value);
  }
  if (is_left_out(arguments["form"])) return rest;
  if (rest.members().empty()) return arguments["form"];
  return bad_input(cat("\"form\" is the whole question, so leave out ", in_quotes(rest.members().front().first)));
}

}  // namespace

ToolResult result_of(Answer answer, const ToolOptions& options) {
  ToolResult result{.text = answer_text(answer, options.text_bytes),
                    .structured = options.structured ? answer_content(answer) : Json::object(),
                    .is_error = answer.outcome == Outcome::refused || answer.outcome == Outcome::failed,
                    .trace = std::exchange(answer.trace, {})};
  result.query = std::move(answer);
  return result;
}

Result<ToolResult> run_sql(const ToolCall& call) {
  // The guard has its own limit of size, and a reason for it.
  const std::string sql = TRY(text_of(call.arguments["sql"], "sql", std::numeric_limits<std::size_t>::max()));
  const Json& asked = call.arguments["question"];
  const std::string question = is_left_out(asked) ? "" : TRY(text_of(asked, "question"));
  ToolOptions options = call.options;
  if (options.question.empty()) options.question = question;
  return result_of_query(runner_for({call.session, call.arguments, options})(std::string(unfenced(sql))), options);
}

Result<ToolResult> query_metrics(const ToolCall& call) {
  const auto question = read_form(call.session, TRY(form_in(call.arguments)), Asker::tool);
  Answer answer = question ? answer_question(call.session, *question, Asker::tool, runner_for(call)) : question.error();
  if (answer.reason == invalid_form) return bad_input(answer.message);
  if (question && call.options.meaning_checks) add_misspellings(answer, *question, call.session);
  if (answer.outcome == Outcome::answered) answer.message.clear();  // the rows say it all
  const std::string sql =
      call.options.for_outsider && answer.outcome == Outcome::answered ? "SQL: " + inert(answer.sql) : "";
  if (sql.empty() || sql.size() > call.options.text_bytes / 2) return result_of_query(std::move(answer), call.options);
  ToolOptions options = call.options;
  options.text_bytes -= sql.size() + 1;
  ToolResult result = result_of_query(std::move(answer), options);
  result.text += '\n' + sql;
  return result;
}

}  // namespace martlet::tools
