#include "site/scores.h"

#include "base/text.h"
#include "english/reader.h"
#include "eval/evaluation.h"
#include "eval/reports/report.h"
#include "eval/suites/seal.h"
#include "language/inflection.h"
#include "platform/files.h"
#include "site/mart_copy.h"

namespace martlet::site {
namespace {

// A case must name the caller, but for a default role: one that names no tenant may have been written for any.
bool is_theirs(const eval::Case& item, const policy::Policy& policy) {
  policy::Caller caller = item.caller;
  const mart::Mart& mart = policy.mart();
  const mart::Role* usual = mart.default_role ? &mart.roles[*mart.default_role] : nullptr;

  if (!caller.role && usual != nullptr) caller.role = usual->name;
  const bool same_role =
      policy.role() == nullptr ? !caller.role : iequals(caller.role.value_or(""), policy.role()->name);
  return same_role && caller.tenant == policy.caller().tenant && caller.attributes == policy.caller().attributes;
}

}  // namespace

Result<Scores> score_suite(const std::string& path, const std::string& mart, const std::string& folder,
                           const tools::Session* only, const loading::WorkspaceOptions& options) {
  const eval::Suite whole = TRY(eval::read_suite(path));
  eval::Suite open = only != nullptr ? TRY(eval::without_sealed(whole)) : whole;
  Scores scores{Json::array()};
  std::string lines;
  for (eval::Case& item : open.cases) {
    if (item.problem) return std::unexpected(*item.problem);
    if (absolute_path(eval::mart_path(item, open, {mart})) != absolute_path(mart)) continue;
    if (only != nullptr && !is_theirs(item, only->policy())) continue;
    if (only != nullptr) item.caller = {};
    item.mart.clear();
    scores.cases.push(to_json(item));
    lines += to_json(item).dump() + '\n';
  }
  if (lines.empty())
    return bad_input("none of its unsealed cases is for this mart and names this caller's role, tenant and attributes",
                     {path});

  eval::Plan plan{.suite = path_from(folder, "suite.jsonl"),
                  .marts = {path_from(folder, "mart.yaml"), options},
                  .arms = {.engines = {"rules"}, .rules = english::make_engine()},
                  .out = path_from(folder, "run"),
                  .jobs = 2};
  TRY(write_file(plan.suite, lines));
  eval::Evaluation done = TRY(eval::evaluate(std::move(plan)));
  // This machine's paths are not for a site.
  const Json data = Json::array().push(Json::object({{"source", data_file}}));
  done.summary.manifest.set("marts", Json::array().push(Json::object({{"path", "site.json"}, {"data", data}})));
  done.summary.manifest.set("suite", Json::object({{"path", file_name(path)}, {"cases", done.scored.size()}}));
  scores.report = eval::report_html(done.scored, done.summary, eval::Rerun::offered);

  const std::size_t left_out = whole.cases.size() - done.scored.size();
  scores.said = cat(
      done.summary.arms.front().overall.passed.count, " of ", language::counted(std::ssize(done.scored), "case"),
      " passed",
      left_out > 0 ? cat("; ", left_out, " that are sealed, for another mart, or do not name this caller are left out")
                   : "");
  for (const std::string& note : done.summary.notes) scores.said += "\n    " + note;
  return scores;
}

}  // namespace martlet::site
