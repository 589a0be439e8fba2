#include "env/chat.h"

#include "base/text.h"
#include "env/action.h"

namespace martlet::env {
namespace {

Json message(std::string_view role, std::string_view content) {
  return Json::object({{"role", role}, {"content", content}});
}

// A raw reply holds its own call, which the template would write a second time.
std::string_view words_of(const Step& step) {
  const std::string_view text = step.text;
  if (action_in(text).tool != step.tool) return trim(text);
  return trim(text.substr(0, text.contains("<tool_call>") ? text.find("<tool_call>") : text.find('{')));
}

// Nine letters and digits, which is all that some templates take.
std::string call_id(std::size_t number) {
  constexpr std::size_t five_digits = 100'000;
  return "call" + cat(five_digits + number).substr(1);
}

void add_turn(const Step& step, std::size_t number, ChatFormat format, std::vector<Json>& messages) {
  const Action action = action_of(step.tool, step.arguments);
  if (step.tool.empty() || !action.problem.empty()) {
    const Json call = Json::object({{"name", step.tool}, {"arguments", step.arguments}});
    messages.push_back(message("assistant", step.tool.empty() || !step.text.empty() ? step.text : call.dump()));
    messages.push_back(message("user", step.observation));
    return;
  }
  const Json arguments = format == ChatFormat::openai ? Json(action.arguments.dump()) : action.arguments;
  const Json function = Json::object({{"name", step.tool}, {"arguments", arguments}});
  const Json call = Json::object({{"id", call_id(number)}, {"type", "function"}, {"function", function}});
  messages.push_back(message("assistant", words_of(step)).set("tool_calls", Json::array({call})));
  messages.push_back(message("tool", step.observation).set("name", step.tool).set("tool_call_id", call_id(number)));
}

}  // namespace

Result<Json> to_chat(const Trajectory& trajectory, ChatFormat format) {
  if (trajectory.prompt.empty() || !trajectory.tools.is(Json::Kind::array)) {
    return bad_input(R"(to be exported, a trajectory needs its "prompt" and its "tools")", trajectory.place);
  }
  std::vector<Json> messages;
  if (!trajectory.system.empty()) messages.push_back(message("system", trajectory.system));
  messages.push_back(message("user", trajectory.prompt));
  for (std::size_t i = 0; i < trajectory.steps.size(); ++i) add_turn(trajectory.steps[i], i + 1, format, messages);
  if (!trajectory.steps.empty()) messages.pop_back();
  return Json::object({{"messages", Json::array(std::move(messages))}, {"tools", trajectory.tools}});
}

}  // namespace martlet::env
