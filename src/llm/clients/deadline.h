// When to stop waiting for a model.
#pragma once

#include <atomic>

#include "llm/model.h"

namespace martlet::llm {

// The time runs from its making.
class Deadline {
 public:
  Deadline(const Patience& patience, double own_seconds);
  [[nodiscard]] Status check() const;
  [[nodiscard]] double ms_left() const;

 private:
  double seconds_;
  double end_ms_;
  const std::atomic<bool>* cancel_;
};

}  // namespace martlet::llm
