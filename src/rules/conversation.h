// A run of questions by one caller, in which a reply settles a question back, and a fragment amends the last question.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tools/answer.h"

namespace martlet::rules {

// For one thread.
class Conversation {
 public:
  explicit Conversation(std::shared_ptr<tools::Session> session);
  ~Conversation();

  // A question, a reply, an option's number, or a fragment such as "and in USD?" or "by month".
  tools::Answer say(std::string_view line);
  // The whole question that the last line was taken to ask.
  [[nodiscard]] const std::string& question() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace martlet::rules
