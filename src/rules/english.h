// General English, read once from the files in data/. Immutable, and may be shared between threads.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace martlet::rules {

// What a word does in the grammar. data/cues.txt has the words of each; a trailing underscore avoids a keyword.
// clang-format off
#define MARTLET_CUES(X) \
  X(filler) X(soft) X(be) X(have) X(that) X(which) X(who) X(when) X(list) X(of) X(possessive) X(in) X(from) X(to) \
  X(named) X(by) X(split) X(per) X(each) X(every) X(all) X(and_) X(or_) X(comma) X(stop) X(not_) X(exclude) \
  X(include) X(none) X(missing) X(present) X(count) X(tally) X(how_much) X(sum) X(combined) X(average) X(median) \
  X(maximum) X(minimum) X(distinct) X(running) X(rows) X(label) X(once) X(all_time) X(most) X(least) X(fewest) \
  X(compare) X(than) X(bound) X(between) X(sign) X(text) X(versus) X(contrast) X(change) X(share) X(scale) X(ratio) \
  X(operator_) X(one_figure) X(grain) X(series) X(trend) X(step) X(earlier) X(sort) X(rank) X(direction) X(ties) \
  X(limit) X(output) X(row_per) X(activity) X(deal) X(minor) X(currency) X(unit) X(worth)
// clang-format on

enum class Cue : std::uint8_t {
  nothing,
#define MARTLET_CUE_NAME(name) name,
  MARTLET_CUES(MARTLET_CUE_NAME)
#undef MARTLET_CUE_NAME
};

struct CueEntry {
  Cue cue = Cue::nothing;
  std::string_view argument;
  std::string_view topic;  // a second argument
};

enum class Form : std::uint8_t { plain, plural, past, gerund };

struct Unit {
  std::string_view family;
  std::int64_t size = 1;
  bool operator==(const Unit&) const = default;
};

using Words = std::vector<std::string_view>;

namespace english {

inline constexpr std::size_t longest_cue = 8;  // in words

const CueEntry* cue(std::string_view phrase);
// What a section of forms.txt gives for a word: form("month", "feb") is "2".
std::optional<std::string_view> form(std::string_view section, std::string_view word);
std::optional<int> number_form(std::string_view section, std::string_view word);
std::optional<Unit> unit(std::string_view word);

const Words& topic(std::string_view name);
bool in_topic(std::string_view name, std::string_view phrase);
const std::vector<Words>& groups(std::string_view section);  // the lines of a section of vocabulary.txt

// Whether the grammar has any use for a word; and those words that a slip of the fingers may be corrected to.
bool knows(std::string_view word);
const Words& correctable_words();

Form form_of(std::string_view word);
// The same for a noun and its plural. Neither it nor a root need be a word.
std::string noun_stem(std::string_view word);
// The same for a verb's forms and the nouns made from it: paid, paying, payments.
std::string root(std::string_view word);

}  // namespace english
}  // namespace martlet::rules
