// martlet grants
#include "policy/grants.h"

#include "cli/context.h"
#include "loading/mart.h"

namespace martlet::cli {
namespace {

Result<Exit> run_grants(const Arguments& arguments) {
  const auto loaded = TRY(loading::load_mart(TRY(mart_path(arguments)), TRY(workspace_options(arguments)).load));
  TRY(policy::check_mart(*loaded.mart));
  const std::string script = TRY(policy::grants_script(loaded.mart, TRY(caller_of(arguments))));
  TRY(arguments.has("--json") ? emit_json(Json::object({{"sql", script}})) : emit(script));
  return Exit::done;
}

const Registration grants_command(60, [] {
  return Command{.name = "grants",
                 .summary = "Print the PostgreSQL roles, grants and row-security policies that match the mart",
                 .examples = {"martlet grants | psql \"$DATABASE_URL\"", "martlet grants --role manager --tenant 2"},
                 .options = with_common_options({}),
                 .run = run_grants};
});

}  // namespace
}  // namespace martlet::cli
