// Finding examples, the files that they write, and the commands.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/build_info.h"
#include "base/text.h"
#include "dialects/postgres/dialect.h"
#include "examples/generate.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::examples {
namespace {

using test::must;
using test::Ran;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* manifest = R"(example: 1
summary: Numbers
size: {default: 3, counts: numbers}
scripts: make.sql
demo: [{note: The sum., sql: SELECT sum(n) AS total FROM numbers}]
)";

// A package with an example of its own, beside a copy of the program.
class Package : public testing::Test {
 protected:
  Package() {
    write("example.yaml", manifest);
    write("mart.yaml", "martlet: 1\nsource: tiny.duckdb\n# kept\ntables: {numbers: {}}\n");
    write("make.sql", "CREATE TABLE numbers AS SELECT 100 * seed() + range AS n FROM range(size())");
    must(make_folders(scratch_.path("bin")));
    test::run_program({"cp", test::binary_path("bin/martlet"), scratch_.path("bin")});
    test::run_program({"ln", "-s", cat(library_prefix(), "/lib"), scratch_.path("lib")});
  }

  void write(const std::string& name, const std::string& text) {
    scratch_.write("share/martlet/examples/tiny/" + name, text);
  }
  [[nodiscard]] std::string path(const std::string& name) const { return scratch_.path(name); }

  Ran martlet(std::vector<std::string> words) {
    words.insert(words.begin(), {"env", "-C", scratch_.path(), "MARTLET_CACHE=" + path("cache"),
                                 "MARTLET_PASSWORD=hunter2", "bin/martlet"});
    return test::run_program(words);
  }

  std::string total(const std::string& folder) {
    return martlet({"query", "--mart", folder, "--format", "csv", "SELECT sum(n) AS n FROM numbers"}).out;
  }

  void expect_bad_call(const std::vector<std::string>& words, const std::string& cause) {
    const Ran ran = martlet(words);
    EXPECT_EQ(ran.status, 2) << cause;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }

 private:
  test::Scratch scratch_;
};

TEST_F(Package, ListsTheExamplesBesideTheProgram) {
  EXPECT_THAT(martlet({"example"}).out, AllOf(HasSubstr("tiny"), HasSubstr("3 numbers"), Not(HasSubstr("ledger"))));
}

TEST_F(Package, GeneratesInTheWorkingFolder) {
  EXPECT_THAT(martlet({"example", "tiny"}).out, HasSubstr("Try: bin/martlet query --mart tiny/mart.yaml"));
  EXPECT_EQ(total("tiny"), "n\n303\n");
  EXPECT_FALSE(path_exists(path("share/martlet/examples/tiny/tiny.duckdb")));
  expect_bad_call({"example", "tiny"}, "exists already");
}

TEST_F(Package, ReplacesOnlyByForce) {
  EXPECT_EQ(martlet({"example", "tiny", "--out", "a b", "--size", "2", "--seed", "5"}).status, 0);
  expect_bad_call({"example", "tiny", "--out", "a b"}, "mart.yaml exists already");
  EXPECT_EQ(total("a b"), "n\n1001\n");
  EXPECT_THAT(martlet({"example", "tiny", "--out", "a b", "--force"}).out, HasSubstr("--mart \"a b/mart.yaml\""));
  EXPECT_EQ(total("a b"), "n\n303\n");
}

TEST_F(Package, CopiesDocumentsAndReplacesThemOnlyByForce) {
  write("mart.yaml", "martlet: 1\nsource: tiny.duckdb\ndocuments: notes\ntables: {numbers: {}}\n");
  write("notes/odd/rule.md", "Theirs.");
  must(write_file(path("out/notes/odd/rule.md"), "Mine."));
  expect_bad_call({"example", "tiny", "--out", "out"}, "rule.md exists already");
  EXPECT_EQ(must(read_file(path("out/notes/odd/rule.md"))), "Mine.");
  EXPECT_EQ(martlet({"example", "tiny", "--out", "out", "--force"}).status, 0);
  EXPECT_EQ(must(read_file(path("out/notes/odd/rule.md"))), "Theirs.");
}

TEST_F(Package, CopiesSuitesWithTheirSeals) {
  write("suite.jsonl", "cases");
  write("suite.jsonl.seal", "seal");
  EXPECT_EQ(martlet({"example", "tiny", "--out", "out"}).status, 0);
  EXPECT_EQ(must(read_file(path("out/suite.jsonl"))), "cases");
  EXPECT_EQ(must(read_file(path("out/suite.jsonl.seal"))), "seal");
}

TEST_F(Package, KeepsTheOldDataWhenAScriptFails) {
  martlet({"example", "tiny", "--out", "out"});
  write("make.sql", "CREATE TABLE numbers (n INTEGER); SELECT error('broken')");
  EXPECT_THAT(martlet({"example", "tiny", "--out", "out", "--force"}).err,
              AllOf(HasSubstr("make.sql"), HasSubstr("broken")));
  EXPECT_EQ(total("out"), "n\n303\n");
  EXPECT_EQ(must(list_folder(path("out"))).size(), 2U);
}

TEST_F(Package, LoadsAServerInBatchesAndStoresNoPassword) {
  const std::string location = replace_all(test::make_database(dialects::postgres, {}), "martlet@", "martlet:hunter2@");
  const Ran ran = martlet({"example", "tiny", "--size", "100001", "--seed", "0", "--into", location});
  EXPECT_THAT(must(read_file(path("tiny/mart.yaml"))) + ran.out + ran.err,
              AllOf(Not(HasSubstr("hunter2")), HasSubstr("# kept")));
  EXPECT_THAT(ran.err, HasSubstr("set MARTLET_PASSWORD"));
  EXPECT_EQ(total("tiny"), "n\n5000050000\n");
}

TEST_F(Package, NamesTheCauseOfABadCall) {
  expect_bad_call({"example", "tinny"}, R"(unknown example "tinny"; did you mean "tiny"?)");
  expect_bad_call({"demo", "tinny"}, "unknown example");
  expect_bad_call({"example", "--size", "5"}, "--size needs an example's name");
  expect_bad_call({"example", "tiny", "--size", "0"}, "--size");
  expect_bad_call({"example", "tiny", "--size", "100000001"}, "at most 100000000");
  expect_bad_call({"example", "tiny", "--into", "tiny.duckdb"}, "--into takes postgresql://");
  expect_bad_call({"example", "tiny", "--out", "bin/martlet"}, "bin/martlet");
  write("example.yaml", cat(manifest, "nxet: []\n"));
  expect_bad_call({"example"}, R"(example.yaml:6: unknown key "nxet")");
}

TEST_F(Package, DemoGeneratesAgainOnlyAfterAChange) {
  const Ran first = martlet({"demo"}), second = martlet({"demo"});
  EXPECT_THAT(first.err, HasSubstr("generating tiny"));
  EXPECT_THAT(first.out, HasSubstr("303"));
  EXPECT_EQ(second.err, "");
  EXPECT_EQ(second.out, first.out);
  write("make.sql", "CREATE TABLE numbers AS SELECT 9876 AS n");
  EXPECT_THAT(martlet({"demo"}).out, HasSubstr("9876"));
}

}  // namespace
}  // namespace martlet::examples
