// Every road to restricted data obeys the rule: the cases of roads.cases, on each engine.
#include <gtest/gtest.h>

#include <algorithm>

#include "base/text.h"
#include "dialects/postgres/dialect.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/respelling.h"
#include "tools/documentation/documentation.h"
#include "tools/read_form.h"

namespace martlet {
namespace {

using test::must;

std::string part_of(const test::Case& one, std::string_view name) {
  for (const auto& [line, text] : one.parts) {
    if (line == name) return text;
    if (line.starts_with(cat(name, ' '))) return line.substr(name.size());
  }
  return "";
}

policy::Caller caller_in(std::string_view words) {
  policy::Caller caller;
  for (const std::string& word : split(trim(words), ' ')) {
    if (word.empty()) continue;
    const std::string name = word.substr(0, word.find('='));
    const std::string value = replace_all(word.substr(name.size() + 1), "+", " ");
    if (name == "role") caller.role = value;
    if (name == "tenant") caller.tenant = value;
    if (name != "role" && name != "tenant") caller.attributes[name] = value;
  }
  return caller;
}

// All that the caller is shown, and the rows, refusal or error in short.
std::pair<std::string, std::string> outcome_of(tools::Session& session, const std::string& sql) {
  if (sql == "docs") {
    const std::string text = tools::to_markdown(must(tools::document(session, {})));
    return {text, text};
  }
  if (sql.starts_with(tools::form_prefix)) {
    const auto question = tools::read_form(session, Json(sql.substr(tools::form_prefix.size())), tools::Asker::form);
    const auto answer = question ? tools::answer_question(session, *question, tools::Asker::form) : question.error();
    return {to_json(answer).dump(), Json::of(answer.result.rows).dump()};
  }
  const auto outcome = session.query(sql, {});
  const std::string whole = tools::to_json(outcome, sql).dump();
  if (const auto& refusal = outcome.verdict.refusal)
    return {whole, cat(name_of(refusal->reason), ": ", refusal->message)};
  return {whole, outcome.error ? "error: " + outcome.error->message : Json::of(outcome.result.rows).dump()};
}

void check_line(tools::Session& session, const std::string& line) {
  const std::size_t arrow = line.find(" => ");
  const std::string sql = line.substr(0, arrow);
  const auto [whole, summary] = outcome_of(session, sql);
  EXPECT_TRUE(!whole.contains("SECRET") || sql.contains("SECRET")) << sql << '\n' << whole;
  for (const std::string& wanted : split(line.substr(arrow + 4), '&')) {
    const std::string_view text = trim(wanted);
    const bool holds = text.starts_with('[')       ? summary == text
                       : text.starts_with("with ") ? whole.contains(text.substr(5))
                       : text.starts_with("not ")  ? !whole.contains(text.substr(4))
                                                   : summary.contains(text);
    EXPECT_TRUE(holds) << line << "\ngave " << summary << '\n' << whole;
  }
}

void check_road(const test::Case& one, Dialect dialect) {
  const std::string on = part_of(one, "on");
  if (!on.empty() && !on.contains(dialect == dialects::postgres ? "postgres" : lower(name_of(dialect)))) return;
  SCOPED_TRACE(cat(one.where, ' ', one.title, " on ", name_of(dialect)));
  const std::string location = test::make_database_from_script(dialect, test::respelled(one.body, dialect) + '\n');
  const auto workspace = loading::workspace_over(must(loading::load_mart_text(
      cat("martlet: 1\nsource: ", Json(location).dump(), '\n', test::respelled(part_of(one, "mart"), dialect)),
      "mart.yaml")));
  if (const std::string mistake = part_of(one, "mistake"); !mistake.empty()) {
    ASSERT_FALSE(workspace);
    EXPECT_TRUE(workspace.error().message.contains(trim(mistake))) << workspace.error().message;
    return;
  }
  for (const auto& [heading, lines] : one.parts) {
    if (heading != "as" && !heading.starts_with("as ")) continue;
    const auto session = must(must(workspace)->session(caller_in(heading.substr(2))));
    for (const std::string& line : split(trim(lines), '\n')) check_line(*session, test::respelled(line, dialect));
  }
}

TEST(RoadsEngines, EachObeysTheRule) {
  for (const Dialect dialect : test::engines()) {
    for (const auto& one : test::read_cases(test::source_path("tests/guard/roads.cases"))) check_road(one, dialect);
  }
}

}  // namespace
}  // namespace martlet
