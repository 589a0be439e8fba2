// Splits names into singular words, and looks them up in the word lists.
#include "profile/words.h"

#include <algorithm>
#include <cassert>
#include <map>

#include "base/text.h"
#include "profile/data.h"

namespace martlet::profile {
namespace {

struct WordClass {
  Words listed;
  std::map<std::string, std::string, std::less<>> pairs;  // each word, with what follows its "=" if anything does
};
using WordClasses = std::map<std::string, WordClass, std::less<>>;

WordClasses read_classes() {
  WordClasses classes;
  for (const std::string& line : split(data::words_txt(), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t colon = line.find(':');
    WordClass& words = classes[line.substr(0, colon)];
    for (const std::string& word : split(trim(line.substr(colon + 1)), ' ')) {
      const std::size_t equals = word.find('=');
      words.listed.push_back(word);
      words.pairs.emplace(word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1));
    }
  }
  return classes;
}

const WordClasses& word_classes() {
  static const WordClasses classes = read_classes();
  return classes;
}

const WordClass& class_named(std::string_view name) {
  const auto found = word_classes().find(name);
  assert(found != word_classes().end());
  return found->second;
}

bool is_listed(std::string_view word) {
  return std::ranges::any_of(word_classes(), [&](const auto& entry) { return entry.second.pairs.contains(word); });
}

// "totalcharges" gives total, charges: both halves must be known, or "discount" would be a count.
Words parted(const std::string& word) {
  if (word.size() < 5 || is_listed(singular(word))) return {word};
  if (is_a("after_initial", word.substr(1))) return {word.substr(1)};
  for (std::size_t cut = 3; cut + 2 <= word.size(); ++cut) {
    const std::string front = word.substr(0, cut);
    const std::string back = word.substr(cut);
    if (is_listed(singular(front)) && (back.size() > 2 ? is_listed(singular(back)) : is_a("short_ending", back))) {
      return {front, back};
    }
  }
  return {word};
}

// What an abbreviation stands for between these neighbours, either of which may be empty.
std::string written_out(std::string_view before, const std::string& word, std::string_view after) {
  for (const std::string& key : {cat(before, '+', word), cat(word, '>', after), cat(word, after.empty() ? ">" : ">*"),
                                 cat(before.empty() ? "+" : "*+", word), word}) {
    if (is_a("short", key)) return paired_with("short", key);
  }
  return word;
}

Words spoken_words(const Words& written) {
  Words pieces;
  for (const std::string& word : written) pieces.append_range(parted(word));
  Words spoken;
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    const std::string after = at + 1 < pieces.size() ? pieces[at + 1] : "";
    spoken.append_range(split(written_out(at > 0 ? pieces[at - 1] : "", pieces[at], after), ' '));
  }
  return spoken;
}

// "unitprice" gives unit, price.
void add_word(Words& words, const std::string& word) {
  for (const std::string& suffix : words_of("suffix")) {
    if (word.size() >= suffix.size() + 3 && word.ends_with(suffix) && !is_a("whole", word)) {
      words.push_back(singular(word.substr(0, word.size() - suffix.size())));
      words.push_back(suffix);
      return;
    }
  }
  words.push_back(singular(word));
}

ColumnName read_column_name(const Words& written) {
  ColumnName name{.spoken = spoken_words(written)};
  for (const std::string& word : name.spoken) name.meaning.push_back(singular(word));
  for (const std::string& word : written) add_word(name.words, word);
  name.stem = name.words;
  if (name.words.empty()) return name;
  name.plural = singular(written.back()) != written.back();
  if (!name.plural && (ends_in_a("identifier", name.words) || ends_in_a("serial", name.words))) {
    name.ending = ends_in_a("identifier", name.words) ? ColumnName::Ending::identifier : ColumnName::Ending::serial;
    name.stem.pop_back();
  } else if (name.words.front() == "id" || name.words.front() == "fk") {
    name.ending = ColumnName::Ending::identifier;
    name.stem.erase(name.stem.begin());
  }
  return name;
}

// The signs that name_words drops, as words.
Words written_words(std::string_view name) {
  const bool counts = name.starts_with('#') && name.size() > 1 && name[1] == ' ';
  const bool numbers = name.ends_with('#') && name.size() > 1;
  return name_words(cat(counts ? "number " : "", replace_all(name, "%", " percent "), numbers ? " number" : ""));
}

// "Revenue/User" and "Cost / conv.", but not "Profit/Loss", "Goals/Assists", "Year/Month" or "Total w/o tax".
bool has_dividing_slash(std::string_view name) {
  const std::size_t slash = name.find('/');
  if (slash == std::string_view::npos) return false;
  const Words above = name_words(name.substr(0, slash));
  const Words below = name_words(name.substr(slash));
  if (above.empty() || below.empty() || above.back().size() < 2 || is_digit(above.back()[0])) return false;
  const std::string top = singular(above.back());
  const std::string bottom = singular(below.front());
  if (is_a("period", above.back()) || ends_in_a("identifier", below) || ends_in_a("serial", below)) return false;
  return !(is_a("alternative", top) && is_a("alternative", bottom)) && (top == above.back() || bottom == below.front());
}

}  // namespace

const Words& words_of(std::string_view word_class) { return class_named(word_class).listed; }

bool is_a(std::string_view word_class, std::string_view word) { return class_named(word_class).pairs.contains(word); }

std::string paired_with(std::string_view word_class, std::string_view word) {
  const auto& pairs = class_named(word_class).pairs;
  const auto found = pairs.find(word);
  return found == pairs.end() ? "" : replace_all(found->second, "_", " ");
}

bool only_of(std::string_view word_class, const Words& words) { return without(word_class, words).empty(); }

Words without(std::string_view word_class, Words words) {
  std::erase_if(words, [&](const std::string& word) { return is_a(word_class, word); });
  return words;
}

Words singular_words(std::string_view text) {
  Words words = name_words(text);
  for (std::string& word : words) word = singular(word);
  return words;
}

bool ColumnName::says(std::string_view word) const { return std::ranges::contains(meaning, word); }

bool ColumnName::says_plural(std::string_view word) const { return says(word) && !std::ranges::contains(spoken, word); }

ColumnName column_name(std::string_view name) { return read_column_name(written_words(name)); }

bool has_a(std::string_view word_class, const Words& words) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_a(word_class, word); });
}

bool ends_in_a(std::string_view word_class, const Words& words) {
  return !words.empty() && is_a(word_class, words.back());
}

Words table_subject(std::string_view table) {
  const Words words = singular_words(table);
  Words telling = without("table_noise", words);
  while (telling.size() > 1 && ends_in_a("file_noise", telling)) telling.pop_back();
  return telling.empty() ? words : telling;
}

std::vector<ColumnName> column_names(const db::TableInfo& table) {
  std::vector<Words> written;
  for (const db::ColumnInfo& column : table.columns) {
    const bool is_ratio = is_number(column.type) && has_dividing_slash(column.name);
    written.push_back(written_words(is_ratio ? replace_all(column.name, "/", " per ") : column.name));
  }
  const bool prefixed = written.size() >= 3 && std::ranges::all_of(written, [&](const Words& words) {
                          return words.size() > 1 && words[0].size() <= 3 && words[0] == written[0][0];
                        });
  std::vector<ColumnName> names;
  for (Words& words : written) {
    if (prefixed) words.erase(words.begin());
    names.push_back(read_column_name(words));
  }
  return names;
}

bool same_words(const Words& a, const Words& b) {
  return !a.empty() && !b.empty() && a[0][0] == b[0][0] && join(a, "") == join(b, "");
}

bool ends_with_words(const Words& words, const Words& end) {
  return !end.empty() && words.size() > end.size() && std::equal(end.rbegin(), end.rend(), words.rbegin());
}

bool abbreviates(const Words& stem, const Words& subject) {
  if (stem.size() != 1 || subject.size() != 1) return false;
  const std::string_view brief = stem[0];
  const std::string_view whole = subject[0];
  if (brief.size() < 3 || brief.size() > 4 || whole.size() < brief.size() + 2) return false;
  return whole.starts_with(brief) || (whole.starts_with(brief.substr(0, 3)) && whole.back() == brief.back());
}

}  // namespace martlet::profile
