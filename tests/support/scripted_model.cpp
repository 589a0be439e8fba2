#include "support/scripted_model.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "base/text.h"
#include "llm/clients/providers.h"
#include "support/helpers.h"

namespace martlet::test {
namespace {

const char* reason_of(const ModelTurn& turn, bool anthropic) {
  if (turn.stop == llm::Stop::truncated) return anthropic ? "max_tokens" : "length";
  if (turn.stop == llm::Stop::refused) return anthropic ? "refusal" : "content_filter";
  if (!turn.calls.empty()) return anthropic ? "tool_use" : "tool_calls";
  return anthropic ? "end_turn" : "stop";
}

Json openai_reply(const ModelTurn& turn) {
  Json message = Json::object({{"role", "assistant"}, {"content", turn.text.empty() ? Json() : Json(turn.text)}});
  Json made = Json::array();
  for (const llm::ToolCall& call : turn.calls) {
    const Json function = Json::object({{"name", call.name}, {"arguments", call.arguments}});
    made.push(Json::object({{"id", call.id}, {"type", "function"}, {"function", function}}));
  }
  if (!turn.calls.empty()) message.set("tool_calls", made);
  const Json choice = Json::object({{"index", 0}, {"message", message}, {"finish_reason", reason_of(turn, false)}});
  Json reply = Json::object({{"object", "chat.completion"}, {"choices", Json::array({choice})}});
  if (turn.tokens) {
    reply.set("usage",
              Json::object({{"prompt_tokens", turn.tokens->input},
                            {"completion_tokens", turn.tokens->output},
                            {"prompt_tokens_details", Json::object({{"cached_tokens", turn.tokens->cached}})}}));
  }
  return reply;
}

Json anthropic_reply(const ModelTurn& turn) {
  Json content = Json::array();
  if (!turn.text.empty()) content.push(Json::object({{"type", "text"}, {"text", turn.text}}));
  for (const llm::ToolCall& call : turn.calls) {
    const Json input = Json::parse(call.arguments).value_or(Json(call.arguments));
    content.push(Json::object({{"type", "tool_use"}, {"id", call.id}, {"name", call.name}, {"input", input}}));
  }
  Json reply = Json::object(
      {{"type", "message"}, {"role", "assistant"}, {"content", content}, {"stop_reason", reason_of(turn, true)}});
  if (const auto& tokens = turn.tokens) {
    reply.set("usage", Json::object({{"input_tokens", tokens->input - tokens->cached - tokens->cache_written},
                                     {"cache_read_input_tokens", tokens->cached},
                                     {"cache_creation_input_tokens", tokens->cache_written},
                                     {"output_tokens", tokens->output}}));
  }
  return reply;
}

Json embeddings_reply(const Json& body, const ScriptedModel::Embed& embed) {
  Json data = Json::array();
  for (const Json& text : body["input"].items()) {
    Json numbers = Json::array();
    for (const float number : embed(text.text())) numbers.push(static_cast<double>(number));
    data.push(Json::object({{"index", data.items().size()}, {"embedding", numbers}}));
  }
  return Json::object({{"object", "list"}, {"data", data}});
}

llm::ProviderOptions client_options(const std::string& provider, const std::string& url) {
  return {.name = provider + ":scripted",
          .base_url = url,
          .key = "",
          .retries = {.first_pause_ms = 1},
          .recording = {.mode = llm::RecordingOptions::Mode::off}};
}

}  // namespace

ModelTurn says(std::string text) { return {.text = std::move(text)}; }

ModelTurn calls(std::string tool, std::string arguments) {
  return {.calls = {{.name = std::move(tool), .arguments = std::move(arguments)}}};
}

ModelTurn answers(int status, std::string body, std::vector<std::string> headers) {
  return {.raw = HttpAnswer{status, std::move(body), std::move(headers)}};
}

ModelTurn after(int delay_ms, ModelTurn turn) {
  turn.delay_ms = delay_ms;
  return turn;
}

std::string ModelRequest::system() const {
  for (const Json& message : body["messages"].items()) {
    if (message["role"].text() == "system") return message["content"].text();
  }
  return body["system"].items().empty() ? "" : body["system"].items().front()["text"].text();
}

std::vector<std::string> ModelRequest::tool_names() const {
  std::vector<std::string> names;
  for (const Json& tool : body["tools"].items())
    names.push_back((tool.has("name") ? tool : tool["function"])["name"].text());
  return names;
}

std::vector<std::string> ModelRequest::texts() const {
  std::vector<std::string> all;
  for (const Json& message : body["messages"].items()) {
    if (message["role"].text() != "user" && message["role"].text() != "tool") continue;
    if (message["content"].is(Json::Kind::string)) all.push_back(message["content"].text());
    for (const Json& block : message["content"].items())
      all.push_back(block[block.has("text") ? "text" : "content"].text());
  }
  return all;
}

std::string ModelRequest::last_text() const {
  const auto all = texts();
  return all.empty() ? "" : all.back();
}

int ModelRequest::step() const {
  const auto is_assistant = [](const Json& message) { return message["role"].text() == "assistant"; };
  return static_cast<int>(std::ranges::count_if(body["messages"].items(), is_assistant));
}

struct ScriptedModel::State {
  Script script;
  Embed embed;
  std::mutex mutex;
  std::condition_variable ended;
  bool is_ending = false;
  int scripted = 0;
  std::vector<ModelRequest> requests;

  HttpAnswer answer(const HttpCall& call) {
    std::unique_lock lock(mutex);
    const ModelRequest request{call, Json::parse(call.body).value_or(Json()), scripted};
    requests.push_back(request);
    if (embed && call.path.contains("/embeddings")) return {.body = embeddings_reply(request.body, embed).dump()};
    ++scripted;
    lock.unlock();
    ModelTurn turn = script(request);
    lock.lock();
    if (turn.delay_ms > 0) ended.wait_for(lock, std::chrono::milliseconds(turn.delay_ms), [&] { return is_ending; });
    if (turn.raw) return *turn.raw;
    for (std::size_t i = 0; i < turn.calls.size(); ++i) {
      if (turn.calls[i].id.empty()) turn.calls[i].id = cat("call_", request.step(), '_', i);
    }
    const Json reply = call.path.contains("/messages") ? anthropic_reply(turn) : openai_reply(turn);
    return {.body = reply.dump(), .headers = {"Content-Type: application/json"}};
  }
};

ScriptedModel::ScriptedModel(std::vector<ModelTurn> turns)
    : ScriptedModel(Script([turns = std::move(turns)](const ModelRequest& request) {
        return turns.empty() ? answers(404) : turns[std::min<std::size_t>(request.index, turns.size() - 1)];
      })) {}

ScriptedModel::ScriptedModel(Script script)
    : state_(new State{.script = std::move(script)}),
      server_([state = state_.get()](const HttpCall& call) { return state->answer(call); },
              ScriptedServer::Manner::at_once) {}

ScriptedModel::~ScriptedModel() {
  const std::scoped_lock lock(state_->mutex);
  state_->is_ending = true;
  state_->ended.notify_all();
}

void ScriptedModel::embed_with(Embed embed) {
  const std::scoped_lock lock(state_->mutex);
  state_->embed = std::move(embed);
}

std::string ScriptedModel::base_url() const { return cat("http://", server_.address(), "/v1"); }

std::vector<std::string> ScriptedModel::with_flags(std::vector<std::string> arguments,
                                                   const std::string& provider) const {
  arguments.insert(arguments.end(), {"--model", provider + ":scripted", "--base-url", base_url()});
  return arguments;
}

std::shared_ptr<llm::Model> ScriptedModel::model(const std::string& provider) const {
  const llm::Price price{.input = 1, .cached = 0.1, .cache_write = 1, .output = 10};
  return must(llm::open_model(client_options(provider, base_url()), {.price = price}));
}

std::shared_ptr<llm::Embedder> ScriptedModel::embedder() const {
  return must(llm::open_embedder(client_options("openai", base_url())));
}

std::vector<ModelRequest> ScriptedModel::requests() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->requests;
}

int ScriptedModel::connections() const { return server_.connections(); }

}  // namespace martlet::test
