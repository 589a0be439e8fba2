// The dictionary that ships with the program.
#include "english/lexicon/wordnet.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "support/helpers.h"

namespace martlet::english {
namespace {

TEST(WordNet, FollowsEachKindOfPointer) {
  const WordNet& wordnet = *test::must(WordNet::installed());
  const auto relation = [&](std::string_view word, std::string_view other) -> std::optional<Relation> {
    const std::vector<Relative> relatives = wordnet.relatives(word);
    const auto found = std::ranges::find(relatives, other, &Relative::word);
    return found == relatives.end() ? std::nullopt : std::optional(found->relation);
  };
  EXPECT_EQ(relation("smokers", "smoke"), Relation::derived);
  EXPECT_EQ(relation("canadian", "canada"), Relation::derived);
  EXPECT_EQ(relation("tall", "height"), Relation::attribute);
  EXPECT_EQ(relation("physicians", "doctor"), Relation::synonym);
  EXPECT_EQ(relation("parents", "mother"), Relation::kin);
  EXPECT_EQ(relation("surgeons", "doctor"), std::nullopt);
}

}  // namespace
}  // namespace martlet::english
