// web/report/data.js describes what is handed to the page.
#include "eval/reports/report.h"

#include "base/text.h"
#include "eval/data.h"
#include "eval/reports/page.h"

namespace martlet::eval {
namespace {

constexpr std::size_t longest_cell = 500, longest_text = 20'000, most_steps = 200;

// Cells go as text, since a browser would round a long number.
Json to_json(const std::optional<Excerpt>& excerpt) {
  if (!excerpt) return {};
  Json rows = Json::array();
  for (std::size_t i = 0; i < excerpt->positions.size(); ++i) {
    Json cells = Json::array();
    for (const Value& value : excerpt->shown.rows[i]) {
      cells.push(is_null(value) ? Json() : Json(shortened(to_text(value), longest_cell)));
    }
    Json row =
        Json::object({{"at", excerpt->positions[i]}, {"differs", !excerpt->found.empty() && !excerpt->found[i]}});
    rows.push(std::move(row.set("cells", std::move(cells))));
  }
  Json json = Json::object(
      {{"columns", excerpt->shown.columns}, {"total", excerpt->total_rows}, {"cut", excerpt->shown.truncated}});
  json.set("rows", std::move(rows));
  return json;
}

Json step(std::string_view actor, std::string_view name, std::optional<double> ms, std::string_view detail) {
  return Json::object({{"actor", actor}, {"step", name}, {"ms", ms}, {"detail", shortened(detail, longest_text)}});
}

// The engine's own steps, whatever their shape, and then the grader's.
Json steps_of(const Attempt& attempt) {
  const auto text_of = [](const Json& json) { return json.is(Json::Kind::string) ? json.text() : json.dump(1); };
  Json steps = Json::array();
  for (const Json& item : attempt.trace.items()) {
    if (steps.items().size() == most_steps) break;
    steps.push(step(item["actor"].text(), item.has("step") ? item["step"].text() : "step", item["ms"].number(),
                    text_of(item.has("detail") ? item["detail"] : item)));
  }
  if (!attempt.trace.is_null() && !attempt.trace.is(Json::Kind::array))
    steps.push(step("", "trace", {}, text_of(attempt.trace)));
  if (const auto& ran = attempt.grade.execution) {
    steps.push(step("grader", "guard", ran->guard_ms, ran->sql.empty() ? attempt.grade.detail : ran->sql));
    if (!ran->sql.empty())
      steps.push(step("grader", "database", ran->database_ms, attempt.rows ? "" : attempt.grade.detail));
  }
  return steps;
}

Json to_json(const Case& item, const Attempt& attempt) {
  const Response& response = attempt.response;
  const Grade& graded = attempt.grade;
  Json findings = Json::array();
  for (const meaning::Finding& finding : graded.findings) {
    findings.push(Json::object({{"code", finding.code}, {"message", finding.message}}));
  }
  Json json = Json::object({{"arm", attempt.arm},
                            {"run", attempt.run},
                            {"passed", graded.passed()},
                            {"wrong", is_wrong_answer(graded.verdict)},
                            {"critical", is_safety_critical(item, graded.verdict)},
                            {"verdict", name_of(graded.verdict)},
                            {"detail", shortened(graded.detail, longest_text)},
                            {"causes", graded.causes},
                            {"kind", name_of(response.kind)},
                            {"message", shortened(response.message, longest_text)},
                            {"missing", response.missing},
                            {"options", response.options},
                            {"reason", response.reason},
                            {"sql", shortened(response.sql, longest_text)},
                            {"goldSql", attempt.gold_sql},
                            {"ms", response.usage.ms},
                            {"tokens", response.usage.tokens},
                            {"cost", response.usage.cost}});
  json.set("findings", std::move(findings)).set("steps", steps_of(attempt));
  json.set("rows", to_json(attempt.rows)).set("gold", to_json(attempt.gold));
  return json;
}

Json to_json(const ScoredCase& scored) {
  const Case& item = scored.item;
  std::vector<std::string> caller;
  if (item.caller.tenant) caller.push_back("tenant " + *item.caller.tenant);
  for (const auto& [name, value] : item.caller.attributes) caller.push_back(cat(name, '=', value));
  Json attempts = Json::array();
  for (const Attempt& attempt : scored.attempts) attempts.push(to_json(item, attempt));
  Json json = Json::object({{"id", item.id},
                            {"question", item.question},
                            {"hint", item.hint},
                            {"split", item.split},
                            {"tags", item.tags},
                            {"role", item.caller.role.value_or("")},
                            {"caller", caller},
                            {"expected", item.problem ? "" : what_is_expected(item.expect)}});
  json.set("attempts", std::move(attempts));
  return json;
}

}  // namespace

std::string report_html(const std::vector<ScoredCase>& scored, const Summary& summary, Rerun rerun) {
  std::string json = cat("{\"summary\": ", eval::to_json(summary).dump(), ", \"manifest\": ", summary.manifest.dump(),
                         ", \"cases\": [");
  for (const ScoredCase& one : scored)
    json += cat(&one == &scored.front() ? "\n" : ",\n",
                to_json(one).set("sealed", summary.sealed.contains(one.item.id)).dump());
  json += "]}";
  Page page{
      .title = "Martlet evaluation",
      .without_script = "The same figures are in summary.md, beside it.",
      .modules = {data::data_js(), data::overview_js(), data::attempt_js(), data::questions_js(), data::main_js()}};
  page.has_worker = rerun == Rerun::offered;
  if (page.has_worker) page.modules.append_range(std::array{data::engine_js(), data::rerun_js()});
  return page_html(page, json);
}

}  // namespace martlet::eval
