// Keeps a reader for each session lately used.
#include "rules/engine.h"

#include <algorithm>

#include "rules/reader.h"

namespace martlet::rules {
namespace {

constexpr std::size_t most_readers = 16;

class RulesEngine final : public tools::Engine {
 public:
  tools::Answer ask(std::string_view question, const std::shared_ptr<tools::Session>& session) override {
    return readers_.of(session)->answer(question);
  }

 private:
  Readers readers_;
};

}  // namespace

std::shared_ptr<Reader> Readers::of(const std::shared_ptr<tools::Session>& session) {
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

std::unique_ptr<tools::Engine> make_engine() { return std::make_unique<RulesEngine>(); }

}  // namespace martlet::rules
