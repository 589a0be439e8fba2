// Whole questions for what has been typed so far. Each is one that the reader is sure of, for this caller.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "page/topics.h"
#include "tools/memo.h"

namespace martlet::page {

inline constexpr std::size_t max_typed_bytes = 300;

// One caller's names and values, and the candidates that have been tried. May be used from several threads.
class Completions final : public tools::Memo::Attachment {
 public:
  static Completions& of(tools::Session& session);

  // Reads the caller's values if they are not at hand, and says whether it did. Only this runs queries of its own.
  bool refresh(const std::shared_ptr<tools::Session>& session);
  // It tries new candidates for a few milliseconds, so the next keystroke may find more.
  std::vector<std::string> complete(std::string_view typed, const std::shared_ptr<tools::Session>& session);
  [[nodiscard]] std::size_t bytes() const override;

  struct Words;

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Words> words_;
  std::map<std::string, bool> tried_;
};

}  // namespace martlet::page
