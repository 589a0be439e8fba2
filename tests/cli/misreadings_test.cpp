// Files that once misled, each asked as a form on the mart that `init` writes for it.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet {
namespace {

using test::must;

// In any order, and with numbers to six places.
std::vector<std::string> comparable_rows(const Json& rows) {
  std::vector<std::string> lines;
  for (const Json& row : rows.items()) {
    std::string& line = lines.emplace_back();
    for (const Json& cell : row.items())
      line += cat(cell.is(Json::Kind::number) ? fixed(*cell.number(), 6) : cell.text(), '|');
  }
  std::ranges::sort(lines);
  return lines;
}

TEST(Misreadings, EachGivesItsRowsOrAQuestionBackOnTheMartFromInit) {
  SKIP_WITHOUT_CORPUS();
  std::map<std::string, std::string> forms;
  for (const std::string& line : split(must(read_file(test::source_path("tests/cli/misreadings.txt"))), '\n')) {
    if (!line.empty() && !line.starts_with('#'))
      forms[line.substr(0, line.find(':'))] = line.substr(line.find(':') + 2);
  }
  for (const std::string& folder : must(list_folder(test::corpus_path("misreadings")))) {
    if (!is_folder(folder + "/data") || path_exists(folder + "/mart.yaml")) continue;
    SCOPED_TRACE(folder);
    ASSERT_TRUE(forms.contains(file_name(folder)));
    const Json wanted = test::read_json_lines(folder + "/suite.jsonl").at(0);
    test::Scratch scratch;
    const test::Ran drafted = test::run_martlet({"init", folder + "/data", "-o", "-"});
    const std::string today = wanted.has("today") ? cat("today: ", wanted["today"].text(), '\n') : "";
    const test::Ran ran = test::run_martlet({"ask", "--json", "--mart", scratch.write("mart.yaml", drafted.out + today),
                                             "--form", forms[file_name(folder)]});
    const Json answer = must(Json::parse(ran.out));
    const bool has_rows = wanted["expect"].has("rows");
    EXPECT_EQ(answer["outcome"].text(), has_rows ? "answered" : "clarify") << answer["message"].text();
    EXPECT_EQ(comparable_rows(answer["rows"]), comparable_rows(wanted["expect"]["rows"]));
  }
}

}  // namespace
}  // namespace martlet
