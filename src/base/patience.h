// How long to wait for something outside the program.
#pragma once

#include <atomic>

namespace martlet {

struct Patience {
  double seconds = 0;  // with any retries; 0 leaves it to the other side's own timeout
  const std::atomic<bool>* cancel = nullptr;
};

}  // namespace martlet
