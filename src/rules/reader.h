// One caller's reader: a question in, and SQL or a doubt out. Safe from any thread.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/phrase.h"
#include "rules/values.h"
#include "tools/answer_question.h"

namespace martlet::rules {

struct Reading : tools::Prepared {
  bool is_verified = false;  // the SQL is the mart's own, and there is no question behind it
};

class Reader {
 public:
  explicit Reader(std::shared_ptr<tools::Session> session);

  // It runs no query but those that look up names and numbered rows.
  OrDoubt<Reading> read(std::string_view question);
  // Reads, runs the SQL and puts the result into words. A refusal comes with the nearest questions that can be
  // answered.
  tools::Answer answer(std::string_view question);
  tools::Answer answer(std::string_view question, const tools::Runner& run);

  // Where the question has one of the mart's `ambiguous` words, outside any longer name.
  [[nodiscard]] std::optional<Extent> ambiguous_word(std::string_view question) const;

  // The scanned phrases of some words, for a conversation to compare; none if they cannot be scanned.
  [[nodiscard]] std::pair<Scene, Phrases> scan_only(std::string_view words);

  [[nodiscard]] std::size_t bytes() const { return lexicon_.bytes() + listed_.bytes() + values_.bytes(); }

 private:
  OrDoubt<Phrases> phrases_of(Scene& scene);
  std::vector<std::string> nearest_questions(std::string_view question);

  std::shared_ptr<tools::Session> session_;
  Terrain terrain_;
  Lexicon lexicon_;
  ValueIndex listed_;
  Values values_;
  std::vector<std::string> verified_;  // the gist of each of the mart's verified questions
};

}  // namespace martlet::rules
