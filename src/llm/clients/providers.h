// Opens a model or an embedder by its name. Opening sends nothing.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "llm/clients/endpoint.h"
#include "llm/clients/prices.h"
#include "llm/clients/recording.h"
#include "llm/model.h"

namespace martlet::llm {

struct ProviderOptions {
  std::string name;                // openai:NAME, anthropic:NAME or azure:DEPLOYMENT
  std::string base_url;            // empty: the provider's variable, such as OPENAI_BASE_URL, or else its own address
  std::optional<std::string> key;  // nothing: the provider's variable, such as OPENAI_API_KEY
  double timeout_seconds = 600;    // for a request with its retries
  Retries retries;
  RecordingOptions recording;
  std::vector<std::string> headers;  // each "Name: value", on one line
};

struct ChatOptions {
  bool json_calls = false;        // for a model without tool calls: see llm/clients/json_calls.h
  std::optional<int> max_tokens;  // these two replace each request's own
  std::optional<double> temperature;
  Json extra_fields;  // an object, whose members are set in each request's body
  std::optional<Price> price;
};

Result<std::shared_ptr<Model>> open_model(const ProviderOptions& provider, ChatOptions options = {});
Result<std::shared_ptr<Embedder>> open_embedder(const ProviderOptions& provider);  // OpenAI-compatible

}  // namespace martlet::llm
