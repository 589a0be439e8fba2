// Files that hold a list of objects: suites, recorded answers, results and question sets.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "eval/grading/members.h"

namespace martlet::eval {

inline constexpr std::size_t max_file_bytes = 2048UL << 20;
inline constexpr int format_version = 1;  // of every file that a run stores

struct Record {
  Place place;
  Result<Json> object;  // a bad line spoils only itself
};

// JSON Lines, a JSON array or a YAML list, told apart by what they hold. Blank lines and comments are passed over.
Result<std::vector<Record>> read_records(const std::string& path);
std::vector<Record> parse_json_lines(std::string_view text, const std::string& path);
Result<Json> json_of_yaml(std::string_view text, const std::string& path);

// One object that this program stored, with its version checked.
Result<Json> read_stored(const std::string& path);
Status check_version(const Json& stored, const Place& place);

template <class T>
Result<T> at_place(Result<T> result, const Place& place) {
  if (!result) result.error().place = place;
  return result;
}

}  // namespace martlet::eval
