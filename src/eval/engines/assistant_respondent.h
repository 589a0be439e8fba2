// Martlet's own agent, as something to score.
#pragma once

#include <atomic>
#include <memory>

#include "agent/assistant.h"
#include "eval/engines/respondent.h"

namespace martlet::eval {

// It sets `stopped` when it ends the run because no question can work, as with a rejected key. Both flags outlive it.
std::shared_ptr<Respondent> asking(std::shared_ptr<agent::Assistant> assistant, const std::atomic<bool>& cancel,
                                   std::atomic<bool>& stopped);

}  // namespace martlet::eval
