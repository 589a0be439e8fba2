// A run's folder. The manifest is written first, each answer as it arrives, and the summary last, so that a run which
// was killed can be told from a finished one and can go on.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace martlet::eval {

inline constexpr const char* manifest_file = "manifest.json";
inline constexpr const char* answers_file = "answers.jsonl";
inline constexpr const char* results_file = "results.jsonl";
inline constexpr const char* summary_file = "summary.json";
inline constexpr const char* report_file = "report.html";
inline constexpr const char* junit_file = "junit.xml";
inline constexpr const char* csv_file = "results.csv";
inline constexpr const char* markdown_file = "summary.md";

enum class IfTaken : std::uint8_t {
  decide,     // with the same hashes, resume an unfinished run and set a finished one aside; with others, fail
  resume,     // even a finished one
  set_aside,  // whatever it is
};

// It holds a lock on the folder. May be shared between threads.
class RunFolder {
 public:
  // A run that is set aside moves to previous-N/, and that or a resumption is added to `notes`.
  static Result<std::unique_ptr<RunFolder>> open(const std::string& path, const Json& manifest, IfTaken if_taken,
                                                 std::vector<std::string>& notes);
  virtual ~RunFolder() = default;

  [[nodiscard]] virtual const Json& manifest() const = 0;  // of a resumed run, the one that it began with
  // What was kept for this id, arm and run before the run was resumed.
  [[nodiscard]] virtual std::optional<Json> answer_to(const Json& request) const = 0;
  // Returns once a kill can no longer lose it.
  virtual Status keep(const Json& request, const Json& line) = 0;
};

// The parts, such as "suite" and "data", whose hashes differ.
std::vector<std::string> changed_parts(const Json& manifest, const Json& other);
// The first of folder/stem-1, folder/stem-2, … that does not exist.
std::string next_numbered(const std::string& folder, std::string_view stem);

}  // namespace martlet::eval
