#include "cli/options/eval_models.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <utility>

#include "base/text.h"
#include "cli/options/assistant_options.h"
#include "cli/options/model_options.h"
#include "cli/render/terminal.h"
#include "eval/engines/assistant_respondent.h"

namespace martlet::cli {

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
    return eval::asking(TRY(agent::Assistant::make(std::move(settings))), interrupted(), stopped_);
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
