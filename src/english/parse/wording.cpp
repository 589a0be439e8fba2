#include "english/parse/wording.h"

#include <set>

#include "base/text.h"
#include "english/lexicon/names.h"

namespace martlet::english {
namespace {

// Reads alternatives up to a closing bracket or the end.
std::vector<std::string> expanded(std::string_view& pattern) {
  std::vector<std::string> done;
  std::vector<std::string> open(1);
  while (!pattern.empty()) {
    const char letter = pattern.front();
    pattern.remove_prefix(1);
    if (letter == ')') break;
    if (letter == '|') {
      done.append_range(std::exchange(open, std::vector<std::string>(1)));
    } else if (letter == '(') {
      const std::vector<std::string> endings = expanded(pattern);
      for (const std::string& start : std::exchange(open, {})) {
        for (const std::string& ending : endings) open.push_back(start + ending);
      }
    } else {
      for (std::string& start : open) start += letter;
    }
  }
  done.append_range(open);
  return done;
}

}  // namespace

std::vector<const Wording*>& Wording::all() {
  static std::vector<const Wording*> wordings;
  return wordings;
}

void Wording::add(std::string_view alternatives, std::size_t group) {
  if (patterns_.empty()) all().push_back(this);
  patterns_.emplace_back(alternatives, group);
}

const Wording::Index& Wording::index() const {
  std::call_once(indexed_, [&] {
    for (auto [pattern, group] : patterns_) {
      for (std::string& text : expanded(pattern)) {
        std::vector<std::string> words = split(text, ' ');
        index_.longest = std::max(index_.longest, words.size());
        index_.by_first_word[words.front()].push_back({std::move(text), words, group});
      }
    }
  });
  return index_;
}

std::vector<Wording::Found> Wording::at(std::span<const Token> tokens, std::size_t first) const {
  std::vector<Found> found;
  const auto& entries = index().by_first_word;
  const auto starting = first < tokens.size() ? entries.find(tokens[first].text) : entries.end();
  if (starting == entries.end()) return found;
  const auto spells = [](const std::string& word, const Token& token) {
    return token.kind != Token::Kind::quoted && token.text == word;
  };
  for (const Entry& entry : starting->second) {
    const std::size_t last = first + entry.words.size();
    if (last <= tokens.size() && std::ranges::equal(entry.words, tokens.subspan(first, last - first), spells))
      found.push_back({first, last, entry.group, entry.text});
  }
  return found;
}

std::vector<Wording::Found> Wording::in(std::span<const Token> tokens) const {
  std::vector<Found> found;
  for (std::size_t first = 0; first < tokens.size(); ++first) found.append_range(at(tokens, first));
  return found;
}

bool Wording::has(const Token& token) const { return !at({&token, 1}, 0).empty(); }

bool Wording::ends_at(std::span<const Token> tokens, std::size_t last) const {
  for (std::size_t first = last - std::min(last, index().longest); first < last; ++first) {
    if (std::ranges::contains(at(tokens, first), last, &Found::last)) return true;
  }
  return false;
}

const std::set<std::string, std::less<>>& Wording::all_words() {
  static const auto words = [] {
    std::set<std::string, std::less<>> found;
    for (const Wording* wording : all()) {
      for (const auto& [first, entries] : wording->index().by_first_word) {
        for (const Entry& entry : entries) found.insert_range(entry.words);
      }
    }
    return found;
  }();
  return words;
}

}  // namespace martlet::english
