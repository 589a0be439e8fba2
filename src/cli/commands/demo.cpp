// martlet demo: takes an example's steps, as `ask` and `query` would print them; or serves all the examples.
#include <algorithm>

#include "base/text.h"
#include "cli/command_line.h"
#include "cli/context.h"
#include "cli/options/assistant_options.h"
#include "cli/options/model_options.h"
#include "cli/options/serving.h"
#include "cli/render/answer_text.h"
#include "cli/render/table.h"
#include "cli/render/verdict_text.h"
#include "english/reader.h"
#include "examples/generate.h"
#include "loading/workspace.h"
#include "platform/files.h"

namespace martlet::cli {
namespace {

using examples::Example;
using examples::Step;

Result<Example> chosen_example(const Arguments& arguments) {
  if (const auto name = arguments.text("name")) return examples::find(*name);
  const std::vector<Example> all = TRY(examples::list());
  const auto featured = std::ranges::find_if(all, &Example::featured);
  return featured == all.end() ? all.front() : *featured;
}

Result<std::string> asked(const Step& step, const std::shared_ptr<tools::Session>& session, tools::Engine& engine) {
  const tools::Answer answer = engine.ask(step.text, session);
  if (answer.outcome == tools::Outcome::failed) return fail(ErrorKind::database, answer.message);
  return answer_text(answer);
}

Result<std::string> queried(const Step& step, tools::Session& session) {
  const tools::QueryOutcome outcome = session.query(step.text, {});
  if (outcome.error) return std::unexpected(*outcome.error);
  std::string text = outcome.succeeded() ? render(outcome.result, TableFormat::table) : "";
  for (const std::string& line : problem_lines(outcome.verdict, step.text)) text += line + '\n';
  return text;
}

std::string what_next(const Example& example, const std::string& mart) {
  std::string text = "Try next:\n";
  for (const Step& step : example.next) text += cat("  ", command_line(step, mart), '\n');
  return cat(text, "  ", command_line({"example"}), "    # the other examples, for `demo NAME`\n  ",
             command_line({"init", "YOUR_DATA.csv"}), "    # then ask about your own data\n");
}

// The store and the runs go in the cache, as the examples' own folder may be read-only.
Result<server::SiteOptions> site_of(const Example& example, const Arguments& arguments) {
  const std::string mart = TRY(examples::cached(example, tell));
  server::SiteOptions site{.mart = TRY(mart_source(unrecorded_by_default(arguments), mart)),
                           .runs_folder = path_from(folder_of(mart), "runs")};
  if (const std::string suite = path_from(example.folder, "suite.jsonl"); path_exists(suite))
    site.suites.push_back({example.name, suite});
  site.example = {example.name, example.summary, example.demo.empty() ? policy::Caller() : example.demo[0].caller};
  return site;
}

Result<Exit> serve_demo(const Arguments& arguments) {
  const Example first = TRY(chosen_example(arguments));
  server::Options options{.sites = {TRY(site_of(first, arguments))}};
  for (const Example& example : TRY(examples::list())) {
    if (example.name != first.name) options.sites.push_back(TRY(site_of(example, arguments)));
  }
  options.caller = options.sites.front().example->start;
  options.store = TRY(store::Store::open(path_from(cache_folder(), "examples/demo.store")));
  return run_server(arguments, std::move(options));
}

Result<Exit> run_demo(const Arguments& arguments) {
  if (arguments.has("--serve")) return serve_demo(arguments);
  for (const Option& option : with_assistant_options({port_option()})) {
    if (arguments.has(option.names)) return bad_input(cat(option.names, " goes with --serve"));
  }
  const Example example = TRY(chosen_example(arguments));
  const std::string mart = TRY(examples::cached(example, tell));
  const auto workspace = TRY(loading::open_workspace(mart, TRY(workspace_options(arguments))));
  const auto engine = english::make_engine();
  TRY(emit(
      cat(example.name, ": ", example.summary, ".\nTo repeat a call below, add --mart ", shown_path(mart), "\n\n")));
  for (const Step& step : example.demo) {
    TRY(emit(cat("# ", step.note, "\n$ ", command_line(step, ""), '\n')));
    const auto session = TRY(workspace->session(step.caller));
    const auto text = step.kind == Step::Kind::sql ? queried(step, *session) : asked(step, session, *engine);
    if (interrupted()) return Exit::interrupted;
    TRY(emit(TRY(text) + '\n'));
  }
  TRY(emit(what_next(example, shown_path(mart))));
  return Exit::done;
}

const Registration demo_command(90, [] {
  return Command{
      .name = "demo",
      .summary = "Answer a few questions on an example mart",
      .examples = {"martlet demo", "martlet demo NAME    # `martlet example` lists the names", "martlet demo --serve"},
      .options = with_assistant_options(
          {{"name", "NAME", "The example"},
           {"--serve", "", "Serve all the examples on a web page, with a choice of role and tenant"},
           port_option(),
           {"--no-sandbox", "", "Run DuckDB unconfined"}}),
      .run = run_demo};
});

}  // namespace
}  // namespace martlet::cli
