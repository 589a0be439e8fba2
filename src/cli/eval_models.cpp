#include "cli/eval_models.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <map>
#include <utility>

#include "base/text.h"
#include "cli/assistant_options.h"
#include "cli/model_options.h"
#include "cli/terminal.h"

namespace martlet::cli {
namespace {

// The model never replied, so the case says nothing of how well it answers.
bool request_failed(const tools::Answer& answer) {
  return answer.outcome == tools::Outcome::failed && !answer.trace.empty() &&
         answer.trace.back().actor == tools::TraceStep::Actor::model && answer.trace.back().detail.has("error");
}

class AssistantRespondent final : public eval::Respondent {
 public:
  AssistantRespondent(std::shared_ptr<agent::Assistant> assistant, std::atomic<bool>& stopped)
      : assistant_(std::move(assistant)), stopped_(stopped) {}

  Result<Json> ask(const eval::Request& request) override {
    agent::Inquiry inquiry{
        .question = request.body["question"].text(), .hint = request.body["hint"].text(), .cancel = &interrupted()};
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
  std::atomic<bool>& stopped_;
};

}  // namespace

class EvalModels::State {
 public:
  explicit State(const Arguments& arguments) : arguments_(arguments) {}

  Status fill(eval::ArmOptions& options) {
    limits_ = TRY(agent_limits(arguments_));
    // A budget belongs to one model, so several share the run's evenly.
    const auto models = static_cast<double>(std::max<std::size_t>(options.models.size(), 1));
    budget_ = std::exchange(limits_.max_usd, std::nullopt).transform([&](double usd) { return usd / models; });
    const char* usual = std::getenv("MARTLET_MODEL");
    options.own = {.usual_model = usual != nullptr ? usual : "",
                   .level = limits_.level,
                   .meaning_checks = limits_.meaning_checks,
                   .settings = settings(),
                   .make = [this](const eval::OwnEngine& engine) { return make(engine); }};
    return {};
  }

  [[nodiscard]] bool stopped() const { return stopped_; }

 private:
  // All else that shapes an answer, so that a run is never resumed under other settings. Time and money may be raised.
  [[nodiscard]] Json settings() const {
    Json json = Json::object({{"max_steps", limits_.max_steps}, {"max_context", limits_.max_context}});
    for (const char* flag : {"--tool-calls", "--max-tokens", "--temperature", "--model-option", "--embeddings"}) {
      if (arguments_.has(flag)) json.set(flag, join(arguments_.all(flag), " "));
    }
    return json;
  }

  Result<std::shared_ptr<eval::Respondent>> make(const eval::OwnEngine& engine) {
    std::shared_ptr<llm::Model>& model = models_[engine.model];
    if (!model) {
      model = TRY(open_model(arguments_, engine.model));
      if (budget_) model = llm::within_budget(model, *budget_);
    }
    agent::Settings settings = limits_;
    settings.mode = *agent::mode_named(engine.mode);
    settings.model = model;
    settings.level = engine.level;
    settings.meaning_checks = engine.meaning_checks;
    return std::make_shared<AssistantRespondent>(TRY(agent::Assistant::make(std::move(settings))), stopped_);
  }

  const Arguments& arguments_;
  agent::Settings limits_;
  std::optional<double> budget_;
  std::map<std::string, std::shared_ptr<llm::Model>> models_;
  std::atomic<bool> stopped_ = false;
};

EvalModels::EvalModels(const Arguments& arguments) : state_(std::make_unique<State>(arguments)) {}
EvalModels::~EvalModels() = default;

Status EvalModels::fill(eval::ArmOptions& options) { return state_->fill(options); }
bool EvalModels::stopped_the_run() const { return state_->stopped(); }

}  // namespace martlet::cli
