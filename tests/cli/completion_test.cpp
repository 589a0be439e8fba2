// Completion, through the script in a real bash.
#include <gtest/gtest.h>

#include "base/text.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::cli {
namespace {

std::string completed(const std::vector<std::string>& words) {
  std::vector<std::string> command{"/bin/bash", "-c",
                                   R"sh(eval "$("$0" completion bash)"; COMP_WORDS=("$0" "$@"); COMP_CWORD=$#
                                        _martlet "$0"; echo -n "${COMPREPLY[*]}")sh",
                                   test::binary_path("bin/martlet")};
  command.insert(command.end(), words.begin(), words.end());
  return test::run_program(command).out;
}

TEST(Completion, OffersCommandsFlagsAndChoices) {
  EXPECT_EQ(completed({"tok"}), "token");
  EXPECT_EQ(completed({"token", ""}), "add list revoke");
  EXPECT_EQ(completed({"token", "add", "--may"}), "--may-approve --may-edit --may-evaluate");
  EXPECT_EQ(completed({"log", "cases", "--s"}), "--sql --store");
  EXPECT_EQ(completed({"docs", "--json", "--level", ""}), "bare full values");
  EXPECT_EQ(completed({"completion", "z"}), "zsh");
}

TEST(Completion, LeavesFilesAndFreeTextToTheShell) {
  EXPECT_EQ(completed({"ask", "--mart", ""}), "");
  EXPECT_EQ(completed({"nonsense", "$(echo x)", ""}), "");
}

}  // namespace
}  // namespace martlet::cli
