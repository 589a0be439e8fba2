#include "base/text.h"
#include "clients.h"

namespace martlet::llm {
namespace {

using namespace test;
using testing::ElementsAre;

ModelTurn data(const std::string& items) { return answers(200, cat(R"({"data": [)", items, "]}")); }

TEST(Embeddings, ComeInTheOrderOfTheTexts) {
  const ScriptedModel server({answers(429), data(R"({"index": 1, "embedding": [2]}, {"index": 0, "embedding": [1]})")});
  EXPECT_THAT(must(server.embedder()->embed({"a", "b"}, {})), ElementsAre(ElementsAre(1), ElementsAre(2)));
  EXPECT_THAT(must(server.embedder()->embed({}, {})), ElementsAre());
}

TEST(Embeddings, AMalformedListIsTheModelsFailure) {
  for (const char* second : {R"({"index": 0, "embedding": [2]})", R"({"index": -1, "embedding": [2]})",
                             R"({"embedding": [1, 2]})", R"({"embedding": []})", R"({"embedding": ["2"]})",
                             R"({"embedding": [1e99]})", R"({"embedding": [2]}, {"embedding": [3]})"}) {
    const ScriptedModel server({data(cat(R"({"index": 0, "embedding": [1]}, )", second))});
    EXPECT_EQ(error_of(server.embedder()->embed({"a", "b"}, {})).kind, ErrorKind::model) << second;
  }
}

TEST(Embeddings, ATextTooLongForTheModelIsCutUntilItFits) {
  const ScriptedModel server([](const ModelRequest& request) {
    const auto& texts = request.body["input"].items();
    if (texts.at(0).text().size() > 1000) {
      return answers(500, R"({"error": {"message": "input (702 tokens) is too large to process"}})");
    }
    return data(R"({"embedding": [1]}, {"embedding": [2]})");
  });
  EXPECT_EQ(must(server.embedder()->embed({std::string(2000, 'x'), "short"}, {})).size(), 2U);
  ASSERT_EQ(server.requests().size(), 3U);
  EXPECT_EQ(server.requests().back().body["input"], Json(std::vector<std::string>{std::string(888, 'x'), "short"}));
}

}  // namespace
}  // namespace martlet::llm
