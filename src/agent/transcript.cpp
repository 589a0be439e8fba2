#include "agent/transcript.h"

#include <algorithm>

#include "base/text.h"
#include "tools/documentation.h"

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
  if (size > tokens)
    return fail(ErrorKind::limit,
                cat("the request to the model does not fit in ", tokens, " tokens; raise --max-context"));
  return ids;
}

}  // namespace martlet::agent
