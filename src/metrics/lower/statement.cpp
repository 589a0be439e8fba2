// Checks a question's shape, and hands it to the listing, the summary or the set operation.
#include "metrics/lower/statement.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace martlet::metrics {
namespace {

bool points_inside(const BoundQuestion& query) {
  const auto is_group = [&](std::size_t index) { return index < query.groups.size(); };
  const auto exists = [&](const Term& term) {
    return std::visit(Overloaded{[&](Term::OfGroup of) { return is_group(of.index); },
                                 [&](Term::OfMeasure of) { return of.index < query.measures.size(); },
                                 [](const Field&) { return true; }},
                      term.of);
  };
  return std::ranges::all_of(query.columns, exists) && std::ranges::all_of(query.order, exists, &Order::term) &&
         std::ranges::all_of(query.limit_per, is_group);
}

}  // namespace

Statement statement_of(Job& job, const BoundQuestion& query, Purpose purpose) {
  if (!points_inside(query)) {
    job.refuse("the query shows or sorts by a group or a measure that it does not have");
    return {};
  }
  if (!query.combined.empty()) return combination_of(job, query, purpose);
  return query.listing ? listing_of(job, query, purpose) : summary_of(job, query, purpose);
}

Exports exports_of(Job& job, Statement& statement, std::string_view name) {
  Namer taken;
  for (const Select::Item& item : statement.select.items) taken.reserve(item.name);
  Exports exports(job, statement.select, name, std::move(taken));
  for (Select::Item& item : statement.select.items) exports.column(item.value, item.name);
  for (std::size_t i = 0; i < statement.outputs.size(); ++i) {
    for (Sql& key : statement.outputs[i].keys) exports.value(key, statement.select.items[i].name + "_key");
  }
  return exports;
}

void close(Exports& exports, Statement& statement) {
  Select reader = exports.finish();
  reader.items = std::move(statement.select.items);
  statement.select = std::move(reader);
}

}  // namespace martlet::metrics
