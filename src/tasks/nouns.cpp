#include "tasks/nouns.h"

#include <algorithm>

#include "base/text.h"
#include "english/lexicon/words.h"
#include "language/inflection.h"
#include "platform/files.h"
#include "query/describe/names.h"

namespace martlet::tasks {
namespace {

// The word that takes the plural: the last, or the one before a preposition or a participle.
std::size_t head_of(const Words& words) {
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (listed("after a head", words[i]) && (i + 1 < words.size() || words[i - 1].ends_with('s'))) return i - 1;
  }
  return words.size() - 1;
}

std::string inflected(std::string_view phrase, bool to_plural) {
  Words words = split(phrase, ' ');
  if (words.empty()) return "";
  std::string& head = words[head_of(words)];
  head = to_plural ? language::plural(language::singular(head)) : language::singular(head);
  return join(words, " ");
}

std::string key_of(std::string_view name) { return singular(query::plain_words(name)); }

}  // namespace

std::string singular(std::string_view words) { return inflected(words, false); }
std::string plural(std::string_view words) { return inflected(words, true); }

bool is_plural(std::string_view words) {
  if (listed("one figure", words.substr(0, words.find(' ')))) return false;
  return (singular(words) != words || listed("taken as plural", words)) && plural(words) == words;
}

std::string with_article(std::string_view words) {
  if (words.empty() || is_plural(words)) return std::string(words);
  const bool vowel = std::string_view("aeiou").contains(words.front());
  const auto opens = [&](const std::string& start) { return words.starts_with(start); };
  return cat(vowel != std::ranges::any_of(phrases("other article"), opens) ? "an " : "a ", words);
}

std::string row_noun(std::string_view table) {
  Words words = split(query::plain_words(table), ' ');
  if (words.size() > 1 && listed("table prefix", words.front())) words.erase(words.begin());
  const std::string name = join(words, " ");
  const bool countable = !words.empty() && !listed("uncountable", words.back()) && !listed("verb", words.front()) &&
                         !name.ends_with("ted") && !name.ends_with("led") && !is_digit(name.back());
  return countable ? singular(name) : name + " record";
}

std::string qualified(std::string_view name, std::string_view row) {
  if (row.ends_with(" record")) row = row.substr(0, row.rfind(' '));
  return cat(' ', name, ' ').contains(cat(' ', row, ' ')) ? std::string(name) : cat(row, ' ', name);
}

Nouns::Nouns(const mart::Mart& mart) {
  for (const mart::Table& table : mart.tables) {
    add(table);
    for (const mart::Column& column : table.columns) {
      if (column.hidden) continue;
      add(column);
      for (const mart::ListedValue& value : column.values) note(cat(value.text, ' ', join(value.synonyms, " ")));
    }
  }
  for (const auto& metric : mart.metrics) add(metric);
  for (const auto& dimension : mart.dimensions) add(dimension);
  for (const auto& segment : mart.segments) add(segment);
  for (const auto& ambiguity : mart.ambiguous) add(ambiguity);
  for (const auto& verified : mart.verified) note(verified.question);
  note(cat(mart.name, ' ', mart.description));
  if (!mart.documents.empty()) note_documents(mart.documents, 0);
}

void Nouns::add(const mart::Named& thing) {
  std::set<std::string> keys{key_of(thing.name)};
  for (const std::string& synonym : thing.synonyms) keys.insert(key_of(synonym));
  for (const std::string& key : keys) {
    ++bearers_[key];
    note(key);
  }
  note(thing.description);
}

void Nouns::note(std::string_view text) {
  for (const std::string& word : name_words(text)) roots_.insert(english::words::root(word));
}

void Nouns::note_documents(const std::string& folder, int depth) {
  constexpr int deepest = 4;  // a link may lead back to its own folder
  for (const std::string& path : list_folder(folder).value_or(Words())) {
    if (is_folder(path) && depth < deepest) note_documents(path, depth + 1);
    if (path.ends_with(".md")) note(read_file(path).value_or(""));
  }
}

Words Nouns::of(const mart::Named& thing) const {
  Words names{query::plain_words(thing.name)};
  for (const std::string& synonym : thing.synonyms) {
    if (bearers(synonym) != 1 || key_of(synonym) == key_of(thing.name) || listed("no singular", synonym)) continue;
    names.push_back(synonym == upper(synonym) ? one_line(synonym) : query::plain_words(synonym));  // "AOV"
  }
  return names;
}

std::size_t Nouns::bearers(std::string_view words) const {
  const auto found = bearers_.find(key_of(words));
  return found == bearers_.end() ? 0 : found->second;
}

bool Nouns::mentions(std::string_view words) const {
  return std::ranges::any_of(name_words(words),
                             [&](const std::string& word) { return roots_.contains(english::words::root(word)); });
}

}  // namespace martlet::tasks
