// The requests of one question to the model, held to its limits of steps, time and money. For one thread.
#pragma once

#include <memory>
#include <optional>

#include "agent/turn.h"
#include "llm/model.h"

namespace martlet::agent {

class Meter {
 public:
  explicit Meter(Turn& turn);

  // Adds a step to the trace, with its cost, whether or not it works.
  Result<llm::Reply> ask(const llm::Request& request);
  // Time spent waiting for a person does not count.
  [[nodiscard]] Status check_time() const;

  [[nodiscard]] const llm::Cost& cost() const { return cost_; }
  [[nodiscard]] const std::optional<Error>& fatal() const { return fatal_; }

 private:
  [[nodiscard]] double seconds_left() const;
  void count_failure(const Error& error, double ms);

  Turn& turn_;
  std::shared_ptr<llm::Model> model_;
  double started_;
  int steps_ = 0;
  llm::Cost cost_;
  std::optional<Error> fatal_;
};

// The answer for a question that this error ends.
tools::Answer failure(const Error& error);

}  // namespace martlet::agent
