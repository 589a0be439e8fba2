#include "env/task_set.h"

#include <algorithm>

#include "base/random.h"
#include "base/text.h"
#include "platform/files.h"

namespace martlet::env {
namespace {

std::size_t cells_in(const TaskSet::Offer& offer) {
  const auto* task = std::get_if<std::shared_ptr<const Task>>(&offer);
  if (task == nullptr) return 0;
  std::size_t cells = 0;
  for (const auto& [sql, result] : (*task)->gold().alternatives) cells += result.rows.size() * result.columns.size();
  return cells * (1 + (*task)->settings().variants);
}

}  // namespace

TaskSet::TaskSet(eval::Suite suite, eval::MartOptions options, const Settings& settings)
    : suite_(std::move(suite)), options_(std::move(options)), settings_(settings), databases_(settings.workers) {
  for (eval::Case& item : suite_.cases) {
    eval::complete(item.caller, options_.caller);
    // Where the gold's values need only appear, a whole table would earn the reward.
    if (auto* expected = std::get_if<eval::ExpectAnswer>(&item.expect)) expected->contains = false;
    by_id_.emplace(item.id, offers_.size());
    offers_.emplace_back();
    if (item.problem || paths_.contains(item.mart)) continue;
    const std::string path = eval::mart_path(item, suite_, options_);
    marts_.try_emplace(paths_[item.mart] = path_exists(path) ? absolute_path(path) : path);
  }
}

Result<std::unique_ptr<TaskSet>> TaskSet::open(eval::Suite suite, eval::MartOptions options, const Settings& settings) {
  auto set = std::make_unique<TaskSet>(std::move(suite), std::move(options), settings);
  if (set->marts_.size() > 1 && (set->options_.workspace.load.source || !set->options_.also_on.empty())) {
    return bad_input("--source and --also-on name one mart's data, and these tasks use several marts");
  }
  const auto first = std::ranges::find_if(set->cases(), [](const eval::Case& item) { return !item.problem; });
  if (first == set->cases().end()) return std::unexpected(*set->cases().front().problem);
  if (const auto opened = set->mart_of(*first); !opened) return std::unexpected(opened.error());
  return set;
}

// A mistake in a mart is remembered, but a database that is down may come back.
Result<OpenMart*> TaskSet::mart_of(const eval::Case& item) {
  const std::string& path = paths_.at(item.mart);
  auto& [mutex, opened] = marts_.at(path);
  const std::scoped_lock lock(mutex);
  if (!opened || (!*opened && opened->error().kind != ErrorKind::bad_input)) {
    opened = OpenMart::open(path, options_, settings_, databases_);
  }
  return opened->transform([](const auto& open) { return open.get(); });
}

Result<TaskSet::Offer> TaskSet::prepare(const eval::Case& item) {
  if (item.problem) return eval::Flaw{"bad_case", item.problem->describe()};
  const auto task = mart_of(item).and_then(
      [&](OpenMart* opened) { return Task::prepare(item, *opened, settings_, options_.workspace.cancel); });
  if (!task && task.error().kind == ErrorKind::bad_input) return eval::Flaw{"bad_case", task.error().describe()};
  if (const auto& flaw = TRY(task)->flaw()) return *flaw;
  return *task;
}

Result<TaskSet::Offer> TaskSet::at(std::size_t index) {
  auto& [mutex, cached] = offers_[index];
  const std::scoped_lock lock(mutex);
  if (cached) return *cached;
  Offer offer = TRY(prepare(suite_.cases[index]));
  const auto* flaw = std::get_if<eval::Flaw>(&offer);
  if (flaw != nullptr && flaw->code == "gold_fails") return offer;  // its database may only be down
  if (const std::size_t cells = cells_in(offer); cached_cells_ + cells <= most_cached_cells) {
    cached_cells_ += cells;
    cached = offer;
  }
  return offer;
}

Result<std::shared_ptr<const Task>> TaskSet::named(const std::string& id) {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return bad_input(cat("there is no task ", in_quotes(id)));
  const Offer offer = TRY(at(found->second));
  if (const auto* flaw = std::get_if<eval::Flaw>(&offer)) {
    return bad_input(cat("the task ", in_quotes(id), " is left out (", flaw->code, "): ", flaw->message));
  }
  return std::get<std::shared_ptr<const Task>>(offer);
}

Result<std::shared_ptr<const Task>> TaskSet::pick(std::uint64_t seed) {
  constexpr std::size_t draws = 64;  // and then each in turn, in case nearly all are left out
  Random random(seed);
  for (std::size_t tried = 0; tried < draws + offers_.size(); ++tried) {
    const Offer offer = TRY(at(tried < draws ? random.below(offers_.size()) : tried - draws));
    if (const auto* task = std::get_if<std::shared_ptr<const Task>>(&offer)) return *task;
  }
  return bad_input("every task is left out; `martlet eval --check` says why", {suite_.path});
}

Result<TaskSet::Roll> TaskSet::roll() {
  // A mart at a time, so that no database is closed while it is still needed.
  std::multimap<std::string_view, std::size_t> by_mart;
  for (std::size_t index = 0; index < offers_.size(); ++index) by_mart.emplace(suite_.cases[index].mart, index);
  Roll roll;
  for (const auto& [mart, index] : by_mart) {
    const Offer offer = TRY(at(index));
    const auto* flaw = std::get_if<eval::Flaw>(&offer);
    flaw != nullptr ? roll.left_out.push_back({index, *flaw}) : roll.kept.push_back(index);
  }
  std::ranges::sort(roll.kept);
  std::ranges::sort(roll.left_out, {}, [](const auto& entry) { return entry.first; });
  return roll;
}

std::string left_out_notice(const TaskSet::Roll& roll) {
  if (roll.left_out.empty()) return "";
  std::map<std::string, int> counts;
  for (const auto& [index, flaw] : roll.left_out) ++counts[flaw.code];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [code, count] : counts) parts.push_back(cat(count, ' ', code));
  return cat("left out ", roll.left_out.size(), " of ", roll.left_out.size() + roll.kept.size(),
             " tasks: ", list_of(parts, "and"));
}

}  // namespace martlet::env
