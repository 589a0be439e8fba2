#include "base/text.h"
#include "clients.h"

namespace martlet::llm {
namespace {

using namespace test;
using testing::HasSubstr;

std::string table(const std::string& models) { return cat(R"({"martlet_prices": 1, "models": {)", models, "}}"); }

TEST(Prices, ASnapshotHasItsModelsPriceAndAnyOtherNameHasNone) {
  const Prices prices = Prices::built_in();
  EXPECT_EQ(prices.of("anthropic:claude-haiku-4-5-20251001").value().output, 5);
  EXPECT_EQ(prices.of("openai:gpt-4.1-2025-04-14").value().cached, 0.5);
  for (const char* name : {"openai:gpt-4.1-turbo", "openai:Qwen3-4B-GGUF", "gpt-4.1"}) {
    EXPECT_FALSE(prices.of(name)) << name;
  }
}

TEST(Prices, AUsersFileAddsReplacesAndRemoves) {
  Scratch scratch;
  Prices prices = Prices::built_in();
  const std::string text =
      table(R"("openai:local": {"input": 0, "output": 0}, "openai:gpt-5": {"input": 2, "output": 3},
                                    "openai:gpt-4o": null)");
  ASSERT_TRUE(prices.add_file(scratch.write("prices.json", "\xEF\xBB\xBF" + text)));
  EXPECT_EQ(prices.of("openai:local").value().usd({.input = 5, .output = 5}), 0);
  EXPECT_EQ(prices.of("openai:gpt-5").value().cached, 2);
  EXPECT_FALSE(prices.of("openai:gpt-4o"));
  EXPECT_TRUE(prices.of("openai:gpt-4.1"));
}

TEST(Prices, ABadFileIsNamedWithItsFault) {
  const std::vector<std::pair<std::string, std::string>> files{
      {table(R"("openai:a": {"input": 1, "ouput": 2})"), R"(did you mean "output"?)"},
      {table(R"("openai:a": {"input": -1, "output": 2})"), R"(openai:a needs "input")"},
      {table(R"("openai:a": {"input": 1, "output": "$2"})"), R"(openai:a needs "output")"},
      {table(R"("openai:a": {"input": 1, "output": 2, "up_to": "long"})"), "up_to"},
      {table(R"("openai:a": 3)"), R"(needs "input")"},
      {table(R"("a": {"input": 1, "output": 2})"), "openai:a"},
      {R"({"martlet_prices": 2})", "format 2"},
      {"[]", "a price table looks like"},
      {"{", "prices.json"}};
  for (const auto& [text, words] : files) {
    Scratch scratch;
    const Error error = error_of(Prices().add_file(scratch.write("prices.json", text)));
    EXPECT_THAT(error.describe(), testing::AllOf(HasSubstr(words), HasSubstr("prices.json")));
  }
}

TEST(Prices, EachKindOfTokenHasItsRate) {
  const Price price{.input = 4, .cached = 1, .cache_write = 5, .output = 20, .up_to = 10'000'000};
  const Tokens tokens{.input = 6'000'000, .cached = 3'000'000, .cache_written = 2'000'000, .output = 1'000'000};
  EXPECT_EQ(price.usd(tokens), 4 + 3 + 10 + 20);
  EXPECT_EQ(price.usd_without_cache(tokens), 24 + 20);
  EXPECT_EQ(price.most_usd(6'000'000, 1'000'000), 30 + 20);
  EXPECT_FALSE(price.usd({.input = 10'000'001}));
}

TEST(Budget, NothingIsSentThatCouldPassTheLimit) {
  const ScriptedModel server({says("One.")});  // each reply costs $0.0003
  const double most = server.model()->most_usd(question()).value();
  const auto model = within_budget(server.model(), most + 0.0007);
  for (int i = 0; i < 3; ++i) must(model->complete(question(), {}));
  const Error error = error_of(model->complete(question(), {}));
  EXPECT_EQ(error.kind, ErrorKind::limit);
  EXPECT_THAT(error.message, HasSubstr("cost limit"));
  EXPECT_EQ(server.requests().size(), 3U);
}

TEST(Budget, AnUnknownCostKeepsItsWholeReservation) {
  for (const ModelTurn& turn : {ModelTurn{.text = "One.", .tokens = std::nullopt}, answers(400)}) {
    const ScriptedModel server({turn});
    const auto model = within_budget(server.model(), server.model()->most_usd(question()).value() * 1.5);
    EXPECT_EQ(model->complete(question(), {}).has_value(), !turn.raw);
    EXPECT_EQ(error_of(model->complete(question(), {})).kind, ErrorKind::limit);
  }
}

TEST(Budget, AModelWithoutAPriceCannotBeLimited) {
  const ScriptedModel server({says("One.")});
  const auto model = must(open_model(options_for(server)));
  EXPECT_THAT(error_of(within_budget(model, 100)->complete(question(), {})).message, HasSubstr("--prices"));
  const Cost cost = must(model->complete(question(), {})).cost;
  EXPECT_TRUE(cost.tokens && !cost.usd && !cost.usd_without_cache);
}

}  // namespace
}  // namespace martlet::llm
