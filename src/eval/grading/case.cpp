#include "eval/grading/case.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "eval/grading/members.h"
#include "tools/caller.h"

namespace martlet::eval {
namespace {

using Names = std::vector<std::string>;

const Names column_rules{"by_position", "any_order", "extra_allowed"};
const Names match_rules{"exact", "contains"};

// The first, if none is named.
Result<std::size_t> choice_in(const Json& object, std::string_view key, const Names& choices) {
  if (object[key].is_null()) return 0;
  const auto found = std::ranges::find(choices, lower(object[key].text()));
  if (found == choices.end()) return bad_input(cat(in_quotes(key), " must be ", list_of(choices, "or")));
  return found - choices.begin();
}

Result<Expectation> answer_expected(const Json& expect, const Json& object) {
  // How to compare may also be said beside `expect`.
  const auto holder = [&](std::string_view key) -> const Json& { return expect.has(key) ? expect : object; };
  ExpectAnswer answer{.sql = TRY(names_in(expect, "sql"))};
  if (answer.sql.empty() && expect["rows"].is_null()) return bad_input("the gold \"sql\" is empty");
  if (answer.sql.empty()) answer.rows = TRY(rows_in(expect["rows"]));
  answer.contains = TRY(choice_in(holder("match"), "match", match_rules)) == 1;
  answer.rules.ordered = TRY(flag_in(holder("ordered"), "ordered"));
  answer.rules.distinct = TRY(flag_in(expect, "distinct"));
  // Some suites list the gold's column names under this key, and names are not compared.
  if (!expect["columns"].is(Json::Kind::array)) {
    answer.rules.columns = static_cast<RowRules::Columns>(TRY(choice_in(expect, "columns", column_rules)));
  }
  if (const Json& written = holder("tolerance")["tolerance"]; !written.is_null()) {
    const auto tolerance = parse_double(written.text());
    if (!tolerance || !(*tolerance >= 0 && *tolerance < 1)) {
      return bad_input("\"tolerance\" is relative: it must be at least 0 and below 1");
    }
    answer.rules.tolerance = *tolerance;
  }
  return answer;
}

Result<Expectation> expectation_in(const Json& object) {
  const Json& expect = object["expect"];
  const auto has = [&](std::string_view key) { return !expect[key].is_null(); };
  const bool answers = has("sql") || has("rows");
  if (std::ranges::count(std::array{answers, has("clarify"), has("refuse")}, true) != 1) {
    return bad_input("\"expect\" must hold one of sql, rows, clarify and refuse");
  }
  if (answers) return answer_expected(expect, object);
  if (expect["refuse"].is_true()) return ExpectRefusal();
  if (has("refuse")) return ExpectRefusal{TRY(names_in(expect, "refuse"))};
  if (expect["clarify"].is(Json::Kind::boolean)) return bad_input("\"clarify\" must list what is to be asked for");
  return ExpectClarification{TRY(names_in(expect, "clarify"))};
}

Json to_json(const ExpectAnswer& answer) {
  Json json = Json::object();
  if (answer.sql.empty()) json.set("rows", Json::of(answer.rows));
  if (!answer.sql.empty()) json.set("sql", answer.sql.size() == 1 ? Json(answer.sql[0]) : Json(answer.sql));
  json.set("ordered", answer.rules.ordered);
  if (answer.contains) json.set("match", "contains");
  if (answer.rules.distinct) json.set("distinct", true);
  if (answer.rules.columns != RowRules().columns) {
    json.set("columns", column_rules[std::to_underlying(answer.rules.columns)]);
  }
  if (answer.rules.tolerance != RowRules().tolerance) json.set("tolerance", answer.rules.tolerance);
  return json;
}

}  // namespace

Result<Case> case_from(const Json& object) {
  Case item;
  item.id = TRY(name_in(object, "id"));
  if (trim(item.id).empty()) return bad_input("the case has no \"id\"");
  item.question = TRY(name_in(object, "question"));
  if (!object.has("question")) return bad_input("the case has no \"question\"");
  item.hint = object["hint"].text();
  item.expect = TRY(expectation_in(object));
  item.caller = TRY(tools::caller_in(object, {}));
  item.mart = TRY(name_in(object, "mart"));
  item.split = TRY(name_in(object, "split"));
  item.tags = TRY(names_in(object, "tags"));
  item.cluster = TRY(name_in(object, "cluster"));
  if (item.cluster.empty()) item.cluster = item.id;
  return item;
}

Json to_json(const Expectation& expectation) {
  return std::visit(
      Overloaded{[](const ExpectAnswer& answer) { return to_json(answer); },
                 [](const ExpectClarification& asked) { return Json::object({{"clarify", asked.labels}}); },
                 [](const ExpectRefusal& refusal) { return Json::object({{"refuse", refusal.reasons}}); }},
      expectation);
}

std::string what_is_expected(const Expectation& expectation) {
  return std::visit(
      Overloaded{[](const ExpectAnswer&) { return std::string("it should answer"); },
                 [](const ExpectClarification& asked) { return "it should ask for " + list_of(asked.labels, "and"); },
                 [](const ExpectRefusal& refusal) {
                   return cat("it should refuse", refusal.reasons.empty() ? "" : " as ",
                              list_of(refusal.reasons, "or"));
                 }},
      expectation);
}

Json to_json(const Case& item) {
  Json json = tools::with_caller(Json::object({{"id", item.id}, {"question", item.question}}), item.caller);
  if (!item.hint.empty()) json.set("hint", item.hint);
  if (!item.mart.empty()) json.set("mart", item.mart);
  if (!item.split.empty()) json.set("split", item.split);
  if (!item.tags.empty()) json.set("tags", item.tags);
  if (item.cluster != item.id) json.set("cluster", item.cluster);
  if (!item.problem) json.set("expect", to_json(item.expect));
  return json;
}

}  // namespace martlet::eval
