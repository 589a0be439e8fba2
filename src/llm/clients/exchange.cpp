#include "llm/clients/exchange.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "llm/clients/protocol.h"

namespace martlet::llm {
namespace {

constexpr std::array<std::string_view, 3> role_names{"user", "assistant", "tool"};
constexpr std::array<std::string_view, 3> stop_names{"finished", "truncated", "refused"};

void describe(const Message& message, Json& out) {
  out.set("text", message.text);
  Json calls = Json::array();
  for (const ToolCall& call : message.calls) {
    calls.push(Json::object({{"id", call.id}, {"name", call.name}, {"arguments", call.arguments}}));
  }
  if (!message.calls.empty()) out.set("calls", std::move(calls));
  if (!message.call_id.empty()) out.set("call_id", message.call_id);
  if (message.is_error) out.set("is_error", true);
  if (!message.provider_state.is_null()) out.set("provider_state", message.provider_state);
}

std::optional<Tokens> tokens_from(const Json& tokens) {
  if (tokens.is_null()) return std::nullopt;
  const auto count = [&](const char* name) { return token_count(tokens[name]).value_or(0); };
  return Tokens{count("input"), count("cached"), count("cache_written"), count("output")};
}

}  // namespace

Json request_json(const std::string& model, const Request& request, const Json& extra_fields) {
  Json tools = Json::array();
  for (const Tool& tool : request.tools) {
    tools.push(Json::object({{"name", tool.name}, {"description", tool.description}, {"parameters", tool.parameters}}));
  }
  Json messages = Json::array();
  for (const Message& message : request.messages) {
    Json one = Json::object({{"role", role_names.at(static_cast<std::size_t>(message.role))}});
    describe(message, one);
    messages.push(std::move(one));
  }
  Json out = Json::object({{"model", model}, {"max_tokens", request.max_tokens}, {"system", request.system}});
  if (!request.tools.empty()) out.set("tools", std::move(tools)).set("must_call", request.must_call);
  if (request.schema) out.set("schema", *request.schema);
  if (!request.grammar.empty()) out.set("grammar", request.grammar);
  if (request.temperature) out.set("temperature", *request.temperature);
  if (request.seed) out.set("seed", *request.seed);
  if (!extra_fields.members().empty()) out.set("options", extra_fields);
  out.set("messages", std::move(messages));
  return out;
}

Json reply_json(const Reply& reply) {
  Json out = Json::object();
  describe(reply.message, out);
  out.set("stop", stop_names.at(static_cast<std::size_t>(reply.stop)));
  out.set("tokens", to_json(reply.cost)["tokens"]);
  out.set("attempts", reply.attempts);
  out.set("ms", std::llround(reply.cost.model_ms));
  return out;
}

Reply reply_from(const Json& recorded) {
  Reply reply{.message = {.role = Message::Role::assistant,
                          .text = recorded["text"].text(),
                          .provider_state = recorded["provider_state"]},
              .cost = {.tokens = tokens_from(recorded["tokens"])},
              .attempts = static_cast<int>(token_count(recorded["attempts"]).value_or(1)),
              .replayed = true};
  for (const Json& call : recorded["calls"].items()) {
    reply.message.calls.push_back({call["id"].text(), call["name"].text(), call["arguments"].text()});
  }
  const auto* stop = std::ranges::find(stop_names, recorded["stop"].text());
  if (stop != stop_names.end()) reply.stop = static_cast<Stop>(stop - stop_names.begin());
  return reply;
}

}  // namespace martlet::llm
