#include "eval/suites/suite_check.h"

#include "base/text.h"
#include "eval/grading/grader.h"
#include "eval/grading/ties.h"

namespace martlet::eval {
namespace {

struct Checker {
  const Case& item;
  const Dataset& dataset;
  tools::Session& session;
  const std::atomic<bool>* cancel;
  std::vector<SuiteWarning>& warnings;
  std::string on;  // which data, if not the mart's own

  void warn(const std::string& code, std::string_view message) const {
    warnings.push_back({item.id, code, cat(on, message), item.place});
  }

  void check(const ExpectAnswer& expected) const {
    const Gold gold = run_gold(item, dataset.workspace->unguarded_database(), session, cancel);
    for (const Error& error : gold.errors) warn("gold_fails", "the gold fails: " + error.message);
    const bind::Catalog physical = bind::Catalog::physical(session.mart().dialect, session.mart().schema);
    const RunSql run_sql = [&](const std::string& sql) {
      return run_gold_sql(sql, dataset.workspace->unguarded_database(), session, cancel);
    };
    for (const auto& [sql, result] : gold.alternatives) {
      const auto flaw = flaw_in(result, bind_trusted(sql, physical), expected.rules, run_sql);
      if (flaw) warn(flaw->code, flaw->message);
    }
  }
};

}  // namespace

Result<std::vector<SuiteWarning>> check_suite(Suite suite, const MartOptions& options) {
  const Marts marts = TRY(Marts::open(suite, options));
  std::vector<SuiteWarning> warnings;
  for (const Case& item : suite.cases) {
    if (item.problem) warnings.push_back({item.id, "bad_case", item.problem->message, item.place});
    const auto* expected = item.problem ? nullptr : std::get_if<ExpectAnswer>(&item.expect);
    if (expected == nullptr) continue;
    for (const Dataset& dataset : marts.of(item)) {
      const bool own = &dataset == &marts.of(item).front();
      if (!own && expected->sql.empty()) break;
      const auto session = TRY(dataset.workspace->session(item.caller));
      const std::string on = own ? "" : cat("on ", db::without_secrets(dataset.source.location), ", ");
      Checker{item, dataset, *session, options.workspace.cancel, warnings, on}.check(*expected);
    }
  }
  return warnings;
}

}  // namespace martlet::eval
