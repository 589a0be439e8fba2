#include "language/inflection.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace martlet::language {
namespace {

struct Noun {
  std::string_view one;
  std::string_view many;
};
constexpr Noun irregular_nouns[]{{"analysis", "analyses"},
                                 {"assembly", "assemblies"},
                                 {"bus", "buses"},
                                 {"cache", "caches"},
                                 {"calorie", "calories"},
                                 {"campus", "campuses"},
                                 {"child", "children"},
                                 {"cogs", "cogs"},
                                 {"cookie", "cookies"},
                                 {"criterion", "criteria"},
                                 {"diabetes", "diabetes"},
                                 {"diagnosis", "diagnoses"},
                                 {"family", "families"},
                                 {"fips", "fips"},
                                 {"hero", "heroes"},
                                 {"index", "indices"},
                                 {"man", "men"},
                                 {"menu", "menus"},
                                 {"movie", "movies"},
                                 {"naics", "naics"},
                                 {"news", "news"},
                                 {"nps", "nps"},
                                 {"odds", "odds"},
                                 {"person", "people"},
                                 {"quiz", "quizzes"},
                                 {"roas", "roas"},
                                 {"salesperson", "salespeople"},
                                 {"series", "series"},
                                 {"shelf", "shelves"},
                                 {"sku", "skus"},
                                 {"species", "species"},
                                 {"staff member", "staff"},
                                 {"supply", "supplies"},
                                 {"woman", "women"}};

// What stands before the last word, and that word.
std::pair<std::string_view, std::string_view> cut_last(std::string_view words) {
  const std::size_t start = words.rfind(' ') + 1;
  return {words.substr(0, start), words.substr(start)};
}

const Noun* irregular(std::string_view word) {
  const auto* found =
      std::ranges::find_if(irregular_nouns, [&](Noun noun) { return noun.one == word || noun.many == word; });
  return found == std::end(irregular_nouns) ? nullptr : found;
}

bool ends(std::string_view word, const auto&... endings) { return (word.ends_with(endings) || ...); }

}  // namespace

std::string singular(std::string_view words) {
  const auto [before, word] = cut_last(words);
  if (const Noun* noun = irregular(word)) return cat(before, noun->one);
  if (word.size() < 3 || !ends(word, "s") || ends(word, "ss", "us", "is")) return std::string(words);
  if (ends(word, "ies")) return cat(words.substr(0, words.size() - 3), 'y');
  const bool added_es = word.size() > 4 && ends(word, "sses", "xes", "ches", "shes", "uses", "oes") &&
                        !ends(word, "ouses", "auses", "shoes");
  return std::string(words.substr(0, words.size() - (added_es ? 2 : 1)));
}

std::string plural(std::string_view words) {
  const auto [before, word] = cut_last(words);
  if (const Noun* noun = irregular(word)) return cat(before, noun->many);
  if (ends(word, "ss", "us", "x", "ch", "sh")) return cat(words, "es");
  if (word.empty() || ends(word, "s") || (ends(word, "ly") && !ends(word, "ily", "ply", "bly", "aly")) ||
      is_digit(word.back()))
    return std::string(words);
  if (ends(word, "y") && !ends(word, "ay", "ey", "oy", "uy")) return cat(words.substr(0, words.size() - 1), "ies");
  return cat(words, 's');
}

std::string counted(std::int64_t count, std::string_view noun) {
  std::string digits = cat(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return cat(digits, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace martlet::language
