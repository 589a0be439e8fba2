#include "cli/render/table.h"

#include <gtest/gtest.h>

namespace martlet::cli {
namespace {

using namespace std::string_literals;

std::string one_cell(const Value& value, TableFormat format) {
  const std::string text = render({{"x"}, {{value}}}, format);
  const std::size_t start = format == TableFormat::csv ? 2 : text.rfind('\n', text.size() - 2) + 1;
  return text.substr(start, text.size() - start - 1);
}

TEST(Table, AlignsByDisplayWidthWithNumbersOnTheRight) {
  const ResultSet result{{"name", "total"},
                         {{"東京都"s, std::int64_t{7}}, {"Crème"s, Decimal{"-1200.50"}}, {Null(), Null()}}};
  EXPECT_EQ(render(result, TableFormat::table),
            "name       total\n"
            "------  --------\n"
            "東京都         7\n"
            "Crème   -1200.50\n"
            "NULL        NULL\n");
  EXPECT_EQ(render(result, TableFormat::md),
            "| name   |    total |\n"
            "| ------ | -------: |\n"
            "| 東京都 |        7 |\n"
            "| Crème  | -1200.50 |\n"
            "| NULL   |     NULL |\n");
}

TEST(Table, NoCellCanDriveATerminal) {
  const ResultSet result{{"a\x1b[2J"}, {{"b\x1b]0;title\a\u009b"s}}};
  for (const auto format : {TableFormat::table, TableFormat::csv, TableFormat::md, TableFormat::json}) {
    EXPECT_EQ(render(result, format).find_first_of("\x1b\a"), std::string::npos);
  }
  EXPECT_EQ(one_cell("two\nlines"s, TableFormat::table), "two lines");
}

TEST(Table, CsvKeepsFormulasTextAndNumbersNumbers) {
  const std::vector<std::pair<Value, std::string>> cells{
      {"=1+1"s, "'=1+1"},
      {"@SUM(A1)"s, "'@SUM(A1)"},
      {"+4412345"s, "'+4412345"},
      {"-2+3"s, "'-2+3"},
      {" =1"s, "' =1"},
      {"\x01=1"s, "' =1"},
      {"a;=1"s, "\"a;=1\""},
      {std::int64_t{-5}, "-5"},
      {Decimal{"-12345678901234567890.10"}, "-12345678901234567890.10"},
      {-1.5e-30, "-1.5e-30"},
      {"say \"hi\",\nthen go"s, "\"say \"\"hi\"\",\nthen go\""},
      {""s, "\"\""},
      {Null(), ""}};
  for (const auto& [value, written] : cells) EXPECT_EQ(one_cell(value, TableFormat::csv), written);
  EXPECT_EQ(render({{"=x", "y"}}, TableFormat::csv), "'=x,y\n");
}

TEST(Table, MarkdownShowsMarkupAsText) {
  EXPECT_EQ(one_cell("<b>a|b</b> [x](y) _c_ snake_case"s, TableFormat::md),
            R"(| \<b\>a\|b\</b\> \[x\](y) \_c\_ snake_case |)");
}

}  // namespace
}  // namespace martlet::cli
