// The examples that ship with the program. Each is a folder with a mart.yaml, and an example.yaml that names the SQL
// scripts that make its data and the steps of its demo.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "policy/policy.h"

namespace martlet::examples {

inline constexpr std::int64_t max_size = 100'000'000;  // scripts number their rows in 32 bits

// A question or a query to show.
struct Step {
  enum class Kind : std::uint8_t { question, sql };
  Kind kind = Kind::question;
  std::string text;
  policy::Caller caller;
  std::string note;    // what it shows
  std::string expect;  // a question's outcome or a query's finding, which tests hold it to; empty for a plain answer
};

// SQL of the mart file that one engine needs written another way.
struct Spelling {
  std::string dialect;
  std::string from;
  std::string to;
};

struct Example {
  std::string name;
  std::string folder;
  std::string summary;
  std::int64_t default_size = 0;
  std::string size_counts;           // what the size is a number of
  std::vector<std::string> scripts;  // paths, in the order that they run
  std::vector<Spelling> spellings;
  bool featured = false;  // the demo's choice when it is given no name
  std::vector<Step> demo;
  std::vector<Step> next;  // suggested after the demo
};

// ../share/martlet/examples beside the program, else examples/ of the source tree that it was built from.
std::string shipped_folder();

// By name, and never none.
Result<std::vector<Example>> list(const std::string& folder = shipped_folder());
Result<Example> find(std::string_view name, const std::string& folder = shipped_folder());

}  // namespace martlet::examples
