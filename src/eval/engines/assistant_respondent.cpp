#include "eval/engines/assistant_respondent.h"

#include <cmath>
#include <utility>

namespace martlet::eval {
namespace {

// The model never replied, so the case says nothing of how well it answers.
bool request_failed(const tools::Answer& answer) {
  return answer.outcome == tools::Outcome::failed && !answer.trace.empty() &&
         answer.trace.back().actor == tools::TraceStep::Actor::model && answer.trace.back().detail.has("error");
}

class AssistantRespondent final : public Respondent {
 public:
  AssistantRespondent(std::shared_ptr<agent::Assistant> assistant, const std::atomic<bool>& cancel,
                      std::atomic<bool>& stopped)
      : assistant_(std::move(assistant)), cancel_(cancel), stopped_(stopped) {}

  Result<Json> ask(const Request& request) override {
    agent::Inquiry inquiry{
        .question = request.body["question"].text(), .hint = request.body["hint"].text(), .cancel = &cancel_};
    // The first run makes the requests that `ask` would, so that each can replay the other's recording.
    if (const auto run = request.body["run"].integer(); run > 1) inquiry.seed = run;
    const double start = monotonic_ms();
    const agent::Response response = assistant_->respond(inquiry, request.session);
    if (response.fatal) {
      stopped_ = true;
      return bad_input(response.fatal->describe());
    }
    const Json answer = to_json(response);
    Json line = Json::object({{"ms", std::round((monotonic_ms() - start) * 1000) / 1000}, {"response", answer}});
    if (request_failed(response.answer)) {
      line.set("response", nullptr).set("error", response.answer.message);
      line.set("trace", answer["trace"]).set("cost", answer["cost"]);
    }
    return line;
  }

 private:
  std::shared_ptr<agent::Assistant> assistant_;
  const std::atomic<bool>& cancel_;
  std::atomic<bool>& stopped_;
};

}  // namespace

std::shared_ptr<Respondent> asking(std::shared_ptr<agent::Assistant> assistant, const std::atomic<bool>& cancel,
                                   std::atomic<bool>& stopped) {
  return std::make_shared<AssistantRespondent>(std::move(assistant), cancel, stopped);
}

}  // namespace martlet::eval
