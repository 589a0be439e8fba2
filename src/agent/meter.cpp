#include "agent/meter.h"

#include "base/text.h"
#include "tools/sentence.h"

namespace martlet::agent {
namespace {

using Actor = tools::TraceStep::Actor;

// A limit of time has the same kind, but its request was sent, and may be billed.
bool is_over_budget(const Error& error) {
  return error.kind == ErrorKind::limit && error.message.contains("cost limit");
}

// The model's prose is left out, as nothing has checked it yet.
Json detail_of(const llm::Reply& reply) {
  std::vector<std::string> calls;
  for (const llm::ToolCall& call : reply.message.calls) calls.push_back(call.name);
  const char* stop = reply.stop == llm::Stop::finished    ? "finished"
                     : reply.stop == llm::Stop::truncated ? "truncated"
                                                          : "refused";
  return Json::object({{"calls", calls},
                       {"stop", stop},
                       {"cost", llm::to_json(reply.cost)},
                       {"attempts", reply.attempts},
                       {"replayed", reply.replayed},
                       {"request", reply.request_hash}});
}

}  // namespace

Meter::Meter(Turn& turn) : turn_(turn), model_(turn.settings().model), started_(monotonic_ms() - turn.waited_ms()) {
  if (const auto usd = turn.settings().max_usd) model_ = llm::within_budget(model_, *usd);
}

double Meter::seconds_left() const {
  return turn_.settings().max_seconds - (monotonic_ms() - started_ - turn_.waited_ms()) / 1000;
}

Status Meter::check_time() const {
  if (turn_.cancelled()) return fail(ErrorKind::cancelled, "the question was cancelled");
  if (seconds_left() > 0) return {};
  return fail(ErrorKind::limit, cat("the model did not finish within ", turn_.settings().max_seconds, " s"));
}

Result<llm::Reply> Meter::ask(const llm::Request& request) {
  const double seconds = seconds_left();
  TRY(check_time());
  if (const int most = turn_.settings().max_steps; ++steps_ > most)
    return fail(ErrorKind::limit, cat("the model did not finish within ", most, most == 1 ? " step" : " steps"));
  const double start = monotonic_ms();
  auto reply = model_->complete(request, {seconds, turn_.inquiry().cancel});
  const double ms = monotonic_ms() - start;
  Json detail = reply ? detail_of(*reply) : Json::object({{"error", reply.error().message}});
  turn_.record({Actor::model, "model", ms, std::move(detail.set("model", model_->name()))});
  if (reply) {
    cost_ += reply->cost;
  } else {
    count_failure(reply.error(), ms);
  }
  return reply;
}

void Meter::count_failure(const Error& error, double ms) {
  // With no budget of its own, the question has met that of a whole run.
  if (error.kind == ErrorKind::bad_input || (is_over_budget(error) && !turn_.settings().max_usd)) fatal_ = error;
  if (error.kind == ErrorKind::bad_input || is_over_budget(error)) return;
  cost_ +=
      {.requests = 1, .tokens = std::nullopt, .usd = std::nullopt, .usd_without_cache = std::nullopt, .model_ms = ms};
}

tools::Answer failure(const Error& error) { return {.message = tools::sentence(one_line(error.describe()))}; }

}  // namespace martlet::agent
