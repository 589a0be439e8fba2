// Offset, cumulative, conversion and retention metrics and exchange rates, on rows few enough to work out by hand.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "tools/read_form.h"

namespace martlet::tools {
namespace {

// Values are parted by spaces, and `-` is null.
test::TableData table_of_lines(std::string name, std::vector<std::string> columns,
                               const std::vector<std::string>& lines) {
  test::TableData table{std::move(name), std::move(columns)};
  for (const std::string& line : lines) {
    Row& row = table.rows.emplace_back();
    for (const std::string& word : split(line, ' ')) {
      const auto number = parse_integer(word);
      row.push_back(word == "-" ? Value() : number ? Value(*number) : Value(replace_all(word, "_", " ")));
    }
  }
  return table;
}

std::vector<test::TableData> tea_shop_tables() {
  return {
      table_of_lines("people", {"id BIGINT", "name VARCHAR", "team VARCHAR", "joined_on DATE"},
                     {"1 Ann red 2026-01-05", "2 Bob red 2026-01-20", "3 Cy blue 2026-02-10", "4 Di - 2026-05-02"}),
      table_of_lines("visits", {"person_id BIGINT", "seen_at TIMESTAMP", "source VARCHAR", "device VARCHAR"},
                     {"1 2026-01-10_10:00:00 ad phone", "1 2026-01-12_09:00:00 mail phone",
                      "2 2026-01-31_23:59:00 ad desk", "3 2026-02-10_12:00:00 ad desk", "- 2026-02-10_12:00:00 ad desk",
                      "3 2026-03-01_00:00:00 mail desk", "4 2026-05-02_08:00:00 mail phone"}),
      table_of_lines(
          "orders",
          {"id BIGINT", "person_id BIGINT", "placed_on DATE", "product VARCHAR", "device VARCHAR", "currency VARCHAR",
           "cents BIGINT"},
          {"1 1 2026-01-12 tea phone USD 100", "2 1 2026-01-13 cake desk EUR 200", "3 2 2026-02-06 tea desk EUR 100",
           "4 3 2026-02-17 tea desk USD 400", "5 1 2026-02-20 cake phone USD 800", "6 3 2026-04-01 tea desk GBP 100",
           "7 - 2026-02-11 tea desk USD 50", "8 4 2026-05-03 cake phone CHF 100"}),
      table_of_lines("rates", {"code VARCHAR", "day DATE", "rate DECIMAL(8,4)"},
                     {"EUR 2026-01-01 1.5", "EUR 2026-02-01 2.0", "EUR 2026-02-01 2.0", "EUR 2026-02-07 9.0",
                      "GBP 2026-04-02 1.25", "CHF 2026-05-01 1.1", "CHF 2026-05-01 1.2"})};
}

std::string rounded_lines(const ResultSet& result) {
  std::vector<std::string> lines;
  for (const Row& row : result.rows) {
    std::vector<std::string> words;
    for (const Value& value : row) {
      const auto number = to_double(value);
      words.push_back(is_null(value) ? "null"
                      : number       ? Decimal::parse(fixed(*number, 4))->trimmed().text
                                     : to_text(value));
    }
    lines.push_back(join(words, " "));
  }
  return join(lines, "\n");
}

TEST(MetricsOverTimeOnEngines, GiveTheRowsWorkedOutByHand) {
  const std::vector<test::Case> cases = test::read_cases(test::source_path("tests/tools/over_time.txt"));
  for (const Dialect dialect : test::engines()) {
    test::Scratch scratch;
    const std::string source = test::make_database(dialect, tea_shop_tables());
    const auto workspace = test::must(
        loading::open_workspace(scratch.write("mart.yaml", cat(cases.front().body, "\nsource: ", source, '\n'))));
    for (const test::Case& one : std::span(cases).subspan(1)) {
      const auto session =
          test::must(workspace->session({.role = one.parts.size() > 1 ? one.parts.front().second : "owner"}));
      const auto question = read_form(*session, Json(one.body), Asker::form);
      const Answer answer = question ? answer_question(*session, *question, Asker::form) : question.error();
      SCOPED_TRACE(cat(one.where, " on ", name_of(dialect), '\n', answer.message, '\n', answer.sql));
      const auto& [kind, expected] = one.parts.back();
      EXPECT_EQ(rounded_lines(answer.result), kind == "rows" ? expected : "");
      EXPECT_THAT(answer.message, testing::HasSubstr(kind == "rows" ? "" : expected));
      for (const meaning::Finding& finding : answer.findings) ADD_FAILURE() << finding.message;
    }
  }
}

}  // namespace
}  // namespace martlet::tools
