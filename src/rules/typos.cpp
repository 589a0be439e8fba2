// Finds what a mistyped word was meant to be.
#include "rules/typos.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::rules {
namespace {

constexpr std::size_t shortest_word = 4;
constexpr std::size_t shortest_value = 5;
constexpr std::size_t long_word = 7;  // from here on, one wrong letter seldom makes another word
constexpr std::size_t very_long_word = 10;

bool is_near(std::string_view typed, std::string_view word) {
  if (word.size() < shortest_word || word[0] != typed[0]) return false;
  if (typed.size() >= very_long_word) return edit_distance(typed, word, 2) <= 2 && typed.back() == word.back();
  if (edit_distance(typed, word, 1) != 1) return false;
  if (typed.size() != word.size()) return word.size() > shortest_word;
  return typed.size() >= long_word || std::ranges::is_permutation(typed, word);
}

}  // namespace

std::vector<std::string> words_near(std::string_view word, const Lexicon& lexicon) {
  std::vector<std::string> near;
  if (word.size() < shortest_word || english::knows(word) || std::ranges::any_of(word, is_digit)) return near;
  const auto consider = [&](std::string_view candidate) {
    if (!is_near(word, candidate)) return;
    // "Shipper" is no slip for "shipped": a different ending makes a different word.
    if (word.size() == candidate.size() && word.back() != candidate.back() &&
        !std::ranges::is_permutation(word, candidate))
      return;
    if (!std::ranges::contains(near, english::noun_stem(candidate), english::noun_stem)) near.emplace_back(candidate);
  };
  for (const std::string& known : lexicon.words()) {
    if (known.empty() || known[0] != word[0]) continue;
    consider(known);
    consider(known.ends_with('s') ? known.substr(0, known.size() - 1) : known + 's');
  }
  for (const std::string_view known : english::correctable_words()) consider(known);
  return near;
}

std::vector<NearValue> values_near(const std::string& key, std::span<const ValueIndex* const> indexes) {
  std::vector<NearValue> near;
  if (key.size() < shortest_value || std::ranges::any_of(key, is_digit)) return near;
  const auto consider = [&](const std::string& edited, bool slip) {
    const bool held = std::ranges::any_of(indexes, [&](const ValueIndex* index) { return index->has(edited); });
    if (held && edited != key && !std::ranges::contains(near, edited, &NearValue::key)) near.push_back({edited, slip});
  };
  std::string edited;
  for (std::size_t at = 1; at <= key.size(); ++at) {  // the first letter is seldom the wrong one
    const bool inside = at < key.size();
    if (inside) {
      edited = key;
      std::swap(edited[at - 1], edited[at]);
      consider(edited, true);
    }
    if (at < key.size()) consider(edited.assign(key).erase(at, 1), key[at] == key[at - 1]);
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      consider(edited.assign(key).insert(at, 1, letter), inside);
      if (at < key.size()) consider(edited.assign(key).replace(at, 1, 1, letter), false);
    }
  }
  return near;
}

}  // namespace martlet::rules
