// `mcp` and `batch` follow the mart file and the data, and keep hosts out of their replies.
#include "support/program.h"
#include "dialects/duckdb/dialect.h"
#include "live/followed.h"
#include "support/paths.h"
#include "support/scripted_model.h"

namespace martlet::test {
namespace {

// Sends `request` twice, and runs `change` in the folder between the two replies.
std::vector<std::string> replies_around(const std::string& command, const std::string& request,
                                        const std::string& change) {
  Scratch folder;
  folder.write("o.csv", "id,pay\n1,98765\n");
  folder.write("mart.yaml", "martlet: 1\nsource: o.csv\ntables:\n  o:\nroles:\n  clerk:\n");
  const std::string script = R"(cd "$1"; coproc "$0" $2 --role clerk
    for step in true "$4"; do eval "$step"; echo "$3" >&"${COPROC[1]}"; read -r line <&"${COPROC[0]}"; echo "$line"; done)";
  return split(
      run_program({"bash", "-c", script, binary_path("bin/martlet"), folder.path(), command, request, change}).out,
      '\n');
}

TEST(LongRunning, McpAndBatchSeeNewRulesAndNewData) {
  const std::vector<std::pair<std::string, std::string>> ways{
      {"mcp",
       R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run_sql","arguments":{"sql":"select pay from o"}}})"},
      {"batch", R"({"op":"query","sql":"select pay from o"})"}};
  for (const auto& [command, request] : ways) {
    const auto denied = replies_around(command, request, "echo '    deny: [o.pay]' >> mart.yaml");
    EXPECT_THAT(denied.at(0), HasSubstr("98765"));
    EXPECT_THAT(denied.at(1), AllOf(HasSubstr("access_denied"), Not(HasSubstr("98765"))));
    EXPECT_THAT(replies_around(command, request, "echo 2,4321 >> o.csv").at(1), HasSubstr("4321"));
  }
}

TEST(LongRunning, AConversationSeesNewRulesAndNewData) {
  const auto denied = replies_around("ask --json", "total pay", "echo '    deny: [o.pay]' >> mart.yaml");
  EXPECT_THAT(denied.at(0), HasSubstr("98765"));
  EXPECT_THAT(denied.at(1), AllOf(HasSubstr("access_denied"), Not(HasSubstr("98765"))));
  EXPECT_THAT(replies_around("ask --json", "total pay", "echo 2,1 >> o.csv").at(1), HasSubstr("98766"));
}

using Failures = Followed;

TEST_F(Failures, AMessageThatMayQuoteAnothersRowGoesToTheLog) {
  follow(folder_.write("o.csv", "id,code\n1,1\n2,x-4111\n"),
         "tables:\n  o:\nroles:\n  clerk: {rows: {o: \"CAST(code AS INTEGER) = 1\"}}\ndefault_role: clerk\n");
  const std::string told = query("SELECT id FROM o");
  EXPECT_THAT(told, AllOf(HasSubstr("withheld"), HasSubstr("log id"), Not(HasSubstr("x-4111"))));
  EXPECT_THAT(said(), AllOf(HasSubstr(live::log_id_in(told)), HasSubstr("x-4111")));
}

TEST_F(Failures, AModelsAddressGoesToTheLogAndNotToTheCaller) {
  const ScriptedModel server({answers(404, R"({"error": "no such model on node-7"})")});
  follow(folder_.write("o.csv", "id\n1\n"), "tables:\n  o:\n", {.mode = agent::Mode::agent, .model = server.model()});
  const tools::Answer answer = ask("how many");
  EXPECT_THAT(to_json(answer).dump(),
              AllOf(HasSubstr("model is unavailable"), Not(HasSubstr("127.0.0.1")), Not(HasSubstr("node-7"))));
  EXPECT_THAT(said(), AllOf(HasSubstr(live::log_id_in(answer.message)), HasSubstr("127.0.0.1")));
}

TEST_F(Failures, APathInAViewGoesToTheLogAndAQuerysOwnMistakeToTheCaller) {
  const std::string file = folder_.write("private/o.csv", "n\n1\n");
  follow(make_database_from_script(dialects::duckdb,
                                   cat("CREATE VIEW o AS FROM read_csv(", dialects::duckdb.quote_text(file), ");\n")),
         "tables:\n  o:\n");
  EXPECT_THAT(query("SELECT n FROM o"), AllOf(HasSubstr("log id"), Not(HasSubstr("private"))));
  EXPECT_THAT(said(), HasSubstr(file));
  EXPECT_THAT(query("SELECT CAST('x' AS INTEGER)"), HasSubstr("could not convert"));
}

}  // namespace
}  // namespace martlet::test
