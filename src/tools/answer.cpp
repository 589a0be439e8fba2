// Answers, and the JSON of every result.
#include "tools/answer.h"

#include <array>
#include <cmath>
#include <utility>

#include "base/text.h"

namespace martlet::tools {
namespace {

Json with_place(Json json, sql::Span span, std::string_view sql) {
  const LineColumn at = locate(sql, span.begin);
  const bool placed = span.end > 0;
  json.set("line", placed ? Json(at.line) : Json()).set("column", placed ? Json(at.column) : Json());
  return json;
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

// JSON alone cannot tell a date from text, or a decimal from a float. It goes by the values, as SQLite has no more.
std::string_view type_of(const std::vector<Row>& rows, std::size_t column) {
  constexpr std::array<std::string_view, std::variant_size_v<Value>> names{
      "null", "boolean", "integer", "decimal", "float", "text", "date", "timestamp", "nested"};
  const auto widens = [](std::string_view from, std::string_view to) {
    return from == "null" || from == to || (from == "integer" && (to == "decimal" || to == "float"));
  };
  std::string_view type = "null";
  for (const Row& row : rows) {
    const std::string_view next = names.at(row[column].index());
    if (widens(type, next)) {
      type = next;
    } else if (!widens(next, type)) {
      return "mixed";
    }
  }
  return type;
}

void add_rows(Json& json, const ResultSet& result) {
  Json types = Json::array();
  for (std::size_t column = 0; column < result.columns.size(); ++column) types.push(type_of(result.rows, column));
  json.set("columns", result.columns).set("rows", Json::of(result.rows)).set("truncated", result.truncated);
  json.set("types", std::move(types));
}

void decline(Answer& answer, const sql::Refusal& refusal) {
  const bool for_access =
      refusal.reason == sql::Reason::access_denied || refusal.reason == sql::Reason::approval_required;
  answer.outcome = Outcome::refused;
  answer.reason = for_access                                  ? name_of(refusal.reason)
                  : refusal.reason == sql::Reason::not_select ? "write_request"
                                                              : "unsupported";
  answer.message = cat("That cannot be answered: ", refusal.message, refusal.message.ends_with('.') ? "" : ".");
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  constexpr std::array<std::string_view, 4> names{"answered", "clarify", "refused", "failed"};
  return names.at(std::to_underlying(outcome));
}

Json to_json(const std::vector<meaning::Finding>& findings, std::string_view sql) {
  Json list = Json::array();
  for (const meaning::Finding& finding : findings) {
    list.push(with_place(
        Json::object({{"code", finding.code}, {"message", finding.message}, {"suggestions", finding.suggestions}}),
        finding.span, sql));
  }
  return list;
}

Json to_json(const guard::Verdict& verdict, std::string_view sql) {
  const auto& refusal = verdict.refusal;
  std::vector<Json> checks;
  checks.reserve(verdict.checks.size());
  for (const guard::Check& check : verdict.checks) {
    checks.push_back(Json::object({{"name", check.name}, {"passed", check.passed}, {"detail", check.detail}}));
  }
  Json json = Json::object({{"allowed", verdict.approved.has_value()},
                            {"reason", refusal ? Json(name_of(refusal->reason)) : Json()},
                            {"message", refusal ? Json(refusal->message + did_you_mean(refusal->suggestions)) : Json()},
                            {"suggestions", refusal ? Json(refusal->suggestions) : Json::array()}});
  json = with_place(std::move(json), refusal ? refusal->span : sql::Span(), sql);
  json.set("sql", verdict.approved ? Json(verdict.approved->text()) : Json());
  json.set("checks", Json::array(std::move(checks))).set("findings", to_json(verdict.findings, sql));
  return json;
}

Json to_json(const QueryOutcome& outcome, std::string_view sql) {
  Json json = to_json(outcome.verdict, sql);
  add_rows(json, outcome.result);
  json.set("error", outcome.error ? Json(outcome.error->message) : Json());
  return json;
}

Json to_json(const TraceStep& step) {
  constexpr std::array<std::string_view, 3> actors{"human", "model", "code"};
  return Json::object({{"actor", actors.at(std::to_underlying(step.actor))},
                       {"step", step.step},
                       {"ms", std::round(step.ms * 1000) / 1000},
                       {"detail", step.detail}});
}

Json to_json(const Answer& answer) {
  Json json = Json::object({{"outcome", name_of(answer.outcome)},
                            {"message", answer.message},
                            {"reason", or_null(answer.reason)},
                            {"missing", answer.missing},
                            {"options", answer.options}});
  add_rows(json, answer.result);
  Json trace = Json::array();
  for (const TraceStep& step : answer.trace) trace.push(to_json(step));
  json.set("sql", or_null(answer.sql))
      .set("reading", answer.reading)
      .set("notes", answer.notes)
      .set("form", answer.form)
      .set("findings", to_json(answer.findings, answer.sql));
  Json citations = Json::array();
  for (const retrieval::Section& section : answer.citations) citations.push(retrieval::to_json(section));
  json.set("citations", std::move(citations)).set("trace", std::move(trace));
  json.set("cost", answer.cost ? llm::to_json(*answer.cost) : Json());
  return json;
}

Answer answer_with(Session& session, std::string sql, std::string_view question) {
  return answer_with(session, std::move(sql), guard::Options{.question = question});
}

Answer answer_with(Session& session, std::string sql, const guard::Options& options) {
  Answer answer{.sql = std::move(sql)};
  QueryOutcome outcome = session.query(answer.sql, options);
  answer.trace.push_back({.step = "guard", .ms = outcome.guard_ms, .detail = to_json(outcome.verdict, answer.sql)});
  answer.findings = std::move(outcome.verdict.findings);
  if (outcome.verdict.refusal) {
    decline(answer, *outcome.verdict.refusal);
    return answer;
  }
  const Json detail = outcome.error ? Json::object({{"error", outcome.error->message}})
                                    : Json::object({{"rows", outcome.result.rows.size()}});
  answer.trace.push_back({.step = "database", .ms = outcome.database_ms, .detail = detail});
  if (outcome.error) {
    answer.message = cat("The query failed: ", outcome.error->message);
    return answer;
  }
  if (!outcome.no_data.empty()) {
    answer.outcome = Outcome::refused;
    answer.reason = "no_data";
    answer.message = std::move(outcome.no_data);
    answer.findings.clear();
    return answer;
  }
  answer.outcome = Outcome::answered;
  answer.result = std::move(outcome.result);
  return answer;
}

}  // namespace martlet::tools
