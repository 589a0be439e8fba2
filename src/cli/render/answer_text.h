// An engine's answer, for a person. No line holds a control character.
#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "tools/answer.h"

namespace martlet::cli {

// The sentence, the table, how the question was read, and the SQL; or the question back or refusal, with its options.
// Where a model was asked, also the sections cited and the cost.
std::string answer_text(const tools::Answer& answer);
std::vector<std::string> finding_lines(const tools::Answer& answer);
Exit exit_for(const tools::Answer& answer);

}  // namespace martlet::cli
