// martlet schema: the source's schema, as the library takes it.
#include "cli/context.h"
#include "loading/mart.h"
#include "platform/files.h"
#include "tools/described_mart.h"

namespace martlet::cli {
namespace {

Result<Exit> run_schema(const Arguments& arguments) {
  const std::string path = TRY(mart_path(arguments));
  const mart::Loaded loaded = TRY(loading::load_mart(path, TRY(workspace_options(arguments)).load));
  const mart::yaml::Node root = TRY(loading::parse_yaml(TRY(read_file(path)), path));
  TRY(emit(TRY(tools::describe_source(root, *loaded.database)).dump(2) + '\n'));
  return Exit::done;
}

const Registration schema_command(66, [] {
  return Command{.name = "schema",
                 .summary = "Print the source's schema as JSON, for the library",
                 .examples = {"martlet schema > schema.json"},
                 .options = with_common_options({}),
                 .run = run_schema};
});

}  // namespace
}  // namespace martlet::cli
