// martlet validate: holds the mart file against the data.
#include "profile/validation/validate.h"

#include "cli/context.h"
#include "loading/workspace.h"

namespace martlet::cli {
namespace {

Result<Exit> run_validate(const Arguments& arguments) {
  const loading::WorkspaceOptions options = TRY(workspace_options(arguments));
  const std::string path = TRY(mart_path(arguments));
  const profile::Validation validation = TRY(profile::validate_file(path, options.load, &interrupted()));
  TRY(arguments.has("--json") ? emit_json(validation.json()) : emit(validation.text()));
  return validation.passed() ? Exit::done : Exit::declined;
}

Command describe_validate() {
  return {"validate",
          "Hold the mart file against the data; exit 1 if they disagree",
          {"martlet validate", "martlet validate --mart shop.yaml --source tonight.duckdb --json"},
          with_common_options({}),
          run_validate};
}

const Registration validate_command(25, describe_validate);

}  // namespace
}  // namespace martlet::cli
