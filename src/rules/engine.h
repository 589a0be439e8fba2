// The engine that needs no model: it reads English into a BoundQuestion, and answers only if every word found a place.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "tools/answer.h"

namespace martlet::rules {

// A longer question is refused unread.
inline constexpr std::size_t max_question_bytes = 4096;

class Reader;

// Keeps a reader for each of the sessions lately used, and shares nothing between them. Safe from any thread.
class Readers {
 public:
  std::shared_ptr<Reader> of(const std::shared_ptr<tools::Session>& session);

 private:
  // A reader holds its session, so no other session can come to have that address.
  using Entry = std::pair<const tools::Session*, std::shared_ptr<Reader>>;

  std::mutex mutex_;
  std::vector<Entry> readers_;  // the latest last
};

std::unique_ptr<tools::Engine> make_engine();

}  // namespace martlet::rules
