#include <ctime>
#include <thread>

#include "base/date.h"
#include "base/text.h"
#include "clients.h"

namespace martlet::llm {
namespace {

using namespace test;
using testing::HasSubstr;
using testing::Not;

std::string error_body(const std::string& message) {
  return Json::object({{"error", Json::object({{"message", message}})}}).dump();
}

std::string http_date(std::time_t moment) {
  std::tm parts{};
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%a, %d %b %Y %H:%M:%S GMT", gmtime_r(&moment, &parts))};
}

TEST(Faults, WhatPassesIsTriedAgain) {
  for (const int status : {408, 409, 429, 500, 502, 503, 504, 529}) {
    const ScriptedModel server({answers(status), answers(status), says("One.")});
    const Reply reply = must(server.model()->complete(question(), {}));
    EXPECT_EQ(reply.attempts, 3) << status;
    EXPECT_TRUE(reply.cost.usd);
  }
}

TEST(Faults, EachHasItsKindItsWordsAndItsNumberOfTries) {
  struct Fault {
    ModelTurn turn;
    ErrorKind kind;
    std::string words;
    std::size_t tries;
  };
  using enum ErrorKind;
  const std::vector<Fault> faults{
      {answers(503, error_body("Loading model")), model, "HTTP 503: Loading model (tried 5 times)", 5},
      {answers(503, "", {"x-should-retry: false"}), model, "HTTP 503", 1},
      {answers(400, error_body("prompt is too long")), model, "prompt is too long", 1},
      {answers(400, R"({"error": "it does not support tools"})"), model, "give --tool-calls json", 1},
      {answers(422, R"({"detail": [{"msg": "bad"}]})"), model, R"([{"msg": "bad"}])", 1},
      {answers(200, error_body("upstream failed")), model, "upstream failed", 1},
      {answers(200, "<html>"), model, "not a JSON object", 2},
      {answers(200, R"({"choices": []})"), model, "no reply of OpenAI's chat completions", 1},
      {answers(200, std::string(net::Request().max_reply_bytes + 1, ' ')), model, "over 16 MB", 1},
      {answers(0), model, "broke off", 5},
      {answers(401, error_body("bad key sk-te***cdef")), bad_input, "rejects the key in OPENAI_API_KEY", 1},
      {answers(402, error_body("no credit")), bad_input, "no credit", 1},
      {answers(404, error_body("no such model")), bad_input, "no such model", 1},
      {answers(429, R"({"error": {"code": "insufficient_quota", "message": "quota"}})"), bad_input, "quota", 1},
      {answers(429, R"({"error": {"details": {"error_code": "enforced_spend_limit_reached"}}})"), bad_input, "429", 1},
  };
  for (const Fault& fault : faults) {
    const ScriptedModel server({fault.turn});
    const Error error = error_of(must(open_model(options_for(server)))->complete(question_with_tools(), {}));
    EXPECT_THAT(error.message, HasSubstr(fault.words));
    EXPECT_EQ(error.kind, fault.kind) << fault.words;
    EXPECT_EQ(server.requests().size(), fault.tries) << fault.words;
  }
}

TEST(Faults, AReplyLostOnTheWayMakesTheCostUnknown) {
  const ScriptedModel server({answers(0), says("One.")});
  const Reply reply = must(server.model()->complete(question(), {}));
  EXPECT_EQ(reply.message.text, "One.");
  EXPECT_FALSE(reply.cost.usd);
}

TEST(Faults, TheWaitThatAServerAsksForIsKept) {
  for (const char* header : {"Retry-After: 0.2", "retry-after-ms: 200"}) {
    const ScriptedModel server({answers(429, "", {header}), says("One.")});
    const double started = monotonic_ms();
    must(server.model()->complete(question(), {}));
    EXPECT_GE(monotonic_ms() - started, 200) << header;
  }
}

TEST(Faults, AWaitPastTheDeadlineFailsAtOnce) {
  for (const std::string& wait : {std::string("100"), std::string("1e300"), http_date(std::time(nullptr) + 100)}) {
    const ScriptedModel server({answers(429, "", {"Retry-After: " + wait}), says("One.")});
    EXPECT_THAT(error_of(server.model()->complete(question(), {.seconds = 60})).message, HasSubstr("no time is left"));
    EXPECT_EQ(server.requests().size(), 1U);
  }
}

TEST(Faults, AWaitThatIsPastOrSenselessDelaysNothing) {
  for (const std::string& wait : {std::string("-5"), std::string("soon"), http_date(1000)}) {
    const ScriptedModel server({answers(503, "", {"Retry-After: " + wait}), says("One.")});
    EXPECT_EQ(must(server.model()->complete(question(), {.seconds = 60})).attempts, 2) << wait;
  }
}

TEST(Faults, ASilentServerMeetsTheDeadlineAndTheNextRequestWorks) {
  const ScriptedModel server([](const ModelRequest& request) {
    return request.last_text() == "slow" ? after(600'000, says("Late.")) : says("One.");
  });
  const auto model = server.model();
  const Error error = error_of(model->complete(question("slow"), {.seconds = 0.05}));
  EXPECT_EQ(error.kind, ErrorKind::limit);
  EXPECT_EQ(error.message, "the model gave no reply within 0.05 s");
  EXPECT_EQ(must(model->complete(question(), {})).message.text, "One.");
}

TEST(Faults, CancellingEndsARequestOrAWait) {
  for (const ModelTurn& turn : {after(600'000, says("Late.")), answers(429, "", {"Retry-After: 100"})}) {
    std::atomic<bool> cancel = false;
    const ScriptedModel server([&](const ModelRequest&) {
      cancel = true;
      return turn;
    });
    EXPECT_EQ(error_of(server.model()->complete(question(), {.cancel = &cancel})).kind, ErrorKind::cancelled);
  }
}

TEST(Faults, AServerThatIsNotThereIsNamed) {
  const ScriptedModel unused({says("")});
  ProviderOptions options = options_for(unused);
  const std::string origin = cat("http://127.0.0.1:", free_port());
  options.base_url = origin + "/v1?token=hidden";
  const Error error = error_of(must(open_model(options))->complete(question(), {}));
  EXPECT_THAT(error.message, HasSubstr("cannot reach the model's server at " + origin + ": "));
}

TEST(Keys, ARedirectIsNotFollowed) {
  const ScriptedModel elsewhere({says("One.")});
  const ScriptedModel server({answers(307, "", {"Location: " + elsewhere.base_url() + "/chat/completions"})});
  EXPECT_THAT(error_of(must(open_model(options_for(server)))->complete(question(), {})).message, HasSubstr("redirect"));
  EXPECT_EQ(elsewhere.connections(), 0);
}

TEST(Keys, AnEchoedKeyReachesNoErrorReplyOrRecording) {
  const std::string escaped = replace_all(replace_all(secret_key, "/", "\\/"), "0123", "\\u0030123");
  const std::string across_the_cut = std::string(385, 'x') + secret_key;
  const std::vector<ModelTurn> echoes{answers(400, error_body(cat("bad header ", secret_key))),
                                      answers(400, error_body(across_the_cut)),
                                      answers(403, cat(R"({"error": {"message": ")", escaped, "\"}}")),
                                      answers(500, cat("<pre>", secret_key, "</pre>")),
                                      says(cat("Your key is ", secret_key)),
                                      calls("run_sql", cat(R"({"sql": "SELECT ')", secret_key, "'\"}"))};
  for (const char* provider : {"openai", "anthropic"}) {
    for (const ModelTurn& echo : echoes) {
      const Scratch scratch;
      const ScriptedModel server({echo});
      ProviderOptions options = options_for(server, provider);
      options.recording = {.place = scratch.path("tape")};
      const auto reply = must(open_model(options))->complete(question(cat("Is it ", secret_key, '?')), {});
      std::string seen = reply ? reply->message.text : reply.error().describe();
      if (reply && !reply->message.calls.empty()) seen += reply->message.calls[0].arguments;
      for (const std::string& file : must(list_folder(scratch.path("tape")))) seen += must(read_file(file));
      EXPECT_THAT(seen, Not(HasSubstr("sk-test")));
    }
  }
}

TEST(Keys, APlaceholderKeyLeavesRepliesAlone) {
  const ScriptedModel server({says("There are none.")});
  ProviderOptions options = options_for(server);
  options.key = " none\n";
  EXPECT_EQ(must(must(open_model(options))->complete(question(), {})).message.text, "There are none.");
  EXPECT_EQ(server.requests().at(0).http.headers.at("authorization"), "Bearer none");
}

TEST(Opening, BadNamesAddressesAndKeysAreExplainedWithoutSecrets) {
  const ScriptedModel server({says("")});
  const auto message = [&](auto ProviderOptions::* field, const std::string& value) {
    ProviderOptions options = options_for(server);
    options.*field = value;
    return error_of(open_model(options)).describe();
  };
  EXPECT_THAT(message(&ProviderOptions::name, "gpt-5"), HasSubstr("openai:NAME, anthropic:NAME or azure:DEPLOYMENT"));
  EXPECT_THAT(message(&ProviderOptions::name, "openai:"), HasSubstr("openai:NAME, anthropic:NAME or azure:DEPLOYMENT"));
  EXPECT_THAT(message(&ProviderOptions::base_url, "127.0.0.1:8081"), HasSubstr("http or https URL"));
  EXPECT_THAT(message(&ProviderOptions::base_url, "file:///model"), HasSubstr("http or https URL"));
  EXPECT_THAT(message(&ProviderOptions::base_url, "http://me:hunter2@127.0.0.1"), Not(HasSubstr("hunter2")));
  EXPECT_EQ(message(&ProviderOptions::key, "hunter2\r\nX: y"),
            "OPENAI_API_KEY holds a line break, a quote or another character that no key has");
}

TEST(Connections, AreKeptOpenAndSharedBetweenThreads) {
  const ScriptedModel server([](const ModelRequest& request) { return says(request.last_text()); });
  const auto model = server.model();
  for (int i = 0; i < 3; ++i) must(model->complete(question(), {}));
  EXPECT_EQ(server.connections(), 1);
  {
    std::vector<std::jthread> threads;
    for (const char* name : {"a", "b", "c", "d"}) {
      threads.emplace_back([&, name] {
        for (int i = 0; i < 10; ++i)
          EXPECT_EQ(must(model->complete(question(cat(name, i)), {})).message.text, cat(name, i));
      });
    }
  }
  EXPECT_LE(server.connections(), 4);
}

}  // namespace
}  // namespace martlet::llm
