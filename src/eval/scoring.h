// Asks every arm every question, and grades what comes back.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "eval/engines/arms.h"
#include "eval/folder.h"
#include "eval/grading/grader.h"
#include "eval/marts.h"

namespace martlet::eval {

// Enough of a result to show: its first rows, and the first of those that found no partner.
struct Excerpt {
  ResultSet shown;
  std::vector<std::size_t> positions;
  std::vector<bool> found;  // empty if it was compared with nothing
  std::size_t total_rows = 0;
};

struct Attempt {
  std::size_t arm = 0;
  int run = 1;
  Response response;  // without its rows
  Grade grade;        // without its rows and comparison
  Json trace;
  std::optional<Excerpt> rows;
  std::optional<Excerpt> gold;  // as it was compared with these rows
  std::string gold_sql;
};

struct ScoredCase {
  Case item;
  std::optional<Value> lone_gold;  // where the gold is a single value
  std::vector<Attempt> attempts;   // by arm, then by run
};

// What outside engines are told besides the question, worked out before any is asked.
class Prompts {
 public:
  static Result<Prompts> prepare(const Suite& suite, const std::vector<Arm>& arms, const Marts& marts);
  [[nodiscard]] Json request(const Case& item, const Arm& arm, int run, const mart::Mart& mart) const;
  [[nodiscard]] const std::string& hash() const { return hash_; }

 private:
  std::map<std::tuple<std::string, policy::Caller, tools::Level>, std::string> documentation_;
  std::string hash_;
};

// Is given each case as it is scored, by one thread at a time. It may be empty.
using OnScored = std::function<void(const ScoredCase&)>;

struct Scoring {
  const Suite& suite;
  const std::vector<Arm>& arms;
  const Marts& marts;
  const Prompts& prompts;
  RunFolder& folder;
  int jobs = 1;
  const std::atomic<bool>* cancel = nullptr;
  db::Notify notify;  // progress, and each request that fails; called by one thread at a time
  OnScored on_scored;
};

// In the suite's order, however the cases were shared out.
Result<std::vector<ScoredCase>> score(const Scoring& scoring);

}  // namespace martlet::eval
