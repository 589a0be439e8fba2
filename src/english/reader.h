// One caller's reader: English in, and an answer, a choice of readings or a refusal out. Safe from any thread.
#pragma once

#include <cstddef>
#include <expected>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "english/readings.h"
#include "tools/answer_question.h"

namespace martlet::english {

// A longer question is refused unread.
inline constexpr std::size_t max_question_bytes = 4096;

// All that the next line can refer to.
struct Conversation {
  std::string last;                  // the last whole question that was answered or asked back about
  std::string offered_for;           // the question that `options` came with
  std::vector<std::string> options;  // of the latest answer
  bool pending = false;              // which was a question back

  void add(const std::string& question, const tools::Answer& answer);
  [[nodiscard]] std::optional<std::string> option_numbered(std::string_view line) const;  // from "1"
};

class Reader {
 public:
  // It borrows the session.
  explicit Reader(tools::Session& session);
  ~Reader();

  // The SQL of a question. Where its best readings are close, they are run to see whether they agree.
  std::expected<tools::Prepared, tools::Answer> read(std::string_view question);
  tools::Answer answer(std::string_view question, const tools::Runner& run = {});
  // The whole question that a line asks. It may be a question, an option or its number, or a fragment such as "by
  // month". Where no plain wording would be read the same way, it is the last question with the line after it in
  // brackets.
  std::string whole_question(const Conversation& conversation, std::string_view line);
  // Whether it would be answered as it stands, with no word corrected and no approval. No reading is run.
  bool is_sure_of(std::string_view question);
  Readings readings(std::string_view question);
  // The best readings with their scores, and what each lost by.
  std::string explain(std::string_view question);
  // The question's word that the mart lists as `ambiguous`, if it has one outside any longer name.
  std::optional<std::string> ambiguous_word(std::string_view question);

  [[nodiscard]] std::size_t bytes() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

// The caller's reader, which is made once and kept in the session. The pointer keeps both alive.
std::shared_ptr<Reader> reader_of(const std::shared_ptr<tools::Session>& session);
// The engine that needs no language model.
std::unique_ptr<tools::Engine> make_engine();

}  // namespace martlet::english
