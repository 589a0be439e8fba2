// Writes an ORDER BY.
#include "metrics/statement.h"

#include <algorithm>

#include "base/text.h"
#include "metrics/spelling.h"

namespace martlet::metrics {

void Sorting::add(const Sql& value, bool descending) {
  if (!std::ranges::contains(terms_, value, &std::pair<Sql, bool>::first)) terms_.emplace_back(value, descending);
}

std::vector<std::string> Sorting::clause(const std::vector<Select::Item>& items) const {
  std::vector<std::string> parts;
  for (auto [value, descending] : terms_) {
    const auto item = std::ranges::find(items, value, &Select::Item::value);
    if (item != items.end() && !item->alias(job_.dialect).empty()) value.text = item->alias(job_.dialect);
    parts.push_back(ordering(value, descending, job_.dialect));
  }
  return parts;
}

void Sorting::apply_to(Statement& statement) const {
  std::vector<Select::Item>& items = statement.select.items;
  // In Trino's ORDER BY, a column of the result hides a table of the same name.
  const std::string sorted = job_.dialect == Dialect::trino ? lower(" " + join(clause(items), " ")) : "";
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string qualifier = lower(job_.identifier(items[i].name)) + ".";
    if (!sorted.contains(" " + qualifier) && !sorted.contains("(" + qualifier)) continue;
    items[i].name += statement.columns[i].is_measure ? "_value" : "_name";
    statement.columns[i].name = items[i].name;
  }
  statement.select.order_by = clause(items);
}

}  // namespace martlet::metrics
