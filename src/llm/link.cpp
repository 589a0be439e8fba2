#include "llm/link.h"

#include <cstdlib>

#include "base/text.h"

namespace martlet::llm {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// NAME may hold colons of its own, as Ollama's do.
Result<Link> named(const std::string& name) {
  const std::size_t colon = name.find(':');
  const std::string provider = name.substr(0, colon);
  const std::string model = colon == std::string::npos ? "" : name.substr(colon + 1);
  for (const Protocol* protocol : {&openai_protocol(), &anthropic_protocol()}) {
    if (provider == protocol->name && !trim(model).empty()) return Link{protocol, name, model};
  }
  return bad_input(cat("name a model as openai:NAME or anthropic:NAME, not ", in_quotes(one_line(name)),
                       "; llama.cpp, Ollama and vLLM are openai:NAME with --base-url"));
}

Result<Address> address_of(const ProviderOptions& options, const Protocol& protocol, const Key& key) {
  const Address own = TRY(Address::parse(std::string(protocol.default_url)));
  const std::string url = options.base_url.empty() ? variable(protocol.url_variable) : options.base_url;
  Address address = url.empty() ? own : TRY(Address::parse(url));
  if (address.origin == own.origin && key.secret().empty()) {
    return bad_input(cat(options.name, " needs a key in ", key.variable(), ", or the address of another server"));
  }
  return address;
}

}  // namespace

Result<Link> Link::open(const ProviderOptions& options, Purpose purpose) {
  Link link = TRY(named(options.name));
  const Protocol& protocol = *link.protocol;
  if (purpose == Purpose::embeddings && &protocol != &openai_protocol()) {
    return bad_input("embeddings come from an OpenAI-compatible server: name the model as openai:NAME");
  }
  link.timeout_seconds = options.timeout_seconds;
  Key key;
  if (options.recording.mode != RecordingOptions::Mode::replay) {
    key = TRY(Key::of(options.key.value_or(variable(protocol.key_variable)), protocol.key_variable));
    Address address = TRY(address_of(options, protocol, key));
    address.path = purpose == Purpose::chat ? protocol.chat_path(address.path) : openai_embeddings_path(address.path);
    link.endpoint =
        std::make_unique<Endpoint>(std::move(address), protocol.headers(key.secret()), key, options.retries);
  }
  link.recording = TRY(Recording::open(options.recording, key));
  return link;
}

}  // namespace martlet::llm
