// What the released program stored still opens whole. The files are in released/.
#include <gmock/gmock.h>

#include "base/text.h"
#include "store/store.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::test {
namespace {

using testing::HasSubstr;

// A later version may add members, but keeps each old one as it was.
void expect_kept(const Json& now, const Json& then) {
  for (const auto& [name, value] : then.members()) EXPECT_EQ(now[name].dump(), value.dump()) << name;
}

class Released : public testing::Test {
 protected:
  Released() { EXPECT_EQ(run_program({"cp", "-r", source_path("tests/cli/released/."), folder_.path()}).status, 0); }

  // In the copy's folder.
  [[nodiscard]] Ran attempt(const std::string& words) const {
    return run_program({"sh", "-c", cat("cd \"$1\" && \"$0\" ", words), binary_path("bin/martlet"), folder_.path()});
  }
  [[nodiscard]] std::string output_of(const std::string& words) const {
    const Ran ran = attempt(words);
    EXPECT_EQ(ran.status, 0) << words << '\n' << ran.out << ran.err;
    return ran.out;
  }
  [[nodiscard]] Json json_of(const std::string& words) const { return must(Json::parse(output_of(words + " --json"))); }
  [[nodiscard]] Json stored(const std::string& name) const {
    return must(Json::parse(must(read_file(folder_.path(name)))));
  }

  Scratch folder_;
};

TEST_F(Released, AMartFileKeepsItsMetricsTenantsAndRoles) {
  EXPECT_EQ(to_double(json_of("ask 'total fees' --tenant 1")["rows"].items().at(0).items().at(0).value()), 99);
  const std::string volunteer = " --role volunteer --tenant 2 --attr plan=single";
  EXPECT_EQ(json_of("query 'SELECT name FROM members'" + volunteer)["rows"].dump(), R"([["Cleo"]])");
  EXPECT_THAT(attempt("query 'SELECT card_number FROM members' --json" + volunteer).out, HasSubstr("access_denied"));
  EXPECT_THAT(output_of("docs --role head"), testing::AllOf(HasSubstr("fee_per_loan"), HasSubstr("screen_loans")));
}

TEST_F(Released, AMartFileFromInitLoadsAndCanBeUpdated) {
  EXPECT_EQ(json_of("query 'SELECT count(*) FROM loans' --mart drafted.yaml")["rows"].dump(), "[[36]]");
  folder_.write("mart.yaml", must(read_file(folder_.path("drafted.yaml"))));
  folder_.write("data/shelves.csv", "shelf_id,room\n1,east\n");
  EXPECT_EQ(attempt("init data --update").status, 0);
  EXPECT_THAT(must(read_file(folder_.path("mart.yaml"))),
              testing::AllOf(HasSubstr("shelves:"), HasSubstr("loan_fee:")));
}

TEST_F(Released, AStoreKeepsItsTokensApprovalsAndLog) {
  const auto store = must(store::Store::open(folder_.path("audit.store"), false));
  const auto desk = must(store->identify("mlt_d150be3f6769d05734797b0a4bee8dcffaf50539d13f0e62979c6d26458eabc6"));
  ASSERT_TRUE(desk);
  EXPECT_EQ(desk->caller.tenant, "1");
  const Json tokens = json_of("token list --store audit.store")["tokens"], old_tokens = stored("tokens.json")["tokens"];
  ASSERT_EQ(tokens.items().size(), 3);
  for (std::size_t i = 0; i < 3; ++i) expect_kept(tokens.items()[i], old_tokens.items()[i]);

  const auto approval = must(store->approval("cb2e3a89b2dfb5120761fc394cbba915"));
  ASSERT_TRUE(approval);
  EXPECT_EQ(approval->sql, "SELECT card_number FROM members");
  EXPECT_EQ(approval->decided_by, "chief");

  const auto entries = must(store->entries({}));
  const auto old_entries = read_json_lines(folder_.path("log.jsonl"));
  ASSERT_EQ(entries.size(), 5);
  for (std::size_t i = 0; i < entries.size(); ++i) expect_kept(store::to_json(entries[i]), old_entries.at(i));
  EXPECT_EQ(must(store->record({.name = "desk"})), 6);
}

TEST_F(Released, ARunIsRescoredAndComparedAndItsSealHolds) {
  EXPECT_THAT(output_of("eval suite.jsonl --rescore --out run"), HasSubstr("3/3"));
  const Ran again = attempt("eval suite.jsonl --engine recorded:run/answers.jsonl --out again");
  EXPECT_THAT(again.out, HasSubstr("3/3")) << again.err;
  EXPECT_THAT(output_of("compare again run"), HasSubstr("100"));
  EXPECT_THAT(must(read_file(folder_.path("suite.jsonl.seal"))), HasSubstr("2026-12-31T12:22"));
  folder_.write("suite.jsonl", replace_all(must(read_file(folder_.path("suite.jsonl"))), "total fees", "all fees"));
  const Ran changed = attempt("eval suite.jsonl --engine rules --out changed");
  EXPECT_NE(changed.status, 0);
  EXPECT_THAT(changed.err, HasSubstr("seal"));
}

TEST_F(Released, TasksArePlayedAndTrajectoriesAndCurvesAreRead) {
  EXPECT_THAT(output_of("env rollout tasks.jsonl --player expert -o again.jsonl"), HasSubstr("100.0"));
  EXPECT_EQ(attempt("env export played.jsonl --method expert -o chats.jsonl").status, 0);
  EXPECT_EQ(read_json_lines(folder_.path("chats.jsonl")).size(), 3);
  EXPECT_EQ(attempt("env report played.jsonl --curve curve.jsonl -o report.html").status, 0);
  const std::string report = must(read_file(folder_.path("report.html")));
  EXPECT_TRUE(report.contains("0.8125"));
  for (const Json& task : read_json_lines(folder_.path("tasks.jsonl"))) EXPECT_TRUE(report.contains(task["id"].text()));
}

// A request is found by its hash, which changes with the prompt. So the reply is filed under today's.
TEST_F(Released, ARecordingIsReplayed) {
  const std::string ask =
      "ask 'how many loans' --tenant 1 --engine one-shot --level bare --model openai:scripted --replay --recordings ";
  const std::string miss = attempt(ask + "data").err;
  const std::string hash = miss.substr(miss.find("(request ") + 9, 64);
  Json recording = must(Json::parse(must(read_file(must(list_folder(folder_.path("recordings"))).at(0)))));
  folder_.write(cat("today/", hash, ".json"), recording.set("hash", hash).dump() + '\n');
  EXPECT_EQ(json_of(ask + "today")["rows"].dump(), "[[18]]");
}

}  // namespace
}  // namespace martlet::test
