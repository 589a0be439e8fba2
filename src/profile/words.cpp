// Splits names into singular words, and looks them up in the word lists.
#include "profile/words.h"

#include <algorithm>
#include <cassert>
#include <map>

#include "base/text.h"
#include "profile/data.h"

namespace martlet::profile {
namespace {

using Lists = std::map<std::string, Words, std::less<>>;

Lists read_lists() {
  Lists lists;
  for (const std::string& line : split(data::words_txt(), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t colon = line.find(':');
    lists[line.substr(0, colon)].append_range(split(trim(line.substr(colon + 1)), ' '));
  }
  return lists;
}

const Words& words_of(std::string_view word_class) {
  static const Lists lists = read_lists();
  const auto found = lists.find(word_class);
  assert(found != lists.end());
  return found->second;
}

std::string singular(std::string word) {
  if (word.size() < 3) return word;
  for (const std::string& pair : words_of("irregular")) {
    if (pair.starts_with(word) && pair[word.size()] == '=') return pair.substr(word.size() + 1);
  }
  const auto ends = [&](auto... endings) { return (word.ends_with(endings) || ...); };
  if (!ends("s") || ends("ss", "us", "is")) return word;
  if (ends("ies")) return cat(word.substr(0, word.size() - 3), 'y');
  const bool added_es = ends("sses", "xes", "ches", "shes", "uses", "oes") && !ends("ouses", "auses", "shoes");
  word.resize(word.size() - (added_es ? 2 : 1));
  return word;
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
  ColumnName name;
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

}  // namespace

bool is_a(std::string_view word_class, std::string_view word) {
  return std::ranges::contains(words_of(word_class), word);
}

bool has_a(std::string_view word_class, const Words& words) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_a(word_class, word); });
}

bool ends_in_a(std::string_view word_class, const Words& words) {
  return !words.empty() && is_a(word_class, words.back());
}

Words table_subject(std::string_view table) {
  Words words = name_words(table);
  for (std::string& word : words) word = singular(word);
  Words telling = words;
  std::erase_if(telling, [](const std::string& word) { return is_a("table_noise", word); });
  return telling.empty() ? words : telling;
}

std::vector<ColumnName> column_names(const db::TableInfo& table) {
  std::vector<Words> written;
  for (const db::ColumnInfo& column : table.columns) written.push_back(name_words(column.name));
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
