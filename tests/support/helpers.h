// Small things that most tests want.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "platform/files.h"

namespace martlet::test {

// The value, or a failed test that shows the error.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().describe());
  return *std::move(result);
}

// A folder that lasts as long as the test holds it.
class Scratch {
 public:
  Scratch();
  [[nodiscard]] std::string path(const std::string& name = "") const;
  std::string write(const std::string& name, const std::string& content);  // gives its path

 private:
  TemporaryFolder folder_;
};

std::vector<Json> read_json_lines(const std::string& path);

// The blocks of a case file: each opens with a line "== title", and "-- name" lines open its further parts.
// Lines that start with "#" before the first block are comments.
struct Case {
  std::string title;
  std::string where;  // file:line
  std::string body;
  std::vector<std::pair<std::string, std::string>> parts;
};
std::vector<Case> read_cases(const std::string& path);

}  // namespace martlet::test
