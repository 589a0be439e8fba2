// The way in: turns away a caller who may ask nothing, and compiles anyone else's question.
#include "metrics/compiler.h"

#include <utility>

#include "metrics/lower/currency.h"
#include "metrics/lower/statement.h"

namespace martlet::metrics {
namespace {

std::expected<Compiled, std::vector<Obstacle>> compile_once(const BoundQuestion& query, const policy::Policy& policy,
                                                            Date today, bool converts) {
  Job job(policy, today);
  job.converts = converts;
  job.variants = query.variants;
  Statement statement = statement_of(job, query, Purpose::answer);
  return std::move(job).finish(statement.select, std::move(statement.columns));
}

}  // namespace

std::expected<Compiled, std::vector<Obstacle>> compile(const BoundQuestion& query, const policy::Policy& policy,
                                                       Date today) {
  if (!policy.turned_away().empty())
    return std::unexpected(std::vector<Obstacle>{{Obstacle::Kind::access_denied, policy.turned_away()}});
  auto compiled = compile_once(query, policy, today, false);
  // Amounts are converted only where they would otherwise be mixed.
  return !compiled && rates_would_help(compiled.error(), policy) ? compile_once(query, policy, today, true) : compiled;
}

}  // namespace martlet::metrics
