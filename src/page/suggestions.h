// Questions to start from. Candidates are made of the mart's own words, and only those are offered that the rules have
// just answered for this caller, with rows.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "agent/assistant.h"

namespace martlet::page {

// May be shared between threads. It remembers each caller's for a few minutes, since finding them runs queries.
class Suggestions {
 public:
  std::vector<std::string> of(const std::shared_ptr<tools::Session>& session, agent::Assistant& assistant,
                              const std::atomic<bool>& cancel);

 private:
  struct Found {
    double at_ms = 0;
    std::vector<std::string> questions;
  };
  std::mutex mutex_;
  std::map<policy::Caller, Found> found_;
};

}  // namespace martlet::page
