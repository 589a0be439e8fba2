// Scores passages by how near their embeddings are to a query's.
#pragma once

#include <atomic>
#include <string_view>

#include "llm/model.h"
#include "retrieval/index/document.h"

namespace martlet::retrieval {

// Embeds whatever passages have not been yet. What it has embedded is kept even if it then fails or runs out of time,
// so that the next search goes on from there.
Result<Scores> score_by_meaning(std::string_view query, const Documents& documents, llm::Embedder& embedder,
                                const std::atomic<bool>* cancel);

}  // namespace martlet::retrieval
