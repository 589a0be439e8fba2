// martlet site: a static site for one caller.
#include "site/site.h"

#include "base/text.h"
#include "cli/context.h"
#include "examples/example.h"
#include "platform/files.h"

namespace martlet::cli {
namespace {

// Only for a mart file that is an example's to the letter, on its own data, when no caller is named.
std::optional<page::ExampleInfo> public_example(const site::Plan& plan) {
  if (plan.caller != policy::Caller() || plan.options.load.source) return std::nullopt;
  const auto text = read_file(plan.mart);
  for (const examples::Example& example : examples::list().value_or(std::vector<examples::Example>())) {
    if (text && read_file(path_from(example.folder, "mart.yaml")).value_or("") == *text)
      return page::ExampleInfo{example.name, example.summary,
                               example.demo.empty() ? policy::Caller() : example.demo[0].caller};
  }
  return std::nullopt;
}

Result<Exit> run_site(const Arguments& arguments) {
  site::Plan plan{.mart = TRY(mart_path(arguments)),
                  .options = TRY(workspace_options(arguments)),
                  .caller = TRY(caller_of(arguments)),
                  .suite = arguments.text("--suite").value_or(""),
                  .folder = *arguments.text("--output")};
  constexpr std::int64_t most_mb = 2000;  // a browser's WebAssembly has 4 GB
  plan.max_mb = std::min(TRY(arguments.integer("--max-mb", 1)).value_or(site::default_max_mb), most_mb);
  plan.example = public_example(plan);
  const std::string account = TRY(site::write_site(plan));
  TRY(arguments.has("--json")
          ? emit_json(Json::object({{"folder", plan.folder}, {"holds", account}}))
          : emit(cat(account, "Any static server can show it: python3 -m http.server --bind 127.0.0.1 --directory ",
                     plan.folder, '\n')));
  return Exit::done;
}

const Registration site_command(56, [] {
  return Command{.name = "site",
                 .summary = "Write a static site that answers in the browser, with one caller's data",
                 .examples = {"martlet site -o site --tenant 2", "martlet site -o site --suite suite.jsonl"},
                 .options = with_common_options(
                     {{.names = "-o,--output", .value = "DIR", .help = "The folder to write", .required = true},
                      {"--suite", "FILE", "Add the suite's report, which a visitor can run again"},
                      {"--max-mb", "N", cat("Refuse if the data is larger (default: ", site::default_max_mb, ')')}}),
                 .run = run_site};
});

}  // namespace
}  // namespace martlet::cli
