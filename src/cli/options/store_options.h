// The flag that names the store of tokens, approvals and the audit log.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.h"
#include "store/store.h"

namespace martlet::cli {

Option store_option();                                            // --store
std::vector<Option> with_store_options(std::vector<Option> own);  // `own`, then --store, --mart and --json
Result<std::string> store_path(const Arguments& arguments);       // without the flag, beside the mart file
Result<std::shared_ptr<store::Store>> open_store(const Arguments& arguments, bool create = true);

}  // namespace martlet::cli
