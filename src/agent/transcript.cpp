#include "agent/transcript.h"

#include <algorithm>

#include "base/text.h"
#include "tools/documentation/documentation.h"

namespace martlet::agent {
namespace {

using tools::estimate_tokens;

constexpr std::string_view dropped = "Dropped to save room. Call again if you need it.";

std::size_t tokens_in(const llm::Request& request) {
  std::size_t tokens = estimate_tokens(request.system) + request.max_tokens;
  for (const llm::Tool& tool : request.tools) tokens += estimate_tokens(tool.description + tool.parameters.dump());
  for (const llm::Message& message : request.messages) {
    tokens += estimate_tokens(message.text);
    for (const llm::ToolCall& call : message.calls) tokens += estimate_tokens(call.arguments);
  }
  return tokens;
}

}  // namespace

Result<std::vector<std::string>> fit_in(llm::Request& request, std::size_t tokens) {
  std::vector<std::string> ids;
  std::size_t size = tokens_in(request);
  const auto latest =
      std::ranges::find_last(request.messages, llm::Message::Role::assistant, &llm::Message::role).begin();
  for (auto message = request.messages.begin(); message != latest && size > tokens; ++message) {
    if (message->role != llm::Message::Role::tool || message->text.size() <= dropped.size()) continue;
    size -= estimate_tokens(message->text) - estimate_tokens(dropped);
    message->text = dropped;
    ids.push_back(message->call_id);
  }
  // Reasoning is signed together with all that came before it, so it cannot go back after an edit.
  for (llm::Message& message : ids.empty() ? std::span<llm::Message>() : request.messages) {
    message.prompt_tokens = 0;
    if (message.provider_state.is(Json::Kind::array)) message.provider_state = Json();
  }
  if (size > tokens)
    return fail(ErrorKind::limit,
                cat("the request to the model does not fit in ", tokens, " tokens; raise --max-context"));
  return ids;
}

std::string_view past_thoughts(std::string_view text) {
  constexpr std::string_view end = "</think>";
  const std::size_t at = text.rfind(end);
  return at == std::string_view::npos ? text : text.substr(at + end.size());
}

}  // namespace martlet::agent
