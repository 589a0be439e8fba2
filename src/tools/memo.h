// What a session keeps of its documentation, so that describing a table reads its values once.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/result.h"

namespace martlet::tools {

struct Documentation;

// A part of one caller's session, and so never shared with another caller. May be used from several threads.
class Memo {
 public:
  using Kept = std::shared_ptr<const Documentation>;
  static constexpr double kept_ms = 60'000;  // as a live database moves on

  // What was made under this key within kept_ms; otherwise what `make` gives. A failure is not kept.
  Result<Kept> recall(const std::string& key, const std::function<Result<Kept>()>& make);

 private:
  std::mutex kept_mutex_;
  std::map<std::string, std::pair<double, Kept>> kept_;  // with when it was made
};

}  // namespace martlet::tools
