// Decides what to make next, and makes it in rounds. All that a round's attempts see is fixed before it starts, and
// they are taken in order, so threads change nothing.
#include "tasks/generate.h"

#include <algorithm>
#include <functional>
#include <thread>

#include "base/text.h"
#include "tasks/callers.h"
#include "tasks/gold.h"
#include "tasks/maker.h"

namespace martlet::tasks {
namespace {

constexpr std::size_t round_size = 24;
constexpr unsigned most_threads = 4;
constexpr std::size_t eval_every = 5;
// The turns of the difficulties. Its length shares no factor with eval_every, so each split gets the same mix.
constexpr std::string_view turns[] = {"easy", "medium", "hard", "expert", "clarify", "refuse",
                                      "easy", "medium", "hard", "expert", "medium",  "hard"};

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::jthread> helpers;
  for (unsigned i = 1; i < std::min(most_threads, std::thread::hardware_concurrency()); ++i) {
    helpers.emplace_back(take_turns);
  }
  take_turns();
}

// A shape in one split. It is given up once it has failed several times running; one that has given much gets longer.
struct Seam {
  const Shape* shape = nullptr;
  Split split = Split::train;
  std::size_t made = 0;
  std::size_t misses = 0;

  [[nodiscard]] bool worked_out() const { return misses >= std::min<std::size_t>(2 + made / 2, 10); }
};

class Run {
 public:
  Run(const Maker& maker, const Options& options) : maker_(maker), options_(options), random_(options.seed) {
    for (const Shape& shape : shapes()) {
      if (!options.difficulties.empty() && !std::ranges::contains(options.difficulties, shape.difficulty)) continue;
      for (const Split split : {Split::train, Split::eval}) {
        if (options.split.value_or(split) == split) seams_.push_back({&shape, split});
      }
    }
  }

  Result<Generated> make(Generated generated) && {
    while (generated.tasks.size() < options_.count && !std::ranges::all_of(seams_, &Seam::worked_out)) {
      play_round(generated.tasks);
      if (options_.cancel != nullptr && *options_.cancel) return fail(ErrorKind::cancelled, "it was cancelled");
    }
    if (generated.tasks.size() < options_.count) generated.shortfall = shortfall(generated.tasks.size());
    generated.tasks.resize(std::min(generated.tasks.size(), options_.count));
    return generated;
  }

 private:
  // A turn that fails is played again in the next round, so that what is hard to make is not crowded out.
  void play_round(std::vector<Task>& tasks) {
    struct Play {
      std::size_t turn;
      Seam* seam;
      std::uint64_t seed;
      Attempt attempt;
    };
    std::vector<Play> plays;
    while (plays.size() < round_size) {
      const std::size_t turn = owed_.empty() ? next_turn_++ : owed_.back();
      if (!owed_.empty()) owed_.pop_back();
      if (Seam* seam = seam_for(turn)) plays.push_back({turn, seam, random_.next()});
    }
    in_parallel(plays.size(), [&](std::size_t i) {
      plays[i].attempt = maker_.attempt(*plays[i].seam->shape, plays[i].seam->split, seen_, Random(plays[i].seed));
    });
    for (Play& play : plays) {
      if (!take(play.attempt, *play.seam, tasks)) owed_.push_back(play.turn);
    }
  }

  Seam* seam_for(std::size_t turn) {
    const Split split = options_.split.value_or(turn % eval_every == eval_every - 1 ? Split::eval : Split::train);
    std::vector<Seam*> open;
    for (Seam& seam : seams_) {
      if (seam.split == split && seam.shape->difficulty == turns[turn % std::size(turns)] && !seam.worked_out()) {
        open.push_back(&seam);
      }
    }
    return open.empty() ? nullptr : random_.pick(open);
  }

  bool take(Attempt& attempt, Seam& seam, std::vector<Task>& tasks) {
    seen_.insert_range(attempt.rejected);
    for (const auto& [flaw, count] : attempt.flaws) flaws_[flaw] += count;
    seam.misses = attempt.task ? 0 : seam.misses + 1;
    const auto is_seen = [&](const std::string& mark) { return seen_.contains(mark); };
    if (!attempt.task || std::ranges::any_of(attempt.marks, is_seen)) return false;
    seen_.insert_range(attempt.marks);
    ++seam.made;
    tasks.push_back(*std::move(attempt.task));
    return true;
  }

  [[nodiscard]] std::string shortfall(std::size_t made) const {
    Words causes{made > 0 ? "further drafts repeated these or were unsound" : "no draft was sound"};
    Words flawed;
    for (const auto& [flaw, count] : flaws_) flawed.push_back(cat(count, ' ', flaw));
    if (!flawed.empty()) causes.back() += cat(" (", join(flawed, ", "), ')');
    for (const std::string& difficulty : difficulties()) {
      const auto is_of = [&](const Seam& seam) { return seam.shape->difficulty == difficulty; };
      const auto gave = [&](const Seam& seam) { return is_of(seam) && seam.made > 0; };
      if (std::ranges::any_of(seams_, is_of) && std::ranges::none_of(seams_, gave)) {
        causes.push_back(phrases("needs " + difficulty).front());
      }
    }
    return join(causes, "; ");
  }

  const Maker& maker_;
  const Options& options_;
  Random random_;
  std::vector<Seam> seams_;
  std::size_t next_turn_ = 0;
  std::vector<std::size_t> owed_;
  Seen seen_;
  std::map<Flaw, std::size_t> flaws_;
};

Status add_surveys(Maker& maker, tools::Workspace& workspace, const Cast& cast, Words& notes) {
  std::vector<Result<std::unique_ptr<const Survey>>> surveys(cast.callers.size());
  in_parallel(surveys.size(), [&](std::size_t i) {
    surveys[i] = workspace.session(cast.callers[i]).and_then([&](const auto& session) {
      return survey(session, *maker.open, maker.nouns);
    });
  });
  for (auto& made : surveys) {
    maker.surveys.push_back(TRY(std::move(made)));
    for (const std::string& note : maker.surveys.back()->notes) {
      if (!std::ranges::contains(notes, note)) notes.push_back(note);
    }
  }
  return {};
}

}  // namespace

std::vector<std::string> difficulties() { return {"easy", "medium", "hard", "expert", "clarify", "refuse"}; }

Json to_json(const Task& task) {
  Json json = eval::to_json(task.item);
  json.set("values", task.values);
  if (!task.solution.empty()) json.set("solution", task.solution);
  if (!task.form.is_null()) json.set("form", task.form);
  return json;
}

Result<Generated> generate(tools::Workspace& workspace, const Options& options) {
  const Words known = difficulties();
  for (const std::string& name : options.difficulties) {
    if (std::ranges::contains(known, name)) continue;
    return bad_input(cat("there is no difficulty ", in_quotes(name), "; choose from ", list_of(known, "and")));
  }
  Cast cast = TRY(cast_of(workspace, options.caller, Random(~options.seed)));
  if (options.difficulties == Words{"easy"}) cast.callers.resize(cast.leads);  // the others need no survey
  Maker maker{.unguarded = workspace.unguarded_database(),
              .open = TRY(open_policy(workspace.mart())),
              .nouns = Nouns(workspace.mart()),
              .leads = cast.leads};
  Generated generated{.notes = cast.notes};
  TRY(add_surveys(maker, workspace, cast, generated.notes));
  return Run(maker, options).make(std::move(generated));
}

}  // namespace martlet::tasks
