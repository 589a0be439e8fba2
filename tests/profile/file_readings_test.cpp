// A mart file from init holds its data files to the way that they were read.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "loading/mart.h"
#include "support.h"

namespace martlet::profile {
namespace {

using testing::HasSubstr;

TEST(FileReadings, AnOddRowAddedLaterIsAnErrorAtItsLine) {
  const std::string rows = "id,qty,day\n1,9,01/02/2024\n2,10,13/02/2024\n";
  test::Scratch scratch;
  write_mart({.source = scratch.write("o.csv", rows), .path = scratch.path("mart.yaml")});
  for (const char* row : {"3,seven,01/02/2024\n", "3,4,02/13/2024\n"}) {
    scratch.write("o.csv", rows + row);
    const auto loaded = loading::load_mart(scratch.path("mart.yaml"), {});
    ASSERT_FALSE(loaded) << row;
    EXPECT_THAT(loaded.error().describe(), HasSubstr("o.csv:4: column"));
  }
}

TEST(FileReadings, APinYieldsToTheColumnsOwnTypeAndOutlivesItsColumn) {
  test::Scratch scratch;
  scratch.write("t.csv", "a,b\n1,2\n");
  const auto loaded = test::must(
      loading::load_mart(scratch.write("mart.yaml",
                                       "martlet: 1\nsource: t.csv\ntables:\n  t:\n    columns: {A: {type: text}}\n"
                                       "    file: {types: {a: integer, b: real, gone: date}}\n"),
                         {}));
  EXPECT_EQ(test::must(loaded.database->run("SELECT * FROM t", {})).rows, (std::vector<Row>{{"1", 2.0}}));
}

TEST(FileReadings, AReshapedFileIsLoadedOnceAndTakesInANewYear) {
  test::Scratch scratch;
  const std::string path = scratch.path("mart.yaml");
  const std::string text =
      test::must(init({.source = scratch.write("p.csv", "land,2014,2015\nx,NA,2\ny,3,4\n"), .path = path})).text;
  EXPECT_THAT(text, HasSubstr("file:\n      unpivot: years\n      types: {value: integer}\n"));
  scratch.write("mart.yaml", text);
  int lines = 0;
  const loading::LoadOptions counting{.open = {.notify = [&](std::string_view /*line*/) { ++lines; }}};
  const auto sum = [&] {
    const auto loaded = test::must(loading::load_mart(path, counting));
    return to_text(test::must(loaded.database->run("SELECT sum(value) FROM p WHERE year > 2014", {})).rows[0][0]);
  };
  EXPECT_EQ(sum(), "6");
  EXPECT_EQ(lines, 0);
  scratch.write("p.csv", "land,2014,2015,2016\nx,1,2,NA\ny,3,4,10\n");
  EXPECT_EQ(sum(), "16");
  EXPECT_GT(lines, 0);
}

}  // namespace
}  // namespace martlet::profile
