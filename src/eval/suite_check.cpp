// A tie is found by breaking it both ways: the gold is run again with its own columns added to its ORDER BY, rising
// and then falling. If the two differ, the engine's whim chose between them.
#include "eval/suite_check.h"

#include <algorithm>

#include "base/text.h"
#include "eval/grader.h"
#include "sql/parser.h"
#include "sql/printer.h"

namespace martlet::eval {
namespace {

struct Checker {
  const Case& item;
  const Dataset& dataset;
  tools::Session& session;
  const std::atomic<bool>* cancel;
  std::vector<SuiteWarning>& warnings;
  std::string on;  // which data, if not the mart's own

  void warn(const char* code, std::string_view message) const {
    warnings.push_back({item.id, code, cat(on, message), item.place});
  }

  [[nodiscard]] Gold run(const Case& asked) const {
    return run_gold(asked, dataset.workspace->unguarded_database(), session, cancel);
  }

  void check(const ExpectAnswer& expected) const {
    const Gold gold = run(item);
    for (const Error& error : gold.errors) warn("gold_fails", "the gold fails: " + error.message);
    for (const auto& [sql, result] : gold.alternatives) {
      const auto nothing = [](const Value& value) { return is_null(value) || to_double(value) == 0.0; };
      if (result.rows.empty()) {
        warn("gold_empty", "the gold has no rows, so any query that finds nothing passes");
      } else if (result.rows.size() == 1 && std::ranges::all_of(result.rows[0], nothing)) {
        warn("gold_empty", "the gold is only null or zero, so any total of nothing passes");
      } else if (!sql.empty()) {
        check_ties(sql, result.columns.size(), expected.rules);
      }
    }
  }

  void check_ties(const std::string& text, std::size_t width, RowRules rules) const {
    const auto tree = sql::parse_query(text, session.mart().dialect);
    if (!tree) return;
    const sql::Query& query = *tree->query;
    const bool cut = query.limit.count != nullptr || query.limit.offset != nullptr;
    if (!cut && (!rules.ordered || (query.order_by.empty() && query.as<sql::Select>() == nullptr))) return;
    const Gold both =
        run({.expect = ExpectAnswer{{with_ties_broken(*tree, width, "ASC"), with_ties_broken(*tree, width, "DESC")}}});
    if (both.alternatives.size() != 2) return;
    rules.columns = RowRules::Columns::by_position;
    const Comparison comparison =
        compare_rows(both.alternatives[0].result.rows, both.alternatives[1].result.rows, rules);
    if (comparison.difference == Comparison::Difference::order) {
      warn("ordered_tie", "the gold is ordered, but its ORDER BY leaves the order of some rows open");
    } else if (!comparison.same()) {
      warn("cut_tie", "the gold's LIMIT cuts through a tie, so other rows would be as right");
    }
  }

  static std::string with_ties_broken(const sql::Tree& tree, std::size_t width, std::string_view direction) {
    std::vector<std::string> positions;
    for (std::size_t column = 1; column <= width; ++column) positions.push_back(cat(column, ' ', direction));
    const auto by_columns = sql::parse_query("SELECT 1 ORDER BY " + join(positions, ", "), tree.dialect);
    sql::Query query = *tree.query;
    std::vector<sql::OrderItem> order(query.order_by.begin(), query.order_by.end());
    if (by_columns) order.append_range(by_columns->query->order_by);
    query.order_by = order;
    return sql::print(query, tree.dialect);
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
