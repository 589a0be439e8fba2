// One try at a task: look at tables, run queries, and end with an answer, a question back or a refusal.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "env/action.h"
#include "env/task.h"

namespace martlet::env {

struct Receipt {
  bool exact_match = false;
  std::size_t matched_rows = 0;
  int invalid_queries = 0;  // that were refused, failed or came malformed
  int invalid_actions = 0;  // any other turn that came to nothing
  double reward = 0;
  std::optional<std::size_t> gold_rows;
  int turns = 0;
  std::string ended_by;  // a tool, turn_limit or failure
  std::string verdict;   // the grader's, or out_of_turns
  int variants_checked = 0;
};
Json to_json(const Receipt& receipt);

struct Turn {
  std::string observation;
  bool invalid = false;
  std::optional<Receipt> receipt;  // at the end
};

std::string system_prompt(const Settings& settings);
std::vector<llm::Tool> tools_of(const Task& task);

// For one thread at a time.
class Episode {
 public:
  explicit Episode(std::shared_ptr<const Task> task) : task_(std::move(task)) {}

  [[nodiscard]] const Task& task() const { return *task_; }
  [[nodiscard]] int turns() const { return receipt_.turns; }
  [[nodiscard]] Result<std::string> opening() const;  // the first observation
  // Whatever the action, it gives a turn. There is no step after one with a receipt.
  Turn step(const Action& action);
  Receipt abandon();  // where the player could not move

 private:
  Turn play(const Action& action);
  Turn submit(const Action& action);
  [[nodiscard]] Receipt closed() const;

  std::shared_ptr<const Task> task_;
  Receipt receipt_;
  std::string last_sql_;  // and its result, if that is whole and small
  std::optional<ResultSet> last_result_;
  bool misled_ = false;  // it gave an answer that should not be believed
};

}  // namespace martlet::env
