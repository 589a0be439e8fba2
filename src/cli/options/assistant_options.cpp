#include "cli/options/assistant_options.h"

#include "base/text.h"
#include "cli/options/model_options.h"

namespace martlet::cli {
namespace {

constexpr int most_steps = 1000;
constexpr int least_context = 4000;

}  // namespace

std::vector<Option> with_agent_limits(std::vector<Option> own) {
  const agent::Settings usual;
  own.append_range(std::vector<Option>{
      {"--level", "LEVEL", "How much a model is told of the mart; full by default", tools::level_names},
      {"--no-meaning-checks", "", "Give no findings, to a model or with an answer"},
      {"--max-steps", "N", cat("Requests to a model for one question; ", usual.max_steps, " by default")},
      {"--max-seconds", "SECONDS", cat("Time that a model has for one question; ", usual.max_seconds, " by default")},
      {"--max-context", "TOKENS", cat("Size of one request to a model; ", usual.max_context, " by default")}});
  return own;
}

std::vector<Option> with_assistant_options(std::vector<Option> own) {
  own.push_back({"--engine", "ENGINE",
                 "What answers; auto, the default, is the rules, checked by a model if one is named",
                 agent::mode_names});
  own = with_agent_limits(std::move(own));
  own.push_back({"--max-cost", "USD", "The most that one question may cost"});
  return with_model_options(std::move(own));
}

Result<agent::Settings> agent_limits(const Arguments& arguments) {
  agent::Settings settings;
  settings.level = arguments.text("--level").and_then(tools::level_named).value_or(settings.level);
  settings.meaning_checks = !arguments.has("--no-meaning-checks");
  const auto steps = TRY(arguments.integer("--max-steps", 1));
  if (steps > most_steps) return bad_input(cat("--max-steps can be at most ", most_steps));
  settings.max_steps = static_cast<int>(steps.value_or(settings.max_steps));
  settings.max_seconds = TRY(arguments.number("--max-seconds", 0.001, 86'400)).value_or(settings.max_seconds);
  settings.max_context = TRY(arguments.integer("--max-context", least_context)).value_or(settings.max_context);
  settings.max_usd = TRY(arguments.number("--max-cost", 0, 1'000'000));
  return settings;
}

Result<std::shared_ptr<agent::Assistant>> open_assistant(const Arguments& arguments) {
  agent::Settings settings = TRY(agent_limits(arguments));
  settings.mode = arguments.text("--engine").and_then(agent::mode_named).value_or(settings.mode);
  settings.model = TRY(open_model(arguments));
  return agent::Assistant::make(std::move(settings));
}

}  // namespace martlet::cli
