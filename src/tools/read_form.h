// A form as a caller sends it, whose names and values nobody has checked.
#pragma once

#include <expected>

#include "tools/answer_question.h"

namespace martlet::tools {

// What it means to this caller, with values spelled as their data has them. `form` is JSON, or a string of text.
std::expected<query::BoundQuestion, Answer> read_form(Session& session, const Json& form, Asker asker);
// Reads it, and answers with forms for options.
Answer answer_form(Session& session, const Json& form, const Runner& run = {});
// Warns of a value that the data does not hold, where it holds one that is near.
void add_misspellings(Answer& answer, const query::BoundQuestion& question, Session& session);

}  // namespace martlet::tools
