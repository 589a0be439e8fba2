// The mart for a `--source` that has no mart file.
#pragma once

#include <string>

#include "cli/command.h"

namespace martlet::cli {

// The path of what `init` writes for the source, in the cache folder. It is drafted again when the source's files have
// changed, and for a server once in each process. Fails if any flag expects roles or tenants, which it does not have.
Result<std::string> drafted_mart(const Arguments& arguments);

}  // namespace martlet::cli
