// Each suite's gold SQL, held against a calculation that uses no database.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "examples/example.h"
#include "support/helpers.h"
#include "support/paths.h"
#include "support/program.h"

namespace martlet::examples {
namespace {

TEST(Suites, GoldAgreesWithPlainPython) {
  for (const Example& example : test::must(list())) {
    const test::Ran ran = test::run_program({test::toolchain_path("test/bin/python"), "-B",
                                             test::source_path("tests/examples/check_gold.py"),
                                             test::binary_path("bin/martlet"), example.name});
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, testing::HasSubstr("gold queries agree")) << example.name;
  }
}

}  // namespace
}  // namespace martlet::examples
