#include "retrieval/index/markdown.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "base/text.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::retrieval {
namespace {

std::string listed(std::string_view markdown) {
  const Outline outline = split_markdown(markdown, "file");
  std::string out = outline.title;
  for (const Passage& passage : outline.passages) {
    out += cat('\n', passage.number, " | ", passage.heading, " | ", replace_all(passage.text, "\n", "⏎"));
  }
  return out;
}

TEST(Markdown, GivesTheSectionsOfEachCaseWithAnyLineEnding) {
  for (const test::Case& item : test::read_cases(test::source_path("tests/retrieval/sections.cases"))) {
    for (const std::string_view ending : {"\n", "\r\n", "\r"}) {
      EXPECT_EQ(listed(replace_all(item.body, "\n", ending)), trim(item.parts.at(0).second)) << item.where;
    }
  }
}

TEST(Markdown, SplitsALongSectionBetweenParagraphs) {
  const std::string paragraph(900, 'a');
  EXPECT_EQ(listed(cat("## 3. Long\n", paragraph, "\n\n", paragraph, "\n## 4. Next\nb")),
            cat("file\n3 | 3. Long | ", paragraph, "\n3-2 | 3. Long | ", paragraph, "\n4 | 4. Next | b"));
}

TEST(Markdown, SplitsTextWithoutSpacesBetweenCharacters) {
  std::string text = "x";
  for (int i = 0; i < 2000; ++i) text += "常";
  std::string joined;
  for (const Passage& passage : split_markdown(text, "file").passages) {
    EXPECT_TRUE(is_utf8(passage.text));
    EXPECT_LE(passage.text.size(), max_passage_bytes);
    joined += passage.text;
  }
  EXPECT_EQ(joined, text);
}

TEST(Markdown, NumbersNoTwoPassagesAlikeInAnyJumble) {
  const std::vector<std::string> pieces{"# ",
                                        "## ",
                                        "0. ",
                                        "1. ",
                                        "01 ",
                                        "2.1 ",
                                        "\n",
                                        "\n",
                                        "\n\n",
                                        "---",
                                        "===",
                                        "```",
                                        "<!--",
                                        "-->",
                                        "é",
                                        "§",
                                        "a: b",
                                        "*",
                                        std::string(800, 'w')};
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed): the same each run
  for (int round = 0; round < 1000; ++round) {
    std::string text;
    for (int i = 0; i < 30; ++i) text += pieces[random() % pieces.size()];
    std::set<std::string> numbers;
    for (const Passage& passage : split_markdown(text, "file").passages) {
      ASSERT_TRUE(numbers.insert(passage.number).second && !passage.text.empty() && is_utf8(passage.heading)) << text;
    }
  }
}

}  // namespace
}  // namespace martlet::retrieval
