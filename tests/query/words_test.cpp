// Calendar arithmetic, and periods and names in words.
#include <gtest/gtest.h>

#include "query/calendar.h"
#include "query/describe/names.h"
#include "support/store.h"

namespace martlet::query {
namespace {

using test::days;

TEST(Calendar, FindsThePeriodThatHoldsADate) {
  mart::Mart mart;
  mart.week_start = 6;
  mart.fiscal_year_start = 11;
  const Date leap_day = *Date::of(2024, 2, 29);
  EXPECT_EQ(period_holding(leap_day, TimeGrain::week, mart), days("2024-02-25", "2024-03-03"));
  EXPECT_EQ(period_holding(leap_day, TimeGrain::month, mart, -2), days("2023-12-01", "2024-01-01"));
  EXPECT_EQ(period_holding(leap_day, TimeGrain::half, mart, 1), days("2024-07-01", "2025-01-01"));
  EXPECT_EQ(period_holding(leap_day, TimeGrain::fiscal_quarter, mart), days("2024-02-01", "2024-05-01"));
  EXPECT_EQ(period_holding(leap_day, TimeGrain::fiscal_year, mart), days("2023-11-01", "2024-11-01"));
  EXPECT_EQ(stepped(leap_day, TimeGrain::year, -1).text(), "2023-02-28");
}

TEST(Calendar, NamesAPeriodByItsLastDay) {
  EXPECT_EQ(describe(days("2024-02-01", "2024-02-02")), "on 2024-02-01");
  EXPECT_EQ(describe(days("2024-04-01", "2024-07-01")), "in Q2 2024");
  EXPECT_EQ(describe(days("2024-01-01", "2025-01-01")), "in 2024");
  EXPECT_EQ(describe(days("2024-02-01", "2024-05-01")), "from 2024-02-01 to 2024-04-30");
  EXPECT_EQ(describe(days("", "2024-05-01")), "before 2024-05-01");
}

TEST(Names, TurnsTableNamesIntoOneAndMany) {
  for (const auto& [one, many] : {std::pair{"order line", "order lines"},
                                  {"category", "categories"},
                                  {"branch", "branches"},
                                  {"status", "statuses"},
                                  {"address", "addresses"},
                                  {"day", "days"}}) {
    EXPECT_EQ(singular_words(many), one);
    EXPECT_EQ(singular_words(one), one);
    EXPECT_EQ(plural_words(one), many);
  }
  EXPECT_EQ(snake_case("OrderLineID"), "order_line_id");
}

}  // namespace
}  // namespace martlet::query
