// A model's server on loopback that says what a test tells it to, in OpenAI's protocol or Anthropic's, whichever the
// request's path asks for. It serves embeddings too.
//
//   ScriptedModel server({answers(429), calls("run_sql", R"({"sql": "SELECT 1"})"), says("One.")});
//   auto model = server.model();                              // or, for the program:
//   run_martlet(server.with_flags({"ask", "how many?"}, "anthropic"));
//   EXPECT_THAT(server.requests().back().last_text(), HasSubstr("1"));
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "llm/model.h"
#include "support/loopback.h"

namespace martlet::test {

struct ModelTurn {
  std::string text;
  std::vector<llm::ToolCall> calls;  // one without an id is given one
  llm::Stop stop = llm::Stop::finished;
  std::optional<llm::Tokens> tokens = llm::Tokens{.input = 100, .output = 20};  // nothing: the reply has no usage
  std::optional<HttpAnswer> raw;                                                // sent in place of all the above
  int delay_ms = 0;                                                             // cut short when the server ends
};

ModelTurn says(std::string text);
ModelTurn calls(std::string tool, std::string arguments);
// Status 0 drops the connection. Each header is "Name: value".
ModelTurn answers(int status, std::string body = "", std::vector<std::string> headers = {});
ModelTurn after(int delay_ms, ModelTurn turn);

struct ModelRequest {
  HttpCall http;
  Json body;
  int index = 0;  // among the chat requests, from 0

  // These read either protocol.
  [[nodiscard]] std::string system() const;
  [[nodiscard]] std::vector<std::string> tool_names() const;
  [[nodiscard]] std::vector<std::string> texts() const;  // of each user message and tool result, in order
  [[nodiscard]] std::string last_text() const;
  [[nodiscard]] int step() const;  // the assistant messages so far: 0 at the start of each conversation
};

class ScriptedModel {
 public:
  using Script = std::function<ModelTurn(const ModelRequest&)>;
  using Embed = std::function<std::vector<float>(const std::string& text)>;

  explicit ScriptedModel(std::vector<ModelTurn> turns);  // in order; the last is repeated for ever
  explicit ScriptedModel(Script script);                 // it may be called on several threads at once
  ScriptedModel(const ScriptedModel&) = delete;
  ScriptedModel& operator=(const ScriptedModel&) = delete;
  ~ScriptedModel();

  void embed_with(Embed embed);  // without it, the script answers requests for embeddings too, with `answers`

  [[nodiscard]] std::string base_url() const;
  // `arguments`, then --model PROVIDER:scripted and --base-url.
  [[nodiscard]] std::vector<std::string> with_flags(std::vector<std::string> arguments,
                                                    const std::string& provider = "openai") const;
  // Clients that do not record, and that hardly pause between retries. A million tokens cost $1 in, $0.10 cached and
  // $10 out.
  [[nodiscard]] std::shared_ptr<llm::Model> model(const std::string& provider = "openai") const;
  [[nodiscard]] std::shared_ptr<llm::Embedder> embedder() const;

  [[nodiscard]] std::vector<ModelRequest> requests() const;  // as they arrived, with those for embeddings
  [[nodiscard]] int connections() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
  ScriptedServer server_;
};

}  // namespace martlet::test
