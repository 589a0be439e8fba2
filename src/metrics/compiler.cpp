// The way in: checks a query's shape, and hands it to the listing or the summary.
#include "metrics/compiler.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/statement.h"
#include "query/names.h"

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

std::expected<Compiled, std::vector<Obstacle>> compile(const BoundQuestion& query, const policy::Policy& policy,
                                                       Date today) {
  if (!policy.turned_away().empty())
    return std::unexpected(std::vector<Obstacle>{{Obstacle::Kind::access_denied, policy.turned_away()}});
  Job job(policy, today);
  Statement statement;
  if (query.offset != 0 || !query.rows_per.empty() || !query.combined.empty())
    job.refuse("offsets, rows for each parent and set operations cannot be compiled");
  if (points_inside(query)) {
    statement = query.listing ? listing_of(job, query) : summary_of(job, query);
  } else {
    job.refuse("the query shows or sorts by a group or a measure that it does not have");
  }
  for (const Filter& filter : query.filters) job.note(Topic::filter, "only where " + describe(filter, job.mart));
  if (query.limit)
    job.note(Topic::ranking, cat("the first ", *query.limit, query.limit_per.empty() ? "" : " of each group",
                                 ", with ties settled by key"));
  return std::move(job).finish(statement.select, std::move(statement.columns));
}

}  // namespace martlet::metrics
