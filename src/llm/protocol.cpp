#include "llm/protocol.h"

#include "base/text.h"

namespace martlet::llm {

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
