#include "store/store.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "base/text.h"
#include "db/drivers/writer.h"
#include "dialects/postgres/dialect.h"
#include "platform/files.h"
#include "store/connection.h"
#include "support/engines.h"
#include "support/helpers.h"

namespace martlet::store {
namespace {

using test::must;
using ::testing::HasSubstr;

class Stored : public ::testing::Test {
 protected:
  explicit Stored(bool in_postgres = false) : in_postgres(in_postgres) {}
  std::string new_place(const std::string& name) {
    return in_postgres ? test::make_database(dialects::postgres, {}) : scratch.path(name);
  }
  void alter(std::string_view sql) { must(must((in_postgres ? open_postgres : open_file)(path, false))->run(sql)); }
  std::vector<std::string> questions(const Selection& selection) {
    std::vector<std::string> found;
    for (const Entry& entry : must(store->entries(selection))) found.push_back(entry.question);
    return found;
  }

  bool in_postgres;
  test::Scratch scratch;
  std::string path = new_place("martlet.store");
  std::shared_ptr<Store> store = must(Store::open(path));
  Identity ana{.name = "ana", .caller = {"manager", "7", {{"region", "west"}}}, .may_approve = true};
  Approval wanted{.name = "ana", .caller = ana.caller, .mart = "cafes", .sql = "SELECT phone FROM guests"};
};

class EitherStore : public Stored, public testing::WithParamInterface<bool> {
 protected:
  EitherStore() : Stored(GetParam()) {}
};
INSTANTIATE_TEST_SUITE_P(, EitherStore, testing::Bool(),
                         [](const auto& one) { return one.param ? "PostgreSQL" : "File"; });

TEST_F(Stored, ATokenStandsForItsCallerAndIsKeptOnlyAsAHash) {
  const std::string secret = must(store->add_token(ana, std::nullopt));
  const Identity found = must(store->identify(secret)).value_or(Identity());
  EXPECT_EQ(found.caller, ana.caller);
  EXPECT_TRUE(found.may_approve);
  EXPECT_FALSE(found.may_evaluate);
  for (const std::string& wrong : {secret + "0", sha256(secret), std::string(), std::string("ana")}) {
    EXPECT_FALSE(must(store->identify(wrong))) << wrong;
  }
  for (const std::string& file : must(list_folder(scratch.path()))) {
    struct stat status{};
    ASSERT_EQ(stat(file.c_str(), &status), 0);
    EXPECT_EQ(status.st_mode & 0077U, 0U) << file;
    EXPECT_FALSE(must(read_file(file)).contains(secret.substr(secret_prefix.size()))) << file;
  }
}

TEST_P(EitherStore, RevokingCountsAtOnceElsewhereAndOpensNothing) {
  const std::string secret = must(store->add_token(ana, std::nullopt));
  const auto other = must(Store::open(path));
  ASSERT_TRUE(must(other->identify(secret)));
  must(store->revoke_token("ana"));
  EXPECT_FALSE(must(other->identify(secret)));
  EXPECT_TRUE(must(other->has_tokens()));
  EXPECT_THAT(store->add_token(ana, std::nullopt).error().message, HasSubstr("is or was named"));
  EXPECT_THAT(store->revoke_token("anna").error().describe(), HasSubstr("did you mean \"ana\""));
}

TEST_P(EitherStore, ATokenExpires) {
  const std::string secret = must(store->add_token(ana, 1));
  EXPECT_TRUE(must(store->identify(secret)));
  alter("UPDATE tokens SET expires = created");
  EXPECT_FALSE(must(store->identify(secret)));
  EXPECT_EQ(must(store->tokens()).at(0).state(), "expired");
}

TEST_P(EitherStore, AnEntryReadsBackWhole) {
  Entry entry{.name = "ana",
              .caller = ana.caller,
              .mart = "cafes",
              .channel = "http",
              .action = "ask",
              .question = std::string("'); DROP TABLE log; --\0é", 25),
              .sql = "SELECT 1",
              .sql_run = "SELECT 1 LIMIT 501",
              .verdict = "clarify",
              .missing = {"currency"},
              .message = "Which?",
              .rows = 3,
              .findings = Json::array({Json::object({{"code", "fan_out"}})}),
              .cost = Json::object({{"usd", 0.25}}),
              .approvals = Json::array({Json::object({{"by", "bo"}})}),
              .ms = 1.5};
  entry.id = must(store->record(entry));
  const Entry back = must(store->entries({})).at(0);
  entry.time = back.time;
  EXPECT_EQ(to_json(back).dump(), to_json(entry).dump());
  EXPECT_TRUE(Timestamp::parse(back.time));
}

TEST_P(EitherStore, SelectsTheLatestEntriesOldestFirst) {
  for (int i = 1; i <= 5; ++i) {
    must(
        store->record({.caller = {.tenant = cat(i % 2)}, .question = cat(i), .verdict = i > 3 ? "failed" : "refused"}));
  }
  using Texts = std::vector<std::string>;
  EXPECT_EQ(questions({.most = 2}), (Texts{"4", "5"}));
  EXPECT_EQ(questions({.tenant = "1", .verdict = "refused"}), (Texts{"1", "3"}));
  EXPECT_EQ(questions({.ids = {4, 2, 9}}), (Texts{"2", "4"}));
  EXPECT_EQ(questions({.role = "owner"}), Texts());
  EXPECT_EQ(questions({.since = time_after(60)}), Texts());
}

TEST_P(EitherStore, CountsRefusedQuestionsWhateverTheirCaseAndSpacing) {
  for (const char* question : {"Why so?", "why  so", "Who?", "WHY SO ?!"}) {
    must(store->record({.question = question, .verdict = "refused"}));
  }
  must(store->record({.question = "Why so?", .verdict = "answered"}));
  const auto found = must(store->most_refused({}));
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].times, 3U);
  EXPECT_EQ(found[0].latest.id, 4);
  EXPECT_EQ(found[1].latest.question, "Who?");
}

TEST_P(EitherStore, AYesIsUsedOnceAndOnlyForTheSameCallerAndSql) {
  const std::string id = must(store->request_approval(wanted)).id;
  EXPECT_FALSE(must(store->use(id)));
  EXPECT_TRUE(must(store->decide(id, true, "bo", {})));
  EXPECT_FALSE(must(store->decide(id, false, "cy", {})));
  EXPECT_EQ(must(store->request_approval(wanted)).decided_by, "bo");
  Approval other = wanted;
  other.caller.tenant = "8";
  EXPECT_EQ(must(store->request_approval(other)).state, Approval::State::pending);
  EXPECT_TRUE(must(store->use(id)));
  EXPECT_FALSE(must(store->use(id)));
  EXPECT_NE(must(store->request_approval(wanted)).id, id);
}

TEST_P(EitherStore, AnApprovalLapses) {
  const std::string id = must(store->request_approval(wanted)).id;
  must(store->decide(id, true, "bo", {}));
  alter(cat("UPDATE approvals SET time = '", time_after(-(approval_hours + 1) * 3600.0), "'"));
  EXPECT_FALSE(must(store->use(id)));
  EXPECT_EQ(must(store->approval(id)).value_or(wanted).state, Approval::State::expired);
  EXPECT_TRUE(must(store->approvals("cafes")).empty());
}

TEST_P(EitherStore, OneCallerCannotFloodTheApprovers) {
  for (std::size_t i = 0; i < pending_per_name; ++i) {
    wanted.sql += ' ';
    must(store->request_approval(wanted));
  }
  wanted.sql += ' ';
  EXPECT_EQ(store->request_approval(wanted).error().kind, ErrorKind::limit);
}

TEST_P(EitherStore, SeveralWhoStartTogetherLoseNothingAndOneWinsARace) {
  const std::string fresh = new_place("new/shared.store");
  const std::string id = must(store->request_approval(wanted)).id;
  std::atomic<int> wins = 0;
  {
    std::vector<std::jthread> servers(6);
    for (std::jthread& server : servers) {
      server = std::jthread([&] {
        const auto own = Store::open(fresh);
        ASSERT_TRUE(own) << own.error().describe();
        for (int i = 0; i < 20; ++i) EXPECT_TRUE((*own)->record({}));
        if (must(must(Store::open(path))->decide(id, true, "bo", {}))) ++wins;
      });
    }
  }
  EXPECT_EQ(wins, 1);
  EXPECT_EQ(must(must(Store::open(fresh))->entries({.most = 1000})).size(), 120U);
}

TEST_P(EitherStore, KeepsEachPersonsTurnsAndPins) {
  const Person person{"ana", ana.caller, "cafes"};
  const std::int64_t first = must(store->keep(person, Json("first"), std::nullopt));
  must(store->change_turns(person, {first}, TurnChange::pin));
  for (std::size_t i = 0; i <= turns_per_person; ++i) must(store->keep(person, Json(cat(i)), std::nullopt));
  const auto turns = must(store->history(person, std::nullopt));
  ASSERT_EQ(turns.size(), turns_per_person + 1);
  EXPECT_EQ(turns[0].id, first);
  EXPECT_EQ(must(store->keep(person, Json("again"), turns[1].id)), turns[1].id);
  EXPECT_EQ(must(store->history(person, first)).size(), 1U);
  EXPECT_TRUE(must(store->history({"bo", ana.caller, "cafes"}, first)).empty());
}

TEST_P(EitherStore, ReviewsMarksAndPicksWhateverTheyHold) {
  const Json picked = Json::object({{"picked", std::string("b\0", 2)}, {"for", "Which?"}});
  must(store->record({.action = "ask", .question = "Which?", .verdict = "clarify", .message = "log id 7f"}));
  const auto answer =
      must(store->record({.action = "ask", .question = "b", .verdict = "answered", .arguments = picked}));
  must(store->mark(answer, false, "no"));
  must(store->mark(answer, true, "yes"));
  must(store->check_writable());
  const Review review = must(store->review({}));
  EXPECT_EQ(review.troubled.at(0).picks.size(), 1U);
  EXPECT_THAT(review.confirmed.at(0).comments, testing::ElementsAre("yes"));
  EXPECT_THAT(questions({.failure = "7f"}), testing::ElementsAre("Which?"));
}

TEST(PostgresStore, RefusesWhatIsNoStoreAndOutlivesItsConnections) {
  const std::string location = test::make_database(dialects::postgres, {});
  const auto owner = must(db::open_writer(location));
  EXPECT_THAT(Store::open(location, false).error().message, HasSubstr("no store in this database"));
  must(owner->execute("CREATE SCHEMA martlet; CREATE TABLE martlet.log (theirs text)"));
  EXPECT_THAT(Store::open(location).error().message, HasSubstr("not a Martlet store"));
  must(owner->execute("DROP TABLE martlet.log"));
  const auto store = must(Store::open(location));
  must(
      owner->execute("SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = current_database() "
                     "AND pid <> pg_backend_pid()"));
  EXPECT_EQ(must(store->record({})), 1);
  must(owner->execute("UPDATE martlet.store_format SET version = 3"));
  EXPECT_THAT(Store::open(location).error().message, HasSubstr("has format 3"));
  EXPECT_THAT(Store::open("mysql://host/db").error().message, HasSubstr("a file or postgresql://"));
}

TEST_F(Stored, RefusesWhatItCannotKeepSafely) {
  const std::string notes = scratch.write("notes.txt", std::string(200, 'x'));
  EXPECT_THAT(Store::open(notes).error().message, HasSubstr("not a Martlet store"));
  EXPECT_EQ(must(read_file(notes)), std::string(200, 'x'));
  EXPECT_THAT(Store::open(scratch.path("none"), false).error().message, HasSubstr("no store here"));

  const auto connection = must(open_file(path, false));
  must(connection->run("PRAGMA user_version = 3"));
  EXPECT_THAT(Store::open(path).error().message, HasSubstr("has format 3"));
  must(connection->run("PRAGMA application_id = 0"));
  EXPECT_THAT(Store::open(path).error().message, HasSubstr("not a Martlet store"));

  ASSERT_EQ(unlink(path.c_str()), 0);
  EXPECT_THAT(store->record({}).error().message, HasSubstr("moved or deleted"));
}

}  // namespace
}  // namespace martlet::store
