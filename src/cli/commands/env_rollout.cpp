// martlet env rollout: plays tasks with a model or a script, and writes the trajectories.
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/random.h"
#include "base/text.h"
#include "cli/options/env_options.h"
#include "cli/options/model_options.h"
#include "cli/options/suite_options.h"
#include "cli/render/terminal.h"
#include "env/rollout.h"
#include "platform/files.h"

namespace martlet::cli {
namespace {

constexpr int most_seeds = 1000;
constexpr double most_usd = 1e6;

Result<std::vector<env::Method>> methods_of(const Arguments& arguments, const env::TaskSet& tasks) {
  const env::Crib crib = TRY(env::crib_for(tasks.cases(), arguments.text("tasks").value_or("")));
  std::vector<env::Method> methods;
  for (const std::string& name : arguments.all("--player")) {
    if (!std::ranges::contains(methods, name, &env::Method::name)) methods.push_back(env::scripted_method(name, crib));
  }
  // $MARTLET_MODEL alone does not make a scripted run cost money.
  if (methods.empty() || arguments.has("--model")) {
    std::shared_ptr<llm::Model> model = TRY(open_model(arguments));
    if (!model) return bad_input(cat("name a --model, or a --player: ", list_of(env::script_names, "or")));
    const std::string name = model->name();
    if (const auto usd = TRY(arguments.number("--max-cost", 0, most_usd))) model = llm::within_budget(model, *usd);
    methods.push_back(env::model_method(name, std::move(model), &interrupted()));
  }
  if (const auto name = arguments.text("--name")) {
    if (methods.size() > 1 || trim(*name).empty()) return bad_input("--name gives one player or model a name");
    methods.front().name = *name;
  }
  return methods;
}

std::vector<std::size_t> sample_of(std::vector<std::size_t> tasks, std::size_t count, std::uint64_t seed) {
  Random random(seed);
  for (std::size_t left = tasks.size(); left > count; --left) std::swap(tasks[random.below(left)], tasks[left - 1]);
  tasks.resize(std::min(tasks.size(), count));
  std::ranges::sort(tasks);
  return tasks;
}

// Episodes go to PATH.partial as they end, so that a run that stops keeps them, and leaves an earlier PATH as it was.
Result<std::vector<env::Score>> roll_out_to(const std::string& path, env::TaskSet& tasks, env::Rollout rollout) {
  const std::string partial = path + ".partial";
  const auto cannot_write = [&] { return bad_input(cat("cannot write ", path, ": ", lower(std::strerror(errno)))); };
  TRY(make_folders(folder_of(path)));
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(partial.c_str(), "we"), std::fclose);
  if (!file) return cannot_write();
  rollout.write = [&](std::string_view lines) -> Status {
    if (interrupted()) return fail(ErrorKind::cancelled, "interrupted");
    if (std::fwrite(lines.data(), 1, lines.size(), file.get()) == lines.size() && std::fflush(file.get()) == 0)
      return {};
    return cannot_write();
  };
  auto scores = env::roll_out(tasks, rollout);
  if (scores && std::rename(partial.c_str(), path.c_str()) != 0) return cannot_write();
  if (!scores && std::ftell(file.get()) > 0) tell("the episodes that ended are in " + partial);
  if (!scores && std::ftell(file.get()) == 0) std::ignore = std::remove(partial.c_str());
  return scores;
}

Result<Exit> rollout(const Arguments& arguments) {
  const std::string path = TRY(output_path(arguments, arguments.all("tasks")));
  const auto tasks = TRY(open_tasks(arguments));
  env::Rollout plan{.methods = TRY(methods_of(arguments, *tasks))};
  plan.seeds = TRY(count_of(arguments, "--seeds", most_seeds)).value_or(1);
  const auto count = TRY(arguments.integer("--count", 1));
  const env::TaskSet::Roll roll = TRY(tasks->roll());
  if (!roll.left_out.empty()) tell(left_out_notice(roll));
  if (roll.kept.empty()) return bad_input("no task is left to play; `martlet eval --check` says why");
  plan.tasks = sample_of(roll.kept, count.value_or(std::ssize(roll.kept)), tasks->settings().seed);
  const auto scores = TRY(roll_out_to(path, *tasks, std::move(plan)));
  const auto methods = env::figures_of(scores);
  TRY(emit_figures(arguments, methods, Json::object({{"path", path}, {"left_out", roll.left_out.size()}})));
  const auto failed = std::ranges::find_if(scores, [](const env::Score& score) { return !score.error.empty(); });
  if (failed == scores.end()) return Exit::done;
  const env::Figures& model = methods.back().overall;
  tell(cat("martlet: the model failed in ", model.failed, " of ", model.episodes, " episodes: ", failed->error));
  return model.failed == model.episodes ? Exit::failed : Exit::done;
}

const Registration env_rollout_command(72, [] {
  return Command{
      .name = "env rollout",
      .summary = "Play tasks with a model, a scripted expert or a baseline, and write the trajectories",
      .examples = {"martlet env rollout tasks.jsonl --player expert -o expert.jsonl",
                   "martlet env rollout tasks.jsonl --split eval --model openai:NAME --seeds 3 -o base.jsonl"},
      .options = with_model_options(with_env_options(
          {{.names = "-o,--output", .value = "FILE", .help = "Where the trajectories go", .required = true},
           {.names = "--player",
            .value = "SCRIPT",
            .help = "Play by this script; may be repeated",
            .choices = env::script_names,
            .repeats = true},
           {"--name", "NAME", "What reports call this method"},
           {"--seeds", "N", "Play each task N times, with seeds that count from --seed"},
           {"--count", "N", "Play only N of the tasks, picked by --seed"},
           {"--max-cost", "USD", "Stop before the model's requests cost more than this in all"}})),
      .run = rollout};
});

}  // namespace
}  // namespace martlet::cli
