// The closed classes of English and its inflection, read once from the files in data/. Immutable, and may be shared
// between threads.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace martlet::english {

enum class Form : std::uint8_t { plain, plural, past, gerund };

struct Unit {
  std::string_view family;
  std::int64_t size = 1;
  bool operator==(const Unit&) const = default;
};

using Words = std::vector<std::string_view>;

namespace words {

// What a section of forms.txt gives for a word: form("month", "feb") is "2".
std::optional<std::string_view> form(std::string_view section, std::string_view word);
std::optional<int> number_form(std::string_view section, std::string_view word);
std::optional<Unit> unit(std::string_view word);
bool is_form(std::string_view word);  // a number, a month, a unit or the like

const std::unordered_map<std::string_view, Words>& topics();
const Words& topic(std::string_view name);
bool in_topic(std::string_view name, std::string_view phrase);
const std::vector<Words>& groups(std::string_view section);  // the lines of a section of vocabulary.txt

// "Paid" for "unpaid", and "survived" for "died".
std::optional<std::string_view> opposite_of(std::string_view word);
std::string_view without_number(std::string_view value);  // "Married" for a survey's "2. Married"
Form form_of(std::string_view word);
// The same for a noun and its plural. Neither it nor a root need be a word.
std::string noun_stem(std::string_view word);
// The same for a verb's forms and the nouns made from it: paid, paying, payments.
std::string root(std::string_view word);

}  // namespace words
}  // namespace martlet::english
