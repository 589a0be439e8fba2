#include "env/scores.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace martlet::env {
namespace {

using Scores = std::vector<const Score*>;

std::vector<std::pair<std::string, Scores>> grouped(const Scores& scores, std::string Score::* key) {
  std::vector<std::pair<std::string, Scores>> groups;
  for (const Score* score : scores) {
    auto group = std::ranges::find_if(groups, [&](const auto& one) { return one.first == score->*key; });
    if (group == groups.end()) group = groups.insert(group, {score->*key, {}});
    group->second.push_back(score);
  }
  return groups;
}

Estimate figure_of(const std::map<std::int64_t, Scores>& by_seed, auto Score::* value) {
  std::vector<double> means;
  double total = 0;
  for (const auto& [seed, scores] : by_seed) {
    double sum = 0;
    for (const Score* score : scores) sum += score->*value;
    total += means.emplace_back(sum / static_cast<double>(scores.size()));
  }
  const auto [low, high] = std::ranges::minmax(means);
  return {std::clamp(total / static_cast<double>(means.size()), low, high), low, high};
}

Figures figures_in(const Scores& scores) {
  std::map<std::int64_t, Scores> by_seed;
  std::set<std::string_view> tasks;
  std::size_t failed = 0;
  for (const Score* score : scores) {
    by_seed[score->seed].push_back(score);
    tasks.insert(score->task);
    failed += score->error.empty() ? 0 : 1;
  }
  return {scores.size(),
          tasks.size(),
          by_seed.size(),
          failed,
          figure_of(by_seed, &Score::exact_match),
          figure_of(by_seed, &Score::reward),
          figure_of(by_seed, &Score::turns),
          figure_of(by_seed, &Score::invalid_turns)};
}

Json to_json(const Estimate& figure) {
  return Json::object({{"mean", figure.mean}, {"low", figure.low}, {"high", figure.high}});
}

Json to_json(const std::string& name, const Figures& figures) {
  return Json::object({{"name", name},
                       {"episodes", figures.episodes},
                       {"tasks", figures.tasks},
                       {"seeds", figures.seeds},
                       {"failed", figures.failed},
                       {"exact_match", to_json(figures.exact_match)},
                       {"reward", to_json(figures.reward)},
                       {"turns", to_json(figures.turns)},
                       {"invalid_turns", to_json(figures.invalid_turns)}});
}

}  // namespace

Score score_of(const Trajectory& trajectory) {
  return {trajectory.method,
          trajectory.seed,
          trajectory.task,
          trajectory.difficulty,
          trajectory.exact_match(),
          trajectory.reward(),
          trajectory.receipt["turns"].number().value_or(static_cast<double>(trajectory.steps.size())),
          static_cast<double>(std::ranges::count(trajectory.steps, true, &Step::invalid)),
          trajectory.error};
}

std::vector<MethodFigures> figures_of(const std::vector<Score>& scores) {
  Scores all;
  for (const Score& score : scores) all.push_back(&score);
  std::vector<MethodFigures> methods;
  for (const auto& [name, own] : grouped(all, &Score::method)) {
    MethodFigures& method = methods.emplace_back(name, figures_in(own));
    for (const auto& [difficulty, some] : grouped(own, &Score::difficulty)) {
      if (!difficulty.empty()) method.by_difficulty.emplace_back(difficulty, figures_in(some));
    }
    std::ranges::sort(method.by_difficulty, {}, [](const auto& group) {
      return std::pair(std::ranges::find(difficulty_words, group.first), group.first);
    });
  }
  return methods;
}

Json to_json(const std::vector<MethodFigures>& methods) {
  Json list = Json::array();
  for (const MethodFigures& method : methods) {
    Json groups = Json::array();
    for (const auto& [difficulty, figures] : method.by_difficulty) groups.push(to_json(difficulty, figures));
    list.push(std::move(to_json(method.name, method.overall).set("by_difficulty", std::move(groups))));
  }
  return list;
}

}  // namespace martlet::env
