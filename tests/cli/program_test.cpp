// The frame, `check` and `query`, through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "cli/render/terminal.h"
#include "support/calls.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::cli {
namespace {

using test::must;
using test::Ran;
using testing::HasSubstr;

constexpr const char* mart_text = R"(martlet: 1
source: data
limits: {rows: 3, seconds: 60}
tables:
  orders:
    tenant: shop
    columns: {state: {values: [paid, void]}}
default_role: owner
roles:
  owner:
  clerk: {deny: [orders.total], approve: [orders.note], rows: {orders: "state = :state"}}
)";

class Program : public testing::Test {
 protected:
  static test::Scratch& folder() {
    static test::Scratch scratch = [] {
      test::Scratch made;
      made.write("mart.yaml", mart_text);
      made.write("broken.yaml", "martlet: 1\nsource: data\ntabels: {}\n");
      made.write("data/orders.csv",
                 "id,shop,state,total,note\n1,1,paid,10.50,a\n2,1,void,4.00,=b\n3,1,paid,1.25,c\n4,1,paid,2.00,d\n5,2,"
                 "paid,99.00,e\n");
      made.write("good.sql", "\uFEFF-- two; statements\r\nSELECT 1;\r\nSELECT id FROM orders;\r\n");
      made.write("bad.sql", "SELECT 1;\n\nSELECT id,\n  totl FROM orders; DROP TABLE orders;\n");
      made.write("doubtful.sql", "SELECT 1;\nSELECT id FROM orders WHERE state = 'payed'\n");
      test::run_martlet(
          {"check", "--mart", made.path(), "--tenant", "1", "SELECT 1"});  // loads the data, with its notices
      return made;
    }();
    return scratch;
  }

  static Ran shell(const std::string& script, const std::string& input = "") {
    return test::shell_in(folder().path(), script, input);
  }

  static std::vector<Json> replies(const Ran& ran) {
    EXPECT_EQ(ran.status, 0) << ran.err;
    std::vector<Json> lines;
    for (const std::string& line : split(trim(ran.out), '\n')) lines.push_back(must(Json::parse(line)));
    return lines;
  }
};

TEST_F(Program, Cases) {
  for (const auto& one : test::read_cases(test::source_path("tests/cli/calls.txt"))) {
    test::expect_call(folder().path(), one);
  }
}

TEST_F(Program, EveryCommandHasHelpWithExamples) {
  const std::string help = shell("martlet --help").out;
  const std::size_t list = help.find("COMMANDS:\n") + 10;
  int commands = 0;
  for (const std::string& line : split(help.substr(list, help.find("\n\n", list) - list), '\n')) {
    if (line.size() < 3 || line[2] == ' ') continue;
    const std::string name = split(trim(line), ' ').front();
    EXPECT_THAT(shell(cat("martlet ", name, " --help")).out,
                testing::AllOf(HasSubstr("EXAMPLES:"), HasSubstr("martlet " + name)));
    ++commands;
  }
  EXPECT_GE(commands, 2);
}

TEST_F(Program, BatchLinesNameTheirOwnCaller) {
  const auto lines = replies(shell("martlet query --batch --tenant 1 --attr state=void",
                                   "\uFEFF"
                                   R"({"id": 7, "sql": "SELECT count(*) FROM orders"}
{"id": "b", "sql": "SELECT count(*) FROM orders", "tenant": 2}
{"sql": "SELECT count(*) FROM orders", "role": "clerk"}
{"sql": "SELECT count(*) FROM orders", "role": "clerk", "attrs": {"state": "paid"}}
{"sql": "SELECT count(*) FROM orders", "tenant": null, "other": 1})"));
  std::vector<std::string> counts;
  for (const Json& line : lines) counts.push_back(line["rows"].dump());
  EXPECT_THAT(counts, testing::ElementsAre("[[4]]", "[[1]]", "[[1]]", "[[3]]", "[[4]]"));
  EXPECT_EQ(lines.at(0)["id"], Json(7));
  EXPECT_EQ(lines.at(1)["id"], Json("b"));
}

TEST_F(Program, BatchGoesOnAfterBadLines) {
  const std::vector<std::string> bad{"not json",
                                     "",
                                     "[1]",
                                     R"({"id": 4})",
                                     R"({"sql": 5})",
                                     R"({"sql": "SELECT 1", "tenant": [1]})",
                                     R"({"sql": "SELECT 1", "attrs": 1})",
                                     R"({"sql": "SELECT 1", "role": "nobody"})",
                                     "\xff\xfe",
                                     std::string(max_input_bytes + 1, 'x')};
  const auto lines =
      replies(shell("martlet check --batch --tenant 1", join(bad, "\n") + "\n{\"sql\": \"SELECT 1\"}\r\n"));
  ASSERT_EQ(lines.size(), bad.size() + 1);
  for (std::size_t i = 0; i < bad.size(); ++i) {
    EXPECT_NE(lines[i]["error"].text(), "") << i;
    EXPECT_EQ(lines[i]["allowed"], Json(false)) << i;
  }
  EXPECT_EQ(lines[3]["id"], Json(4));
  EXPECT_TRUE(lines.back()["allowed"].is_true());
}

// Each waits for the reply to a first request, which shows that replies are flushed and that the program is ready.
TEST_F(Program, CtrlCEndsAWaitOrAQuery) {
  const std::string endless =
      R"({"sql": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i > 0) SELECT count(*) FROM n"})";
  for (const std::string& next : {std::string(), cat("echo '", endless, "' >&${COPROC[1]}; sleep 0.3")}) {
    const Ran ran = shell(cat(R"(coproc { exec martlet query --batch --tenant 1; }
id=$COPROC_PID
echo '{"sql": "SELECT 1"}' >&${COPROC[1]}
read -r reply <&${COPROC[0]}
)",
                              next, "\nkill -INT $id; wait $id"));
    EXPECT_EQ(ran.status, 130);
    EXPECT_EQ(ran.err, "martlet: interrupted\n");
  }
}

}  // namespace
}  // namespace martlet::cli
