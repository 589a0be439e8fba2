// The engine around its grammar: conversations, prose, limits, callers kept apart, and columns too large to hold.
#include "rules/engine.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "base/random.h"
#include "base/text.h"
#include "rules/conversation.h"
#include "rules/fixture.h"
#include "rules/reader.h"
#include "rules/values.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "tools/sentence.h"

namespace martlet::rules {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using tools::Outcome;

std::shared_ptr<tools::Session> clinic(const policy::Caller& caller = {}) {
  return test::must(test::open_example("clinic")->session(caller));
}
tools::Answer ask(std::string_view question, const policy::Caller& caller = {}) {
  return make_engine()->ask(question, clinic(caller));
}

// Each line of a case is "what is typed => the whole question that it is taken as".
TEST(Conversation, AmendsAndSettles) {
  for (const test::Case& block : test::read_cases(test::source_path("tests/rules/clinic/conversations.txt"))) {
    Reader reader(clinic());
    Conversation conversation;
    tools::Answer answer;
    for (const std::string& line : split(trim(block.body), '\n')) {
      const std::size_t arrow = line.find(" => ");
      const std::string question = whole_question(reader, conversation, line.substr(0, arrow));
      answer = reader.answer(question);
      conversation.add(question, answer);
      EXPECT_EQ(question, arrow == std::string::npos ? line : line.substr(arrow + 4)) << block.where;
    }
    EXPECT_EQ(answer.outcome, Outcome::answered) << block.where << ": " << answer.message;
  }
}

TEST(Prose, ScalesMoneyAndFractions) {
  EXPECT_EQ(ask("list price of MRI").message, "List price: £450.00.");
  EXPECT_EQ(ask("total salary").message, "Total salary: £884,000.00.");
  EXPECT_THAT(ask("what share of doctors are in Cardiology").message, HasSubstr("33.3%"));
  EXPECT_EQ(ask("clinics by number of doctors").message, "3 rows: Riverside (2), Old Town (2) and Hillcrest (2).");
  EXPECT_EQ(ask("list doctors hired in 1999").message, "No rows match.");
}

TEST(Sentences, DoNotSayHighestTwice) {
  const ResultSet result{
      {"letter", "highest_fee"},
      {{"a", std::int64_t{2}}, {"b", std::int64_t{1}}, {"c", std::int64_t{4}}, {"d", std::int64_t{3}}}};
  EXPECT_EQ(tools::describe_result(result, std::vector<metrics::ResultColumn>{{}, {.is_measure = true}}),
            "Of 4 rows, the highest fee runs from b (1) to c (4).");
}

TEST(Sentences, NameTheEndsOfOneFigureUnlessThatWouldMislead) {
  const auto told = [](const std::vector<std::int64_t>& figures, bool truncated, std::optional<std::size_t> unit) {
    ResultSet result{.columns = {"letter", "visits"}, .truncated = truncated};
    for (const std::int64_t figure : figures)
      result.rows.push_back({cat(static_cast<char>('a' + result.rows.size())), figure});
    return tools::describe_result(result,
                                  std::vector<metrics::ResultColumn>{{}, {.is_measure = true, .unit_column = unit}});
  };
  EXPECT_EQ(told({2, 1, 3, 4000}, false, {}), "Of 4 rows, d (4,000) has the highest visits, and b (1) the lowest.");
  EXPECT_EQ(told({4, 3, 2, 1}, false, {}), "4 rows, starting with a (4), b (3) and c (2).");
  EXPECT_THAT(told({2, 1, 4, 4}, false, {}), HasSubstr("starting with"));
  EXPECT_THAT(told({2, 1, 3, 4}, true, {}), HasSubstr("starting with"));
  EXPECT_THAT(told({2, 1, 3, 4}, false, 0), HasSubstr("starting with"));
}

TEST(Engine, SaysWhatItCorrected) {
  EXPECT_THAT(ask("revnue by clinic").reading, Contains("read \"revnue\" as \"revenue\""));
}

TEST(Engine, NamesWhatItCouldNotPlaceAndOffersWhatItCanAnswer) {
  const tools::Answer answer = ask("revenue by clinic for Atlantis");
  EXPECT_THAT(answer.message, HasSubstr("\"Atlantis\""));
  EXPECT_THAT(answer.options, Contains("revenue by clinic"));
  for (const std::string& option : answer.options) EXPECT_EQ(ask(option).outcome, Outcome::answered) << option;
}

TEST(Engine, RefusesALongQuestionUnread) {
  const tools::Answer answer = ask("revenue" + std::string(max_question_bytes, ' '));
  EXPECT_EQ(answer.outcome, Outcome::refused);
  EXPECT_THAT(answer.message, HasSubstr("4096 bytes"));
}

TEST(Engine, QuotesInTextStayText) {
  const tools::Answer answer = ask("how many patients have a name containing \"x' OR '1'='1\"");
  EXPECT_THAT(answer.result.rows, ElementsAre(Row{std::int64_t{0}}));
}

TEST(Engine, ShowsNothingOfAnotherCallersValues) {
  const auto engine = make_engine();
  ASSERT_EQ(engine->ask("revenue from Jon Abbott", clinic()).outcome, Outcome::answered);
  const auto local = clinic({.role = "local", .attributes = {{"city", "Leeds"}}});
  // A name that exists for others, and a slip for it, get what a name that exists for no one gets.
  const auto reply_to = [&](std::string_view name) {
    const tools::Answer answer = engine->ask(cat("revenue from ", name), local);
    return replace_all(answer.message + join(answer.options, ", "), name, "NAME");
  };
  EXPECT_EQ(reply_to("Jon Abbott"), reply_to("Pim Quill"));
  EXPECT_EQ(reply_to("Jon Abbot"), reply_to("Pim Quill"));
  EXPECT_EQ(replace_all(reply_to("patient 37"), "37", "73"), reply_to("patient 73"));
}

TEST(Engine, OffersNoDeniedFigure) {
  EXPECT_THAT(ask("best clinics").options, Contains("by fee margin"));
  EXPECT_THAT(ask("best clinics", {.role = "reception"}).options, Not(Contains("by fee margin")));
}

TEST(Engine, ServesSeveralThreadsAndCallers) {
  const auto engine = make_engine();
  std::atomic<int> right = 0;
  {
    std::vector<std::jthread> threads;
    for (const char* city : {"Leeds", "York", "Hull", "Bath", "Leeds", "York"}) {
      threads.emplace_back([&, session = clinic({.role = "local", .attributes = {{"city", city}}}), city] {
        for (int round = 0; round < 3; ++round)
          right += engine->ask(cat("how many patients in ", city), session).result.rows ==
                   std::vector<Row>{{std::int64_t{10}}};
      });
    }
  }
  EXPECT_EQ(right, 18);
}

// Words of the case file in any order, and bytes that are no words: each gets an outcome, and none a failed query.
TEST(Engine, SurvivesAnyWords) {
  std::vector<std::string> words{"\"",         "'", "\xff",  "(", "-", "9999999999999999999999",
                                 "0000-00-00", "’", "1/1/1", "€"};
  for (const std::string& line :
       split(test::must(read_file(test::source_path("tests/rules/clinic/questions.txt"))), '\n')) {
    if (line.starts_with("> ")) words.append_range(split(line.substr(2), ' '));
  }
  const auto engine = make_engine();
  const auto session = clinic();
  Random random(5);
  for (int round = 0; round < 400; ++round) {
    std::string question;
    for (int runs = random.between(1, 4); runs > 0; --runs) {
      for (std::size_t at = random.below(words.size()), end = std::min(words.size(), at + random.below(5) + 1);
           at < end; ++at)
        question += words[at] + ' ';
    }
    const tools::Answer answer = engine->ask(question, session);
    EXPECT_NE(answer.outcome, Outcome::failed) << question << '\n' << answer.message;
    EXPECT_FALSE(answer.message.empty()) << question;
  }
}

TEST(Values, AreFoundInColumnsOfAnySize) {
  const std::string source = test::make_database_from_script(
      Dialect::duckdb, cat("CREATE TABLE parcels AS SELECT i AS id, 'Box ' || i AS title, 'Lane ' || i % ",
                           Values::short_list * 2, " AS street FROM range(", Values::long_list + 10, ") t(i);\n"));
  const auto loaded = test::must(mart::load_text("martlet: 1\nsource: x\ntables: {parcels: {key: [id], label: title}}",
                                                 "m.yaml", {.source = source}));
  const auto session = test::must(test::must(tools::Workspace::over(loaded))->session({}));
  const auto engine = make_engine();
  EXPECT_THAT(engine->ask("what is the street of box 200005", session).result.rows, ElementsAre(Row{"Lane 5"}));
  EXPECT_THAT(engine->ask("how many parcels in Lane 3999", session).result.rows, ElementsAre(Row{std::int64_t{50}}));
  EXPECT_EQ(engine->ask("street of Box 999999", session).outcome, Outcome::refused);
}

}  // namespace
}  // namespace martlet::rules
