#include "server/server.h"

#include <chrono>
#include <condition_variable>
#include <exception>
#include <thread>

#include "base/text.h"
#include "server/http/listener.h"
#include "server/router.h"
#include "server/state.h"

namespace martlet::server {
namespace {

constexpr std::chrono::milliseconds watch_interval(200);

Status check_access(const Options& options, bool needs_token) {
  if (!needs_token && !is_loopback(options.address.host)) {
    return bad_input(cat("with no tokens, anyone who reached ", in_quotes(options.address.host),
                         " could read the mart; listen on 127.0.0.1, or first add one with `martlet token add`"));
  }
  if (needs_token && options.caller != policy::Caller()) {
    return bad_input("this server has tokens, and each names its own caller; leave out --role, --tenant and --attr");
  }
  return {};
}

// Every turn has a connection, so that no query waits in the pool for a slow one to end. One more is for readiness.
Status open_sites(State& state, const Signals& signals) {
  for (SiteOptions options : state.options.sites) {
    const int queues = options.mart.assistant.model ? 2 : 1;
    options.mart.options.load.open.connections = queues * state.options.limits.workers + 1;
    const live::Events events{state.options.notify, [&state] { state.telemetry.count_reload(); }, &signals.hangups};
    auto mart = TRY(live::LiveMart::open(options.mart, state.failures, events));
    TRY(state.sites.emplace_back(options, std::move(mart), state.failures).evaluations.check());
  }
  return {};
}

void refresh_keys(State& state) try {
  if (state.options.jwt) state.options.jwt->refresh(state.options.notify);
} catch (const std::exception& error) {
  state.options.notify(cat("could not reload: ", error.what()));
}

void follow_keys(const std::stop_token& stop, State& state) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  while (!stopped.wait_for(lock, stop, watch_interval, [&] { return stop.stop_requested(); })) refresh_keys(state);
}

}  // namespace

Status serve(Options options, const Signals& signals,
             const std::function<Status(const std::string& url, bool needs_token)>& on_listening, Descriptor listener) {
  State state(options);
  const bool needs_token = TRY(state.gate.needs_token());
  TRY(check_access(options, needs_token));
  TRY(open_sites(state, signals));
  // The session must not outlive this line, or it would keep the first mart's workers after a reload.
  const std::string why =
      TRY(state.sites.front().mart->latest()->workspace->session(options.caller))->policy().turned_away();
  if (!needs_token && !options.is_demo() && !why.empty())
    options.notify("until a token is added, every question will be refused: " + why);
  if (listener.number() < 0) listener = TRY(listen_on(options.address));
  TRY(on_listening(options.address.url(), needs_token));

  const std::jthread watcher(follow_keys, std::ref(state));
  const auto on_drain = [&] {
    if (!signals.abort) options.notify("draining");
    for (Site& site : state.sites) site.evaluations.close();
  };
  serve_connections(std::move(listener),
                    {.limits = options.limits,
                     .origins = options.origins,
                     .handler = [&](const Request& request, Client& client) { return route(state, request, client); },
                     .on_unread = [&](int status) { state.telemetry.count_request("unread", status, 0); },
                     .on_tick = [&](std::size_t open) { state.connections = open; },
                     .on_drain = on_drain,
                     .drain = signals.drain,
                     .abort = signals.abort});
  return {};
}

}  // namespace martlet::server
