// How each provider spells a request and a reply.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "llm/model.h"

namespace martlet::llm {

// What a server may turn out not to take. Which one takes what changes with each model, so it is learnt from the
// server's complaints and not from a list of names.
enum class Feature : std::uint8_t {
  max_tokens,
  temperature,
  seed,
  forced_call,
  schema,
  grammar,
  long_reply,
  encrypted_reasoning,
};
inline constexpr std::size_t feature_count = 8;

class Unsupported {
 public:
  [[nodiscard]] bool has(Feature feature) const { return features_.test(static_cast<std::size_t>(feature)); }
  void add(Feature feature) { features_.set(static_cast<std::size_t>(feature)); }
  [[nodiscard]] std::vector<std::string> names() const;  // in words

 private:
  std::bitset<feature_count> features_;
};

// A request that has `field`, and meets a complaint that holds `word`, is sent again without the feature.
struct Fallback {
  Feature feature;
  std::string_view field;
  std::string_view word;
};

struct Protocol {
  std::string_view name;
  std::vector<Fallback> fallbacks;

  std::string (*chat_path)(const std::string& base_path);
  Json (*body)(const std::string& model, const Request& request, const Unsupported& unsupported);
  void (*set_option)(Json& body, const std::string& name, const Json& value) =
      [](Json& whole, const std::string& name, const Json& value) { whole.set(name, value); };
  // Sets the message, the stop and the tokens; call ids may be missing. Nothing if this is no reply of the protocol.
  std::optional<Reply> (*reply)(const Json& body);
};

const Protocol& chat_completions_protocol();
const Protocol& responses_protocol();
const Protocol& anthropic_protocol();
// The base may be given bare, with its version, or as a whole endpoint.
std::string openai_path(std::string_view base, std::string_view endpoint);

// Servers parse the arguments of earlier calls, and reject a conversation in which the model wrote bad ones: those
// go back as an empty object.
Json arguments_object(const ToolCall& call);
// With the schema spelled out, where the server cannot hold the model to it.
std::string system_text(const Request& request, const Unsupported& unsupported);
int reply_tokens(const Request& request, const Unsupported& unsupported);
// Nothing for what is not a believable count.
std::optional<std::int64_t> token_count(const Json& number);

}  // namespace martlet::llm
