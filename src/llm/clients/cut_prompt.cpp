#include "llm/clients/cut_prompt.h"

#include <bit>

#include "base/text.h"

namespace martlet::llm {
namespace {

constexpr std::int64_t least_context = 2048;
constexpr std::int64_t most_bytes_a_token = 8;  // twice what tokenizers make of our prompts

std::int64_t bytes_of(const Message& message) {
  std::int64_t bytes = std::ssize(message.text);
  for (const ToolCall& call : message.calls) bytes += std::ssize(call.arguments);
  return bytes;
}

std::int64_t bytes_of(const Request& request) {
  std::int64_t bytes = std::ssize(request.system);
  for (const Tool& tool : request.tools) bytes += std::ssize(tool.description) + std::ssize(tool.parameters.dump());
  for (const Message& message : request.messages) bytes += bytes_of(message);
  return bytes;
}

// What the server counted for the last step, and the least that the messages since then can add.
std::int64_t least_tokens(const Request& request) {
  std::int64_t counted = 0;
  std::int64_t bytes = bytes_of(request);
  for (const Message& message : request.messages) {
    if (message.prompt_tokens > 0) counted = message.prompt_tokens, bytes = 0;
    if (counted > 0) bytes += bytes_of(message);
  }
  return counted + bytes / most_bytes_a_token;
}

// A context is a power of two, and a cut prompt fills it or half of it but for a few tokens.
bool fills_a_context(std::int64_t tokens, std::int64_t slack) {
  const auto nearest = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(tokens + slack)));
  return nearest >= least_context && tokens - nearest <= slack;
}

}  // namespace

bool is_from_ollama(const Json& body) { return body["system_fingerprint"].text() == "fp_ollama"; }

Status check_prompt_was_read(const Request& request, const Reply& reply, const Json& body) {
  // A gateway may hide that it is Ollama's reply; llama.cpp, which gives timings, refuses a long prompt aloud.
  if (!reply.cost.tokens || !body.has("choices") || body.has("timings")) return {};
  const std::int64_t read = reply.cost.tokens->input;
  const std::int64_t bytes = bytes_of(request);
  const bool was_cut =
      is_from_ollama(body)
          ? read < least_tokens(request) || (fills_a_context(read, 4) && bytes > read * 3)
          : (fills_a_context(read, 0) && bytes > read * 4) || (fills_a_context(read, 4) && bytes > read * 5);
  if (!was_cut) return {};
  return fail(ErrorKind::model,
              cat("the model's server read only ", read, " tokens of a longer prompt, so the question ",
                  "may have been dropped; ", ollama_context_advice));
}

}  // namespace martlet::llm
