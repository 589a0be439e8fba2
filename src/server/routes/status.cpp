// What probes and Prometheus read. They bring no token, so nothing here names a part of the mart.
#include <utility>

#include "base/build_info.h"
#include "base/text.h"
#include "server/routes.h"
#include "sql/rules/semantics.h"

namespace martlet::server::routes {
namespace {

constexpr double believed_ms = 250, probe_seconds = 2, slow_loading_ms = 1000;

// The cause may quote the file, hidden names and all.
std::string told(const live::Staleness& stale, bool to_operator) {
  if (to_operator && stale.cause.summary.empty()) return stale.cause.describe();
  const std::string line = stale.cause.place.line > 0 ? cat(" (line ", stale.cause.place.line, ')') : "";
  switch (stale.kind) {
    case live::Staleness::Kind::broken:
      return cat("the changed mart file cannot be used", line,
                 ", so the one before it is served; standard error says why");
    case live::Staleness::Kind::loosens:
      return "the changed mart file loosens a rule, so it waits for SIGHUP or a rename";
    case live::Staleness::Kind::misfit:
      return cat("the data has lost something that the mart file names", line, "; standard error says what");
  }
  std::unreachable();
}

// A file's version and lock tell all that a probe could, and probing it would keep its writer out for ever.
std::string why_not_ready(State& state, const live::Edition& edition) {
  if (!state.options.store->has_tokens()) return "the store does not answer";
  if (state.audit_failing && !state.options.store->check_writable()) return "the audit log cannot be written";
  if (edition.data_problem) return state.failures->for_caller(*edition.data_problem).message;
  if (edition.workspace->mart().dialect->semantics.in_process) return "";
  const auto probed = edition.workspace->unguarded_database().run("SELECT 1", {.seconds = probe_seconds});
  return probed ? "" : state.failures->for_caller(probed.error(), "the database does not answer").message;
}

}  // namespace

Served<Response> health(State& state, const Request& /*request*/) {
  const auto edition = state.sites.front().mart->latest();
  Json problem;
  if (edition->staleness) problem = told(*edition->staleness, !TRY(state.gate.needs_token()));
  if (edition->data_problem) problem = state.failures->for_caller(*edition->data_problem).message;
  return json_response(Json::object({{"status", problem.is_null() ? "ok" : "stale"},
                                     {"version", version()},
                                     {"mart_loaded", store::time_of(edition->loaded_at)},
                                     {"problem", problem}}));
}

// One probe runs at a time and is believed for a moment, so that no one without a token can load the database.
Served<Response> ready(State& state, const Request& /*request*/) {
  live::LiveMart& mart = *state.sites.front().mart;
  if (mart.loading_ms() > slow_loading_ms) return fail(ErrorKind::database, "the data is being refreshed");
  State::Readiness& readiness = state.readiness;
  std::unique_lock lock(readiness.mutex);
  const bool is_believed = readiness.checked_at_ms && monotonic_ms() - *readiness.checked_at_ms <= believed_ms &&
                           readiness.probed.lock() == mart.latest() && !mart.is_behind();
  if (!readiness.probing && !is_believed) {
    readiness.probing = true;
    lock.unlock();
    const auto edition = mart.current();
    std::string problem = why_not_ready(state, *edition);
    lock.lock();
    readiness.probing = false;
    readiness.problem = std::move(problem);
    readiness.probed = edition;
    readiness.checked_at_ms = monotonic_ms();
  }
  if (!readiness.problem.empty()) return fail(ErrorKind::database, readiness.problem);
  Json json = Json::object({{"status", "ready"}});
  if (const auto edition = mart.latest(); edition->staleness) json.set("problem", told(*edition->staleness, false));
  return json_response(json);
}

Served<Response> metrics(State& state, const Request& /*request*/) {
  const Queue::Load queries = state.queries.load(), questions = state.questions.load();
  const auto gauge = [](std::string_view name, std::string_view help, auto value) {
    return Gauge{name, help, static_cast<double>(value)};
  };
  const std::string text = state.telemetry.text(
      {gauge("martlet_running", "Requests that have a turn at the database.", queries.running + questions.running),
       gauge("martlet_waiting", "Requests that wait for one.", queries.waiting + questions.waiting),
       gauge("martlet_connections", "Open connections.", state.connections.load()),
       gauge("martlet_mart_stale", "1 while the mart file on disk is not served whole.",
             state.sites.front().mart->latest()->staleness.has_value())});
  return text_response(text, "text/plain; version=0.0.4");
}

}  // namespace martlet::server::routes
