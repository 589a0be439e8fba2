// Listings, row by row.
#include <algorithm>

#include "support/naive_order.h"
#include "support/naive_rows.h"

namespace martlet::test {

using namespace query;

namespace {

NaiveRow listed_row(const NaiveRows& rows, StoreRow fact, StoreRow row, const BoundQuestion& query) {
  NaiveRow listed;
  for (const Term& term : query.columns) {
    listed.shown.push_back(rows.shown(fact, std::get<Field>(term.of)));
    listed.keys.push_back(rows.identity(fact, std::get<Field>(term.of)));
  }
  for (const Order& order : query.order) listed.order.push_back(rows.value(fact, std::get<Field>(order.term.of)));
  for (const Field& field : query.rows_per) listed.partition = {rows.value(fact, field), rows.identity(fact, field)};
  // Keys lead each table's columns, and a line's has two parts.
  listed.tie_breaks = query.distinct ? listed.shown : Row{row.values->front(), (*fact.values)[0], (*fact.values)[1]};
  return listed;
}

}  // namespace

std::vector<NaiveRow> naive_listing(const NaiveRows& rows, const BoundQuestion& query) {
  mart::TableId walked = *query.listing;
  for (const Term& term : query.columns) {
    const Field& field = std::get<Field>(term.of);
    if (!rows.is_above(rows.table(field), *query.listing)) walked = rows.bridge(*query.listing, field);
  }
  std::vector<NaiveRow> listed;
  for (const StoreRow fact : rows.all(walked)) {
    const StoreRow row = rows.above(fact, *query.listing);
    if (!row.values || !(rows.names_state(query.filters) || rows.counts(fact)) || !rows.passes(fact, query.filters))
      continue;
    if (query.period && !is_within(rows.value(row, {*rows.mart.tables[row.table].time}), *query.period)) continue;
    NaiveRow next = listed_row(rows, fact, row, query);
    if (!next.partition.empty() && is_null(next.partition.back())) continue;
    const auto twin = std::ranges::find_if(
        listed, [&](const NaiveRow& other) { return query.distinct && compare_rows(other.shown, next.shown) == 0; });
    if (twin == listed.end()) {
      listed.push_back(std::move(next));
    } else if (compare_orders(next, *twin, query) < 0) {
      *twin = std::move(next);
    }
  }
  return listed;
}

}  // namespace martlet::test
