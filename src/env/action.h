// What a player does in one turn, and the four tools that end an episode.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "eval/grading/response.h"
#include "llm/model.h"

namespace martlet::env {

struct Action {
  std::string tool;  // empty where none was called
  Json arguments = Json::object();
  std::string problem;  // why it cannot be played, if it cannot
};

// `arguments` is an object, the JSON text of one, or null for none.
Action action_of(std::string tool, const Json& arguments);
// The first call in a model's raw reply: {"name", "arguments"}, inside <tool_call> tags or bare.
Action action_in(std::string_view reply);

const std::vector<llm::Tool>& ending_tools();
llm::Tool form_tool();  // one more, where the settings offer it
bool ends_episode(std::string_view tool);
// What an action that ends an episode puts to the grader.
Result<eval::Response> response_of(const Action& action);

// As chat templates and OpenAI's protocol take them.
Json to_json(const std::vector<llm::Tool>& tools);

}  // namespace martlet::env
