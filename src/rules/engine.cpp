// Keeps a reader for each session lately used.
#include "rules/engine.h"

#include <algorithm>
#include <mutex>

#include "rules/reader.h"

namespace martlet::rules {
namespace {

constexpr std::size_t most_readers = 16;

class RulesEngine final : public tools::Engine {
 public:
  tools::Answer ask(std::string_view question, const std::shared_ptr<tools::Session>& session) override {
    return reader_for(session)->answer(question);
  }

 private:
  // A reader holds its session, so no other session can come to have that address.
  using Entry = std::pair<const tools::Session*, std::shared_ptr<Reader>>;

  std::shared_ptr<Reader> reader_for(const std::shared_ptr<tools::Session>& session) {
    const std::scoped_lock lock(mutex_);
    const auto known = std::ranges::find(readers_, session.get(), &Entry::first);
    if (known != readers_.end()) {
      std::rotate(known, known + 1, readers_.end());
    } else {
      if (readers_.size() == most_readers) readers_.erase(readers_.begin());
      readers_.emplace_back(session.get(), std::make_shared<Reader>(session));
    }
    return readers_.back().second;
  }

  std::mutex mutex_;
  std::vector<Entry> readers_;  // the latest last
};

}  // namespace

std::unique_ptr<tools::Engine> make_engine() { return std::make_unique<RulesEngine>(); }

}  // namespace martlet::rules
