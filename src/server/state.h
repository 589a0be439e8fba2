// All that a server's requests share. What must outlive the process, or be seen by another server, is in the store.
#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "page/suggestions.h"
#include "server/admission.h"
#include "server/auth/gate.h"
#include "server/evaluations.h"
#include "server/server.h"
#include "server/telemetry.h"

namespace martlet::server {

// A mart, and what goes with it. Only a demo has several.
class Site {
 public:
  Site(const SiteOptions& options, std::shared_ptr<live::LiveMart> mart, std::shared_ptr<live::FailureLog> failures)
      : example(options.example),
        source(options.mart),
        mart(std::move(mart)),
        evaluations(options.suites, options.runs_folder, options.mart, std::move(failures)) {}

  // They were found in one edition's data and under its rules, so they go with it.
  std::shared_ptr<page::Suggestions> suggestions_in(const std::shared_ptr<const live::Edition>& edition) {
    const std::scoped_lock lock(mutex_);
    if (suggested_in_.lock() != edition) suggestions_ = std::make_shared<page::Suggestions>();
    suggested_in_ = edition;
    return suggestions_;
  }

  std::optional<page::ExampleInfo> example;
  live::MartSource source;
  std::shared_ptr<live::LiveMart> mart;
  Evaluations evaluations;
  std::mutex editing;  // held while the mart file or a suite is added to

 private:
  std::mutex mutex_;
  std::weak_ptr<const live::Edition> suggested_in_;
  std::shared_ptr<page::Suggestions> suggestions_;
};

struct State {
  explicit State(const Options& options)
      : options(options),
        gate({options.store, options.jwt, options.caller, options.is_demo(), options.origins}),
        rate(options.limits.rate),
        queries(options.limits),
        questions(options.limits) {}

  const Options& options;
  std::shared_ptr<live::FailureLog> failures = std::make_shared<live::FailureLog>(options.notify);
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
    std::weak_ptr<const live::Edition> probed;
  } readiness;

  std::list<Site> sites;  // last, as their threads use the rest
};

}  // namespace martlet::server
