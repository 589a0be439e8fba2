#include <gtest/gtest.h>

#include <cmath>

#include "base/date.h"
#include "base/json.h"
#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "dialects/trino/dialect.h"
#include "platform/files.h"
#include "sql/dialect.h"
#include "support/helpers.h"

namespace martlet {
namespace {

using test::must;
using Words = std::vector<std::string>;

TEST(Text, FoldsCaseAndAccents) {
  EXPECT_EQ(fold("Café CRÈME"), "cafe creme");
  EXPECT_EQ(fold("Bjørn Straße"), "bjorn strasse");
}

TEST(Text, ComparesAndHashesWithoutAsciiCaseAtEveryLengthAndPlace) {
  for (std::size_t size = 1; size <= 25; ++size) {
    for (std::size_t at = 0; at < size; ++at) {
      for (int byte = 0; byte < 256; ++byte) {
        std::string a(size, 'q'), b(size, 'Q');
        a[at] = static_cast<char>(byte);
        b[at] = static_cast<char>(byte ^ 0x20);
        ASSERT_EQ(iequals(a, b), lower(a) == lower(b)) << size << ' ' << at << ' ' << byte;
        ASSERT_EQ(ihash(a), ihash(upper(a)));
        ASSERT_EQ(is_utf8(a), byte < 0x80);
        ASSERT_EQ(Json::parse(Json(a).dump()).value_or(Json()).text(), repair_utf8(a));
      }
    }
  }
}

TEST(Text, JoinsNumbersOfAnySize) {
  EXPECT_EQ(cat(INT64_MIN, ' ', UINT64_MAX, ' ', -2.2250738585072014e-308),
            "-9223372036854775808 18446744073709551615 -2.2250738585072014e-308");
}

TEST(Text, SplitsNamesIntoWords) {
  EXPECT_EQ(name_words("OrderLineID"), (Words{"order", "line", "id"}));
  EXPECT_EQ(name_words("HTTPStatus code_2"), (Words{"http", "status", "code", "2"}));
  EXPECT_EQ(name_words("Coût total"), (Words{"cout", "total"}));
}

TEST(Text, SuggestsOnlyNearNames) {
  const Words names{"tables", "metrics", "timezone"};
  EXPECT_EQ(nearest("tabels", names), Words{"tables"});
  EXPECT_EQ(nearest("weather", names), Words{});
}

TEST(Text, IsShortenedAtAWholeCharacter) {
  EXPECT_EQ(shortened("東京都", 9), "東京都");
  EXPECT_EQ(shortened("東京都", 8), "東京…");
  EXPECT_EQ(shortened("東京都", 2), "…");
}

TEST(Text, KeepsAMessageOnOneLine) { EXPECT_EQ(one_line("a\nb\x1b[0m\xff"), "a b [0m\uFFFD"); }

TEST(Date, MovesByMonthsToTheLastDay) {
  EXPECT_EQ(Date::parse("2024-01-31")->plus_months(1).text(), "2024-02-29");
  EXPECT_EQ(Date::parse("1969-12-29")->weekday(), 0);
  EXPECT_FALSE(Date::parse("2026-02-30"));
}

TEST(Timestamp, TakesTheOffsetOfItsInstant) {
  const auto at = [](const char* text) {
    return Timestamp::in_zone(Timestamp::parse(text)->utc_micros(), "America/Denver");
  };
  EXPECT_EQ(at("2026-03-08 08:59:59.5+00").text(), "2026-03-08T01:59:59.500-07:00");
  EXPECT_EQ(at("2026-03-08T09:00:00Z").text(), "2026-03-08T03:00:00-06:00");
  EXPECT_FALSE(is_time_zone("Mars/Olympus"));
}

TEST(Decimal, ShiftsAndRoundsExactly) {
  EXPECT_EQ(Decimal{"-5"}.shifted(-2).text, "-0.05");
  EXPECT_EQ(Decimal{"99.995"}.rounded(2).text, "100.00");
  EXPECT_EQ(Decimal{"-0.004"}.rounded(2).text, "0.00");
  EXPECT_EQ(Decimal{"7"}.rounded(2).text, "7.00");
  EXPECT_EQ(Decimal::parse("+1.50e3")->text, "1500");
  EXPECT_EQ(Decimal{"100.00"}.trimmed().text, "100");
  EXPECT_FALSE(Decimal::parse("1.2.3"));
}

TEST(Json, KeepsEveryDigit) {
  const std::string text = R"({"a": [170141183460469231731687303715884105727, 0.10, -1], "b": "x\n\"é"})";
  EXPECT_EQ(must(Json::parse(text)).dump(), text);
  EXPECT_EQ(Json::of({Row{NAN, 100000.0, Null()}}).dump(), R"([["NaN", 100000, null]])");
}

TEST(Json, RefusesBrokenAndDeepText) {
  for (const char* text : {"", "1 2", "[1,]", "{'a': 1}", "1e400", R"("\ud800")", "\"\xff\"", "NaN", "01", "/**/1"})
    EXPECT_FALSE(Json::parse(text)) << text;
  EXPECT_EQ(Json::parse("[1 x]").error().message, "not valid JSON at byte 4: unexpected \"x]\"");
  EXPECT_EQ(Json::parse("\uFEFF 1.50").value_or(Json()).text(), "1.50");
  EXPECT_FALSE(Json::parse("{\"a\": "));
  EXPECT_TRUE(Json::parse(std::string(100000, '[')).error().message.contains("nested deeper"));
}

TEST(Dialect, ReadsTypeNames) {
  EXPECT_EQ(dialects::trino.type_named("timestamp(3) with time zone"), Type::timestamptz);
  EXPECT_EQ(dialects::sqlite.type_named("NVARCHAR(40)"), Type::text);
  EXPECT_EQ(type_named("INTEGER[]"), Type::other);
}

TEST(Files, NameThePathAndTheCause) {
  test::Scratch scratch;
  EXPECT_EQ(must(read_file(scratch.write("a/b.txt", "text"))), "text");
  EXPECT_EQ(read_file(scratch.path("none")).error().describe(),
            scratch.path("none") + ": cannot read it: no such file or directory");
}

}  // namespace
}  // namespace martlet
