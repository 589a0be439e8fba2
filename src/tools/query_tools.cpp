// run_sql and query_metrics.
#include <algorithm>
#include <limits>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "query/tables.h"
#include "tools/metric_request.h"
#include "tools/tool_arguments.h"
#include "tools/tool_calls.h"
#include "tools/tool_text.h"

namespace martlet::tools {
namespace {

using metrics::Obstacle;

constexpr std::size_t most_units_offered = 12;
constexpr std::size_t most_values_searched = 5000;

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
  return out + "\nMend the query and call again.";
}

// The guard looks for a misspelt value once a result is empty, which it is not where other values match.
std::vector<meaning::Finding> misspellings(const query::BoundQuestion& query, Session& session) {
  const mart::Mart& mart = session.mart();
  std::vector<meaning::Finding> findings;
  if (const auto set = mart.findings.find("unknown_value");
      set != mart.findings.end() && set->second == mart::Severity::off)
    return findings;
  for (const query::Filter& filter : query.filters) {
    const auto* test = std::get_if<query::Filter::OneOf>(&filter.test);
    if (test == nullptr || (test->values.size() == 1 && !filter.negated)) continue;
    const auto column = query::column_of(test->field, mart);
    if (!column || mart.column(*column).type != Type::text || !mart.column(*column).values.empty()) continue;
    const auto held = session.values(*column, most_values_searched);
    if (!held || held->size() == most_values_searched) continue;
    for (const Value& value : test->values | std::views::take(most_items)) {
      const std::string text = to_text(value);
      auto near = std::ranges::contains(*held, text) ? std::vector<std::string>() : nearest(text, *held);
      if (!near.empty())
        findings.push_back(
            {"unknown_value", cat(mart.full_name(*column), " does not hold ", quote_text(text)), std::move(near)});
    }
  }
  return findings;
}

ToolResult run(const ToolCall& call, metrics::Compiled query, const query::BoundQuestion& source = {}) {
  const ToolOptions& options = call.options;
  const guard::Options checks{.question = options.question,
                              .meaning_checks = options.meaning_checks,
                              .approved_by_person = !options.approved_sql.empty() && query.sql == options.approved_sql,
                              .cancel = options.cancel};
  Answer answer = answer_with(call.session, std::move(query.sql), checks);
  answer.reading = std::move(query.reading);
  answer.notes = std::move(query.notes);
  if (answer.outcome == Outcome::answered) answer.formats = std::move(query.columns);
  if (answer.outcome == Outcome::answered && options.meaning_checks && answer.findings.empty())
    answer.findings = misspellings(source, call.session);
  const bool can_be_mended = answer.reason == "unsupported";

  ToolResult result = result_of(std::move(answer), options);
  if (can_be_mended) {
    const Json& verdict = result.trace.front().detail;
    result.text = within(refusal_text(verdict), options.text_bytes);
    result.structured.set("reason", verdict["reason"]).set("options", verdict["suggestions"]);
  }
  return result;
}

void ask_about(const Obstacle& obstacle, Session& session, Answer& answer) {
  const mart::Mart& mart = session.mart();
  std::string missing = "time_window";
  std::string remedy = "Give a period.";
  if (obstacle.column && obstacle.kind == Obstacle::Kind::missing_unit) {
    missing = mart.column(*obstacle.column).name;
    remedy = cat("Filter or group by ", mart.full_name(*obstacle.column), '.');
    // Read from the caller's rows, since the mart's own list is everyone's.
    if (const auto units = session.values(*obstacle.column, most_units_offered)) answer.options.append_range(*units);
  } else if (obstacle.kind == Obstacle::Kind::ambiguous_path) {
    missing = "column";
    remedy = "Name the way before the field, as in WAY.table.column.";
    for (const mart::JoinId join : obstacle.joins) {
      if (policy::usable(session.policy().join_access(join))) answer.options.push_back(way_name(join, mart));
    }
  }
  if (std::ranges::contains(answer.missing, missing)) return;
  answer.missing.push_back(std::move(missing));
  answer.message += cat(answer.message.empty() ? "" : " ", obstacle.message, ". ", remedy);
}

Answer answer_to(const std::vector<Obstacle>& obstacles, Session& session) {
  const Obstacle& gravest = obstacles.front();
  if (gravest.kind == Obstacle::Kind::access_denied) return {Outcome::refused, gravest.message, "access_denied"};
  if (gravest.kind == Obstacle::Kind::unsupported) return {Outcome::refused, gravest.message, "unsupported"};
  Answer answer{Outcome::clarify};
  for (const Obstacle& obstacle : obstacles) ask_about(obstacle, session, answer);
  return answer;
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
  return run(call, {.sql = std::string(unfenced(sql))});
}

Result<ToolResult> query_metrics(const ToolCall& call) {
  const double started = monotonic_ms();
  const auto query = read_metric_request(call.arguments, call.session);
  if (!query) {
    if (const auto* error = std::get_if<Error>(&query.error())) return std::unexpected(*error);
    return result_of(std::get<Answer>(query.error()), call.options);
  }
  auto compiled = metrics::compile(*query, call.session.policy(), TRY(call.session.today()));
  if (!compiled) return result_of(answer_to(compiled.error(), call.session), call.options);
  TraceStep step{.step = "compile", .ms = monotonic_ms() - started, .detail = Json::object({{"sql", compiled->sql}})};
  ToolResult result = run(call, *std::move(compiled), *query);
  result.trace.insert(result.trace.begin(), std::move(step));
  return result;
}

}  // namespace martlet::tools
