// The case files of this folder, and what must hold of every form in them.
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "loading/workspace.h"
#include "query/describe/describe.h"
#include "query/form/constructs.h"
#include "query/resolve/resolve.h"
#include "query/validate.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "tools/answer_question.h"

namespace martlet::query {
namespace {

using test::must;
using testing::HasSubstr;

std::shared_ptr<tools::Session> gym_session(const std::string& role = "owner") {
  static const auto workspace = must(loading::open_workspace(test::source_path("tests/tools/gyms/mart.yaml")));
  return must(workspace->session({role, "1", {}}));
}

std::string part_of(const test::Case& one, std::string_view name) {
  const auto found = std::ranges::find(one.parts, name, &std::pair<std::string, std::string>::first);
  return found == one.parts.end() ? "" : found->second;
}

Result<BoundQuestion> checked(const Json& form, tools::Session& session) {
  const auto bound = resolve(TRY(question_from(form)), session.policy(), *session.today());
  if (!bound) return std::unexpected(bound.error().error);
  TRY(validate(*bound, session.mart()));
  return *bound;
}

void expect_round_trips(const Question& form) {
  EXPECT_TRUE(must(parse_question(form_text(form))) == form) << form_text(form);
  EXPECT_TRUE(must(question_from(must(Json::parse(form_json(form).dump())))) == form) << form_json(form).dump();
}

void add_constructs(const Node& node, std::set<const Construct*>& seen) {
  seen.insert(node.construct);
  for (const Nodes& arguments : node.arguments) {
    for (const Node& argument : arguments) add_constructs(argument, seen);
  }
}

TEST(Forms, MeanWhatTheCasesSay) {
  const auto session = gym_session();
  std::set<std::string> paraphrases;
  for (const test::Case& one : test::read_cases(test::source_path("tests/query/forms.txt"))) {
    for (const std::string& line : split(one.body, '\n')) {
      SCOPED_TRACE(one.where + ": " + line);
      const auto bound = checked(line, *session);
      if (!bound) ADD_FAILURE() << located(bound.error());
      if (!bound) continue;
      const Question named = form_of(*bound, session->policy());
      expect_round_trips(must(question_from(line)));
      expect_round_trips(named);
      EXPECT_EQ(form_text(named), split(one.body, '\n').front());
      EXPECT_TRUE(must(checked(form_json(named), *session)) == *bound);
      EXPECT_EQ(paraphrase(*bound, session->policy()), part_of(one, "says"));
      for (const std::string& clause : split(part_of(one, "reading"), '\n')) {
        if (clause.empty()) continue;
        EXPECT_THAT(describe(*bound, session->policy()), testing::Contains(clause));
      }
    }
    EXPECT_TRUE(paraphrases.insert(part_of(one, "says")).second) << one.where;
  }
}

TEST(Forms, GiveTheRowsThatTheCasesSay) {
  const auto session = gym_session();
  for (const test::Case& one : test::read_cases(test::source_path("tests/query/forms.txt"))) {
    if (part_of(one, "rows").empty()) continue;
    const auto bound = must(checked(split(one.body, '\n').front(), *session));
    const tools::Answer answer = tools::answer_question(*session, bound, tools::Asker::form);
    EXPECT_EQ(Json::of(answer.result.rows).dump(), must(Json::parse(part_of(one, "rows"))).dump())
        << one.where << ": " << answer.message;
    EXPECT_THAT(answer.findings, testing::IsEmpty()) << one.where;
  }
}

TEST(Forms, TheCasesUseEveryKindOfConstruct) {
  std::set<const Construct*> seen;
  for (const test::Case& one : test::read_cases(test::source_path("tests/query/forms.txt"))) {
    for (const std::string& line : split(one.body, '\n')) add_constructs(must(question_from(line)).root, seen);
  }
  for (const Construct& construct : constructs())
    EXPECT_TRUE(std::ranges::contains(seen, construct.kind, &Construct::kind)) << construct.name();
}

TEST(Forms, MistakesAreNamed) {
  for (const test::Case& one : test::read_cases(test::source_path("tests/query/mistakes.txt"))) {
    const std::string role = part_of(one, "role");
    const auto session = gym_session(role.empty() ? "owner" : role);
    for (const std::string& line : split(one.body, '\n')) {
      const auto bound = checked(line, *session);
      EXPECT_THAT(bound ? "no mistake" : located(bound.error()), HasSubstr(part_of(one, "error")))
          << one.where << ": " << line;
    }
  }
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

TEST(Forms, PastAStatedSizeAreRefused) {
  const auto mistake = [](const Json& form) {
    const auto question = question_from(form);
    return question ? "" : question.error().message;
  };
  const auto nested = [](std::size_t depth) { return repeated("round(", depth) + "a" + repeated(")", depth); };
  EXPECT_EQ(mistake(nested(max_form_depth - 2)), "");
  for (const std::string& deep : {nested(max_form_depth - 1), repeated("(", 30'000), repeated("{", 30'000),
                                  "a where " + repeated("not ", 10'000) + "b", "a" + repeated(" + a", 10'000)})
    EXPECT_THAT(mistake(deep), HasSubstr("nested at most 32 deep"));
  EXPECT_THAT(mistake(repeated(" ", max_form_bytes) + "a"), HasSubstr("at most 65536 bytes"));
  EXPECT_THAT(mistake(Json::object({{"metrics", repeated("a", max_form_bytes)}})), HasSubstr("at most 65536 bytes"));
  EXPECT_THAT(mistake("a" + repeated(", a", max_list_items)), HasSubstr("limit of 64 items"));
  EXPECT_THAT(mistake("a where b in (1" + repeated(", 1", max_list_values) + ")"), HasSubstr("limit of 1000 items"));
  EXPECT_THAT(mistake("a" + repeated(", a + a + a + a + a + a", 60)), HasSubstr("at most 500 names and operators"));
  EXPECT_THAT(mistake("a\xFF"), HasSubstr("UTF-8"));
}

// The test leaves what the file should hold in the build folder.
void expect_published(const std::string& name, const std::string& content) {
  if (read_file(test::source_path("docs/" + name)).value_or("") == content) return;
  must(write_file(test::binary_path(name), content));
  ADD_FAILURE() << "docs/" << name << " is not what the code gives; copy " << test::binary_path(name);
}

TEST(Forms, ThePublishedSchemaAndGrammarAreThoseOfTheCode) {
  expect_published("question.schema.json", question_schema().dump(1) + '\n');
  expect_published("question.gbnf", question_grammar());
}

}  // namespace
}  // namespace martlet::query
