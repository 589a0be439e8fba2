#include "llm/clients/protocol.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace martlet::llm {

std::vector<std::string> Unsupported::names() const {
  constexpr std::array<const char*, feature_count> all{"max_tokens",         "a temperature",      "a seed",
                                                       "a forced tool call", "a schema",           "a grammar",
                                                       "long replies",       "encrypted reasoning"};
  std::vector<std::string> found;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (features_.test(i)) found.emplace_back(all.at(i));
  }
  return found;
}

std::string openai_path(std::string_view base, std::string_view endpoint) {
  if (base.empty()) return cat("/v1", endpoint);
  for (const std::string_view given : {"/chat/completions", "/responses", "/embeddings"}) {
    if (base.ends_with(given)) base.remove_suffix(given.size());
  }
  return cat(base, endpoint);
}

int reply_tokens(const Request& request, const Unsupported& unsupported) {
  constexpr int short_reply = 3000;
  return unsupported.has(Feature::long_reply) ? std::min(request.max_tokens, short_reply) : request.max_tokens;
}

Json arguments_object(const ToolCall& call) {
  const auto arguments = Json::parse(call.arguments);
  return arguments && arguments->is(Json::Kind::object) ? *arguments : Json::object();
}

std::string system_text(const Request& request, const Unsupported& unsupported) {
  if (!request.schema || !unsupported.has(Feature::schema)) return request.system;
  return cat(request.system, "\n\nReply with nothing but JSON that fits this schema:\n", request.schema->dump());
}

std::optional<std::int64_t> token_count(const Json& number) {
  constexpr std::int64_t most = 1'000'000'000;
  const auto count = number.integer();
  return count && *count >= 0 && *count <= most ? count : std::nullopt;
}

}  // namespace martlet::llm
