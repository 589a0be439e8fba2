#include "teach/lesson.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "loading/mart.h"
#include "support/helpers.h"

namespace martlet::teach {
namespace {

using test::must;
using testing::HasSubstr;

// The same mart, as different people would write it.
const std::vector<std::string> marts{
    "martlet: 1\nsource: sales.csv\ntables:\n  sales: {}\n",
    "martlet: 1  # the format\nsource: sales.csv\ntables:\n  sales:",
    "\xEF\xBB\xBFmartlet: 1\r\nsource: sales.csv\r\ntables:\r\n  sales:\r\n    key: [id]\r\n# the end\r\n",
    ("---\nmartlet: 1\nsource: sales.csv\ntables:\n    sales:  # what sold\n        synonyms:\n        - deals\n\n"
     "        columns:\n            amount: {unit: USD}  # gross\n            channel:\n                values: [web, "
     "shop]\n"
     "# Figures\nmetrics:\n    revenue:\n        table: sales\n        sql: |\n            sum(amount)\n"),
    "martlet: 1\nsource: sales.csv\ntables: {sales: {synonyms: [], description: 'é {x}'}}  # short\nmetrics: {}\n",
    R"({"martlet": 1, "source": "sales.csv", "tables": {"sales": {"columns": {"amount": {"unit": "USD"}}}}})",
};

struct Taught {
  Lesson lesson;
  std::string question;  // that only it lets the reader answer
};
const std::vector<Taught> lessons{
    {{.kind = "synonym", .name = "zorbs", .of = "sales"}, "how many zorbs"},
    {{.kind = "synonym", .name = "quux", .of = "sales.amount"}, "total quux"},
    {{.kind = "synonym", .name = "blarg", .of = "sales.channel=web"}, "how many blarg sales"},
    {{.kind = "segment", .name = "frob", .table = "sales", .sql = "amount > 5 AND channel <> 'a: #b'"},
     "how many frob sales"},
    {{.kind = "metric", .name = "wibble", .table = "sales", .sql = "max(amount) - min(amount)"}, "wibble by channel"},
    {{.kind = "verified", .name = "Who's \"snark\": yes?", .sql = "SELECT count(*)\nFROM sales"},
     "Who's \"snark\": yes?"},
};

class Lessons : public testing::Test {
 protected:
  Lessons() { folder.write("sales.csv", "id,amount,channel\n1,5,web\n2,7,shop\n3,9,web\n"); }
  test::Scratch folder;
  loading::LoadOptions options;
};

bool keeps_all_of(std::string_view before, std::string_view after) {
  std::size_t kept = 0;
  for (const char c : after) kept += kept < before.size() && before[kept] == c ? 1 : 0;
  return kept == before.size();
}

TEST_F(Lessons, EachKindTakesEffectAndKeepsEveryCommentInAnyStyleOfFile) {
  for (const std::string& mart : marts) {
    for (const auto& [lesson, question] : lessons) {
      SCOPED_TRACE(cat(lesson.name, " in\n", mart));
      const auto proposal = propose(lesson, folder.write("mart.yaml", mart), options, {{question}, {"how many sales"}});
      if (lesson.of.contains('=') && !mart.contains("values:")) {
        ASSERT_FALSE(proposal);  // one value would be taken for the whole list
        EXPECT_THAT(proposal.error().message, HasSubstr("add a segment"));
        continue;
      }
      ASSERT_TRUE(proposal) << proposal.error().message;
      ASSERT_EQ(proposal->changes.size(), 1U) << proposal->text;
      EXPECT_FALSE(proposal->changes[0].was_answered);
      EXPECT_TRUE(proposal->changes[0].is_answered) << proposal->text;
      const bool turns_a_list_into_a_mapping = lesson.of.contains('=');
      EXPECT_TRUE(turns_a_list_into_a_mapping || keeps_all_of(mart, proposal->text)) << proposal->text;
      EXPECT_EQ(must(read_file(folder.path("mart.yaml"))), mart);
    }
  }
}

TEST_F(Lessons, OneThatWouldBreakTheMartIsRefusedWithItsCause) {
  const std::string path = folder.write("mart.yaml", marts[3]);
  for (const auto& [lesson, cause] :
       std::vector<Taught>{{{.kind = "synonym", .name = "x", .of = "nothing"}, "nothing"},
                           {{.kind = "metric", .name = "revenue", .table = "sales", .sql = "count(*)"}, "revenue"},
                           {{.kind = "metric", .name = "x", .table = "sales", .sql = "sum(amuont)"}, "amuont"},
                           {{.kind = "verified", .name = "x", .sql = "DELETE FROM sales"}, ""}}) {
    const auto proposal = propose(lesson, path, options, {});
    ASSERT_FALSE(proposal) << proposal->text;
    EXPECT_THAT(proposal.error().message, HasSubstr(cause));
  }
}

TEST_F(Lessons, ItsTextStaysText) {
  const std::string path = folder.write("mart.yaml", marts[0]);
  const auto proposal =
      propose({.kind = "segment", .name = "x", .table = "sales", .sql = "id = 1", .description = "a}\nroles: {b: {}}"},
              path, options, {});
  EXPECT_THAT(must(proposal).text, testing::Not(HasSubstr("\nroles")));
}

}  // namespace
}  // namespace martlet::teach
