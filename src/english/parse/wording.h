// The words of a construct, written in its file as alternatives: "more than|over|above".
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "english/lexicon/tokens.h"

namespace martlet::english {

class Wording {
 public:
  // "(most|least) common" gives two alternatives, and so does "count( of|)".
  // Each is made before `main` starts, at namespace scope.
  explicit Wording(std::string_view alternatives) { add(alternatives, 0); }

  struct Found {
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t group = 0;  // which of a Meanings' entries
    std::string_view text;  // lives as long as the Wording
  };
  [[nodiscard]] std::vector<Found> at(std::span<const Token> tokens, std::size_t first) const;
  [[nodiscard]] std::vector<Found> in(std::span<const Token> tokens) const;
  [[nodiscard]] bool has(const Token& token) const;  // as an alternative of one word
  [[nodiscard]] bool ends_at(std::span<const Token> tokens, std::size_t last) const;

  static const std::set<std::string, std::less<>>& all_words();  // of every construct

 protected:
  Wording() = default;
  void add(std::string_view alternatives, std::size_t group);

 private:
  struct Entry {
    std::string text;
    std::vector<std::string> words;
    std::size_t group = 0;
  };
  struct Index {
    std::unordered_map<std::string, std::vector<Entry>> by_first_word;
    std::size_t longest = 0;
  };
  [[nodiscard]] const Index& index() const;  // made on first use, so that a command that reads no English pays nothing
  static std::vector<const Wording*>& all();

  std::vector<std::pair<std::string_view, std::size_t>> patterns_;
  mutable std::once_flag indexed_;
  mutable Index index_;
};

// Wordings that each stand for something.
template <class Meaning>
class Meanings : public Wording {
 public:
  Meanings(std::initializer_list<std::pair<std::string_view, Meaning>> entries) {
    for (const auto& [alternatives, meaning] : entries) {
      add(alternatives, meanings_.size());
      meanings_.push_back(meaning);
    }
  }
  [[nodiscard]] Meaning operator[](const Found& found) const { return meanings_[found.group]; }

 private:
  std::vector<Meaning> meanings_;
};

}  // namespace martlet::english
