// martlet docs
#include "cli/context.h"
#include "cli/render/terminal.h"
#include "tools/documentation/documentation.h"

namespace martlet::cli {
namespace {

Result<Exit> run_docs(const Arguments& arguments) {
  tools::DocumentationOptions options{.level = *tools::level_named(arguments.text("--level").value_or("full")),
                                      .question = arguments.text("--question").value_or(""),
                                      .max_tokens = TRY(arguments.integer("--budget", 1)),
                                      .as_json = arguments.has("--json") || arguments.text("--format") == "json"};
  const auto session = TRY(open_session(arguments));
  if (const std::string& why = session->policy().turned_away(); !why.empty()) {
    if (options.as_json) TRY(emit_json(Json::object({{"reason", "access_denied"}, {"message", why}})));
    tell("martlet: access_denied: " + why);
    return Exit::declined;
  }
  const tools::Documentation documentation = TRY(tools::document(*session, options));
  TRY(options.as_json ? emit_json(tools::to_json(documentation)) : emit(tools::to_markdown(documentation)));
  return Exit::done;
}

const Registration docs_command(50, [] {
  return Command{.name = "docs",
                 .summary = "Print what an agent is told about the mart, for this caller",
                 .examples = {"martlet docs --level values",
                              "martlet docs --role analyst --question \"revenue by region\" --budget 1500"},
                 .options = with_common_options(
                     {{.names = "--level",
                       .value = "LEVEL",
                       .help = "Names and types, values too, or meaning too (the default)",
                       .choices = tools::level_names},
                      {.names = "--question", .value = "TEXT", .help = "Print only what bears on this question"},
                      {.names = "--max-tokens,--budget",
                       .value = "TOKENS",
                       .help = "Stay within this many tokens; 4000 with --question"},
                      {.names = "--format",
                       .value = "FORMAT",
                       .help = "Markdown (the default) or JSON",
                       .choices = {"md", "json"}}}),
                 .run = run_docs};
});

}  // namespace
}  // namespace martlet::cli
