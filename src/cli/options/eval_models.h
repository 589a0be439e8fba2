// The arms of `eval` that Martlet's own agent answers, with the models that the flags name.
#pragma once

#include <memory>

#include "cli/command.h"
#include "eval/engines/arms.h"

namespace martlet::cli {

// It must outlive the options that it fills, and the run.
class EvalModels {
 public:
  explicit EvalModels(const Arguments& arguments);
  ~EvalModels();

  Status fill(eval::ArmOptions& options);
  // Whether a model ended the run: by a rejected key, a miss in replay, or the limit of cost.
  [[nodiscard]] bool stopped_the_run() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace martlet::cli
