// Keeps each caller's reader in that caller's session.
#include "rules/engine.h"

#include "rules/reader.h"
#include "tools/memo.h"

namespace martlet::rules {
namespace {

struct SessionReader final : tools::Memo::Attachment {
  // The session owns the reader, so the reader's pointer to it owns nothing.
  explicit SessionReader(tools::Session& session) : reader({std::shared_ptr<void>(), &session}) {}
  [[nodiscard]] std::size_t bytes() const override { return reader.bytes(); }

  Reader reader;
};

class RulesEngine final : public tools::Engine {
 public:
  tools::Answer ask(std::string_view question, const std::shared_ptr<tools::Session>& session) override {
    return reader_of(session)->answer(question);
  }
};

}  // namespace

std::shared_ptr<Reader> reader_of(const std::shared_ptr<tools::Session>& session) {
  return {session, &dynamic_cast<tools::Memo&>(*session).attached<SessionReader>(*session).reader};
}

std::unique_ptr<tools::Engine> make_engine() { return std::make_unique<RulesEngine>(); }

}  // namespace martlet::rules
