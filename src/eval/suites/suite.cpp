#include "eval/suites/suite.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "eval/suites/records.h"
#include "platform/files.h"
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

// It keeps what can be read of its labels, so that it counts against its own split.
Case spoilt_case(const Record& record, const Error& problem) {
  Case item{.place = record.place, .problem = problem};
  item.problem->place = record.place;
  if (!record.object) return item;
  item.id = (*record.object)["id"].text();
  item.question = (*record.object)["question"].text();
  item.split = (*record.object)["split"].text();
  item.tags = names_in(*record.object, "tags").value_or(Names());
  return item;
}

std::string short_place(const Place& place) {
  return place.line > 0 ? cat("line ", place.line) : file_name(place.file);
}

Status check_known(const Names& wanted, Names known, std::string_view what) {
  std::ranges::sort(known);
  known.erase(std::ranges::unique(known).begin(), known.end());
  for (const std::string& name : wanted) {
    if (std::ranges::contains(known, name)) continue;
    return bad_input(cat("no case has the ", what, ' ', in_quotes(name)), {}, nearest(name, known));
  }
  return {};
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

std::string hash_of(const std::vector<Case>& cases) {
  Names lines;
  for (const Case& item : cases) lines.push_back(to_json(item).dump());
  std::ranges::sort(lines);
  return sha256(join(lines, "\n"));
}

Result<Suite> read_suite(const std::string& path) {
  Suite suite{path};
  std::map<std::string, Place> first_use;
  for (const Record& record : TRY(read_records(path))) {
    auto read = record.object.and_then(case_from);
    Case item = read ? *std::move(read) : spoilt_case(record, read.error());
    item.place = record.place;
    if (trim(item.id).empty()) item.id = cat('(', short_place(item.place), ')');
    if (const auto [first, is_new] = first_use.emplace(item.id, item.place); !is_new) {
      const std::string cause =
          cat("duplicate id ", in_quotes(item.id), ", first used at ", short_place(first->second));
      item.problem = bad_input(cause, item.place).error();
      item.id += cat(" (", short_place(item.place), ')');
    }
    if (item.problem) item.cluster = item.id;
    suite.cases.push_back(std::move(item));
  }
  if (suite.cases.empty()) return bad_input("the suite has no cases", {path});
  const auto is_spoilt = [](const Case& item) { return item.problem.has_value(); };
  if (std::ranges::all_of(suite.cases, is_spoilt)) return std::unexpected(*suite.cases.front().problem);
  return suite;
}

Result<Suite> select_cases(Suite suite, const Names& splits, const Names& tags) {
  Names known_splits, known_tags;
  for (const Case& item : suite.cases) {
    known_splits.push_back(item.split);
    known_tags.append_range(item.tags);
  }
  TRY(check_known(splits, std::move(known_splits), "split"));
  TRY(check_known(tags, std::move(known_tags), "tag"));
  std::erase_if(suite.cases, [&](const Case& item) {
    if (item.problem && item.question.empty()) return false;  // an unreadable line may belong to any selection
    return (!splits.empty() && !std::ranges::contains(splits, item.split)) ||
           (!tags.empty() && std::ranges::find_first_of(item.tags, tags) == item.tags.end());
  });
  if (suite.cases.empty()) return bad_input("no case is both in those splits and has those tags");
  return suite;
}

}  // namespace martlet::eval
