// A model writes the form, and in `auto` it and the reader check each other.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "agent/cross_check.h"
#include "agent/fixture.h"

namespace martlet::test {
namespace {

using agent::Mode;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using tools::Outcome;

// The mart does not say that a cost adds up, so the reader offers its sum and its mean.
constexpr const char* doubtful = "cost cents";

Scene checked_by(std::vector<ModelTurn> turns) { return {std::move(turns), "openai", Mode::automatic}; }

TEST(Form, IsHeldToTheCallersNamesAndShownTheReadings) {
  Scene scene({says("```\nrevenue by products\n```")}, "openai", Mode::form);
  EXPECT_EQ(scene.ask("revenue by product").form["groups"].dump(), R"(["products"])");
  EXPECT_THAT(scene.told(0), HasSubstr("\nrevenue by products\n"));
  scene.ask("revenue by product", "clerk");
  EXPECT_THAT(scene.server.requests()[0].body["grammar"].text(), HasSubstr("\"products.cost_cents\""));
  EXPECT_THAT(scene.server.requests()[1].body.dump(), Not(HasSubstr("cost_cents")));
}

TEST(Form, IsMendedOnceAndThenLeftToTheTools) {
  Scene mended({says("revenu"), says("revenue")}, "openai", Mode::form);
  EXPECT_EQ(rows_of(mended.ask("xyzzy")), "[[16445]]");
  EXPECT_THAT(mended.told(1), HasSubstr("did you mean \"revenue\""));
  Scene in_sql({says("tools"), runs(revenue_sql, "submit_sql")}, "openai", Mode::form);
  EXPECT_EQ(in_sql.ask("xyzzy").sql, revenue_sql);
  EXPECT_EQ(Scene({says("refuse out_of_scope")}, "openai", Mode::form).ask("xyzzy").reason, "out_of_scope");
}

TEST(CrossCheck, AnswersWhereBothGetTheSameRows) {
  ASSERT_EQ(Scene({says("")}, "openai", Mode::rules).ask(doubtful).outcome, Outcome::clarify);
  Scene scene = checked_by({says("avg(products.cost_cents)")});
  const agent::Response response = scene.respond({.question = doubtful});
  EXPECT_THAT(response.answer.message, HasSubstr("$0.65"));
  EXPECT_EQ(response.engine, Mode::automatic);
  EXPECT_THAT(scene.told(0), Not(HasSubstr("readings")));
}

TEST(CrossCheck, OffersBothWhereTheyDifferAndRunsTheOneThatIsPicked) {
  for (const ModelTurn& turn :
       {says("max(sales.quantity)"), runs("SELECT max(quantity) AS most FROM sales", "submit_sql")}) {
    Scene scene = checked_by({turn});
    const agent::Response first = scene.respond({.question = doubtful});
    ASSERT_EQ(first.answer.outcome, Outcome::clarify);
    EXPECT_TRUE(first.answer.result.rows.empty());
    const std::size_t requests = scene.server.requests().size();
    const tools::Answer by_text =
        scene.respond({.question = first.answer.options.at(1), .previous = first.question}).answer;
    EXPECT_THAT(by_text.sql, HasSubstr("quantity"));
    EXPECT_EQ(scene.respond({.question = "2", .conversation = first.conversation}).answer.sql, by_text.sql);
    EXPECT_EQ(scene.respond({.question = "1", .conversation = first.conversation}).engine, Mode::rules);
    EXPECT_EQ(scene.server.requests().size(), requests);
  }
}

TEST(CrossCheck, AnswersFromTheModelAloneOnlyIfTheChecksPass) {
  EXPECT_THAT(checked_by({says("revenue")}).ask("xyzzy plugh").notes, Contains(agent::model_wrote_note));
  for (const ModelTurn& turn :
       {runs("SELECT count(*) FROM sales", "submit_sql"), says("list products where products.id = 999")})
    EXPECT_EQ(checked_by({turn}).ask("xyzzy plugh").outcome, Outcome::clarify);
  EXPECT_EQ(checked_by({says("list sales show sales.id")}).ask("xyzzy quantity plugh").outcome, Outcome::clarify);
  EXPECT_EQ(checked_by({says("count(sales) by products.name")}).ask("xyzzy how many products plugh").outcome,
            Outcome::clarify);
  EXPECT_EQ(checked_by({says("count(sales)")}).ask("xyzzy of voided sales").outcome, Outcome::clarify);
}

TEST(CrossCheck, LeavesARealAmbiguityToThePerson) {
  EXPECT_EQ(checked_by({says("revenue by products order by revenue desc limit 10")}).ask("best products").outcome,
            Outcome::clarify);
}

TEST(CrossCheck, KeepsTheReadersOptionsWhenTheModelFails) {
  const tools::Answer answer = checked_by({answers(400)}).ask(doubtful);
  EXPECT_EQ(answer.outcome, Outcome::clarify);
  EXPECT_THAT(answer.notes, Contains(HasSubstr("HTTP 400")));
}

}  // namespace
}  // namespace martlet::test
