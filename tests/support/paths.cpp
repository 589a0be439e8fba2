#include "support/paths.h"

#include <cstdlib>

namespace martlet::test {

std::string source_path(const std::string& relative) { return MARTLET_SOURCE_DIR "/" + relative; }
std::string binary_path(const std::string& relative) { return MARTLET_BINARY_DIR "/" + relative; }
std::string toolchain_path(const std::string& relative) { return MARTLET_TOOLCHAIN "/" + relative; }

bool has_corpus() {
  const char* folder = std::getenv("MARTLET_CORPUS");
  return folder != nullptr && *folder != '\0';
}

std::string corpus_path(const std::string& relative) {
  return has_corpus() ? std::getenv("MARTLET_CORPUS") + ("/" + relative) : relative;
}

}  // namespace martlet::test
