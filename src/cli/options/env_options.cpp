#include "cli/options/env_options.h"

#include <algorithm>
#include <thread>

#include "base/text.h"
#include "cli/context.h"
#include "cli/options/suite_options.h"
#include "cli/render/table.h"
#include "platform/files.h"

namespace martlet::cli {
namespace {

constexpr int most_turns = 1000, most_variants = 100, most_workers = 10'000;
constexpr int fewest_bytes = 64, most_bytes = 16 << 20;
constexpr unsigned fewest_default_jobs = 2, most_default_jobs = 8;

Result<env::Settings> settings_of(const Arguments& arguments) {
  env::Settings settings{.findings = arguments.has("--findings"),
                         .schema = arguments.has("--schema"),
                         .search_documents = std::ranges::contains(arguments.all("--tool"), "search_documents"),
                         .query_metrics = std::ranges::contains(arguments.all("--tool"), "query_metrics"),
                         .submit_form = std::ranges::contains(arguments.all("--tool"), "submit_form"),
                         .keep_unsound = arguments.has("--keep-unsound")};
  settings.max_turns = TRY(count_of(arguments, "--max-turns", most_turns)).value_or(settings.max_turns);
  if (const auto bytes = TRY(count_of(arguments, "--observation-bytes", most_bytes, fewest_bytes))) {
    settings.observation_bytes = *bytes;
  }
  settings.level = arguments.text("--level").and_then(tools::level_named).value_or(settings.level);
  settings.variants = TRY(count_of(arguments, "--variants", most_variants, 0)).value_or(settings.variants);
  settings.penalties = {TRY(arguments.number("--invalid-penalty", 0, 1)).value_or(0),
                        TRY(arguments.number("--turn-penalty", 0, 1)).value_or(0),
                        TRY(arguments.number("--wrong-penalty", 0, 1)).value_or(0)};
  if (const auto today = arguments.text("--today")) {
    settings.today = Date::parse(*today);
    if (!settings.today) return bad_input("--today takes a date as YYYY-MM-DD, not " + in_quotes(*today));
  }
  settings.seed = TRY(arguments.integer("--seed", 0)).value_or(0);
  const unsigned cores = std::clamp(std::thread::hardware_concurrency(), fewest_default_jobs, most_default_jobs);
  settings.jobs = TRY(count_of(arguments, "--jobs", most_jobs)).value_or(static_cast<int>(cores));
  settings.workers = TRY(count_of(arguments, "--workers", most_workers)).value_or(settings.workers);
  return settings;
}

}  // namespace

std::vector<Option> with_env_options(std::vector<Option> own) {
  own.insert(own.begin(),
             {.names = "tasks", .value = "TASKS", .help = "A suite, as JSON Lines or a YAML list", .required = true});
  own.insert(own.end(),
             {repeated("--split", "LIST", "Only the tasks in these splits"),
              repeated("--tag", "LIST", "Only the tasks with one of these tags"),
              {"--max-turns", "N", "Turns in an episode; 10 by default"},
              {"--observation-bytes", "N", "What a tool gives is cut to this; 4000 by default"},
              {"--level", "LEVEL", "How much is told of the tables, full by default", tools::level_names},
              {"--schema", "", "Describe the tables in the first observation"},
              {"--findings", "", "Give the meaning checks' findings with each result"},
              {.names = "--tool",
               .value = "TOOL",
               .help = "Offer this tool too; may be repeated",
               .choices = {"search_documents", "query_metrics", "submit_form"},
               .repeats = true},
              {"--variants", "N", "Subsets of the data that submitted SQL must be right on; 4 by default, 0 for none"},
              repeated("--also-on", "SOURCE", "Submitted SQL must be right on this data too"),
              {"--keep-unsound", "", "Keep the tasks whose gold is empty or tied"},
              {"--invalid-penalty", "X", "Taken off the reward for each failed query or malformed action"},
              {"--turn-penalty", "X", "Taken off for each turn but the last"},
              {"--wrong-penalty", "X", "Taken off for a wrong answer, but not for asking back or refusing"},
              {"--today", "DATE", "Where the clock stands; by default at the mart's `today`, or else the real one"},
              {"--seed", "N", "Picks the subsets; 0 by default"},
              {"-j,--jobs", "N", "Episodes that work at once; by default the cores, from 2 to 8"},
              {"--workers", "N", "Database processes kept open, DuckDB's counting as 8; 40 by default"}});
  return with_common_options(std::move(own));
}

Result<std::unique_ptr<env::TaskSet>> open_tasks(const Arguments& arguments) {
  const std::string path = arguments.text("tasks").value_or("");
  const env::Settings settings = TRY(settings_of(arguments));
  eval::Suite suite = TRY(
      eval::select_cases(TRY(eval::read_suite(path)), names_of(arguments, "--split"), names_of(arguments, "--tag")));
  return env::TaskSet::open(std::move(suite), TRY(mart_options(arguments, path)), settings);
}

Option trajectories_option() {
  return {.names = "trajectories", .value = "FILE", .help = "Files of trajectories", .required = true, .repeats = true};
}

Result<std::string> output_path(const Arguments& arguments, const std::vector<std::string>& inputs) {
  std::string path = arguments.text("--output").value_or("");
  if (path.empty() || is_folder(path)) return bad_input("--output takes the name of a file");
  const auto is_output = [&](const std::string& input) { return absolute_path(input) == absolute_path(path); };
  if (std::ranges::any_of(inputs, is_output))
    return bad_input("--output would replace this file, which is read", {path});
  return path;
}

Status emit_figures(const Arguments& arguments, const std::vector<env::MethodFigures>& methods, Json object) {
  if (arguments.has("--json")) return emit_json(object.set("methods", to_json(methods)));
  ResultSet table{{"method", "tasks", "seeds", "exact match %", "reward", "turns"}};
  for (const auto& [name, all, by_difficulty] : methods) {
    table.rows.push_back({name, static_cast<std::int64_t>(all.tasks), static_cast<std::int64_t>(all.seeds),
                          Decimal{fixed(100 * all.exact_match.mean, 1)}, Decimal{fixed(all.reward.mean, 3)},
                          Decimal{fixed(all.turns.mean, 2)}});
  }
  return emit(render(table, TableFormat::table));
}

}  // namespace martlet::cli
