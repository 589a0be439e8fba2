// What probes and Prometheus read. They bring no token, so nothing here names a part of the mart.
#include "base/build_info.h"
#include "base/text.h"
#include "server/routes.h"

namespace martlet::server::routes {
namespace {

constexpr double believed_ms = 1000, probe_seconds = 2;

// The cause may quote the file, hidden names and all.
std::string told(const Error& problem, bool to_operator) {
  if (to_operator) return problem.describe();
  return cat("the changed mart file cannot be used",
             problem.place.line > 0 ? cat(" (line ", problem.place.line, ')') : "",
             ", so the one before it is served; standard error says why");
}

std::string why_not_ready(State& state) {
  if (!state.options.store->has_tokens()) return "the store does not answer";
  if (state.audit_failing && !state.options.store->check_writable()) return "the audit log cannot be written";
  const auto edition = state.sites.front().mart.edition();
  const auto probed = edition->workspace->unguarded_database().run("SELECT 1", {.seconds = probe_seconds});
  return probed ? "" : "the database does not answer";
}

}  // namespace

Served<Response> health(State& state, const Request& /*request*/) {
  const ServedMart& mart = state.sites.front().mart;
  const auto problem = mart.problem();
  return json_response(
      Json::object({{"status", problem ? "stale" : "ok"},
                    {"version", version()},
                    {"mart_loaded", mart.edition()->loaded_at},
                    {"problem", problem ? Json(told(*problem, !TRY(state.gate.needs_token()))) : Json()}}));
}

// One probe runs at a time and is believed for a moment, so that no one without a token can load the database.
Served<Response> ready(State& state, const Request& /*request*/) {
  State::Readiness& readiness = state.readiness;
  std::unique_lock lock(readiness.mutex);
  if (!readiness.probing && (!readiness.checked_at_ms || monotonic_ms() - *readiness.checked_at_ms > believed_ms)) {
    readiness.probing = true;
    lock.unlock();
    std::string problem = why_not_ready(state);
    lock.lock();
    readiness.probing = false;
    readiness.problem = std::move(problem);
    readiness.checked_at_ms = monotonic_ms();
  }
  if (!readiness.problem.empty()) return fail(ErrorKind::database, readiness.problem);
  return json_response(Json::object({{"status", "ready"}}));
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
       gauge("martlet_mart_stale", "1 while the mart file on disk is broken.",
             state.sites.front().mart.problem().has_value())});
  return text_response(text, "text/plain; version=0.0.4");
}

}  // namespace martlet::server::routes
