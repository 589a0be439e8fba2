// The first row of the lattice: each stretch of words that may be one of the mart's names, or a value in its data.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "english/parse/chart.h"
#include "english/values/values.h"

namespace martlet::english {

struct ValueLink {
  enum class By : std::uint8_t { spelling, other_form, synonym, typo, near, part, word };
  std::size_t first = 0;
  std::size_t last = 0;
  By by = By::spelling;
  Sense sense;
  bool alone = true;  // nothing else is as near to those words
};

using ValueIndexList = std::span<const ValueIndex* const>;

// Values as they are spelled, in another form or by a synonym.
std::vector<ValueLink> find_values(const Tokens& tokens, ValueIndexList indexes, const WordNet& wordnet);
// Values that a word which means nothing else is a part of, or is one typo from.
std::vector<ValueLink> find_near_values(const Tokens& tokens, std::size_t unknown, ValueIndexList indexes,
                                        const WordNet& wordnet);

// Values that one plain word is a part of: "nuclear" for Nuclear Energy.
std::vector<ValueLink> find_value_parts(const Tokens& tokens, std::size_t at, ValueIndexList indexes);

void link_names(Chart& chart, std::span<const ValueLink> values);
void link_values(Chart& chart, std::span<const ValueLink> values);

// Articles, prepositions, pronouns and the like, which are never a name on their own.
bool is_function_word(const Token& token);
// Whether a word is likelier a verb than a noun, by its form, the word before it and its senses.
bool is_verb_here(const Chart& chart, std::size_t at);

}  // namespace martlet::english
