#include "eval/evaluation.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/build_info.h"
#include "base/text.h"
#include "eval/reports/exports.h"
#include "eval/reports/report.h"
#include "eval/suites/records.h"
#include "eval/suites/seal.h"
#include "language/inflection.h"
#include "platform/files.h"
#include "tools/caller.h"

namespace martlet::eval {
namespace {

using language::counted;
using Names = std::vector<std::string>;

// Hashes are of content alone, so that a run can be resumed from another working folder.
Result<Json> manifest_of(const Plan& plan, const Suite& suite, const std::vector<Arm>& arms, const Marts& marts,
                         const Prompts& prompts) {
  Json fingerprints = TRY(marts.fingerprints());
  std::string mart_hashes, data_hashes;
  for (const Json& mart : fingerprints.items()) {
    mart_hashes += mart["sha256"].text();
    for (const Json& data : mart["data"].items())
      data_hashes += data.has("sha256") ? data["sha256"].text() : data.dump();
  }
  Json described = Json::array(), hashed = Json::array();
  for (const Arm& arm : arms) {
    described.push(to_json(arm));
    hashed.push(to_json(arm).set("engine", arm.answers_hash.empty() ? arm.engine : "recorded"));
  }
  Json settings = Json::object({{"arms", hashed},
                                {"splits", plan.splits},
                                {"tags", plan.tags},
                                {"caller", tools::with_caller(Json::object(), plan.marts.caller)},
                                {"timeout_seconds", plan.arms.patience.seconds},
                                {"seed", plan.seed}});
  Json hashes = Json::object({{"suite", hash_of(suite.cases)},
                              {"mart", sha256(mart_hashes)},
                              {"data", sha256(data_hashes)},
                              {"prompts", prompts.hash()},
                              {"settings", sha256(cat(settings.dump(), version()))}});
  return Json::object({{"version", format_version},
                       {"martlet", version()},
                       {"started_at", now_in("UTC").text()},
                       {"hashes", std::move(hashes)},
                       {"suite", Json::object({{"path", suite.path}, {"cases", suite.cases.size()}})},
                       {"marts", std::move(fingerprints)},
                       {"settings", settings.set("arms", described)}});
}

// The run that is to be scored again.
struct Earlier {
  Json manifest;
  Marks marks;
};

// Turns the plan into one that replays the folder's answers, with the same arms and cases.
Result<Earlier> prepare_rescoring(Plan& plan) {
  if (!path_exists(path_from(plan.out, summary_file)))
    return bad_input("there is no finished run to rescore", {plan.out});
  Earlier earlier{TRY(read_stored(path_from(plan.out, manifest_file)))};
  earlier.marks = TRY(read_marks(plan.out));
  const Json& settings = earlier.manifest["settings"];
  if (plan.splits.empty()) plan.splits = TRY(names_in(settings, "splits"));
  if (plan.tags.empty()) plan.tags = TRY(names_in(settings, "tags"));
  if (plan.marts.caller == policy::Caller()) plan.marts.caller = TRY(tools::caller_in(settings["caller"], {}));
  plan.arms = {.engines = {"recorded:" + path_from(plan.out, answers_file)}, .arms = arms_of(earlier.marks)};
  plan.out = next_numbered(plan.out, "rescore");
  return earlier;
}

void compare_with_earlier(Summary& summary, const Earlier& earlier, std::uint64_t seed) {
  std::map<std::tuple<std::string, std::string, int>, const Mark*> before;
  for (const Mark& mark : earlier.marks) before[{mark.id, mark.arm, mark.run}] = &mark;
  summary.changed.emplace();
  for (const ArmSummary& arm : summary.arms) {
    for (const Mark& mark : arm.marks) {
      const auto found = before.find({mark.id, mark.arm, mark.run});
      if (found != before.end() && found->second->verdict != mark.verdict)
        summary.changed->push_back({*found->second, mark});
    }
    if (auto paired = pair_up(arm.marks, *marks_of_arm(earlier.marks, arm.arm.name, ""), seed)) {
      paired->b += " before rescoring";
      summary.against.push_back(*std::move(paired));
    }
  }
  Names parts = changed_parts(summary.manifest, earlier.manifest);
  std::erase_if(parts, [](const std::string& part) { return part == "settings" || part == "prompts"; });
  summary.notes.push_back(cat("these are the answers of ", earlier.manifest["started_at"].text().substr(0, 10),
                              ", rescored", parts.empty() ? "" : " after a change of ", list_of(parts, "and")));
}

// For each arm, the baseline's arm of the same name, or its only one. Found before anything is asked.
Result<std::vector<Marks>> baselines_for(const std::string& path, const std::vector<Arm>& arms, const Suite& suite) {
  std::vector<Marks> baselines;
  if (path.empty()) return baselines;
  const Marks marks = TRY(read_marks(path));
  std::set<std::string_view> ids;
  for (const Case& item : suite.cases) ids.insert(item.id);
  for (const Arm& arm : arms) {
    const auto name = arms_of(marks).size() == 1 ? std::nullopt : std::optional(arm.name);
    baselines.push_back(TRY(at_place(marks_of_arm(marks, name, ""), {path})));
    if (std::ranges::none_of(baselines.back(), [&](const Mark& mark) { return ids.contains(mark.id); })) {
      return bad_input("the baseline has none of this suite's questions", {path});
    }
  }
  return baselines;
}

void hold_against_baseline(Summary& summary, const ArmSummary& arm, const Marks& baseline, const Plan& plan) {
  constexpr std::size_t most_named = 10;
  Paired paired = *pair_up(arm.marks, baseline, plan.seed);
  paired.b = "baseline";
  const auto named = std::span(paired.broken).first(std::min(paired.broken.size(), most_named));
  summary.gates.push_back(
      {"baseline", arm.arm.name, paired.broken.size() <= plan.gates.max_broken,
       cat(paired.fixed.size(), " fixed and ", paired.broken.size(), " broken", named.empty() ? "" : ": ",
           join(named, ", "), named.size() < paired.broken.size() ? ", …" : "")});
  if (paired.only_in_b > 0) {
    summary.notes.push_back(
        cat("this run lacks ", paired.only_in_b, " of the baseline's questions for ", arm.arm.name));
  }
  summary.against.push_back(std::move(paired));
}

void hold_against_limits(Summary& summary, const ArmSummary& arm, const Gates& gates) {
  constexpr double slack = 1e-12;  // "82.5%" over 100 is not quite 33 over 40
  const Ratio &passed = arm.overall.passed, &wrong = arm.overall.wrong;
  const auto add = [&](const char* name, bool met, const Ratio& ratio, std::string_view what,
                       const std::string& limit) {
    summary.gates.push_back({name, arm.arm.name, met,
                             cat(ratio.count, " of ", ratio.of, what, " (", percent(*ratio.share()), "); ", limit)});
  };
  if (const auto least = gates.min_pass) {
    add("min-pass", *passed.share() >= *least - slack, passed, " passed", "the least is " + percent(*least));
  }
  if (const auto most = gates.max_wrong_share) {
    add("max-wrong", *wrong.share() <= *most + slack, wrong, " answered wrongly", "the most is " + percent(*most));
  }
  if (const auto most = gates.max_wrong_count) {
    add("max-wrong", wrong.count <= *most, wrong, " answered wrongly", cat("the most is ", *most));
  }
}

void note_bad_cases(const Suite& suite, const Plan& plan, Names& notes) {
  std::int64_t written_out = 0;
  for (const Case& item : suite.cases) {
    const auto* answer = std::get_if<ExpectAnswer>(&item.expect);
    if (item.problem) notes.push_back(item.problem->describe() + " (the case counts as failed)");
    if (!item.problem && answer != nullptr && answer->sql.empty()) ++written_out;
  }
  if (written_out > 0 && !plan.marts.also_on.empty()) {
    notes.push_back(cat("--also-on passes over ", counted(written_out, "case"), " whose gold is rows, not SQL"));
  }
}

void note_gold_errors(const std::vector<ScoredCase>& scored, Names& notes) {
  for (const ScoredCase& one : scored) {
    const Grade& graded = one.attempts.front().grade;
    if (graded.verdict == Verdict::gold_error) notes.push_back(cat(one.item.id, ": ", graded.detail));
  }
}

// The summary goes last: it is what marks the run as finished.
Status write_records(const Evaluation& done) {
  std::string results;
  for (const ScoredCase& one : done.scored) {
    for (const Attempt& attempt : one.attempts) {
      results += result_line(one.item, attempt, done.summary.arms[attempt.arm].arm).dump() + '\n';
    }
  }
  TRY(write_file(path_from(done.folder, results_file), results));
  TRY(write_file(path_from(done.folder, report_file), report_html(done.scored, done.summary)));
  TRY(write_file(path_from(done.folder, junit_file), junit_xml(done.scored, done.summary)));
  return write_file(path_from(done.folder, summary_file), to_json(done.summary).dump(2) + '\n');
}

}  // namespace

Result<Evaluation> evaluate(Plan plan) {
  const auto earlier = plan.rescore ? std::optional(TRY(prepare_rescoring(plan))) : std::nullopt;
  const Suite whole = TRY(read_suite(plan.suite));
  Suite suite = TRY(select_cases(plan.skip_sealed ? TRY(without_sealed(whole)) : whole, plan.splits, plan.tags));
  TRY(check_seals(whole, suite));
  Names notes;
  const auto arms = TRY(make_arms(plan.arms, whole, notes));
  const auto baselines = TRY(baselines_for(plan.gates.baseline, arms, suite));
  plan.marts.workspace.load.open.connections = plan.jobs;
  const Marts marts = TRY(Marts::open(suite, plan.marts));
  note_bad_cases(suite, plan, notes);
  const Prompts prompts = TRY(Prompts::prepare(suite, arms, marts));
  const Json manifest = TRY(manifest_of(plan, suite, arms, marts, prompts));
  const auto folder = TRY(RunFolder::open(plan.out, manifest, plan.if_taken, notes));
  notes.append_range(TRY(record_scoring(whole, suite, folder->manifest())));
  std::ranges::for_each(notes, plan.notify);
  const std::size_t told = notes.size();

  Evaluation done{plan.out};
  done.scored = TRY(score(
      {suite, arms, marts, prompts, *folder, plan.jobs, plan.marts.workspace.cancel, plan.notify, plan.on_scored}));
  Summary& summary = done.summary = summarize(done.scored, arms, plan.seed);
  summary.manifest = folder->manifest();
  summary.notes = std::move(notes);
  for (const Case& item : suite.cases) summary.sealed.insert(item.id);
  const Suite open = TRY(without_sealed(whole));
  for (const Case& item : open.cases) summary.sealed.erase(item.id);
  note_gold_errors(done.scored, summary.notes);
  if (earlier) compare_with_earlier(summary, *earlier, plan.seed);
  for (std::size_t i = 0; i < arms.size(); ++i) {
    hold_against_limits(summary, summary.arms[i], plan.gates);
    if (!baselines.empty()) hold_against_baseline(summary, summary.arms[i], baselines[i], plan);
  }
  std::ranges::for_each(std::span(summary.notes).subspan(told), plan.notify);
  TRY(write_records(done));
  return done;
}

}  // namespace martlet::eval
