// Writes an ORDER BY.
#include "metrics/statement.h"

#include <algorithm>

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

}  // namespace martlet::metrics
