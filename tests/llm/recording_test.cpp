#include <sys/stat.h>

#include <thread>

#include "base/text.h"
#include "clients.h"
#include "llm/clients/exchange.h"

namespace martlet::llm {
namespace {

using namespace test;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using Mode = RecordingOptions::Mode;

class Recorded : public testing::Test {
 protected:
  ProviderOptions options(const ScriptedModel& server, Mode mode, const std::string& place = "tape") const {
    ProviderOptions out = options_for(server);
    out.recording = {.mode = mode, .place = scratch_.path(place)};
    if (mode == Mode::replay) out.key = "";
    return out;
  }
  Result<Reply> ask(const ScriptedModel& server, Mode mode, const Request& request = question()) const {
    return must(open_model(options(server, mode)))->complete(request, {});
  }
  [[nodiscard]] std::vector<std::string> files() const { return must(list_folder(scratch_.path("tape"))); }

  Scratch scratch_;
};

TEST_F(Recorded, ReplayGivesTheSameReplyFromAnyAddressWithoutAsking) {
  const ScriptedModel server(
      {{.text = "Cut", .calls = {{.name = "run_sql", .arguments = "{x"}}, .stop = Stop::truncated}});
  const Reply live = must(ask(server, Mode::record, question_with_tools()));
  const ScriptedModel other({answers(500)});
  Reply again = must(ask(other, Mode::replay, question_with_tools()));
  EXPECT_TRUE(again.replayed && !live.replayed);
  again.cost.model_ms = live.cost.model_ms;
  EXPECT_EQ(reply_json(again).dump(), reply_json(live).dump());
  EXPECT_EQ(other.connections(), 0);
  ASSERT_THAT(files(), ElementsAre(scratch_.path("tape/" + live.request_hash + ".json")));
  struct stat about{};
  ASSERT_EQ(stat(files()[0].c_str(), &about), 0);
  EXPECT_EQ(about.st_mode & 0777, 0600U);
}

// Users keep recordings, so what is hashed is a stored format.
TEST_F(Recorded, TheHashIsOfTheRequestAlone) {
  const ScriptedModel server({says("One.")});
  EXPECT_EQ(must(ask(server, Mode::off)).request_hash,
            sha256(R"({"model": "openai:scripted", "max_tokens": 1024, "system": "You answer from a database.", )"
                   R"("messages": [{"role": "user", "text": "How many orders?"}]})"));
  EXPECT_FALSE(path_exists(scratch_.path("tape")));
}

TEST_F(Recorded, AMissSaysWhatMissed) {
  const ScriptedModel server({says("One.")});
  must(ask(server, Mode::record));
  Request seeded = question();
  seeded.seed = 2;
  for (const Request& request : {question("How many shops?"), question_with_tools(), seeded}) {
    const Error error = error_of(ask(server, Mode::replay, request));
    EXPECT_EQ(error.kind, ErrorKind::bad_input);
    EXPECT_THAT(error.message, AllOf(HasSubstr("cannot replay"), HasSubstr(request.messages[0].text)));
  }
  EXPECT_EQ(server.requests().size(), 1U);
  EXPECT_THAT(error_of(open_model(options(server, Mode::replay, "none"))).message, HasSubstr("no recording"));
}

TEST_F(Recorded, AFailureReplaysButIsNeitherReusedNorKeptOverAReply) {
  const ScriptedModel server({answers(400), says("One."), answers(400)});
  const std::string failure = error_of(ask(server, Mode::record)).message;
  EXPECT_EQ(error_of(ask(server, Mode::replay)).message, failure);
  EXPECT_FALSE(must(ask(server, Mode::reuse)).replayed);
  EXPECT_TRUE(must(ask(server, Mode::reuse)).replayed);
  EXPECT_FALSE(ask(server, Mode::record));
  EXPECT_EQ(must(ask(server, Mode::replay)).message.text, "One.");
}

TEST_F(Recorded, TheFilesReplayAsOneFileOfLines) {
  const ScriptedModel server([](const ModelRequest& request) { return says(request.last_text() + '!'); });
  for (const char* text : {"a", "b"}) must(ask(server, Mode::record, question(text)));
  std::string lines;
  for (const std::string& file : files()) lines += replace_all(must(read_file(file)), "\n", "\r\n");
  scratch_.write("all.jsonl", lines);
  const auto model = must(open_model(options(server, Mode::replay, "all.jsonl")));
  EXPECT_EQ(must(model->complete(question("b"), {})).message.text, "b!");
  EXPECT_THAT(error_of(open_model(options(server, Mode::record, "all.jsonl"))).message, HasSubstr("only be replayed"));
  scratch_.write("all.jsonl", lines + "{\"martlet_rec");
  EXPECT_THAT(error_of(open_model(options(server, Mode::replay, "all.jsonl"))).describe(), HasSubstr("all.jsonl:3"));
}

TEST_F(Recorded, ALaterFormatIsRefused) {
  const ScriptedModel server({says("One.")});
  must(ask(server, Mode::record));
  ASSERT_TRUE(write_file(files().at(0), R"({"martlet_recording": 2})"));
  EXPECT_THAT(error_of(ask(server, Mode::replay)).message, HasSubstr("format 2"));
}

TEST_F(Recorded, WritersAndReadersOfOneRequestNeverMeetHalfAFile) {
  const std::string text(20'000, 'x');
  const ScriptedModel server({says(text)});
  {
    std::vector<std::jthread> threads;
    for (const Mode mode : {Mode::record, Mode::record, Mode::reuse, Mode::reuse}) {
      threads.emplace_back([&, mode] {
        for (int i = 0; i < 10; ++i) EXPECT_EQ(ask(server, mode).value_or(Reply()).message.text, text);
      });
    }
  }
  EXPECT_EQ(files().size(), 1U);
}

TEST_F(Recorded, AFolderThatStopsWorkingWarnsOnceAndLosesNoReply) {
  const ScriptedModel server({says("One.")});
  std::vector<std::string> warnings;
  ProviderOptions chosen = options(server, Mode::record);
  chosen.recording.warn = [&](const std::string& message) { warnings.push_back(message); };
  const auto model = must(open_model(chosen));
  ASSERT_EQ(std::remove(scratch_.path("tape").c_str()), 0);
  scratch_.write("tape", "");
  for (int i = 0; i < 2; ++i) EXPECT_EQ(must(model->complete(question(), {})).message.text, "One.");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("not being recorded")));
}

TEST_F(Recorded, EmbeddingsReplayHoweverTheyAreBatched) {
  ScriptedModel server({answers(500)});
  server.embed_with([](const std::string& text) { return std::vector{static_cast<float>(text.size()), 0.1F}; });
  std::vector<std::string> texts;
  for (std::size_t size = 1; size <= 40; ++size) texts.emplace_back(size, 'x');
  const auto live = must(must(open_embedder(options(server, Mode::record)))->embed(texts, {}));
  EXPECT_THAT(live.at(39), ElementsAre(40, 0.1F));
  EXPECT_EQ(server.requests().at(0).http.path, "/v1/embeddings");

  const auto replayer = must(open_embedder(options(server, Mode::replay)));
  EXPECT_THAT(must(replayer->embed({texts[35], texts[2]}, {})), ElementsAre(live[35], live[2]));
  EXPECT_THAT(error_of(replayer->embed({"new"}, {})).message, HasSubstr(R"(the embedding of "new")"));
  EXPECT_EQ(server.requests().size(), 2U);
}

}  // namespace
}  // namespace martlet::llm
