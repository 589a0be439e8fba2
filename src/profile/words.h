// What the English in a table's or column's name says about it. The lists are in data/words.txt.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "db/schema.h"
#include "language/inflection.h"

namespace martlet::profile {

using Words = std::vector<std::string>;  // lower-case and singular

bool is_a(std::string_view word_class, std::string_view word);
bool has_a(std::string_view word_class, const Words& words);
bool ends_in_a(std::string_view word_class, const Words& words);
bool only_of(std::string_view word_class, const Words& words);  // true for no words
Words without(std::string_view word_class, Words words);
const Words& words_of(std::string_view word_class);
// In a class of `word=other` pairs, the other, with a space for each underscore. Empty if the word has none.
std::string paired_with(std::string_view word_class, std::string_view word);

using language::plural;
using language::singular;
Words singular_words(std::string_view text);

// What a table holds one of: "dim_Products" gives product.
Words table_subject(std::string_view table);

struct ColumnName {
  enum class Ending : std::uint8_t { none, serial, identifier };  // "_no" may point at a row; "_id" does

  Words words;  // without a prefix that all the table's columns share
  Words stem;   // and without the ending
  Ending ending = Ending::none;
  bool plural = false;

  Words spoken;   // as a person would say it: abbreviations written out, joined words parted, plurals kept
  Words meaning;  // the same in the singular

  [[nodiscard]] bool says(std::string_view word) const;         // in `meaning`
  [[nodiscard]] bool says_plural(std::string_view word) const;  // and the name has it in the plural
};
ColumnName column_name(std::string_view name);
std::vector<ColumnName> column_names(const db::TableInfo& table);

// The same words, however they are divided.
bool same_words(const Words& a, const Words& b);
// Whether `words` ends with all of `end` and has more before it.
bool ends_with_words(const Words& words, const Words& end);
// "cust" for customer, "dept" for department.
bool abbreviates(const Words& stem, const Words& subject);

}  // namespace martlet::profile
