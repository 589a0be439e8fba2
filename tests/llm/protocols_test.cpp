#include "base/text.h"
#include "clients.h"

namespace martlet::llm {
namespace {

using namespace test;
using testing::ElementsAre;
using testing::HasSubstr;

Json json(std::string_view text) { return must(Json::parse(text)); }

Reply reply_to_body(const std::string& provider, const std::string& body) {
  const ScriptedModel server({answers(200, body)});
  return must(server.model(provider)->complete(question_with_tools(), {}));
}

// A question, two calls at once, and their results.
Request second_step() {
  Request request = question_with_tools();
  request.messages.push_back({.role = Message::Role::assistant,
                              .calls = {{"a", "run_sql", R"({"sql": "SELECT 1"})"}, {"b", "run_sql", "{broken"}}});
  request.messages.push_back({.role = Message::Role::tool, .text = "[1]", .call_id = "a"});
  request.messages.push_back({.role = Message::Role::tool, .text = "not JSON", .call_id = "b", .is_error = true});
  return request;
}

TEST(OpenAi, SpellsAConversation) {
  const ScriptedModel server({says("One.")});
  must(must(open_model(options_for(server)))->complete(second_step(), {}));
  const ModelRequest sent = server.requests().at(0);
  EXPECT_EQ(sent.http.path, "/v1/chat/completions");
  EXPECT_EQ(sent.http.headers.at("authorization"), cat("Bearer ", secret_key));
  EXPECT_EQ(sent.body.dump(), json(R"({"model": "scripted", "messages": [
      {"role": "system", "content": "You answer from a database."},
      {"role": "user", "content": "How many orders?"},
      {"role": "assistant", "content": null, "tool_calls": [
        {"id": "a", "type": "function", "function": {"name": "run_sql", "arguments": "{\"sql\": \"SELECT 1\"}"}},
        {"id": "b", "type": "function", "function": {"name": "run_sql", "arguments": "{}"}}]},
      {"role": "tool", "tool_call_id": "a", "content": "[1]"},
      {"role": "tool", "tool_call_id": "b", "content": "not JSON"}],
    "max_tokens": 1024,
    "tools": [
      {"type": "function", "function": {"name": "list_tables", "description": "Lists tables.",
        "parameters": {"type": "object"}}},
      {"type": "function", "function": {"name": "run_sql", "description": "Runs a query.",
        "parameters": {"type": "object", "properties": {"sql": {"type": "string"}}}}}],
    "tool_choice": "required"})")
                                  .dump());
}

TEST(Anthropic, SpellsAConversationAndMarksWhatToCache) {
  const ScriptedModel server({says("One.")});
  must(must(open_model(options_for(server, "anthropic")))->complete(second_step(), {}));
  const ModelRequest sent = server.requests().at(0);
  EXPECT_EQ(sent.http.path, "/v1/messages");
  EXPECT_EQ(sent.http.headers.at("x-api-key"), secret_key);
  EXPECT_EQ(sent.http.headers.at("anthropic-version"), "2023-06-01");
  EXPECT_EQ(sent.body.dump(), json(R"({"model": "scripted", "max_tokens": 1024,
    "tools": [
      {"name": "list_tables", "description": "Lists tables.", "input_schema": {"type": "object"}},
      {"name": "run_sql", "description": "Runs a query.",
       "input_schema": {"type": "object", "properties": {"sql": {"type": "string"}}},
       "cache_control": {"type": "ephemeral"}}],
    "tool_choice": {"type": "any"},
    "system": [{"type": "text", "text": "You answer from a database.", "cache_control": {"type": "ephemeral"}}],
    "messages": [
      {"role": "user", "content": [{"type": "text", "text": "How many orders?"}]},
      {"role": "assistant", "content": [
        {"type": "tool_use", "id": "a", "name": "run_sql", "input": {"sql": "SELECT 1"}},
        {"type": "tool_use", "id": "b", "name": "run_sql", "input": {}}]},
      {"role": "user", "content": [
        {"type": "tool_result", "tool_use_id": "a", "content": "[1]"},
        {"type": "tool_result", "tool_use_id": "b", "content": "not JSON", "is_error": true,
         "cache_control": {"type": "ephemeral"}}]}]})")
                                  .dump());
}

TEST(Anthropic, SignedThinkingGoesBackUnchanged) {
  const std::string content = R"([{"type":"thinking","thinking":"","signature":"abc"},)"
                              R"({"type":"tool_use","id":"t1","name":"list_tables","input":{}}])";
  const ScriptedModel server({answers(200, cat(R"({"stop_reason":"tool_use","content":)", content, '}'))});
  const auto model = server.model("anthropic");
  Request request = question_with_tools();
  request.messages.push_back(must(model->complete(request, {})).message);
  request.messages.push_back({.role = Message::Role::tool, .text = "orders", .call_id = "t1"});
  must(model->complete(request, {}));
  EXPECT_EQ(server.requests().at(1).body["messages"].items().at(1)["content"], json(content));
}

TEST(OpenAi, ReadsTheCallsOfLaxServers) {
  const Reply reply = reply_to_body("openai", R"({"choices": [{"finish_reason": "stop", "message": {
    "content": [{"type": "text", "text": "Let me "}, {"type": "text", "text": "look."}], "tool_calls": [
      {"function": {"name": "run_sql", "arguments": {"sql": "SELECT 1"}}},
      {"id": "same", "function": {"name": "list_tables", "arguments": ""}},
      {"id": "same", "function": {"name": "run_sql", "arguments": "{broken"}}]}}]})");
  const auto& made = reply.message.calls;
  ASSERT_EQ(made.size(), 3U);
  EXPECT_EQ(reply.message.text, "Let me look.");
  EXPECT_EQ(made[0].arguments, R"({"sql": "SELECT 1"})");
  EXPECT_EQ(made[1].arguments, "{}");
  EXPECT_EQ(made[2].arguments, "{broken");
  EXPECT_EQ(made[0].id, cat("call_", reply.request_hash.substr(0, 12), "_0"));
  EXPECT_EQ(made[1].id, "same");
  EXPECT_NE(made[2].id, "same");
}

TEST(OpenAi, ReadsARefusalAndLlamaCppsCachedTokens) {
  const Reply reply = reply_to_body("openai", R"({"choices": [{"finish_reason": "stop",
    "message": {"content": null, "refusal": "I cannot."}}],
    "usage": {"prompt_tokens": 90, "completion_tokens": 3}, "timings": {"cache_n": 80}})");
  EXPECT_EQ(reply.stop, Stop::refused);
  EXPECT_EQ(reply.message.text, "I cannot.");
  EXPECT_EQ(reply.cost.tokens.value().cached, 80);
}

TEST(OpenAi, AReplyThatOllamaStoppedIsTruncated) {
  const Reply reply = reply_to_body("openai", R"({"choices": [{"finish_reason": null, "message": {"content": "1000"}}],
    "usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}})");
  EXPECT_EQ(reply.stop, Stop::truncated);
}

TEST(OpenAi, UsageThatCannotBeTrueIsUnknown) {
  for (const char* usage : {R"({"prompt_tokens": 0, "completion_tokens": 0})", R"({"prompt_tokens": 5})",
                            R"({"prompt_tokens": -5, "completion_tokens": 1})", R"("many")"}) {
    const Reply reply = reply_to_body("openai", cat(R"({"choices": [{"message": {}}], "usage": )", usage, '}'));
    EXPECT_FALSE(reply.cost.tokens || reply.cost.usd) << usage;
  }
}

TEST(Addresses, ABaseMayBeBareVersionedOrWhole) {
  const ScriptedModel server({says("One.")});
  const std::string origin = replace_all(server.base_url(), "/v1", "");
  const std::vector<std::array<std::string, 3>> cases{
      {"openai", "", "/v1/chat/completions"},
      {"openai", "/v1/", "/v1/chat/completions"},
      {"openai", "/v1/chat/completions", "/v1/chat/completions"},
      {"openai", "/deployments/d?api-version=1", "/deployments/d/chat/completions?api-version=1"},
      {"anthropic", "", "/v1/messages"},
      {"anthropic", "/gateway", "/gateway/v1/messages"}};
  for (const auto& [provider, base, path] : cases) {
    ProviderOptions options = options_for(server, provider);
    options.base_url = origin + base;
    must(must(open_model(options))->complete(question(), {}));
    EXPECT_EQ(server.requests().back().http.path, path);
  }
}

class Either : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Protocol, Either, testing::Values("openai", "anthropic"));

TEST_P(Either, ReadsParallelCallsAndPricesThem) {
  const ScriptedModel server({{.text = "Looking.",
                               .calls = {{"a", "list_tables", "{}"}, {"b", "run_sql", R"({"sql": "SELECT 1"})"}},
                               .tokens = Tokens{.input = 1000, .cached = 800, .output = 50}}});
  const Reply reply = must(server.model(GetParam())->complete(question_with_tools(), {}));
  EXPECT_EQ(reply.message.text, "Looking.");
  ASSERT_EQ(reply.message.calls.size(), 2U);
  EXPECT_EQ(reply.message.calls[1].id, "b");
  EXPECT_EQ(reply.message.calls[1].arguments, R"({"sql": "SELECT 1"})");
  EXPECT_EQ(to_json(reply.cost)["tokens"], json(R"({"input":1000,"cached":800,"cache_written":0,"output":50})"));
  EXPECT_DOUBLE_EQ(reply.cost.usd.value(), (200 + 80 + 500) / 1e6);
  EXPECT_DOUBLE_EQ(reply.cost.usd_without_cache.value(), (1000 + 500) / 1e6);
  EXPECT_EQ(reply.cost.requests, 1);
}

TEST_P(Either, TellsHowAReplyEnded) {
  for (const Stop stop : {Stop::finished, Stop::truncated, Stop::refused}) {
    const ScriptedModel server({{.text = "The", .stop = stop, .tokens = std::nullopt}});
    const Reply reply = must(server.model(GetParam())->complete(question(), {}));
    EXPECT_EQ(reply.stop, stop);
    EXPECT_FALSE(reply.cost.usd);
  }
}

TEST_P(Either, SpellsOutASchemaThatTheServerRejects) {
  const ScriptedModel server({answers(400, R"({"error":{"message":"Invalid schema"}})"), says("{}")});
  Request request = question();
  request.schema = json(R"({"type": "object"})");
  must(server.model(GetParam())->complete(request, {}));
  const Json first = server.requests().at(0).body;
  EXPECT_EQ(
      (GetParam() == "openai" ? first["response_format"]["json_schema"] : first["output_config"]["format"])["schema"],
      request.schema);
  const ModelRequest second = server.requests().at(1);
  EXPECT_FALSE(second.body.has("response_format") || second.body.has("output_config"));
  EXPECT_THAT(second.system(), HasSubstr(R"({"type": "object"})"));
}

TEST_P(Either, LearnsWhichFieldsAModelRejects) {
  const ScriptedModel server([](const ModelRequest& request) {
    const auto rejects = [](const char* why) { return answers(400, cat(R"({"error":{"message":")", why, "\"}}")); };
    if (request.body.has("max_tokens") && request.http.path.contains("chat")) {
      return rejects("'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.");
    }
    if (request.body.has("temperature")) return rejects("`temperature` is deprecated for this model.");
    return request.body.has("tool_choice") ? rejects("tool_choice: type any is not supported") : says("One.");
  });
  const auto model = server.model(GetParam());
  Request request = question_with_tools();
  request.temperature = 0;
  EXPECT_EQ(must(model->complete(request, {})).attempts, GetParam() == "openai" ? 4 : 3);
  EXPECT_EQ(must(model->complete(request, {})).attempts, 1);
  EXPECT_EQ(server.requests().back().body[GetParam() == "openai" ? "max_completion_tokens" : "max_tokens"], Json(1024));
}

TEST(JsonCalls, ToolsBecomeAPromptAndASchema) {
  const ScriptedModel server({says(R"({"tool": "run_sql", "arguments": {"sql": "SELECT 2"}})")});
  const Reply reply = must(must(open_model(options_for(server), {.json_calls = true}))->complete(second_step(), {}));
  ASSERT_EQ(reply.message.calls.size(), 1U);
  EXPECT_EQ(reply.message.calls[0].name, "run_sql");
  EXPECT_EQ(reply.message.calls[0].arguments, R"({"sql": "SELECT 2"})");
  EXPECT_NE(reply.message.calls[0].id, "");

  const ModelRequest sent = server.requests().at(0);
  EXPECT_FALSE(sent.body.has("tools"));
  EXPECT_THAT(sent.system(), HasSubstr("run_sql: Runs a query."));
  EXPECT_THAT(sent.texts(), ElementsAre("How many orders?",
                                        "Result of run_sql:\n[1]\nIf that answers the question, reply {\"text\": "
                                        "WORDS}.\n\nError from run_sql:\nnot JSON"));
  const auto& choices = sent.body["response_format"]["json_schema"]["schema"]["anyOf"].items();
  ASSERT_EQ(choices.size(), 2U);
  EXPECT_EQ(choices[1]["properties"]["tool"]["const"].text(), "run_sql");
}

TEST(JsonCalls, WordsAreAllowedOnlyAfterAResultAndThePromptNeverChanges) {
  const ScriptedModel server({says("{}")});
  const auto model = must(open_model(options_for(server), {.json_calls = true}));
  const auto choices = [&](Request request, bool must_call) {
    request.must_call = must_call;
    must(model->complete(request, {}));
    EXPECT_EQ(server.requests().back().system(), server.requests().front().system());
    return server.requests().back().body["response_format"]["json_schema"]["schema"]["anyOf"].items().size();
  };
  EXPECT_EQ(choices(question_with_tools(), false), 2U);
  EXPECT_EQ(choices(second_step(), false), 3U);
  EXPECT_EQ(choices(second_step(), true), 2U);
}

TEST(JsonCalls, AWarningMustBeMetWithACall) {
  const ScriptedModel server({says("{}")});
  Request request = question_with_tools();
  request.messages.push_back({.role = Message::Role::assistant, .calls = {{"1", "run_sql", "{}"}}});
  request.messages.push_back({.role = Message::Role::tool, .text = "[1]", .call_id = "1", .warns = true});
  must(must(open_model(options_for(server), {.json_calls = true}))->complete(request, {}));
  const ModelRequest sent = server.requests().at(0);
  EXPECT_THAT(sent.texts().back(), HasSubstr("Mend the query"));
  EXPECT_EQ(sent.body["response_format"]["json_schema"]["schema"]["anyOf"].items().size(), request.tools.size());
}

TEST(JsonCalls, AToolIsWithheldForOneStepAfterARepeatedCall) {
  const ScriptedModel server({says("{}")});
  const auto model = must(open_model(options_for(server), {.json_calls = true}));
  Request request = question_with_tools();
  const auto offers_sql_after = [&](const std::string& tool, const std::string& arguments) {
    const std::string id = std::to_string(request.messages.size());
    request.messages.push_back({.role = Message::Role::assistant, .calls = {{id, tool, arguments}}});
    request.messages.push_back({.role = Message::Role::tool, .text = "[1]", .call_id = id});
    must(model->complete(request, {}));
    return server.requests().back().body["response_format"].dump().contains("run_sql");
  };
  EXPECT_TRUE(offers_sql_after("run_sql", R"({"sql": "SELECT 1"})"));
  EXPECT_TRUE(offers_sql_after("run_sql", R"({"sql": "SELECT 2"})"));
  EXPECT_FALSE(offers_sql_after("run_sql", R"({"sql": "SELECT 1"})"));
  EXPECT_TRUE(offers_sql_after("list_tables", "{}"));
}

TEST(JsonCalls, ReadsWhatAnUnconstrainedModelWrites) {
  const std::vector<std::array<std::string, 3>> cases{
      {"```json\n{\"tool\": \"list_tables\"}\n```", "list_tables", ""},
      {R"(<think>{hm}</think> {"name": "run_sql", "arguments": {}})", "run_sql", ""},
      {R"({"text": "Hello."})", "", "Hello."},
      {R"({"tool": "run_sql", "argu)", "unreadable", ""},
      {R"({"name": "Ann"})", "", R"({"name": "Ann"})"},
      {R"(} {"tool": "run_)", "", R"(} {"tool": "run_)"}};
  for (const auto& [written, tool, text] : cases) {
    const ScriptedModel server({says(written)});
    const auto model = must(open_model(options_for(server), {.json_calls = true}));
    const Message message = must(model->complete(question_with_tools(), {})).message;
    EXPECT_EQ(message.calls.empty() ? "" : message.calls[0].name, tool) << written;
    EXPECT_EQ(message.text, text) << written;
  }
}

}  // namespace
}  // namespace martlet::llm
