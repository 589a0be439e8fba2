// A run of questions by one caller, in which a reply settles a question back, and a fragment amends the last question.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/answer.h"

namespace martlet::rules {

class Reader;

// All that the next line can refer to.
struct Conversation {
  std::string last;                  // the last whole question that was answered or asked back about
  std::vector<std::string> options;  // of the latest answer
  bool pending = false;              // which was a question back

  void add(const std::string& question, const tools::Answer& answer);
};

// The whole question that a line asks. It may be a question, a reply, an option's number, or a fragment such as "and in
// USD?" or "by month".
std::string whole_question(Reader& reader, const Conversation& conversation, std::string_view line);

}  // namespace martlet::rules
