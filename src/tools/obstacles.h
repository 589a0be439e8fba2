// What keeps a question from being answered, as a question back or a refusal.
#pragma once

#include <vector>

#include "tools/answer_question.h"

namespace martlet::tools {

Answer answer_to(const std::vector<metrics::Obstacle>& obstacles, const query::BoundQuestion& question,
                 Session& session, Asker asker);
Answer mistake_in_form(const Error& error, Asker asker);

}  // namespace martlet::tools
