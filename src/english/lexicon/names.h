// The mart's names as one caller may say them, indexed by their words. Names that the caller is denied are here, so
// that they can be refused; hidden ones are not. Immutable, and may be shared between threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "english/lexicon/schema.h"
#include "english/lexicon/tokens.h"
#include "english/lexicon/wordnet.h"

namespace martlet::english {

// What a name stands for.
struct Referent {
  enum class Kind : std::uint8_t { table, role, field, metric, segment, ambiguity };
  Kind kind = Kind::table;
  TableId table = 0;
  std::size_t id = 0;  // of the metric, segment or ambiguity, or of a role's join
  Field field;
  bind::Access access = bind::Access::visible;
};

// How a word of a question meets a word of a name, the closest first.
enum class Match : std::uint8_t {
  same,
  form,         // another form: "paid" and "payment"
  abbreviated,  // the name has only its start: "population" and "pop"
  usual,        // by the synonyms of business English
  wider,        // a more general word: "category" for a type, "customer" for a guest
  derived,
  attribute,
  typo,
  synonym,
  kin,
};
std::string_view name_of(Match match);

struct NameWord {
  // What is lost if a question leaves the word out.
  enum class Part : std::uint8_t {
    joint,      // nothing: "of", "is", "tbl"
    owner,      // the name of its own table
    tail,       // a customary end: "code", "at", "cents"
    key,        // "id"
    modifier,   // "billing" in "billing country"
    operator_,  // "average", "per", "last": without it, the name means something else
    head,       // "country"
  };
  std::string text;
  std::string stem;
  Part part = Part::modifier;
};

struct Name {
  std::uint32_t referent = 0;
  std::vector<NameWord> words;
  bool usual = false;  // no name of the mart's, but what people also say for one
  bool wider = false;  // and say for other things too
};

// A word of a name that a word of a question may stand for.
struct WordHit {
  std::uint32_t name = 0;
  std::uint8_t word = 0;
  Match match = Match::same;
};

class Names {
 public:
  static constexpr std::size_t longest_name = 24;  // in words

  Names(const Schema& schema, const WordNet& wordnet);

  [[nodiscard]] const Name& name(std::uint32_t index) const { return names_[index]; }
  [[nodiscard]] const Referent& referent(const Name& name) const { return referents_[name.referent]; }
  // Sorted by name, with one hit, the closest, for each word of a name. `loosely` lets WordNet's relatives in.
  [[nodiscard]] std::vector<WordHit> hits(const Token& token, bool loosely) const;
  // The fields of a table with the first word of a topic that any of them has.
  [[nodiscard]] std::vector<Field> about(TableId table, std::span<const std::string_view> topic) const;
  [[nodiscard]] std::vector<Field> about(TableId table, std::string_view topic) const;
  // The words of names that one which is not English may be a typo for.
  [[nodiscard]] std::vector<std::string> words_near(std::string_view word) const;
  // A denied name that a word is about, though it does not name it: "gmail" is about an email column.
  [[nodiscard]] const Referent* denied_by_hint(const Token& token) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Place {
    std::uint32_t name = 0;
    std::uint8_t word = 0;
  };
  using Index = std::unordered_map<std::string, std::vector<Place>>;

  void add_table(TableId table);
  void add_named(const mart::Named& thing, const Referent& referent);
  void add_name(std::string_view text, bool usual);  // for the last referent
  void add_words(const std::vector<std::string>& texts, bool usual);
  void add_usual_names(const Name& name);
  void add_other_spellings(const Name& name);
  void add_shorter_names(const Name& name);
  [[nodiscard]] std::vector<std::string> words_of(std::string_view name, TableId table) const;

  const Schema& schema_;
  const WordNet& wordnet_;
  std::vector<Referent> referents_;
  std::vector<Name> names_;
  std::vector<std::vector<std::uint32_t>> field_names_;  // by table
  Index by_stem_;
  Index by_root_;
  Index by_start_;
  Index abbreviations_;
  std::unordered_map<std::string, std::string> spellings_;  // of each stem
  std::unordered_map<std::string, std::uint32_t> hints_;    // a root, and a denied referent
};

// Whether two words differ by no more than a typo would.
bool is_typo_for(std::string_view typed, std::string_view word);

}  // namespace martlet::english
