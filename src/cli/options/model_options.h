// The flags that name a model, for every command that can use one.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.h"
#include "llm/model.h"

namespace martlet::cli {

// `own`, then --model (unless `own` has it), --base-url and the other flags of a model, of its recording and of its
// prices, and those of the embeddings endpoint.
std::vector<Option> with_model_options(std::vector<Option> own);

// Null where none is named, by --model or by $MARTLET_MODEL. No request is sent.
Result<std::shared_ptr<llm::Model>> open_model(const Arguments& arguments);
Result<std::shared_ptr<llm::Model>> open_model(const Arguments& arguments, const std::string& name);
Result<std::shared_ptr<llm::Embedder>> open_embedder(const Arguments& arguments);  // null where none is named

// With --no-record, unless recordings were asked for. They hold rows, and a server would pile them up unseen.
Arguments unrecorded_by_default(Arguments arguments);

}  // namespace martlet::cli
