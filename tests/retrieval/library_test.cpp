#include "retrieval/index/library.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "base/text.h"
#include "llm/model.h"
#include "support/helpers.h"

namespace martlet::retrieval {
namespace {

using test::must;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Puts a text on an axis for each topic that it names. Like many real models, it finds all texts somewhat alike.
class TopicEmbedder final : public llm::Embedder {
 public:
  Result<std::vector<std::vector<float>>> embed(const std::vector<std::string>& texts,
                                                const Patience& /*patience*/) override {
    if (failure) return fail(*failure, "no answer");
    std::vector<std::vector<float>> vectors;
    for (const std::string& text : texts) {
      seen += text;
      const auto on = [&](std::string_view a, std::string_view b) { return text.contains(a) || text.contains(b); };
      vectors.push_back({2, on("regular", "loyal") ? 1.F : 0.F, on("Tips", "gratuity") ? 1.F : 0.F});
      vectors.back().resize(size);
    }
    return vectors;
  }

  std::optional<ErrorKind> failure;
  std::size_t size = 3;
  std::string seen;
};

class Documents : public testing::Test {
 protected:
  Documents() {
    write("handbook.md", "# Handbook\n## Tips\nThey are pooled.\n## Desserts\nCrème brûlée is torched to order.");
    write("a/terms.md", "## Regulars\nA regular visits twice a month.\n## Slow days\nUnder 20 orders.");
    write("b/terms.md", "## Regulars\nA regular has a saffron card.");
  }

  void write(const std::string& name, const std::string& text) { scratch_.write("policies/" + name, text); }
  [[nodiscard]] std::string path(const std::string& name) const { return scratch_.path("policies/" + name); }
  void link(const std::string& target, const std::string& name) const {
    ASSERT_EQ(symlink(target.c_str(), path(name).c_str()), 0);
  }
  [[nodiscard]] Library library(SearchOptions options = {}) const { return {{path(""), true}, std::move(options)}; }
  [[nodiscard]] Found search(std::string_view query) const { return must(library().search("a", query)); }

 private:
  test::Scratch scratch_;
};

std::vector<std::string> ids(const Found& found) {
  std::vector<std::string> all;
  for (const Hit& hit : found.hits) all.push_back(hit.section.id);
  return all;
}

std::vector<std::string> ids(const Result<Contents>& contents) {
  std::vector<std::string> all;
  for (const Section& section : must(contents).sections) all.push_back(section.id);
  return all;
}

TEST_F(Documents, AreFoundWhateverTheEndingCaseOrAccent) {
  EXPECT_THAT(ids(search("Who is VISITING monthly as a regular?")), ElementsAre("terms#1"));
  EXPECT_THAT(ids(search("creme brulee")), ElementsAre("handbook#2"));
  EXPECT_THAT(ids(search("pooling")), ElementsAre("handbook#1"));
  write("a/ja.md", "## 常連客\n月に二回来店する会員。\n## 休日\n月曜日。");
  EXPECT_THAT(ids(search("常連客とは")), ElementsAre("ja#1"));
}

TEST_F(Documents, GiveNothingToAnUnrelatedQuestion) {
  const Found found = search("In which month do swallows migrate across the Sahara?");
  EXPECT_THAT(found.hits, IsEmpty());
  ASSERT_EQ(found.below.size(), 1U);
  EXPECT_LT(found.below[0].score, found.threshold);
  EXPECT_THAT(search("what is it?").below, IsEmpty());
}

TEST_F(Documents, TakeAQueryAsText) {
  for (const std::string_view query :
       {"\"tips", "NOT tips", "tips*", "^tips:(", "{tips} OR", "tips\xFF", "-tips';--"}) {
    EXPECT_THAT(ids(search(query)), ElementsAre("handbook#1")) << query;
  }
  EXPECT_EQ(library().search("a", " \n").error().message, "the query is empty");
  EXPECT_THAT(library().search("a", std::string(max_query_bytes + 1, 'x')).error().message, HasSubstr("8000 bytes"));
}

TEST_F(Documents, OfAnotherTenantNeitherShowNorMoveAScore) {
  const Library shared = library();
  const auto seen = [&] { return to_json(must(shared.search("a", "regular saffron tips"))).dump(); };
  const std::string before = seen();
  write("b/handbook.md", "## Tips\nSaffron, saffron and regular tips.");
  write("b/broken.md", "\xFF\xFF\xFF");
  EXPECT_THAT(ids(must(shared.search("b", "saffron card"))), testing::Contains("terms#1"));
  EXPECT_EQ(seen(), before);
  EXPECT_THAT(search("saffron").hits, IsEmpty());
}

TEST_F(Documents, AreNotReachedByATenantThatIsAPath) {
  write("../outside/secret.md", "Secret.");
  write("a/inner/deep.md", "Deep.");
  for (const std::string& tenant : std::vector<std::string>{"../outside", "a/../b", "b/", "./b", ".", "..", "", "B",
                                                            "a/inner", path("b"), std::string("b\0", 2)}) {
    EXPECT_THAT(ids(library().contents(tenant)), ElementsAre("handbook#1", "handbook#2")) << tenant;
  }
  EXPECT_THAT(ids(library().contents(std::nullopt)), ElementsAre("handbook#1", "handbook#2"));
}

TEST_F(Documents, AreNotReachedByALink) {
  write("../outside.md", "Secret.");
  link("../b/terms.md", "a/borrowed.md");
  link("../b", "a/next-door");
  link("../outside.md", "outside.md");
  link("b", "c");
  EXPECT_THAT(ids(library().contents("a")), ElementsAre("terms#1", "terms#2", "handbook#1", "handbook#2"));
  EXPECT_THAT(ids(library().contents("c")), ElementsAre("handbook#1", "handbook#2"));
  EXPECT_EQ(faults_in({path(""), true}).size(), 4U);
}

TEST_F(Documents, AreAllSharedInAMartWithoutTenants) {
  EXPECT_THAT(ids(Library({path(""), false}, {}).contents(std::nullopt)),
              ElementsAre("a/terms#1", "a/terms#2", "b/terms#1", "handbook#1", "handbook#2"));
}

TEST_F(Documents, HaveIdsThatDifferAndCanBeCited) {
  for (const std::string name :
       {"c/handbook.md", "c/my [new] #1.MD", "c/x.markdown", "c/x.md", "c/.draft.md", "c/y.txt"}) {
    write(name, "Text.");
  }
  EXPECT_THAT(ids(library().contents("c")),
              ElementsAre("handbook#1", "my--new---1#1", "x#1", "x-2#1", "shared/handbook#1", "shared/handbook#2"));
}

TEST_F(Documents, AreReadAsEditorsSaveThem) {
  using namespace std::string_literals;
  write("c/bom.md", "\xEF\xBB\xBF## Tea\r\nHot.");
  write("c/wide.md", "\xFF\xFE#\0#\0 \0T\0e\0a\0\r\0\n\0H\0o\0t\0.\0"s);
  const Found found = must(library().search("c", "tea"));
  ASSERT_THAT(ids(found), ElementsAre("bom#1", "wide#1"));
  for (const Hit& hit : found.hits) EXPECT_EQ(hit.section.heading + hit.section.text, "TeaHot.");
}

TEST_F(Documents, ThatCannotBeReadAreNamedAndTheRestSearched) {
  write("a/latin.md", "One\nCr\xE8me");
  write("a/huge.md", std::string(max_file_bytes + 1, 'x'));
  write("a/1/2/3/4/5/6/7/8/9/deep.md", "Deep.");
  ASSERT_EQ(mkfifo(path("a/pipe.md").c_str(), 0600), 0);
  const Found found = search("slow day");
  EXPECT_THAT(ids(found), ElementsAre("terms#2"));
  EXPECT_THAT(found.notes, ElementsAre("left out 1/2/3/4/5/6/7/8/9: it is over 8 folders deep",
                                       "left out huge.md: the file is over 4 MB",
                                       "left out pipe.md: it is not a file that can be read",
                                       HasSubstr("latin.md: line 2: this line is not UTF-8")));
}

TEST_F(Documents, AreSeenAsTheyNowAre) {
  const Library running = library();
  for (const std::string limit : {"21", "22", "23"}) {
    write("a/terms.md", "## Slow days\nUnder " + limit);
    EXPECT_EQ(must(running.search("a", "slow")).hits.at(0).section.text, "Under " + limit);
  }
  unlink(path("a/terms.md").c_str());
  unlink(path("handbook.md").c_str());
  EXPECT_THAT(must(running.search("a", "slow")).hits, IsEmpty());
  EXPECT_FALSE(running.has_documents("a"));
  write("a/new.md", "Slow.");
  EXPECT_TRUE(running.has_documents("a"));
}

TEST_F(Documents, OfManyTenantsAreSearchedAtOnceWithinTheCache) {
  constexpr int tenants = 200;
  constexpr std::size_t cache_bytes = 20'000;
  for (int i = 0; i < tenants; ++i) write(cat(i, "/terms.md"), cat("## Motto\nNumber ", i));
  const Library shared = library({.cache_bytes = cache_bytes});
  EXPECT_EQ(shared.cached_bytes(), 0U);
  const auto search_all = [&] {
    for (int i = 0; i < tenants; ++i) {
      EXPECT_EQ(must(shared.search(cat(i), "motto")).hits.at(0).section.text, cat("Number ", i));
    }
  };
  {
    const std::jthread one(search_all), two(search_all), three(search_all);
  }
  EXPECT_THAT(shared.cached_bytes(), testing::AllOf(testing::Gt(cache_bytes / 2), testing::Le(cache_bytes)));
}

TEST_F(Documents, AreFoundByMeaningAndEmbeddedOnce) {
  const auto embedder = std::make_shared<TopicEmbedder>();
  const Library hybrid = library({.embedder = embedder});
  const Found found = must(hybrid.search("a", "loyal patrons"));
  EXPECT_EQ(found.method, "hybrid");
  EXPECT_THAT(ids(found), ElementsAre("terms#1"));
  EXPECT_THAT(std::exchange(embedder->seen, ""), testing::Not(HasSubstr("saffron")));
  EXPECT_THAT(must(hybrid.search("a", "volcanoes")).hits, IsEmpty());
  EXPECT_THAT(embedder->seen, testing::Not(HasSubstr("pooled")));
  embedder->size = 4;
  EXPECT_THAT(ids(must(hybrid.search("a", "gratuity"))), ElementsAre("handbook#1"));
}

TEST_F(Documents, AreSearchedByWordsWhileTheEndpointFails) {
  const auto embedder = std::make_shared<TopicEmbedder>();
  const Library hybrid = library({.embedder = embedder});
  embedder->failure = ErrorKind::model;
  const Found found = must(hybrid.search("a", "tips"));
  EXPECT_EQ(found.method, "lexical");
  EXPECT_EQ(found.hits.at(0).score, search("tips").hits.at(0).score);
  EXPECT_THAT(found.notes, ElementsAre("searched by words alone, as embedding failed: no answer"));
  embedder->failure = ErrorKind::cancelled;
  EXPECT_EQ(hybrid.search("a", "tips").error().kind, ErrorKind::cancelled);
  embedder->failure.reset();
  embedder->size = 0;
  EXPECT_EQ(must(hybrid.search("a", "tips")).method, "lexical");
  embedder->size = 3;
  EXPECT_EQ(must(hybrid.search("a", "tips")).method, "hybrid");
}

}  // namespace
}  // namespace martlet::retrieval
