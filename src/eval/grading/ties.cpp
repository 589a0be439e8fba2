// A tie is found by breaking it both ways: the query is run again with its own columns added to each ORDER BY that
// matters, rising and then falling. If the two differ, the engine's whim chose between them.
#include "eval/grading/ties.h"

#include <algorithm>

#include "base/text.h"
#include "bind/binder.h"
#include "eval/grading/grader.h"
#include "sql/parser.h"
#include "sql/splice.h"

namespace martlet::eval {
namespace {

bool is_cut(const sql::Query& query) { return query.limit.count != nullptr || query.limit.offset != nullptr; }

// Where the query's ORDER BY ends, or would.
std::uint32_t end_of_order(const sql::Query& query, const sql::Tree& tree) {
  if (!is_cut(query)) return query.span.end;
  std::uint32_t first_count = query.span.end;
  for (const sql::Expr* count : {query.limit.count, query.limit.offset}) {
    if (count != nullptr) first_count = std::min(first_count, count->span.begin);
  }
  const std::string before = lower(tree.source({0, first_count}));
  std::size_t keyword = 0;
  for (const char* word : {"limit", "offset", "fetch"}) {
    if (const auto found = before.rfind(word); found != std::string::npos) keyword = std::max(keyword, found);
  }
  return keyword;
}

bool can_order_further(const sql::Query& query) {
  if (query.limit.with_ties || query.as<sql::Values>() != nullptr) return false;
  return query.order_by.empty() || query.order_by.front().expr != nullptr;  // ORDER BY ALL leaves nothing open
}

std::vector<sql::Splice> tie_breaks(const bind::BoundQuery& bound, bool descending, bool whole) {
  std::vector<sql::Splice> splices;
  for (const bind::Block* block : bound.blocks()) {
    const sql::Query& query = *block->query;
    const bool matters = is_cut(query) || (whole && block == &bound.root());
    if (!matters || !can_order_further(query)) continue;
    std::vector<std::string> positions;
    for (std::size_t i = 1; i <= block->outputs.size(); ++i) positions.push_back(cat(i, descending ? " DESC" : " ASC"));
    const std::uint32_t at = end_of_order(query, bound.tree());
    splices.push_back({{at, at}, cat(query.order_by.empty() ? " ORDER BY " : ", ", join(positions, ", "), ' ')});
  }
  return splices;
}

// rank() is row_number() wherever there is no tie.
std::vector<sql::Splice> ranks_for_row_numbers(const sql::Tree& tree) {
  std::vector<sql::Splice> splices;
  sql::for_each_expression(tree, [&](const sql::Expr& expr) {
    const auto* call = expr.as<sql::Call>();
    if (call != nullptr && call->function == "row_number") splices.push_back({call->name.span, "rank"});
  });
  return splices;
}

}  // namespace

bool is_blank(const Value& value) { return is_null(value) || to_double(value) == 0.0; }

std::optional<bind::BoundQuery> bind_trusted(std::string_view sql, const bind::Catalog& physical) {
  const auto tree = sql::parse_query(sql, physical.dialect(), {.printed = true});
  if (!tree) return std::nullopt;
  auto bound = bind::bind(*tree, physical);
  return bound ? std::optional(*std::move(bound)) : std::nullopt;
}

Result<ResultSet> run_gold_sql(const std::string& sql, db::Database& unguarded, tools::Session& session,
                               const std::atomic<bool>* cancel) {
  Gold gold = run_gold({.expect = ExpectAnswer{{sql}}}, unguarded, session, cancel);
  if (gold.alternatives.empty()) return std::unexpected(std::move(gold.errors.front()));
  return std::move(gold.alternatives.front().result);
}

std::string with_ties_broken(const bind::BoundQuery& query, bool descending, bool whole) {
  return sql::spliced(query.tree(), tie_breaks(query, descending, whole));
}

Tie tie_in(const bind::BoundQuery& query, RowRules rules, const RunSql& run) {
  std::vector<sql::Splice> falling = tie_breaks(query, true, rules.ordered);
  falling.append_range(ranks_for_row_numbers(query.tree()));
  if (falling.empty()) return Tie::none;
  const auto one = run(with_ties_broken(query, false, rules.ordered));
  const auto other = run(sql::spliced(query.tree(), std::move(falling)));
  if (!one || !other) return Tie::none;
  rules.columns = RowRules::Columns::by_position;
  const Comparison comparison = compare_rows(one->rows, other->rows, rules);
  if (comparison.same()) return Tie::none;
  return comparison.difference == Comparison::Difference::order ? Tie::order : Tie::cut;
}

std::optional<Flaw> flaw_in(const ResultSet& gold, const std::optional<bind::BoundQuery>& query, const RowRules& rules,
                            const RunSql& run) {
  if (gold.rows.empty()) return Flaw{"gold_empty", "the gold has no rows, so any query that finds nothing passes"};
  if (gold.rows.size() == 1 && std::ranges::all_of(gold.rows[0], is_blank)) {
    return Flaw{"gold_empty", "the gold is only null or zero, so any total of nothing passes"};
  }
  switch (query ? tie_in(*query, rules, run) : Tie::none) {
    case Tie::none: break;
    case Tie::cut: return Flaw{"cut_tie", "the gold's LIMIT cuts through a tie, so other rows would be as right"};
    case Tie::order:
      return Flaw{"ordered_tie", "the gold is ordered, but its ORDER BY leaves the order of some rows open"};
  }
  return std::nullopt;
}

}  // namespace martlet::eval
