#include "env/rollout.h"

#include "base/text.h"
#include "env/episode.h"
#include "env/pipeline.h"

namespace martlet::env {
namespace {

Step step_of(Move move, Turn& turn, double ms) {
  Step step{std::move(move.text),        move.action.tool, move.action.arguments,
            std::move(turn.observation), turn.invalid,     ms};
  if (!move.cost) return step;
  step.model_ms = move.cost->model_ms;
  step.usd = move.cost->usd;
  if (const auto& tokens = move.cost->tokens) {
    step.input_tokens = tokens->input;
    step.output_tokens = tokens->output;
  }
  return step;
}

Result<Trajectory> play(const std::shared_ptr<const Task>& task, const Method& method, std::int64_t seed) {
  Episode episode(task);
  Trajectory trajectory{.prompt = TRY(episode.opening())};
  trajectory.method = method.name;
  trajectory.seed = seed;
  trajectory.task = task->item().id;
  trajectory.question = task->item().question;
  trajectory.difficulty = difficulty_of(task->item()).value_or("");
  trajectory.system = system_prompt(task->settings());
  trajectory.tools = env::to_json(tools_of(*task));
  const Player player = method.start(*task, seed);
  while (trajectory.receipt.is_null()) {
    auto move = player(trajectory);
    if (!move && move.error().kind == ErrorKind::model) {
      trajectory.error = move.error().message;
      trajectory.receipt = to_json(episode.abandon());
      break;
    }
    const double started = monotonic_ms();
    Turn turn = episode.step(TRY(move).action);
    trajectory.steps.push_back(step_of(*std::move(move), turn, monotonic_ms() - started));
    if (turn.receipt) trajectory.receipt = to_json(*turn.receipt);
  }
  return trajectory;
}

}  // namespace

Result<std::vector<Score>> roll_out(TaskSet& tasks, const Rollout& rollout) {
  const std::size_t per_task = rollout.methods.size() * rollout.seeds;
  std::vector<Score> scores(rollout.tasks.size() * per_task);
  const auto run_one = [&](std::size_t number) -> Result<std::string> {
    const auto task = TRY(tasks.named(tasks.cases()[rollout.tasks[number / per_task]].id));
    const auto seed = static_cast<std::int64_t>(tasks.settings().seed + number % rollout.seeds);
    const Trajectory trajectory = TRY(play(task, rollout.methods[number % per_task / rollout.seeds], seed));
    scores[number] = score_of(trajectory);
    return to_json(trajectory).dump() + '\n';
  };
  std::size_t taken = 0;
  const auto next = [&]() -> Result<std::optional<Job>> {
    if (taken == scores.size()) return std::nullopt;
    const std::size_t number = taken++;
    return Job{cat(number), [&run_one, number] { return run_one(number); }};
  };
  TRY(run({next, rollout.write, tasks.settings().jobs}));
  return scores;
}

}  // namespace martlet::env
