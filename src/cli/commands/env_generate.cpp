// martlet env generate
#include <algorithm>

#include "base/text.h"
#include "cli/context.h"
#include "platform/files.h"
#include "tasks/generate.h"

namespace martlet::cli {
namespace {

constexpr std::int64_t most_tasks = 1'000'000;

Result<tasks::Options> generate_options(const Arguments& arguments) {
  tasks::Options options{.caller = TRY(caller_of(arguments)), .cancel = &interrupted()};
  options.count = TRY(arguments.integer("--count", 1)).value_or(options.count);
  if (options.count > most_tasks) return bad_input(cat("--count can be at most ", most_tasks));
  options.seed = TRY(arguments.integer("--seed", 0)).value_or(options.seed);
  for (const std::string& names : arguments.all("--difficulty")) options.difficulties.append_range(split(names, ','));
  if (const auto name = arguments.text("--split")) {
    options.split = *name == "eval" ? tasks::Split::eval : tasks::Split::train;
  }
  return options;
}

// Relative where the two files belong to one project, so that it can be moved whole; otherwise the tasks can be.
std::string path_of_mart(const std::string& mart, const std::optional<std::string>& output) {
  std::string path = absolute_path(mart);
  if (!output) return path;
  const std::string home = folder_of(path) + '/';
  const std::string folder = absolute_path(folder_of(*output));
  return (folder + '/').starts_with(home) ? relative_path(path, folder) : path;
}

Status check_output(const std::string& output, const std::string& mart) {
  if (output.empty()) return bad_input("--output is empty");
  if (is_folder(output)) return bad_input("--output takes a file, and this is a folder", {output});
  if (absolute_path(output) == absolute_path(mart)) return bad_input("--output would replace the mart file", {output});
  return make_folders(folder_of(output));
}

Status report(const tasks::Generated& generated, const std::string& output, bool as_json) {
  Json counts = Json::object();
  std::vector<std::string> parts;
  for (const std::string& difficulty : tasks::difficulties()) {
    const auto count = std::ranges::count(generated.tasks, difficulty, &tasks::Task::difficulty);
    counts.set(difficulty, count);
    if (count > 0) parts.push_back(cat(count, ' ', difficulty));
  }
  const std::size_t total = generated.tasks.size();
  if (!as_json) {
    return emit(cat("Wrote ", total, total == 1 ? " task to " : " tasks to ", one_line(output), ": ", join(parts, ", "),
                    ".\n"));
  }
  return emit_json(Json::object({{"output", output},
                                 {"tasks", total},
                                 {"difficulties", counts},
                                 {"notes", generated.notes},
                                 {"shortfall", generated.shortfall.empty() ? Json() : Json(generated.shortfall)}}));
}

Result<Exit> run_env_generate(const Arguments& arguments) {
  const tasks::Options options = TRY(generate_options(arguments));
  const std::string mart = TRY(mart_path(arguments));
  auto output = arguments.text("--output");
  if (output == "-") output.reset();
  if (output) TRY(check_output(*output, mart));

  tasks::Generated generated = TRY(tasks::generate(*TRY(open_workspace(arguments)), options));
  for (const std::string& note : generated.notes) tell("martlet: " + one_line(note));
  if (generated.tasks.empty()) return bad_input("this mart gives no such task: " + generated.shortfall);

  const std::string named = path_of_mart(mart, output);
  std::string lines;
  for (tasks::Task& task : generated.tasks) {
    task.item.mart = named;
    lines += to_json(task).dump() + '\n';
  }
  TRY(output ? write_file(*output, lines) : emit(lines));
  if (output) TRY(report(generated, *output, arguments.has("--json")));
  if (generated.shortfall.empty()) return Exit::done;
  tell(cat("martlet: found only ", generated.tasks.size(), " of ", options.count, " tasks: ", generated.shortfall));
  return Exit::declined;
}

const Registration env_generate_command(70, [] {
  return Command{
      .name = "env generate",
      .summary = "Make distinct, verified tasks from the mart, for training or evaluation",
      .examples = {"martlet env generate --count 2000 --seed 1 -o tasks.jsonl",
                   "martlet env generate --count 400 --split eval --difficulty hard,expert -o hard.jsonl"},
      .options = with_common_options(
          {{.names = "--count", .value = "N", .help = "How many tasks (default 100)"},
           {.names = "--seed", .value = "S", .help = "The same seed and data give the same tasks (default 0)"},
           {.names = "-o,--output", .value = "FILE", .help = "Where to write them (default: standard output)"},
           {.names = "--difficulty",
            .value = "NAMES",
            .help = cat("Only these, with commas between: ", join(tasks::difficulties(), ", ")),
            .repeats = true},
           {.names = "--split",
            .value = "SPLIT",
            .help = "Only this split (default: four for train to one for eval)",
            .choices = {"train", "eval"}}}),
      .run = run_env_generate};
});

}  // namespace
}  // namespace martlet::cli
