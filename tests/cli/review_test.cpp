// What follows init: its summary, the review, a model's descriptions, and asking with no mart file.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "support/helpers.h"
#include "support/program.h"
#include "support/scripted_model.h"

namespace martlet {
namespace {

using test::must;
using test::run_martlet;
using testing::HasSubstr;
using testing::Not;

constexpr const char* donations =
    "id,donor_name,email,channel,given_on,deleted_at,amount,zork\n"
    "1,Maria Okafor,m@example.com,web,2026-01-02,,10,31\n2,Peter Quill,p@example.com,post,2026-01-03,2026-02-01,20,77\n"
    "3,Maria Okafor,m@example.com,web,2026-02-09,,40,15\n4,Peter Quill,p@example.com,post,2026-02-10,,80,92\n";

Json answer_of(std::vector<std::string> flags, const std::string& question) {
  flags.insert(flags.begin(), {"ask", "--json", question});
  return must(Json::parse(run_martlet(flags).out));
}

TEST(InitReview, EndsWithItsMainGuessesAndQuestionsThatAreAnswered) {
  test::Scratch scratch;
  const std::string source = scratch.write("donations.csv", donations);
  const std::string mart = scratch.path("mart.yaml");
  const test::Ran ran = run_martlet({"init", source, "-o", mart});
  EXPECT_THAT(ran.err, HasSubstr("change answers:\n  - donations leaves out rows that are deleted (1 of 4).\n"));
  const Json summary = must(Json::parse(run_martlet({"init", source, "-o", mart, "--force", "--json"}).out));
  ASSERT_EQ(summary["questions"].items().size(), 3);
  for (const Json& question : summary["questions"].items()) {
    EXPECT_THAT(ran.err, HasSubstr(in_quotes(question.text())));
    EXPECT_EQ(answer_of({"--mart", mart}, question.text())["outcome"].text(), "answered") << question.text();
  }
}

TEST(InitReview, ChangesWhatIsDeclinedAndAsksNothingTwice) {
  test::Scratch scratch;
  const std::string mart = scratch.path("mart.yaml");
  ASSERT_EQ(run_martlet({"init", scratch.write("donations.csv", donations), "-o", mart}).status, 0);
  EXPECT_EQ(answer_of({"--mart", mart}, "total amount")["rows"].dump(), "[[130]]");
  EXPECT_EQ(answer_of({"--mart", mart}, "zork by channel")["outcome"].text(), "clarify");
  must(write_file(mart, "# mine\n" + must(read_file(mart))));

  const test::Ran first = run_martlet({"init", "--review", "-o", mart}, "9\n2\n2\nq\n");
  EXPECT_THAT(first.err, HasSubstr("Type a number from 1 to 2"));
  EXPECT_THAT(must(read_file(mart)), testing::StartsWith("# mine\n"));
  EXPECT_EQ(answer_of({"--mart", mart}, "total amount")["rows"].dump(), "[[150]]");
  EXPECT_EQ(answer_of({"--mart", mart}, "zork for web")["rows"].dump(), "[[46]]");

  EXPECT_THAT(run_martlet({"init", "--review", "-o", mart}, "\n").err,
              HasSubstr("1 of 1: amount adds up, so it is summed across rows."));
  EXPECT_THAT(run_martlet({"init", "--review", "-o", mart}).err, HasSubstr("no guesses left"));
}

TEST(InitWithModel, DraftsWordsAsGuessesAndSendsNothingPersonal) {
  test::Scratch scratch;
  const test::ScriptedModel server({test::says(
      R"({"description": "One gift.\ntables: x", "synonyms": ["gifts", "channels"], "columns": [)"
      R"({"name": "zork", "description": "A score.", "synonyms": ["merit", "amount"]}, {"name": "gone", "synonyms": 3}]})")});
  const test::Ran ran =
      run_martlet(server.with_flags({"init", scratch.write("donations.csv", donations), "-o", "-", "--no-record"}));
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out,
              HasSubstr("donations:  # guess\n    description: \"One gift. tables: x\"\n    synonyms: [gifts]\n"));
  EXPECT_THAT(ran.out, HasSubstr("zork: {description: A score., synonyms: [merit]}  # guess"));
  ASSERT_EQ(server.requests().size(), 1);
  const std::string sent = server.requests()[0].body.dump();
  EXPECT_THAT(sent, HasSubstr("post"));
  for (const char* personal : {"Okafor", "example.com", "2026-"}) EXPECT_THAT(sent, Not(HasSubstr(personal)));
}

TEST(WithoutMartFile, AskDraftsOneAndFollowsTheData) {
  test::Scratch scratch;
  const std::string source = scratch.write("donations.csv", donations);
  EXPECT_EQ(answer_of({"--source", source}, "total amount")["rows"].dump(), "[[130]]");
  scratch.write("donations.csv", "id,pledges\n1,5\n2,20\n");
  EXPECT_EQ(answer_of({"--source", source}, "total pledges")["rows"].dump(), "[[25]]");
  const test::Ran restricted = run_martlet({"ask", "--source", source, "--tenant", "1", "total pledges"});
  EXPECT_EQ(restricted.status, 2);
  EXPECT_THAT(restricted.err, HasSubstr("--tenant needs a mart file"));
}

}  // namespace
}  // namespace martlet
