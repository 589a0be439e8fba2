// What is an English word, of which class, and what it is related to: Princeton's WordNet, searched where it lies.
// Immutable, and may be shared between threads.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace martlet::english {

enum class WordClass : std::uint8_t { noun, verb, adjective, adverb };

enum class Relation : std::uint8_t {
  derived,    // "enrol" and "enrolment", "Canadian" and "Canada"
  attribute,  // what an adjective measures: "tall" and "height"
  synonym,    // in one of the word's commonest senses
  kin,        // a narrower word, a rarer synonym, or what is derived from a synonym
};

struct Relative {
  std::string word;
  Relation relation = Relation::kin;
};

class WordNet {
 public:
  // The text of index.noun and data.noun, and so on, by WordClass. It must outlive this object.
  struct Files {
    std::string_view index;
    std::string_view data;
  };
  explicit WordNet(const std::array<Files, 4>& files) : files_(files) {}
  // The copy that ships with the program.
  static Result<const WordNet*> installed();

  // The dictionary form of a word in lower case, or nothing if it is not of that class.
  [[nodiscard]] std::string lemma(std::string_view word, WordClass word_class) const;
  [[nodiscard]] bool is(std::string_view word, WordClass word_class) const { return !lemma(word, word_class).empty(); }
  [[nodiscard]] bool knows(std::string_view word) const;
  // How many of its senses in that class are in common use. A word with only rare ones counts for a half.
  [[nodiscard]] double commonness(std::string_view word, WordClass word_class) const;
  [[nodiscard]] std::vector<Relative> relatives(std::string_view word) const;  // the closest relation first
  [[nodiscard]] bool is_person(std::string_view noun) const;                   // in its commonest sense

 private:
  void add_relatives(std::string_view lemma, WordClass word_class, std::vector<Relative>& found) const;

  std::array<Files, 4> files_;
};

}  // namespace martlet::english
