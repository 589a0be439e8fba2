// The mart's names as one caller may say them. Names that the caller is denied are here, so that they can be refused;
// hidden ones are not. Immutable, and may be shared between threads.
#pragma once

#include <set>
#include <span>
#include <string>
#include <unordered_map>

#include "rules/terrain.h"

namespace martlet::rules {

class Lexicon {
 public:
  static constexpr std::size_t longest_name = 8;  // in words

  explicit Lexicon(const Terrain& terrain);

  // What these words name, all of them together.
  [[nodiscard]] Senses find(std::span<const Token> words) const;
  [[nodiscard]] Senses find(std::string_view phrase) const { return find(tokenize(phrase)); }
  // A denied name that this wording is about, though it does not name it: "gmail" is about an email column.
  [[nodiscard]] const Sense* denied_by_hint(std::span<const Token> words) const;
  [[nodiscard]] const std::set<std::string>& words() const { return words_; }  // of all names
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  void add_table(TableId table);
  void add_column(ColumnId column);
  void add_role(mart::JoinId join);
  void add_named(const mart::Named& thing, const Sense& sense);
  void add_shortened(const Tokens& name, Sense sense);
  void add_partial(std::span<const Token> name, Sense sense);
  void add(std::span<const Token> words, const Sense& sense);
  void add_hints(const Tokens& name, const Sense& sense);
  void add_general_synonyms();

  const Terrain& terrain_;
  std::unordered_map<std::string, Senses> by_stems_;
  std::unordered_map<std::string, Senses> by_roots_;
  std::unordered_map<std::string, Sense> hints_;  // by roots
  std::set<std::string> words_;
  std::size_t bytes_ = 0;
};

}  // namespace martlet::rules
