#include "server/call.h"

#include "base/text.h"

namespace martlet::server {

Served<Queue::Turn> Call::take_turn(bool may_use_model) const {
  const bool has_model = edition->assistant->settings().model != nullptr;
  return (may_use_model && has_model ? state.questions : state.queries).enter(visitor.identity.name, client.gone());
}

Response Call::holding(Queue::Turn turn, Response response) {
  constexpr std::size_t large_bytes = 1U << 20;
  if (response.body.size() > large_bytes) response.held = std::make_shared<Queue::Turn>(std::move(turn));
  return response;
}

std::size_t Call::export_rows() const { return std::max(state.options.limits.export_rows, mart().limits.rows); }

store::Entry Call::entry(std::string_view action) const {
  store::Entry entry{.name = visitor.identity.name,
                     .caller = visitor.identity.caller,
                     .mart = mart().name,
                     .channel = "http",
                     .action = std::string(action),
                     .verdict = "answered"};
  // The default role may be another by the time that the log is read.
  if (const mart::Role* role = session->policy().role()) entry.caller.role = role->name;
  return entry;
}

Result<std::int64_t> Call::record_for_id(store::Entry entry) const {
  entry.ms = monotonic_ms() - started_ms;
  entry.message = state.failures->with_cause(std::move(entry.message));
  const auto written = store().record(entry);
  if (state.audit_failing.exchange(!written) == written.has_value()) {
    state.options.notify(written ? "the audit log can be written again"
                                 : cat("answering nothing, as the audit log fails: ", written.error().describe()));
  }
  if (!written) {
    state.telemetry.count_audit_failure();
    return fail(ErrorKind::database, "the audit log cannot be written, so nothing is answered");
  }
  state.telemetry.count_entry(route, entry);
  return *written;
}

// A caller cannot spend on a model that the operator keeps out of use.
std::vector<std::string> engines_of(const agent::Assistant& assistant) {
  const agent::Settings& settings = assistant.settings();
  if (!settings.model || settings.mode == agent::Mode::rules) return {"rules"};
  std::vector<std::string> names = agent::mode_names;
  std::swap(names.front(), names.at(std::to_underlying(settings.mode)));
  return names;
}

Json with_log_id(Json reply, std::string_view message) {
  if (std::string id = live::log_id_in(message); !id.empty()) reply.set("log_id", std::move(id));
  return reply;
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace martlet::server
