// martlet eval: scores engines on a suite; also checks, seals or imports a suite.
#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cli/context.h"
#include "cli/options/assistant_options.h"
#include "cli/options/eval_models.h"
#include "cli/options/model_options.h"
#include "cli/options/suite_options.h"
#include "cli/render/score_text.h"
#include "english/reader.h"
#include "eval/suites/import.h"
#include "eval/suites/seal.h"
#include "eval/suites/suite_check.h"
#include "platform/files.h"
#include "profile/init.h"

namespace martlet::cli {
namespace {

using Names = std::vector<std::string>;

constexpr int most_runs = 10'000;

Result<std::optional<double>> share_of(const Arguments& arguments, const std::string& flag) {
  const auto text = arguments.text(flag);
  if (!text) return std::nullopt;
  const bool is_percent = text->ends_with('%');
  const double share =
      parse_double(text->substr(0, text->size() - (is_percent ? 1 : 0))).value_or(NAN) / (is_percent ? 100 : 1);
  if (share >= 0 && share <= 1) return share;
  return bad_input(cat(flag, " takes a share, such as 0.9 or 90%, not ", in_quotes(*text)));
}

Result<eval::Gates> gates_of(const Arguments& arguments) {
  eval::Gates gates{.min_pass = TRY(share_of(arguments, "--min-pass"))};
  if (const auto count = arguments.text("--max-wrong").and_then(parse_integer); count >= 0) {
    gates.max_wrong_count = *count;
  } else {
    gates.max_wrong_share = TRY(share_of(arguments, "--max-wrong"));
  }
  gates.baseline = arguments.text("--baseline").value_or("");
  if (gates.baseline.empty() && (arguments.has("--baseline") || arguments.has("--max-broken"))) {
    return bad_input("name a results file with --baseline");
  }
  gates.max_broken = TRY(arguments.integer("--max-broken", 0)).value_or(0);
  return gates;
}

Result<eval::Plan> plan_of(const Arguments& arguments) {
  eval::Plan plan{*arguments.text("suite"), names_of(arguments, "--split"), names_of(arguments, "--tag")};
  plan.marts = TRY(mart_options(arguments, *arguments.text("suite")));
  plan.arms = {.engines = arguments.has("--engine") ? arguments.all("--engine") : Names{"auto"},
               .models = names_of(arguments, "--model"),
               .arms = names_of(arguments, "--arms"),
               .patience = {.cancel = &interrupted()},
               .rules = english::make_engine()};
  plan.arms.runs = TRY(count_of(arguments, "--runs", most_runs));
  plan.arms.patience.seconds = TRY(arguments.number("--timeout", 0.001, 86'400)).value_or(plan.arms.patience.seconds);
  plan.gates = TRY(gates_of(arguments));
  plan.out = arguments.text("--out").value_or("");
  if (plan.out.empty()) return bad_input("name a folder for the results with --out");
  if (arguments.has("--resume") && arguments.has("--force")) return bad_input("give --resume or --force, not both");
  if (arguments.has("--resume")) plan.if_taken = eval::IfTaken::resume;
  if (arguments.has("--force")) plan.if_taken = eval::IfTaken::set_aside;
  plan.rescore = arguments.has("--rescore");
  plan.jobs = TRY(count_of(arguments, "--jobs", most_jobs)).value_or(plan.jobs);
  plan.seed = TRY(arguments.integer("--seed", 0)).value_or(plan.seed);
  plan.notify = [](std::string_view line) { tell(one_line(line)); };
  return plan;
}

// An engine that never once replied has not been measured.
bool never_replied(const eval::ArmSummary& arm) {
  const auto count = [&](eval::Verdict verdict) {
    const auto found = arm.verdicts.find(std::string(name_of(verdict)));
    return found == arm.verdicts.end() ? 0 : found->second;
  };
  return (arm.arm.level || !arm.arm.model.empty()) &&
         count(eval::Verdict::request_failed) + count(eval::Verdict::bad_case) == arm.overall.passed.of;
}

Result<eval::Evaluation> evaluate(const Arguments& arguments) {
  eval::Plan plan = TRY(plan_of(arguments));
  EvalModels models(arguments);
  TRY(models.fill(plan.arms));
  auto done = eval::evaluate(plan);
  if (done || !models.stopped_the_run()) return done;
  return fail(ErrorKind::model, cat(done.error().message, "; the answers so far are kept in ", plan.out,
                                    ", and the next run goes on from them"));
}

Result<Exit> score(const Arguments& arguments) {
  const eval::Evaluation done = TRY(evaluate(arguments));
  TRY(write_file(path_from(done.folder, eval::csv_file), results_csv(done)));
  TRY(write_file(path_from(done.folder, eval::markdown_file), summary_markdown(done)));
  TRY(arguments.has("--json") ? emit_json(to_json(done.summary)) : emit(summary_text(done)));
  tell("the report is " + path_from(done.folder, eval::report_file));
  if (std::ranges::all_of(done.summary.arms, never_replied)) {
    tell("martlet: every request to the engine failed");
    return Exit::failed;
  }
  return std::ranges::all_of(done.summary.gates, &eval::Gate::met) ? Exit::done : Exit::declined;
}

Result<Exit> check_suite(const Arguments& arguments) {
  const eval::Suite suite = TRY(eval::select_cases(TRY(eval::read_suite(*arguments.text("suite"))),
                                                   names_of(arguments, "--split"), names_of(arguments, "--tag")));
  const auto warnings = TRY(eval::check_suite(suite, TRY(mart_options(arguments, *arguments.text("suite")))));
  Json list = Json::array();
  std::string text;
  for (const auto& [id, code, message, place] : warnings) {
    list.push(Json::object({{"id", id}, {"code", code}, {"message", message}, {"line", place.line}}));
    text += one_line(Error{.message = cat(id, ": ", code, ": ", message), .place = place}.describe()) + '\n';
  }
  if (warnings.empty()) text = "no warnings\n";
  TRY(arguments.has("--json") ? emit_json(Json::object({{"cases", suite.cases.size()}, {"warnings", list}}))
                              : emit(text));
  return warnings.empty() ? Exit::done : Exit::declined;
}

Result<Exit> seal(const Arguments& arguments) {
  if (arguments.has("--tag")) return bad_input("--seal takes a whole suite or a --split, not a --tag");
  const eval::Suite suite = TRY(eval::read_suite(*arguments.text("suite")));
  const Names lines = TRY(eval::seal(suite, names_of(arguments, "--split"), arguments.has("--force")));
  const Json json = Json::object({{"path", eval::seal_path(suite)}, {"seals", lines}});
  TRY(arguments.has("--json") ? emit_json(json)
                              : emit(cat(one_line(join(lines, "; ")), ", in ", eval::seal_path(suite), '\n')));
  return Exit::done;
}

// A mart that is there already may have been edited, and is kept.
Status write_marts(const Arguments& arguments, const Names& databases, const std::string& out) {
  for (const std::string& database : databases) {
    const std::string path = path_from(out, eval::mart_for(database));
    if (path_exists(path)) {
      tell("kept " + path);
      continue;
    }
    const std::string source =
        TRY(eval::find_database(database, arguments.text("--databases").value_or(""), *arguments.text("suite")));
    const db::OpenOptions quietly{.sandbox = open_options(arguments).sandbox};
    const auto made = TRY(profile::init({.source = source, .path = path, .open = quietly, .cancel = &interrupted()}));
    TRY(write_file(path, made.text));
    tell(cat("wrote ", path, made.secrets.empty() ? "" : ", which reads its password from ",
             list_of(made.secrets, "and")));
  }
  return {};
}

Result<Exit> import_benchmark(const Arguments& arguments) {
  const std::string out = arguments.text("--out").value_or("");
  if (out.empty()) return bad_input("name a folder for the suite and its marts with --out");
  const std::string suite = path_from(out, "suite.jsonl"), recorded = path_from(out, "recorded.jsonl");
  if ((path_exists(suite) || path_exists(recorded)) && !arguments.has("--force")) {
    return bad_input("this folder holds a suite already; give --force to replace it", {out});
  }
  const std::string rules = arguments.text("--comparison").value_or(*arguments.text("--import"));
  const auto benchmark =
      static_cast<eval::Benchmark>(std::ranges::find(eval::benchmark_names, rules) - eval::benchmark_names.begin());
  const auto imported =
      TRY(eval::import_questions({*arguments.text("suite"), benchmark, arguments.all("--predictions")}));
  TRY(write_marts(arguments, imported.databases, out));
  std::string cases, answers;
  for (const eval::Case& item : imported.cases) cases += to_json(item).dump() + '\n';
  for (const Json& line : imported.recorded) answers += line.dump() + '\n';
  if (!answers.empty()) TRY(write_file(recorded, answers));
  TRY(write_file(suite, cases));
  const Json json = Json::object({{"suite", suite},
                                  {"cases", imported.cases.size()},
                                  {"marts", imported.databases.size()},
                                  {"recorded", answers.empty() ? Json() : Json(recorded)},
                                  {"answers", imported.recorded.size()}});
  TRY(arguments.has("--json") ? emit_json(json) : emit(cat(suite, '\n', answers.empty() ? "" : recorded + '\n')));
  return Exit::done;
}

Result<Exit> run_eval(const Arguments& arguments) {
  Names jobs;
  for (const char* flag : {"--check", "--seal", "--import", "--rescore"}) {
    if (arguments.has(flag)) jobs.emplace_back(flag);
  }
  if (jobs.size() > 1) return bad_input(cat(list_of(jobs, "and"), " are separate jobs; give one of them"));
  // Passing over a gate in silence would let CI go green.
  for (const char* flag : {"--min-pass", "--max-wrong", "--baseline"}) {
    if (arguments.has(flag) && !jobs.empty() && jobs[0] != "--rescore") {
      return bad_input(cat(jobs[0], " scores nothing, so it takes no ", flag));
    }
  }
  for (const char* flag : {"--databases", "--predictions", "--comparison"}) {
    if (arguments.has(flag) && !arguments.has("--import")) return bad_input(cat(flag, " goes with --import"));
  }
  if (arguments.has("--import")) return import_benchmark(arguments);
  if (arguments.has("--check")) return check_suite(arguments);
  return arguments.has("--seal") ? seal(arguments) : score(arguments);
}

const Registration eval_command(60, [] {
  return Command{
      .name = "eval",
      .summary = "Score an engine on a suite of questions, and write a report",
      .examples =
          {"martlet eval suite.yaml --engine rules --out runs/today --min-pass 0.9 --max-wrong 0",
           "martlet eval suite.jsonl --engine 'cmd:python3 agent.py' --arms bare,values,full --out runs/levels",
           "martlet eval suite.jsonl --model openai:gpt-6-luna --engine agent --engine agent:unchecked -o runs/ab",
           "martlet eval suite.yaml --check"},
      .options = with_common_options(with_model_options(with_agent_limits(
          {{.names = "suite", .value = "SUITE", .help = "Cases, as JSON Lines or a YAML list", .required = true},
           repeated("--engine", "[NAME=]ENGINE",
                    "rules, agent, auto (the default), form, one-shot, recorded:FILE, cmd:PROGRAM or a URL; may be "
                    "repeated"),
           {"-o,--out", "DIR", "Where the results, the report and the other records go"},
           repeated("--arms", "LIST",
                    "Levels of documentation to try (bare,values,full), or a recorded file's arms to keep"),
           repeated("--model", "LIST",
                    "Models, as openai:NAME or anthropic:NAME, or to name to a program or a URL; an arm for each"),
           {"--max-cost", "USD", "Stop the run, keeping its answers, before its models can cost more than this"},
           {"--runs", "N", "Ask each question N times"},
           repeated("--also-on", "SOURCE", "An answer must match its gold on this data too"),
           repeated("--split", "LIST", "Only the cases in these splits"),
           repeated("--tag", "LIST", "Only the cases with one of these tags"),
           {"--min-pass", "SHARE", "Exit 1 if an arm passes less than this, such as 0.9 or 90%"},
           {"--max-wrong", "LIMIT",
            "Exit 1 if an arm gives more wrong answers than this count (2) or share (0.05, 5%)"},
           {"--baseline", "RESULTS", "Exit 1 if a question does worse than in this results file or run"},
           {"--max-broken", "N", "Let this many do worse than in the baseline"},
           {"-j,--jobs", "N", "Cases to work on at once; 4 by default"},
           {"--timeout", "SECONDS", "How long a program or a URL has for each reply; 60 by default"},
           {"--seed", "N", "For the resampling; 1 by default"},
           {"--resume", "",
            "Keep the answers that DIR holds, even of a finished run; an unfinished one resumes anyway"},
           {"--force", "", "Set aside whatever run DIR holds, and start afresh"},
           {"--rescore", "", "Grade the answers that DIR holds again, into DIR/rescore-N, and list what changed"},
           {"--check", "", "Score nothing; warn of gold that fails, is empty or cuts through a tie"},
           {"--seal", "", "Score nothing; fix the suite, or each --split, by its hash"},
           {"--import",
            "FORMAT",
            "Score nothing; turn a benchmark's question file into a suite and marts in DIR",
            {"spider", "bird", "defog"}},
           {"--databases", "WHERE", "For --import: the folder of its databases, or a location with {db} in it"},
           repeated("--predictions", "FILE", "For --import: a system's predictions, to become a recorded arm"),
           {"--comparison", "RULES", "For --import: whose way of comparing rows; the benchmark's own by default",
            eval::benchmark_names}}))),
      .run = run_eval};
});

}  // namespace
}  // namespace martlet::cli
