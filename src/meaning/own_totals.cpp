#include "meaning/own_totals.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "bind/lineage.h"
#include "sql/printer.h"
#include "sql/splice.h"

namespace martlet::meaning {
namespace {

// Null unless it is `x NOT IN ('a', 'b')`.
const sql::In* as_excluded_names(const sql::Expr& expr) {
  const auto* in = expr.as<sql::In>();
  const auto is_text = [](const sql::Expr* item) {
    const auto* literal = item->as<sql::Literal>();
    return literal != nullptr && literal->kind == sql::Literal::Kind::string;
  };
  return in != nullptr && in->negated && !in->list.empty() && std::ranges::all_of(in->list, is_text) ? in : nullptr;
}

// The same test with fewer names, or nothing if it is to stay as it is. The database compares, by its own collation.
std::optional<std::string> with_held_names(const sql::Tree& tree, const sql::In& test, mart::ColumnId id,
                                           const policy::Policy& policy, FirstColumn read) {
  const mart::Mart& mart = policy.mart();
  if (!mart.column(id).has_totals || policy.scope(id.table).where.empty()) return std::nullopt;
  const std::string column = sql::identifier(mart.column(id).name, mart.dialect);
  std::vector<std::string> names;
  std::string position;
  for (const sql::Expr* item : test.list) {
    names.emplace_back(tree.source(item->span));
    position += cat(" WHEN ", column, " = ", names.back(), " THEN ", names.size() - 1);
  }
  const auto positions = read(
      cat("SELECT DISTINCT CASE", position, " END FROM ", sql::identifier(mart.tables[id.table].name, mart.dialect),
          " WHERE ", column, " IN (", join(names, ", "), ')'),
      names.size());
  if (!positions || positions->size() == names.size()) return std::nullopt;
  std::vector<std::string> held;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::contains(*positions, std::to_string(i))) held.push_back(names[i]);
  }
  const std::string_view operand = tree.source(test.operand->span);
  if (held.empty()) return cat('(', operand, " = ", operand, ')');  // null for a null, as NOT IN is
  return cat(operand, " NOT IN (", join(held, ", "), ')');
}

}  // namespace

bool may_hide_totals(const policy::Policy& policy) {
  const auto& tables = policy.mart().tables;
  for (mart::TableId id = 0; id < tables.size(); ++id) {
    if (!policy.scope(id).where.empty() && std::ranges::any_of(tables[id].columns, &mart::Column::has_totals))
      return true;
  }
  return false;
}

std::string with_own_totals(const mart::Expression& filter, const sql::Expr& part, const policy::Policy& policy,
                            Lookup& lookup) {
  const auto read = [&](const std::string& query, std::size_t most) { return lookup.look_up(query, most); };
  std::string text(filter.tree.source(part.span));
  sql::walk(part, [&](const sql::Expr& expr) {
    const sql::In* test = as_excluded_names(expr);
    const auto* reference = test != nullptr ? filter.reference(*test->operand) : nullptr;
    if (reference == nullptr) return true;
    if (const auto shorter = with_held_names(filter.tree, *test, reference->column, policy, read))
      text = replace_all(text, filter.tree.source(expr.span), *shorter);
    return false;
  });
  return text;
}

std::string with_own_totals(const bind::BoundQuery& query, const policy::Policy& policy, FirstColumn read) {
  std::vector<sql::Splice> splices;
  sql::for_each_expression(query.tree(), [&](const sql::Expr& expr) {
    const sql::In* test = as_excluded_names(expr);
    if (test == nullptr || test->operand->as<sql::ColumnRef>() == nullptr) return;
    const auto column = bind::mart_column(bind::origin(query.slot(*test->operand)));
    if (auto shorter = column ? with_held_names(query.tree(), *test, *column, policy, read) : std::nullopt)
      splices.push_back({expr.span, *std::move(shorter)});
  });
  return sql::spliced(query.tree(), std::move(splices));
}

}  // namespace martlet::meaning
