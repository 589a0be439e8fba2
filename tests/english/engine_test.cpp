// The engine around its grammar: conversations, prose, limits, callers kept apart, and columns too large to hold.
#include "english/reader.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "base/random.h"
#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "english/fixture.h"
#include "english/values/values.h"
#include "loading/mart.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::english {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using tools::Outcome;

std::shared_ptr<tools::Session> clinic(const policy::Caller& caller = {}) {
  return test::must(test::open_example("clinic")->session(caller));
}
tools::Answer ask(std::string_view question, const policy::Caller& caller = {}) {
  return make_engine()->ask(question, clinic(caller));
}

// What an option gives when it is sent back as a reply.
tools::Answer pick(std::string_view question, const std::string& option, const policy::Caller& caller = {}) {
  const auto reader = reader_of(clinic(caller));
  Conversation conversation;
  conversation.add(std::string(question), reader->answer(question));
  return reader->answer(reader->whole_question(conversation, option));
}

// Each line of a case is "what is typed => a question that gives the same rows".
TEST(Conversation, AmendsAndSettles) {
  for (const test::Case& block : test::read_cases(test::source_path("tests/english/clinic/conversations.txt"))) {
    const auto reader = reader_of(clinic());
    Conversation conversation;
    tools::Answer answer;
    for (const std::string& line : split(trim(block.body), '\n')) {
      const std::size_t arrow = line.find(" => ");
      const std::string question = reader->whole_question(conversation, line.substr(0, arrow));
      answer = reader->answer(question);
      conversation.add(question, answer);
      if (arrow == std::string::npos) {
        EXPECT_EQ(question, line) << block.where;
        continue;
      }
      const tools::Answer meant = ask(line.substr(arrow + 4));
      EXPECT_EQ(meant.outcome, Outcome::answered) << line << ": " << meant.message;
      EXPECT_EQ(answer.outcome, Outcome::answered) << line << ": " << answer.message;
      EXPECT_EQ(answer.result.rows, meant.result.rows) << line << "\n  taken as " << question;
    }
    EXPECT_EQ(answer.outcome, Outcome::answered) << block.where << ": " << answer.message;
  }
}

TEST(Conversation, EveryOptionIsAnswered) {
  for (const char* question :
       {"throughput by month", "who are our best patients", "what can I ask", "how are we doing", "new patients",
        "which treatments sell badly", "why did revenue fall in 2025", "revenue from Jon Abbot", "is revenue up",
        "revenue on 3/4/2025", "how many active patients", "what's our retention rate"}) {
    const tools::Answer answer = ask(question);
    EXPECT_NE(answer.outcome, Outcome::answered) << question;
    EXPECT_FALSE(answer.options.empty()) << question << ": " << answer.message;
    for (const std::string& option : answer.options)
      EXPECT_EQ(pick(question, option).outcome, Outcome::answered) << question << " => " << option;
  }
}

TEST(Conversation, AWhyQuestionIsOfferedTheChangeBrokenDown) {
  const tools::Answer answer = ask("why did revenue fall in 2025");
  ASSERT_EQ(answer.reason, "unsupported");
  ASSERT_FALSE(answer.options.empty());
  double change = 0;
  for (const Row& row : pick("why did revenue fall in 2025", answer.options[0]).result.rows)
    change += *to_double(row.back());
  EXPECT_EQ(change, *to_double(ask("how much did revenue change from 2024 to 2025").result.rows.at(0).back()));
}

TEST(Engine, SaysWhyAReadingWon) {
  const std::string why = reader_of(clinic())->explain("revenue by region");
  EXPECT_THAT(why, HasSubstr("\"by region\": by group, of clinics.region"));
  EXPECT_THAT(why, HasSubstr("Confidence in the first is"));
}

TEST(Engine, NeverCorrectsARealWord) {
  for (const char* question : {"revenue by religion", "how many patents", "average salad"}) {
    const tools::Answer answer = ask(question);
    EXPECT_NE(answer.outcome, Outcome::answered) << question;
    EXPECT_THAT(answer.notes, IsEmpty()) << question;
  }
}

TEST(Engine, UsesAVerifiedQuestionOnlyIfNothingElseIsSaid) {
  EXPECT_THAT(ask("Please tell me: who are the regulars").reading, Contains(HasSubstr("verified")));
  EXPECT_THAT(ask("who are our May regulars").reading, Not(Contains(HasSubstr("verified"))));
  EXPECT_THAT(ask("who are only our regulars").reading, Not(Contains(HasSubstr("verified"))));
}

TEST(Engine, SaysWhatItCorrected) {
  EXPECT_THAT(ask("revnue by clinic").notes, Contains("I read \"revnue\" as \"revenue\"."));
}

TEST(Engine, NamesWhatItCouldNotPlaceAndOffersWhatItCanAnswer) {
  const tools::Answer answer = ask("revenue by clinic for Atlantis");
  EXPECT_THAT(answer.message, HasSubstr("\"Atlantis\""));
  ASSERT_FALSE(answer.options.empty());
  EXPECT_EQ(pick("revenue by clinic for Atlantis", answer.options[0]).result.rows,
            ask("revenue by clinic").result.rows);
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
  const policy::Caller caller{.role = "local", .attributes = {{"city", "Leeds"}}};
  const auto local = clinic(caller);
  // A name that exists for others gets what it would get if it existed for no one.
  const std::string script = test::must(read_file(test::source_path("tests/english/clinic/data.sql")));
  const std::string source = test::make_database_from_script(
      dialects::duckdb, script + "UPDATE patients SET name = 'Pim Quill' WHERE name = 'Jon Abbott';\n");
  const auto copy = test::must(
      loading::open_workspace(test::source_path("tests/english/clinic/mart.yaml"), {.load = {.source = source}}));
  const auto reply_to = [&](std::string_view name, const std::shared_ptr<tools::Session>& session) {
    const tools::Answer answer = engine->ask(cat("revenue from ", name), session);
    EXPECT_NE(answer.outcome, Outcome::answered) << name;
    return replace_all(answer.message + join(answer.options, ", "), name, "NAME");
  };
  for (const char* name : {"Jon Abbott", "Jon Abbot"})
    EXPECT_EQ(reply_to(name, local), reply_to(name, test::must(copy->session(caller))));
  EXPECT_EQ(replace_all(reply_to("patient 37", local), "37", "73"), reply_to("patient 73", local));
}

TEST(Engine, OffersNoDeniedFigure) {
  EXPECT_THAT(ask("best clinics").options, Contains(HasSubstr("fee margin")));
  EXPECT_THAT(ask("best clinics", {.role = "reception"}).options, Not(Contains(HasSubstr("fee margin"))));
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
       split(test::must(read_file(test::source_path("tests/english/clinic/questions.txt"))), '\n')) {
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
      dialects::duckdb, cat("CREATE TABLE parcels AS SELECT i AS id, 'Box ' || i AS title, 'Lane ' || i % ",
                            Values::short_list * 2, " AS street FROM range(", Values::long_list + 10, ") t(i);\n"));
  const auto loaded = test::must(loading::load_mart_text(
      "martlet: 1\nsource: x\ntables: {parcels: {key: [id], label: title}}", "m.yaml", {.source = source}));
  const auto session = test::must(test::must(loading::workspace_over(loaded))->session({}));
  const auto engine = make_engine();
  EXPECT_THAT(engine->ask("what is the street of box 200005", session).result.rows, ElementsAre(Row{"Lane 5"}));
  EXPECT_THAT(engine->ask("how many parcels in Lane 3999", session).result.rows, ElementsAre(Row{std::int64_t{50}}));
  EXPECT_EQ(engine->ask("street of Box 999999", session).outcome, Outcome::refused);
}

}  // namespace
}  // namespace martlet::english
