#include "llm/clients/json_calls.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

namespace martlet::llm {
namespace {

constexpr std::string_view how_to_end = "\nIf that answers the question, reply {\"text\": WORDS}.";
constexpr std::string_view how_to_mend = "\nMend the query as the warning says, and run it again.";

Json closed_object(Json properties) {
  std::vector<std::string> names;
  for (const auto& [name, schema] : properties.members()) names.push_back(name);
  return Json::object({{"type", "object"},
                       {"properties", std::move(properties)},
                       {"required", names},
                       {"additionalProperties", false}});
}

// The tool of the last call, if that very call was made before.
std::string_view repeated_tool(const Request& request) {
  std::set<std::pair<std::string_view, std::string_view>> made;
  std::string_view repeated;
  for (const Message& message : request.messages) {
    for (const ToolCall& call : message.calls) {
      repeated = made.emplace(call.name, call.arguments).second ? std::string_view() : call.name;
    }
  }
  return repeated;
}

Json schema_of(const Request& request) {
  // A small model copies its last call, whatever it is told, until it is given no way to.
  const std::string_view withheld = repeated_tool(request);
  Json choices = Json::array();
  for (const Tool& tool : request.tools) {
    if (tool.name == withheld) continue;
    const Json name = Json::object({{"type", "string"}, {"const", tool.name}});
    choices.push(closed_object(Json::object({{"tool", name}, {"arguments", tool.parameters}})));
  }
  // Left free, a small model makes up an answer before it has looked at anything, and passes over a warning.
  // It can still stand by a query, by repeating it.
  const bool has_looked = std::ranges::contains(request.messages, Message::Role::tool, &Message::role);
  if (has_looked && !request.must_call && !request.messages.back().warns)
    choices.push(closed_object(Json::object({{"text", Json::object({{"type", "string"}})}})));
  return Json::object({{"anyOf", std::move(choices)}});
}

// A schema only narrows what the model can write. The model does not see it, so the prompt spells out the
// forms: all of them at every step, to keep the cached prefix the same.
std::string instructions(const Request& request) {
  std::string text = "Tools:\n";
  for (const Tool& tool : request.tools) {
    text += cat("- ", tool.name, ": ", tool.description, "\n  arguments: ", tool.parameters.dump(), '\n');
  }
  text += R"(Reply with one JSON object and nothing else. To call a tool: {"tool": NAME, "arguments": {...}}.)";
  text += R"( To reply in words: {"text": WORDS}.)";
  return text;
}

// Earlier replies are shown in the form that the next must take.
std::string assistant_text(const Message& message) {
  if (message.calls.empty()) return Json::object({{"text", message.text}}).dump();
  std::vector<std::string> lines;
  for (const ToolCall& call : message.calls) {
    const Json arguments = Json::parse(call.arguments).value_or(Json(call.arguments));
    lines.push_back(Json::object({{"tool", call.name}, {"arguments", arguments}}).dump());
  }
  return join(lines, "\n");
}

// Where the server does not hold it to the schema, a model may think aloud first, or put its JSON in a code fence.
Json object_in(std::string_view text) {
  if (auto whole = Json::parse(text)) return *std::move(whole);
  constexpr std::string_view thought_end = "</think>";
  if (const auto end = text.find(thought_end); end != std::string_view::npos) text.remove_prefix(end);
  const std::size_t open = text.find('{');
  const std::size_t close = text.rfind('}');
  if (close == std::string_view::npos || open > close) return {};
  return Json::parse(text.substr(open, close - open + 1)).value_or(Json());
}

}  // namespace

Request with_calls_as_json(const Request& request) {
  Request plain{.system = cat(request.system, request.system.empty() ? "" : "\n\n", instructions(request)),
                .schema = schema_of(request),
                .max_tokens = request.max_tokens,
                .temperature = request.temperature,
                .seed = request.seed};
  std::map<std::string, std::string> tool_of_call;
  for (const Message& message : request.messages) {
    for (const ToolCall& call : message.calls) tool_of_call[call.id] = call.name;
    if (message.role == Message::Role::assistant) {
      plain.messages.push_back(
          {.role = message.role, .text = assistant_text(message), .prompt_tokens = message.prompt_tokens});
      continue;
    }
    std::string text = message.text;
    if (message.role == Message::Role::tool) {
      text = cat(message.is_error ? "Error from " : "Result of ", tool_of_call[message.call_id], ":\n", text);
      if (!message.is_error) text += message.warns ? how_to_mend : how_to_end;
    }
    // Many chat templates insist that the roles take turns.
    if (!plain.messages.empty() && plain.messages.back().role == Message::Role::user) {
      plain.messages.back().text += "\n\n" + text;
    } else {
      plain.messages.push_back({.text = std::move(text)});
    }
  }
  return plain;
}

Message with_calls_read(Message message) {
  const Json reply = object_in(message.text);
  const Json& name = reply.has("tool") ? reply["tool"] : reply["name"];
  if (name.is(Json::Kind::string) && (reply.has("tool") || reply.has("arguments"))) {
    const Json& arguments = reply["arguments"];
    const std::string written = arguments.is(Json::Kind::string) ? arguments.text() : arguments.dump();
    message.calls.push_back({.name = name.text(), .arguments = arguments.is_null() ? "{}" : written});
    message.text.clear();
  } else if (reply["text"].is(Json::Kind::string)) {
    message.text = reply["text"].text();
  } else if (reply.is_null() && trim(message.text).starts_with('{')) {
    message.calls.push_back({.name = "unreadable", .arguments = std::exchange(message.text, {})});
  }
  return message;
}

}  // namespace martlet::llm
