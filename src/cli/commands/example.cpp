// martlet example: lists the examples, or generates one.
#include "base/text.h"
#include "cli/command_line.h"
#include "cli/render/table.h"
#include "cli/render/terminal.h"
#include "examples/generate.h"
#include "platform/files.h"
#include "platform/installed.h"

namespace martlet::cli {
namespace {

Status print_examples(const Arguments& arguments) {
  for (const char* flag : {"--out", "--size", "--seed", "--into", "--force"}) {
    if (arguments.has(flag)) return bad_input(cat(flag, " needs an example's name; `martlet example` lists them"));
  }
  ResultSet table{.columns = {"name", "summary", "default size"}};
  for (const examples::Example& example : TRY(examples::list())) {
    table.rows.push_back({example.name, example.summary, cat(example.default_size, ' ', example.size_counts)});
  }
  return emit(render(table, arguments.has("--json") ? TableFormat::json : TableFormat::table));
}

Status generate(const std::string& name, const Arguments& arguments) {
  const examples::Example example = TRY(examples::find(name));
  examples::Options options{.server = arguments.text("--into"), .replace = arguments.has("--force"), .notify = tell};
  options.size = TRY(arguments.integer("--size", 1));
  options.seed = TRY(arguments.integer("--seed", 0)).value_or(options.seed);
  // A mart that points at a server cannot be the example's own, and a package's folders are not the user's to fill.
  const bool here = options.server || is_packaged();
  const std::string folder = arguments.text("--out").value_or(here ? example.name : shown_path(example.folder));
  if (folder.empty()) return bad_input("--out is empty");

  const std::string mart = TRY(examples::generate(example, folder, options));
  if (arguments.has("--json")) return emit_json(Json::object({{"mart", mart}}));
  TRY(emit(cat(one_line(mart), " is ready.\n")));
  return example.demo.empty() ? Status{} : emit(cat("Try: ", command_line(example.demo.front(), mart), '\n'));
}

Result<Exit> run_example(const Arguments& arguments) {
  const auto name = arguments.text("name");
  TRY(name ? generate(*name, arguments) : print_examples(arguments));
  return Exit::done;
}

const Registration example_command(95, [] {
  return Command{
      .name = "example",
      .summary = "List the example marts, or generate one's data",
      .examples = {"martlet example", "martlet example NAME --out playground --size 1000000 --seed 7",
                   "martlet example NAME --into postgresql://localhost/playground"},
      .options =
          {{"name", "NAME", "The example; without it, they are listed"},
           {"-o,--out", "DIR",
            "Where to write mart.yaml and the data (default: ./NAME; in a checkout without --into, examples/NAME)"},
           {"--size", "N", "How many rows of its main kind"},
           {"--seed", "S", "The same seed and size give the same data (default 1)"},
           {"--into", "URL", "Load postgresql://…, mysql://… or trino://… in place of a DuckDB file"},
           {"--force", "", "Replace files, and drop tables, that are in the way"},
           {"--json", "", "Print the result as JSON"}},
      .run = run_example};
});

}  // namespace
}  // namespace martlet::cli
