// martlet compare: the paired difference of two results files.
#include "base/text.h"
#include "cli/render/score_text.h"
#include "cli/render/terminal.h"
#include "eval/suites/records.h"

namespace martlet::cli {
namespace {

Result<eval::Marks> side(const Arguments& arguments, const std::string& file, const std::string& flag) {
  const std::string path = *arguments.text(file);
  return eval::at_place(eval::marks_of_arm(TRY(eval::read_marks(path)), arguments.text(flag), flag), {path});
}

Result<Exit> compare(const Arguments& arguments) {
  const auto seed = TRY(arguments.integer("--seed", 0)).value_or(eval::default_seed);
  const eval::Marks a = TRY(side(arguments, "a", "--arm-a")), b = TRY(side(arguments, "b", "--arm-b"));
  const eval::Paired paired = TRY(eval::pair_up(a, b, seed));
  if (paired.only_in_a + paired.only_in_b > 0) {
    tell(cat("questions that only one side has are left out: ", paired.only_in_a, " of A's and ", paired.only_in_b,
             " of B's"));
  }
  TRY(arguments.has("--json") ? emit_json(to_json(paired)) : emit(paired_text(paired)));
  return Exit::done;
}

const Registration compare_command(61, [] {
  return Command{
      .name = "compare",
      .summary = "Give the paired difference, A minus B, of two results files",
      .examples = {"martlet compare runs/new runs/old",
                   "martlet compare results.jsonl results.jsonl --arm-a full --arm-b bare"},
      .options = {{.names = "a", .value = "A", .help = "A results file, or a run's folder", .required = true},
                  {.names = "b", .value = "B", .help = "The one to subtract", .required = true},
                  {"--arm-a", "ARM", "Which arm of A, if it has several"},
                  {"--arm-b", "ARM", "Which arm of B"},
                  {"--seed", "N", "For the resampling; 1 by default"},
                  {"--json", "", "Print the result as JSON"}},
      .run = compare};
});

}  // namespace
}  // namespace martlet::cli
