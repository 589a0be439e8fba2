#include "llm/clients/link.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/text.h"

namespace martlet::llm {
namespace {

struct Provider {
  std::string_view name;  // what stands before the colon in a model's name
  std::string_view default_url;
  const char* url_variable;
  const char* key_variable;
  std::string_view key_header;  // up to the key
};
constexpr std::array<Provider, 3> providers{
    {{"openai", "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY", "Authorization: Bearer "},
     {"anthropic", "https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "x-api-key: "},
     {"azure", "", "AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY", "api-key: "}}};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// NAME may hold colons of its own, as Ollama's do.
Result<const Provider*> provider_of(const std::string& name) {
  const std::size_t colon = name.find(':');
  const auto* found = std::ranges::find(providers, name.substr(0, colon), &Provider::name);
  if (found != providers.end() && colon != std::string::npos && !trim(name.substr(colon + 1)).empty()) return found;
  return bad_input(cat("name a model as openai:NAME, anthropic:NAME or azure:DEPLOYMENT, not ",
                       in_quotes(one_line(name)),
                       "; llama.cpp, Ollama, vLLM and Gemini are openai:NAME with --base-url"));
}

using net::Address;

bool is_providers_own(const Address& address, const Provider& provider) {
  const auto own = Address::parse(std::string(provider.default_url));
  return own && own->origin == address.origin;
}

Result<Address> address_of(const ProviderOptions& options, const Provider& provider, const Key& key) {
  std::string url = options.base_url.empty() ? variable(provider.url_variable) : options.base_url;
  if (url.empty()) url = provider.default_url;
  if (url.empty())
    return bad_input(cat(options.name, " needs its address in ", provider.url_variable, " or --base-url"));
  // No message repeats the URL, which may hold a secret.
  const auto parsed = Address::parse(url);
  if (!parsed) return bad_input("a model's address must be an http or https URL, such as http://127.0.0.1:8081/v1");
  if (parsed->has_credentials)
    return bad_input("a model's address cannot hold a user or password; put the key in the environment");
  Address address = *parsed;
  if (is_providers_own(address, provider) && key.secret().empty())
    return bad_input(cat(options.name, " needs a key in ", key.variable(), ", or the address of another server"));
  if (provider.name == "azure" && (address.path.empty() || address.path == "/openai")) address.path = "/openai/v1";
  return address;
}

// One of the user's replaces ours of the same name.
std::vector<std::string> headers_for(const ProviderOptions& options, const Provider& provider, const Key& key) {
  std::vector<std::string> headers;
  if (provider.name == "anthropic") headers.emplace_back("anthropic-version: 2023-06-01");
  if (!key.secret().empty()) headers.push_back(cat(provider.key_header, key.secret()));
  const auto header_name = [](const std::string& header) { return lower(header.substr(0, header.find(':'))); };
  std::erase_if(headers, [&](const std::string& ours) {
    return std::ranges::contains(options.headers, header_name(ours), header_name);
  });
  headers.append_range(options.headers);
  return headers;
}

}  // namespace

Result<Link> Link::open(const ProviderOptions& options, Purpose purpose) {
  const Provider& provider = *TRY(provider_of(options.name));
  const bool is_anthropic = provider.name == "anthropic";
  if (purpose == Purpose::embeddings && is_anthropic)
    return bad_input("embeddings come from an OpenAI-compatible server: name the model as openai:NAME");
  Link link{options.name, options.name.substr(provider.name.size() + 1), options.timeout_seconds};
  Key key;
  if (options.recording.mode != RecordingOptions::Mode::replay) {
    key = TRY(Key::of(options.key.value_or(variable(provider.key_variable)), provider.key_variable));
    const Address base = TRY(address_of(options, provider, key));
    const auto add = [&](const Protocol* protocol) {
      Address address = base;
      address.path = protocol != nullptr ? protocol->chat_path(base.path) : openai_path(base.path, "/embeddings");
      link.routes.push_back(
          {protocol,
           std::make_unique<Endpoint>(std::move(address), headers_for(options, provider, key), key, options.retries)});
    };
    if (purpose == Purpose::embeddings || is_anthropic) {
      add(is_anthropic ? &anthropic_protocol() : nullptr);
    } else {
      if (!is_providers_own(base, provider) && !base.path.ends_with("/responses")) add(&chat_completions_protocol());
      add(&responses_protocol());
    }
  }
  link.recording = TRY(Recording::open(options.recording, key));
  return link;
}

}  // namespace martlet::llm
