// Makes one task of a given shape and split, by drafting until one is new and sound.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "tasks/generate.h"
#include "tasks/survey.h"
#include "tasks/verify.h"

namespace martlet::tasks {

// Questions and answers that are taken, or were found wanting.
using Seen = std::unordered_set<std::string>;

struct Attempt {
  std::optional<Task> task;
  Words marks;                        // the task's question and answer, for Seen
  Words rejected;                     // answers that had a flaw, for Seen
  std::map<Flaw, std::size_t> flaws;  // how many had each
};

// May be shared between threads.
struct Maker {
  db::Database& unguarded;
  std::shared_ptr<const policy::Policy> open;
  Nouns nouns;
  std::vector<std::unique_ptr<const Survey>> surveys;  // one for each caller
  std::size_t leads = 0;                               // as in Cast

  [[nodiscard]] Attempt attempt(const Shape& shape, Split split, const Seen& seen, Random random) const;
};

}  // namespace martlet::tasks
