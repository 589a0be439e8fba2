#include "cli/options/model_options.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "cli/options/suite_options.h"
#include "cli/render/terminal.h"
#include "llm/clients/providers.h"

namespace martlet::cli {
namespace {

constexpr int most_retries = 100;
constexpr int most_tokens = 1'000'000;

// An empty flag is an error: `--base-url "$UNSET"` must not send a private question to the provider's own address.
Result<std::string> flag_or_variable(const Arguments& arguments, const std::string& flag, const char* variable) {
  if (const auto given = arguments.text(flag)) {
    if (trim(*given).empty()) return bad_input(flag + " is empty");
    return *given;
  }
  const char* value = variable != nullptr ? std::getenv(variable) : nullptr;
  return value != nullptr ? value : "";
}

Result<llm::RecordingOptions> recording_options(const Arguments& arguments) {
  using Mode = llm::RecordingOptions::Mode;
  llm::RecordingOptions options{.place = TRY(flag_or_variable(arguments, "--recordings", "MARTLET_RECORDINGS")),
                                .warn = [](const std::string& message) { tell("martlet: " + message); }};
  for (const auto& [flag, mode] :
       {std::pair{"--replay", Mode::replay}, {"--reuse", Mode::reuse}, {"--no-record", Mode::off}}) {
    if (!arguments.has(flag)) continue;
    if (options.mode != Mode::record) return bad_input("give only one of --replay, --reuse and --no-record");
    options.mode = mode;
  }
  return options;
}

// A value may be a secret, so no message repeats one.
Result<std::vector<std::string>> extra_headers(const Arguments& arguments) {
  std::vector<std::string> given = arguments.all("--model-header");
  if (const char* lines = std::getenv("MARTLET_MODEL_HEADERS"); lines != nullptr && given.empty())
    given = split(lines, '\n');
  std::vector<std::string> headers;
  for (const std::string& line : given) {
    if (trim(line).empty()) continue;
    const std::size_t mark = std::min(line.find_first_of(":="), line.size() - 1);
    const std::string_view name = trim(std::string_view(line).substr(0, mark));
    const std::string_view value = trim(std::string_view(line).substr(mark + 1));
    const auto in_name = [](char c) { return is_ascii_letter(c) || is_digit(c) || c == '-' || c == '_'; };
    if (name.empty() || value.empty() || !std::ranges::all_of(name, in_name) || one_line(value) != value)
      return bad_input("--model-header takes 'NAME: VALUE', on one line");
    for (const char* own : {"host", "content-length", "content-type", "transfer-encoding"}) {
      if (iequals(name, own)) return bad_input(cat("--model-header cannot set ", name));
    }
    headers.push_back(cat(name, ": ", value));
  }
  return headers;
}

Result<llm::ProviderOptions> provider_options(const Arguments& arguments, const std::string& name) {
  llm::ProviderOptions options{.name = name};
  options.base_url = TRY(flag_or_variable(arguments, "--base-url", nullptr));
  options.recording = TRY(recording_options(arguments));
  options.headers = TRY(extra_headers(arguments));
  options.timeout_seconds = TRY(arguments.number("--model-timeout", 0.001, 86'400)).value_or(options.timeout_seconds);
  options.retries.most = TRY(count_of(arguments, "--retries", most_retries, 0)).value_or(options.retries.most);
  return options;
}

// A value that is not JSON is text.
Result<Json> extra_fields(const Arguments& arguments) {
  // These would change what is asked, how the reply comes, or what it can cost.
  const std::vector<std::string> reserved{
      "model", "messages",     "system",           "tools", "stream", "n", "max_tokens", "max_completion_tokens",
      "input", "instructions", "max_output_tokens"};
  Json fields = Json::object();
  for (const std::string& pair : arguments.all("--model-option")) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos)
      return bad_input("--model-option takes NAME=VALUE, such as top_p=0.9");
    const std::string name = pair.substr(0, equals);
    const std::string value = pair.substr(equals + 1);
    if (std::ranges::contains(reserved, name)) return bad_input(cat("--model-option cannot set ", in_quotes(name)));
    fields.set(name, Json::parse(value).value_or(Json(value)));
  }
  return fields;
}

Result<llm::ChatOptions> chat_options(const Arguments& arguments, const std::string& name) {
  llm::Prices prices = llm::Prices::built_in();
  const std::string file = TRY(flag_or_variable(arguments, "--prices", "MARTLET_PRICES"));
  if (!file.empty()) TRY(prices.add_file(file));
  llm::ChatOptions options{.json_calls = arguments.text("--tool-calls") == "json", .price = prices.of(name)};
  options.max_tokens = TRY(count_of(arguments, "--max-tokens", most_tokens));
  options.temperature = TRY(arguments.number("--temperature", 0, 2));
  options.extra_fields = TRY(extra_fields(arguments));
  return options;
}

}  // namespace

std::vector<Option> with_model_options(std::vector<Option> own) {
  const std::vector<Option> options{
      {"--model", "NAME", "A model, as openai:NAME, anthropic:NAME or azure:DEPLOYMENT; $MARTLET_MODEL by default"},
      {"--base-url", "URL", "The model's server, such as llama.cpp, Ollama or vLLM; the provider's own by default"},
      {"--tool-calls", "HOW", "How the model calls tools; json suits one with no calls of its own", {"native", "json"}},
      {"--max-tokens", "N", "The longest reply of the model, with its reasoning"},
      {"--temperature", "T", "The model's temperature, from 0 to 2"},
      {.names = "--model-option",
       .value = "NAME=VALUE",
       .help = "Another field for each request, such as reasoning_effort=low",
       .repeats = true},
      {.names = "--model-header",
       .value = "'NAME: VALUE'",
       .help = "Another header for each request; the lines of $MARTLET_MODEL_HEADERS by default",
       .repeats = true},
      {"--model-timeout", "SECONDS", "How long each request to the model has, with its retries; 600 by default"},
      {"--retries", "N", "How often to try again when the model's server is busy or failing; 4 by default"},
      {"--prices", "FILE", "Prices to add to the built-in table; $MARTLET_PRICES by default"},
      {"--recordings", "PLACE", "Where exchanges with the model are kept; $MARTLET_RECORDINGS, or the cache folder"},
      {"--replay", "", "Take every reply from the recordings, with no key or network; a miss is an error"},
      {"--reuse", "", "Take a reply from the recordings where there is one, and otherwise ask"},
      {"--no-record", "", "Keep no exchange"},
      {"--embeddings", "NAME", "Search documents by meaning too, with openai:NAME; $MARTLET_EMBEDDINGS by default"},
      {"--embeddings-url", "URL", "The server of the embeddings; $MARTLET_EMBEDDINGS_URL, or else --base-url"},
  };
  for (const Option& option : options) {
    if (!std::ranges::contains(own, option.names, &Option::names)) own.push_back(option);
  }
  return own;
}

Arguments unrecorded_by_default(Arguments arguments) {
  const char* place = std::getenv("MARTLET_RECORDINGS");
  const bool is_asked = (place != nullptr && *place != '\0') || arguments.has("--recordings") ||
                        arguments.has("--replay") || arguments.has("--reuse");
  if (!is_asked) arguments.given["--no-record"];
  return arguments;
}

Result<std::shared_ptr<llm::Model>> open_model(const Arguments& arguments) {
  const std::string name = TRY(flag_or_variable(arguments, "--model", "MARTLET_MODEL"));
  if (name.empty()) return nullptr;
  return open_model(arguments, name);
}

Result<std::shared_ptr<llm::Model>> open_model(const Arguments& arguments, const std::string& name) {
  llm::ChatOptions options = TRY(chat_options(arguments, name));
  return llm::open_model(TRY(provider_options(arguments, name)), std::move(options));
}

Result<std::shared_ptr<llm::Embedder>> open_embedder(const Arguments& arguments) {
  const std::string name = TRY(flag_or_variable(arguments, "--embeddings", "MARTLET_EMBEDDINGS"));
  if (name.empty()) return nullptr;
  llm::ProviderOptions options = TRY(provider_options(arguments, name));
  const std::string url = TRY(flag_or_variable(arguments, "--embeddings-url", "MARTLET_EMBEDDINGS_URL"));
  if (!url.empty()) {
    options.base_url = url;
    options.headers.clear();  // they may be another server's secrets
  } else if (arguments.has("--base-url") && arguments.text("--model").value_or("").starts_with("anthropic:")) {
    return bad_input("--base-url is Anthropic's here, so name the server of the embeddings with --embeddings-url");
  }
  return llm::open_embedder(options);
}

}  // namespace martlet::cli
