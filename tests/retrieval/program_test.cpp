// `martlet documents`, and what `validate` says of documents, through the real program.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/calls.h"
#include "support/paths.h"
#include "support/scripted_model.h"

namespace martlet::retrieval {
namespace {

using testing::HasSubstr;

class Program : public testing::Test {
 protected:
  Program() {
    scratch_.write("mart.yaml", "martlet: 1\nsource: data\ndocuments: policies\ntables: {orders: {tenant: shop}}\n");
    scratch_.write("data/orders.csv", "id,shop\n1,1\n2,2\n");
    scratch_.write("policies/handbook.md", "## Tips\nThe team pools them.");
    scratch_.write("policies/1/terms.md", "## Slow days\nUnder 20 orders.\n## The \x1B[1mbell\nRing \x1B[2Jit.");
  }

  [[nodiscard]] std::string folder() const { return scratch_.path(); }
  [[nodiscard]] test::Ran search(const test::ScriptedModel& server, const std::string& query) const {
    return test::run_martlet({"documents", "--mart", folder(), "--tenant", "1", "--embeddings", "openai:scripted",
                              "--embeddings-url", server.base_url(), "--no-record", query});
  }

 private:
  test::Scratch scratch_;
};

TEST_F(Program, AnswersEachCall) {
  for (const test::Case& call : test::read_cases(test::source_path("tests/retrieval/calls.cases"))) {
    test::expect_call(folder(), call);
  }
}

TEST_F(Program, SearchesByMeaningWithAnEndpointAndSaysWhenItCannot) {
  test::ScriptedModel server({test::answers(404)});
  const test::Ran by_words = search(server, "tips");
  EXPECT_THAT(by_words.out, testing::AllOf(HasSubstr("handbook#1"), HasSubstr("(lexical)")));
  EXPECT_THAT(by_words.err, HasSubstr("searched by words alone"));

  server.embed_with([](const std::string& text) {
    return text.contains("Slow") || text == "quiet" ? std::vector<float>{1, 0} : std::vector<float>{0, 1};
  });
  EXPECT_THAT(search(server, "quiet").out, testing::AllOf(HasSubstr("0.750  terms#1"), HasSubstr("(hybrid)")));
}

}  // namespace
}  // namespace martlet::retrieval
