// Where tests find things.
#pragma once

#include <string>

namespace martlet::test {

std::string source_path(const std::string& relative);     // in the checkout
std::string binary_path(const std::string& relative);     // in the build folder
std::string toolchain_path(const std::string& relative);  // "test/bin/initdb"
bool has_corpus();
std::string corpus_path(const std::string& relative);

}  // namespace martlet::test

#define SKIP_WITHOUT_CORPUS() \
  if (!martlet::test::has_corpus()) GTEST_SKIP() << "MARTLET_CORPUS is not set"
