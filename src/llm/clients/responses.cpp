// OpenAI's Responses API. Nothing is stored there, so each request holds the whole conversation.
#include <algorithm>

#include "base/text.h"
#include "llm/clients/protocol.h"

namespace martlet::llm {
namespace {

std::string responses_path(const std::string& base) { return openai_path(base, "/responses"); }

void add_items(const Message& message, Json& input) {
  if (message.role == Message::Role::tool) {
    input.push(
        Json::object({{"type", "function_call_output"}, {"call_id", message.call_id}, {"output", message.text}}));
  } else if (!message.provider_state.items().empty()) {
    for (const Json& item : message.provider_state.items()) input.push(item);
  } else {
    const char* role = message.role == Message::Role::user ? "user" : "assistant";
    if (!message.text.empty() || message.calls.empty())
      input.push(Json::object({{"role", role}, {"content", message.text}}));
    for (const ToolCall& call : message.calls) {
      input.push(Json::object({{"type", "function_call"},
                               {"call_id", call.id},
                               {"name", call.name},
                               {"arguments", arguments_object(call).dump()}}));
    }
  }
}

Json responses_body(const std::string& model, const Request& request, const Unsupported& unsupported) {
  Json input = Json::array();
  for (const Message& message : request.messages) add_items(message, input);
  Json out = Json::object({{"model", model}, {"input", std::move(input)}, {"store", false}});
  out.set("max_output_tokens", reply_tokens(request, unsupported));
  if (const std::string system = system_text(request, unsupported); !system.empty()) out.set("instructions", system);
  if (!unsupported.has(Feature::encrypted_reasoning)) out.set("include", Json::array({"reasoning.encrypted_content"}));
  if (request.temperature && !unsupported.has(Feature::temperature)) out.set("temperature", *request.temperature);
  if (!request.tools.empty()) {
    Json tools = Json::array();
    // Strict, which is the default here, would have the model fill in every optional argument.
    for (const Tool& tool : request.tools) {
      tools.push(Json::object({{"type", "function"},
                               {"name", tool.name},
                               {"description", tool.description},
                               {"parameters", tool.parameters},
                               {"strict", false}}));
    }
    out.set("tools", std::move(tools));
    if (request.must_call && !unsupported.has(Feature::forced_call)) out.set("tool_choice", "required");
  } else if (request.schema && !unsupported.has(Feature::schema)) {
    const Json format =
        Json::object({{"type", "json_schema"}, {"name", "reply"}, {"schema", *request.schema}, {"strict", false}});
    out.set("text", Json::object({{"format", format}}));
  }
  return out;
}

// Chat completions' names for two settings that are nested here.
void set_nested_option(Json& body, const std::string& name, const Json& value) {
  const auto set_within = [&](const char* outer, const char* inner) {
    body.set(outer, (body.has(outer) ? Json(body[outer]) : Json::object()).set(inner, value));
  };
  if (name == "reasoning_effort") {
    set_within("reasoning", "effort");
  } else if (name == "verbosity") {
    set_within("text", "verbosity");
  } else {
    body.set(name, value);
  }
}

std::optional<Tokens> responses_tokens(const Json& usage) {
  const auto input = token_count(usage["input_tokens"]);
  const auto output = token_count(usage["output_tokens"]);
  if (!input || !output || *input == 0) return std::nullopt;
  const auto part = [&](const char* name) { return token_count(usage["input_tokens_details"][name]).value_or(0); };
  const std::int64_t cached = std::min(part("cached_tokens"), *input);
  return Tokens{*input, cached, std::min(part("cache_write_tokens"), *input - cached), *output};
}

std::optional<Reply> responses_reply(const Json& body) {
  const Json& output = body["output"];
  if (!output.is(Json::Kind::array)) return std::nullopt;
  Reply out{.message = {.role = Message::Role::assistant}};
  const std::string& status = body["status"].text();
  if (!status.empty() && status != "completed")
    out.stop = body["incomplete_details"]["reason"].text() == "content_filter" ? Stop::refused : Stop::truncated;
  Json kept = Json::array();
  for (const Json& item : output.items()) {
    const std::string& type = item["type"].text();
    if (type == "function_call") {
      const std::string& arguments = item["arguments"].text();
      out.message.calls.push_back(
          {item["call_id"].text(), item["name"].text(), trim(arguments).empty() ? "{}" : arguments});
    }
    for (const Json& part : item["content"].items()) {
      if (part["type"].text() == "output_text" && item["phase"].text() != "commentary")
        out.message.text += part["text"].text();
      if (part["type"].text() != "refusal") continue;
      out.message.text = part["refusal"].text();
      out.stop = Stop::refused;
    }
    // Reasoning that was not stored can go back only with its content.
    if (type != "reasoning" || !item["encrypted_content"].is_null() || !item["content"].items().empty())
      kept.push(item);
  }
  const bool has_ids = !std::ranges::contains(out.message.calls, "", &ToolCall::id);
  if (kept == output && has_ids && !out.message.calls.empty()) out.message.provider_state = std::move(kept);
  out.cost.tokens = responses_tokens(body["usage"]);
  return out;
}

}  // namespace

const Protocol& responses_protocol() {
  static const Protocol protocol{.name = "OpenAI's Responses API",
                                 .fallbacks = {{Feature::temperature, "temperature", "temperature"},
                                               {Feature::encrypted_reasoning, "include", "encrypted"},
                                               {Feature::encrypted_reasoning, "include", "include"},
                                               {Feature::forced_call, "tool_choice", "tool_choice"},
                                               {Feature::schema, "text", "format"},
                                               {Feature::schema, "text", "schema"},
                                               {Feature::long_reply, "max_output_tokens", "max_output_tokens"}},
                                 .chat_path = responses_path,
                                 .body = responses_body,
                                 .set_option = set_nested_option,
                                 .reply = responses_reply};
  return protocol;
}

}  // namespace martlet::llm
