// Descriptions and synonyms that a language model drafts.
#pragma once

#include <atomic>

#include "llm/model.h"
#include "profile/draft.h"

namespace martlet::profile {

// The model is sent names, types, and the value lists that the file will hold, which are never personal. It sees no
// row. What a table or column has already stays. Fails only where no request can work; else a failure goes in
// `left_out`.
Status draft_descriptions(Draft& draft, llm::Model& model, const std::atomic<bool>* cancel);

}  // namespace martlet::profile
