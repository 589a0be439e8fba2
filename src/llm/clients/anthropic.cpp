// Anthropic's Messages.
#include "base/text.h"
#include "llm/clients/protocol.h"

namespace martlet::llm {
namespace {

using Blocks = std::vector<Json>;

std::string messages_path(const std::string& base) {
  if (base.ends_with("/v1/messages")) return base;
  return base + (base.ends_with("/v1") ? "/messages" : "/v1/messages");
}

// A blank block is rejected.
Json text_block(const std::string& text) {
  return Json::object({{"type", "text"}, {"text", trim(text).empty() ? "(nothing)" : text}});
}

// All of the prompt up to and with this block is cached.
void cache_through(Json& block) { block.set("cache_control", Json::object({{"type", "ephemeral"}})); }

Blocks blocks_of(const Message& message) {
  if (message.role == Message::Role::tool) {
    Json result = Json::object({{"type", "tool_result"}, {"tool_use_id", message.call_id}, {"content", message.text}});
    if (message.is_error) result.set("is_error", true);
    return {result};
  }
  if (!message.provider_state.items().empty()) return message.provider_state.items();
  Blocks blocks;
  if (!trim(message.text).empty() || message.calls.empty()) blocks.push_back(text_block(message.text));
  for (const ToolCall& call : message.calls) {
    blocks.push_back(
        Json::object({{"type", "tool_use"}, {"id", call.id}, {"name", call.name}, {"input", arguments_object(call)}}));
  }
  return blocks;
}

// The results of parallel calls must share one user turn. The last turn is cached for the next step to read.
Json turns_of(const std::vector<Message>& messages) {
  const auto is_assistant = [&](std::size_t i) { return messages[i].role == Message::Role::assistant; };
  Json turns = Json::array();
  Blocks turn;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    for (Json& block : blocks_of(messages[i])) turn.push_back(std::move(block));
    const bool is_last = i + 1 == messages.size();
    if (!is_last && is_assistant(i) == is_assistant(i + 1)) continue;
    if (is_last && !is_assistant(i)) cache_through(turn.back());
    turns.push(Json::object(
        {{"role", is_assistant(i) ? "assistant" : "user"}, {"content", Json::array(std::exchange(turn, {}))}}));
  }
  return turns;
}

Json anthropic_tools(const std::vector<Tool>& tools) {
  Blocks out;
  for (const Tool& tool : tools) {
    out.push_back(
        Json::object({{"name", tool.name}, {"description", tool.description}, {"input_schema", tool.parameters}}));
  }
  cache_through(out.back());  // callers whose documentation differs may still share their tools
  return Json::array(std::move(out));
}

Json anthropic_body(const std::string& model, const Request& request, const Unsupported& unsupported) {
  Json out = Json::object({{"model", model}, {"max_tokens", reply_tokens(request, unsupported)}});
  if (!request.tools.empty()) {
    out.set("tools", anthropic_tools(request.tools));
    if (request.must_call && !unsupported.has(Feature::forced_call)) {
      out.set("tool_choice", Json::object({{"type", "any"}}));
    }
  } else if (request.schema && !unsupported.has(Feature::schema)) {
    const Json format = Json::object({{"type", "json_schema"}, {"schema", *request.schema}});
    out.set("output_config", Json::object({{"format", format}}));
  }
  if (const std::string system = system_text(request, unsupported); !trim(system).empty()) {
    Json block = text_block(system);
    cache_through(block);
    out.set("system", Json::array({std::move(block)}));
  }
  if (request.temperature && !unsupported.has(Feature::temperature)) out.set("temperature", *request.temperature);
  out.set("messages", turns_of(request.messages));
  return out;
}

// input_tokens counts only what follows the last cached block.
std::optional<Tokens> anthropic_tokens(const Json& usage) {
  const auto fresh = token_count(usage["input_tokens"]);
  const auto output = token_count(usage["output_tokens"]);
  if (!fresh || !output) return std::nullopt;
  const std::int64_t cached = token_count(usage["cache_read_input_tokens"]).value_or(0);
  const std::int64_t written = token_count(usage["cache_creation_input_tokens"]).value_or(0);
  return Tokens{.input = *fresh + cached + written, .cached = cached, .cache_written = written, .output = *output};
}

Stop stop_of(const std::string& reason) {
  if (reason == "refusal") return Stop::refused;
  // Any other reason, such as max_tokens or schema_enforcement_failed, leaves a reply that must not be used.
  const bool whole = reason.empty() || reason == "end_turn" || reason == "tool_use" || reason == "stop_sequence";
  return whole ? Stop::finished : Stop::truncated;
}

std::optional<Reply> anthropic_reply(const Json& body) {
  const Json& content = body["content"];
  if (!content.is(Json::Kind::array)) return std::nullopt;
  Reply out{.message = {.role = Message::Role::assistant}, .stop = stop_of(body["stop_reason"].text())};
  for (const Json& block : content.items()) {
    const std::string& type = block["type"].text();
    if (type == "text") out.message.text += block["text"].text();
    if (type == "tool_use") {
      const Json& input = block["input"];
      out.message.calls.push_back({block["id"].text(), block["name"].text(), input.is_null() ? "{}" : input.dump()});
    }
    // Thinking is signed, and must go back as it came and where it stood.
    if (type == "thinking" || type == "redacted_thinking") out.message.provider_state = content;
  }
  if (out.message.calls.empty()) out.message.provider_state = Json();  // only calls need it, and it may be cut short
  out.cost.tokens = anthropic_tokens(body["usage"]);
  return out;
}

}  // namespace

const Protocol& anthropic_protocol() {
  static const Protocol protocol{.name = "Anthropic's Messages",
                                 .fallbacks = {{Feature::temperature, "temperature", "temperature"},
                                               {Feature::forced_call, "tool_choice", "tool_choice"},
                                               {Feature::forced_call, "tool_choice", "forced tool"},
                                               {Feature::schema, "output_config", "output_config"},
                                               {Feature::schema, "output_config", "output format"},
                                               {Feature::schema, "output_config", "schema"},
                                               {Feature::long_reply, "max_tokens", "max_tokens"}},
                                 .chat_path = messages_path,
                                 .body = anthropic_body,
                                 .reply = anthropic_reply};
  return protocol;
}

}  // namespace martlet::llm
