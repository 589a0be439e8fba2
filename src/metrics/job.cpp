// Gathers one compilation's obstacles, reading and CTEs.
#include "metrics/job.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "sql/printer.h"
#include "sql/rules/semantics.h"

namespace martlet::metrics {
namespace {

// No reply can settle a refusal, so refusals come before questions back.
constexpr std::array gravest_first{Obstacle::Kind::access_denied, Obstacle::Kind::unsupported,
                                   Obstacle::Kind::ambiguous_path, Obstacle::Kind::missing_period,
                                   Obstacle::Kind::missing_unit};

}  // namespace

Job::Job(const policy::Policy& callers_policy, Date callers_today)
    : policy(callers_policy), mart(policy.mart()), dialect(mart.dialect), today(callers_today) {}

void Job::obstruct(Obstacle obstacle) {
  if (!std::ranges::contains(obstacles_, obstacle.message, &Obstacle::message))
    obstacles_.push_back(std::move(obstacle));
}

void Job::refuse(std::string message) { obstruct({Obstacle::Kind::unsupported, std::move(message)}); }

void Job::require(bind::Access access, std::string_view what) {
  if (policy::usable(access)) return;
  if (access == bind::Access::hidden) return refuse("the mart does not hold what that needs");
  const std::string_view why = access == bind::Access::masked ? ", which is masked" : "";
  obstruct({Obstacle::Kind::access_denied, cat("this role may not use ", what, why)});
}

void Job::note(Topic topic, std::string clause) {
  if (depth > 0 && topic != Topic::measure && topic != Topic::table_filter) return;
  if (std::ranges::any_of(reading_, [&](const auto& note) { return note.second == clause; })) return;
  const auto later = std::ranges::find_if(reading_, [&](const auto& note) { return note.first > topic; });
  reading_.emplace(later, topic, std::move(clause));
}

void Job::add_probe(Probe probe) { probes_.push_back(std::move(probe)); }

void Job::add_note(std::string sentence) {
  if (takes_notes && !std::ranges::contains(notes_, sentence)) notes_.push_back(std::move(sentence));
}

std::string Job::identifier(std::string_view name) const { return sql::identifier(name, dialect); }

std::string Job::cte_name(std::string_view wanted) {
  std::string name = cte_names_.fresh(wanted);
  while (mart.find_table(name)) name = cte_names_.fresh(wanted);
  return identifier(name);
}

void Job::add_cte(std::string_view name, std::string_view query, bool recursive) {
  ctes_.push_back({std::string(name), std::string(query), recursive ? 0 : depth});
  recursive_ |= recursive;
}

std::string Job::with_clause() const {
  // MariaDB counts a CTE's second reading one level less deep than its first.
  const int levels_a_depth = aggregates_subquery && dialect->semantics.confuses_aggregates ? 2 : 0;
  std::vector<std::string> ctes;
  for (const Cte& cte : ctes_) {
    std::string query = cte.query;
    for (int level = 0; level < cte.depth * levels_a_depth; ++level)
      query = cat("SELECT * FROM ", bracketed(query), " AS ", cte.name);
    ctes.push_back(cat(cte.name, " AS ", bracketed(query)));
  }
  return ctes.empty() ? "" : cat(recursive_ ? "WITH RECURSIVE " : "WITH ", join(ctes, ",\n"), '\n');
}

std::expected<Compiled, std::vector<Obstacle>> Job::finish(const Select& select, std::vector<ResultColumn> columns) && {
  if (obstructed()) {
    std::ranges::stable_sort(obstacles_, {},
                             [](const Obstacle& one) { return std::ranges::find(gravest_first, one.kind); });
    return std::unexpected(std::move(obstacles_));
  }
  const std::string with = with_clause();
  Compiled compiled{with + text_of(select, dialect), std::move(columns)};
  for (auto& [topic, clause] : reading_) compiled.reading.push_back(std::move(clause));
  compiled.notes = std::move(notes_);
  compiled.probes = std::move(probes_);
  for (Probe& probe : compiled.probes) {
    if (!probe.sql.empty()) probe.sql.insert(0, with);
  }
  return compiled;
}

}  // namespace martlet::metrics
