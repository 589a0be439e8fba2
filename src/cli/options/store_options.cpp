#include "cli/options/store_options.h"

#include "cli/context.h"
#include "platform/files.h"

namespace martlet::cli {

Option store_option() {
  return {.names = "--store",
          .value = "STORE",
          .help =
              "The file, or postgresql://…, of tokens, approvals, history and the audit log; martlet.store beside the "
              "mart file by default"};
}

std::vector<Option> with_store_options(std::vector<Option> own) {
  own.push_back(store_option());
  for (Option& option : with_common_options({})) {
    if (option.names == "--mart" || option.names == "--json") own.push_back(std::move(option));
  }
  return own;
}

Result<std::string> store_path(const Arguments& arguments) {
  if (const auto given = arguments.text("--store")) {
    if (given->empty()) return bad_input("--store is empty");
    return *given;
  }
  const std::string mart = TRY(mart_path(arguments));
  if (!path_exists(mart)) return bad_input("there is no such mart file", {mart});
  return store::default_path(mart);
}

Result<std::shared_ptr<store::Store>> open_store(const Arguments& arguments, bool create) {
  return store::Store::open(TRY(store_path(arguments)), create);
}

}  // namespace martlet::cli
