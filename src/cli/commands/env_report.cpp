// martlet env report: one page of methods side by side, training curves, and every episode.
#include "cli/options/env_options.h"
#include "cli/options/suite_options.h"
#include "cli/render/terminal.h"
#include "env/report.h"
#include "platform/files.h"

namespace martlet::cli {
namespace {

Result<Exit> run_env_report(const Arguments& arguments) {
  std::vector<std::string> inputs = arguments.all("trajectories");
  const auto trajectories = TRY(env::read_trajectories(inputs));
  const auto curves = TRY(env::read_curves(arguments.all("--curve")));
  inputs.append_range(arguments.all("--curve"));
  const std::string path = TRY(output_path(arguments, inputs));
  TRY(write_file(path, env::report_html(trajectories, curves)));
  std::vector<env::Score> scores;
  scores.reserve(trajectories.size());
  for (const env::Trajectory& trajectory : trajectories) scores.push_back(score_of(trajectory));
  TRY(emit_figures(arguments, env::figures_of(scores), Json::object({{"path", path}})));
  tell("the report is " + path);
  return Exit::done;
}

const Registration env_report_command(74, [] {
  return Command{.name = "env report",
                 .summary = "Write a page that compares methods and shows each episode",
                 .examples = {"martlet env report base.jsonl sft.jsonl --curve training.jsonl -o report.html"},
                 .options = {trajectories_option(),
                             {.names = "-o,--output", .value = "FILE", .help = "Where the page goes", .required = true},
                             repeated("--curve", "FILE", "Figures of a training run, by step; may be repeated"),
                             {"--json", "", "Print the methods' figures as JSON"}},
                 .run = run_env_report};
});

}  // namespace
}  // namespace martlet::cli
