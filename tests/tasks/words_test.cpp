// The parts that need no database: nouns, patterns, numbers and splits.
#include <gtest/gtest.h>

#include <algorithm>

#include "base/text.h"
#include "tasks/generate.h"
#include "tasks/nouns.h"
#include "tasks/numbers.h"

namespace martlet::tasks {
namespace {

TEST(Nouns, InflectAtTheirHead) {
  for (const auto& [table, one, several] :
       std::vector<std::array<std::string_view, 3>>{{"categories", "category", "categories"},
                                                    {"InvoiceLine", "invoice line", "invoice lines"},
                                                    {"people", "person", "people"},
                                                    {"Addresses", "address", "addresses"},
                                                    {"singer_in_concert", "singer in concert", "singers in concert"},
                                                    {"dim_status", "status", "statuses"},
                                                    {"staff", "staff member", "staff members"},
                                                    {"cars_data", "cars data record", "cars data records"}}) {
    EXPECT_EQ(row_noun(table), one);
    EXPECT_EQ(plural(one), several);
  }
  EXPECT_TRUE(is_plural("units sold"));
  EXPECT_FALSE(is_plural("average days to ship"));
  EXPECT_EQ(with_article("hourly wage"), "an hourly wage");
  EXPECT_EQ(with_article("unit cost"), "a unit cost");
  EXPECT_EQ(with_article("tips"), "tips");
}

TEST(Wording, NeverReadsAValueAsAPattern) {
  Random random(1);
  EXPECT_EQ(filled("Count {rows} {whose} {none}.", {{"rows", "<a|b>"}, {"whose", "{rows}"}}, random),
            "Count <a|b> {rows}.");
}

TEST(Wording, GivesEachShapeADifficultyAndPhrasings) {
  for (const Shape& shape : shapes()) {
    EXPECT_TRUE(std::ranges::contains(difficulties(), shape.difficulty)) << shape.name;
    EXPECT_FALSE(shape.phrasings.empty()) << shape.name;
  }
}

TEST(Numbers, AThresholdIsRoundAndClearOfBothFigures) {
  EXPECT_EQ(roundest_between(1870, 2410)->text, "2000");
  EXPECT_EQ(roundest_between(2000, 2410)->text, "2200");
  EXPECT_EQ(roundest_between(0.31, 0.34)->text, "0.33");
  EXPECT_FALSE(roundest_between(7, 7));
}

TEST(Splits, ATemplateKeepsNamesAndBlanksValues) {
  EXPECT_EQ(template_of("SELECT \"it's\" FROM t WHERE a = 'O''Dell 2' AND b > 7.95 LIMIT 3"),
            "SELECT \"it's\" FROM t WHERE a = ? AND b > ? LIMIT ?");
}

TEST(Splits, AValueHasOneSplitHoweverItIsWritten) {
  for (int year = 2020; year < 2030; ++year) {
    EXPECT_EQ(split_of_value(cat("Crème ", year)), split_of_value(cat("CREME ", year)));
    EXPECT_EQ(split_of_value(cat(year)), split_of_period(*Date::of(year, 1, 1), query::TimeGrain::year));
  }
}

}  // namespace
}  // namespace martlet::tasks
