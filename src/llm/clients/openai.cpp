// Chat completions, as OpenAI, llama.cpp, Ollama, vLLM and Gemini speak them.
#include <algorithm>
#include <array>

#include "base/text.h"
#include "llm/clients/protocol.h"

namespace martlet::llm {
namespace {

// A reasoning model's servers want these back with the calls that they led to.
constexpr std::array reasoning_fields{"reasoning", "reasoning_content", "reasoning_details", "extra_content"};
// In a message's provider_state: Gemini's signature of each call, in order.
constexpr std::string_view calls_extra = "calls_extra_content";

std::string chat_path(const std::string& base) { return openai_path(base, "/chat/completions"); }

Json assistant_json(const Message& message) {
  Json out = Json::object({{"role", "assistant"}, {"content", message.text}});
  if (message.calls.empty()) return out;
  Json calls = Json::array();
  for (const ToolCall& call : message.calls) {
    const Json function = Json::object({{"name", call.name}, {"arguments", arguments_object(call).dump()}});
    Json made = Json::object({{"id", call.id}, {"type", "function"}, {"function", function}});
    const std::vector<Json>& extras = message.provider_state[calls_extra].items();
    if (const std::size_t at = calls.items().size(); at < extras.size() && !extras[at].is_null())
      made.set("extra_content", extras[at]);
    calls.push(std::move(made));
  }
  if (message.text.empty()) out.set("content", nullptr);
  out.set("tool_calls", std::move(calls));
  for (const auto& [name, value] : message.provider_state.members()) {
    if (name != calls_extra) out.set(name, value);
  }
  return out;
}

Json message_json(const Message& message) {
  if (message.role == Message::Role::assistant) return assistant_json(message);
  if (message.role == Message::Role::user) return Json::object({{"role", "user"}, {"content", message.text}});
  return Json::object({{"role", "tool"}, {"tool_call_id", message.call_id}, {"content", message.text}});
}

Json tools_json(const std::vector<Tool>& tools) {
  Json out = Json::array();
  for (const Tool& tool : tools) {
    const Json function =
        Json::object({{"name", tool.name}, {"description", tool.description}, {"parameters", tool.parameters}});
    out.push(Json::object({{"type", "function"}, {"function", function}}));
  }
  return out;
}

Json body(const std::string& model, const Request& request, const Unsupported& unsupported) {
  Json messages = Json::array();
  if (const std::string system = system_text(request, unsupported); !system.empty()) {
    messages.push(Json::object({{"role", "system"}, {"content", system}}));
  }
  for (const Message& message : request.messages) messages.push(message_json(message));
  Json out = Json::object({{"model", model}, {"messages", std::move(messages)}});
  // Ollama silently ignores the newer name, while OpenAI's reasoning models reject the older one aloud.
  out.set(unsupported.has(Feature::max_tokens) ? "max_completion_tokens" : "max_tokens",
          reply_tokens(request, unsupported));
  if (request.temperature && !unsupported.has(Feature::temperature)) out.set("temperature", *request.temperature);
  if (request.seed && !unsupported.has(Feature::seed)) out.set("seed", *request.seed);
  if (!request.tools.empty()) {
    out.set("tools", tools_json(request.tools));
    if (request.must_call && !unsupported.has(Feature::forced_call)) out.set("tool_choice", "required");
  } else if (request.schema && !unsupported.has(Feature::schema)) {
    const Json format = Json::object({{"name", "reply"}, {"schema", *request.schema}});
    out.set("response_format", Json::object({{"type", "json_schema"}, {"json_schema", format}}));
  } else if (!request.grammar.empty() && !unsupported.has(Feature::grammar)) {
    // llama.cpp takes the first and vLLM the second, and each passes over the other.
    out.set("grammar", request.grammar).set("structured_outputs", Json::object({{"grammar", request.grammar}}));
  }
  return out;
}

std::string text_of(const Json& content) {
  std::string text = content.text();
  for (const Json& part : content.items()) {
    if (part["type"].text() == "text") text += part["text"].text();
  }
  return text;
}

// Arguments should be JSON in a string. Some servers give the object itself, and some nothing for no arguments.
ToolCall call_of(const Json& call) {
  const Json& arguments = call["function"]["arguments"];
  std::string text = arguments.is(Json::Kind::string) || arguments.is_null() ? arguments.text() : arguments.dump();
  return {call["id"].text(), call["function"]["name"].text(), trim(text).empty() ? "{}" : std::move(text)};
}

std::optional<Tokens> tokens_of(const Json& body) {
  const Json& usage = body["usage"];
  const auto input = token_count(usage["prompt_tokens"]);
  const auto output = token_count(usage["completion_tokens"]);
  if (!input || !output || *input == 0) return std::nullopt;  // no prompt is empty: zeros mean that none was counted
  const Json& details = usage["prompt_tokens_details"];
  auto cached = token_count(details["cached_tokens"]);
  if (!cached) cached = token_count(body["timings"]["cache_n"]);  // llama.cpp
  Tokens tokens{.input = *input, .cached = std::min(cached.value_or(0), *input), .output = *output};
  // Gemini bills thinking as output, but counts it only in the total.
  tokens.output = std::max(*output, token_count(usage["total_tokens"]).value_or(0) - *input);
  tokens.cache_written = std::min(token_count(details["cache_write_tokens"]).value_or(0), *input - tokens.cached);
  return tokens;
}

std::optional<Reply> reply(const Json& body) {
  if (body["choices"].items().empty()) return std::nullopt;
  const Json& choice = body["choices"].items().front();
  const Json& message = choice["message"];
  const std::string& reason = choice["finish_reason"].text();
  if (!message.is(Json::Kind::object) && reason != "content_filter") return std::nullopt;

  Reply out{.message = {.role = Message::Role::assistant, .text = text_of(message["content"])}};
  Json extras = Json::array();
  for (const Json& call : message["tool_calls"].items()) {
    out.message.calls.push_back(call_of(call));
    extras.push(call["extra_content"]);
  }
  Json reasoning = Json::object();
  if (!std::ranges::all_of(extras.items(), &Json::is_null)) reasoning.set(calls_extra, std::move(extras));
  for (const char* field : reasoning_fields) {
    if (!message[field].is_null()) reasoning.set(field, message[field]);
  }
  if (!reasoning.members().empty()) out.message.provider_state = std::move(reasoning);
  const std::string& refusal = message["refusal"].text();
  if (!refusal.empty()) out.message.text = refusal;
  // Ollama gives no reason, and counts nothing, when it stops a model that repeats itself.
  const bool was_stopped = reason.empty() && body["usage"]["prompt_tokens"].integer() == 0;
  if (reason == "length" || reason == "abort" || was_stopped) out.stop = Stop::truncated;
  if (reason == "content_filter" || !refusal.empty()) out.stop = Stop::refused;
  out.cost.tokens = tokens_of(body);
  return out;
}

}  // namespace

const Protocol& chat_completions_protocol() {
  static const Protocol protocol{.name = "OpenAI's chat completions",
                                 .fallbacks = {{Feature::max_tokens, "max_tokens", "max_completion_tokens"},
                                               {Feature::temperature, "temperature", "temperature"},
                                               {Feature::seed, "seed", "seed"},
                                               {Feature::forced_call, "tool_choice", "tool_choice"},
                                               {Feature::schema, "response_format", "response_format"},
                                               {Feature::schema, "response_format", "schema"},
                                               {Feature::long_reply, "max_tokens", "max_tokens"},
                                               {Feature::long_reply, "max_tokens", "maximum context length"},
                                               {Feature::long_reply, "max_completion_tokens", "max_completion_tokens"},
                                               {Feature::grammar, "grammar", ""}},
                                 .chat_path = chat_path,
                                 .body = body,
                                 .reply = reply};
  return protocol;
}

}  // namespace martlet::llm
