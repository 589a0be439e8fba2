// All that a server's requests share. What must outlive the process, or be seen by another server, is in the store.
#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <optional>

#include "server/admission.h"
#include "server/evaluations.h"
#include "server/gate.h"
#include "server/served_mart.h"
#include "server/server.h"
#include "server/telemetry.h"

namespace martlet::server {

// A mart, and what goes with it. Only a demo has several.
struct Site {
  explicit Site(const SiteOptions& options)
      : example(options.example), mart(options.mart), evaluations(options.suites, options.runs_folder, options.mart) {}

  std::optional<ExampleInfo> example;
  ServedMart mart;
  Evaluations evaluations;
};

struct State {
  explicit State(const Options& options)
      : options(options),
        gate({options.store, options.jwt, options.caller, options.is_demo()}),
        rate(options.limits.rate),
        queries(options.limits),
        questions(options.limits) {}

  const Options& options;
  std::list<Site> sites;
  Gate gate;
  RateLimit rate;
  Queue queries;
  Queue questions;  // those that may wait on a model, which must not take the turns of queries
  Telemetry telemetry;
  std::atomic<std::size_t> connections = 0;
  std::atomic<bool> audit_failing = false;

  struct Readiness {
    std::mutex mutex;
    bool probing = false;
    std::optional<double> checked_at_ms;
    std::string problem;
  } readiness;
};

}  // namespace martlet::server
