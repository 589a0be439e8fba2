// Moves expressions into a CTE.
#include "metrics/text/exports.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace martlet::metrics {

Exports::Exports(Job& job, Select select, std::string_view wanted, Namer taken)
    : job_(job), names_(std::move(taken)), select_(std::move(select)), cte_(job.cte_name(wanted)) {
  select_.items.clear();
}

void Exports::column(Sql& value, const std::string& name) { read(value, select_.items.emplace_back(value, name)); }

void Exports::value(Sql& value, std::string_view wanted) {
  const auto known = std::ranges::find(select_.items, value, &Select::Item::value);
  if (known != select_.items.end()) return read(value, *known);
  column(value, names_.fresh(wanted));
}

Select Exports::finish() {
  job_.add_cte(cte_, text_of(select_, job_.dialect));
  Select reader{.from = {cte_}, .sole_table = Select::SoleTable{cte_}};
  for (const Select::Item& item : select_.items) reader.sole_table->columns.push_back(item.name);
  return reader;
}

void Exports::read(Sql& value, const Select::Item& item) const {
  value = item.value;
  value.text = cat(cte_, '.', job_.identifier(item.name));
  value.precedence = Precedence::atom;
}

}  // namespace martlet::metrics
