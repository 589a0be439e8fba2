// Every meaning of every stretch of one question. The constructs add to it, and nothing is ever taken out but the least
// likely of many meanings of the same words.
#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "english/lexicon/join_paths.h"
#include "english/parse/phrase.h"
#include "english/parse/wording.h"

namespace martlet::english {

// What the reader knows before it is asked, for one caller. Immutable, and may be shared between threads.
struct Lexicon {
  Lexicon(const policy::Policy& policy, const WordNet& dictionary)
      : wordnet(dictionary), schema(policy), names(schema, dictionary), paths(policy) {}

  const WordNet& wordnet;
  Schema schema;
  Names names;
  JoinPaths paths;
};

using Phrases = std::vector<const Phrase*>;

class Chart {
 public:
  static constexpr std::size_t most_meanings = 7;  // of one kind, for the same words

  Chart(const Lexicon& known, const Weights& fitted, std::string_view question, Tokens words, Date date);

  const Lexicon& lexicon;
  const Schema& schema;
  const mart::Mart& mart;
  const Weights& weights;
  const std::string_view text;
  const Tokens tokens;
  const Date today;

  // It takes in the words of its parts, and their doubts.
  void add(Phrase phrase);
  // The same for a phrase that is only to be a part of others.
  const Phrase* keep(Phrase phrase);
  // A new phrase that is like `part`, and is made from it.
  static Phrase like(const Phrase& part);

  // These give copies, so that a construct may add phrases while it goes through them.
  [[nodiscard]] Phrases all(Kind kind) const;
  [[nodiscard]] const Phrases& starting_at(std::size_t first) const { return starting_[first]; }
  // Those that start at `at` or end there, or would but for articles and the words of `over`.
  [[nodiscard]] Phrases after(std::size_t at, std::initializer_list<Kind> kinds, const Wording* over = nullptr) const;
  [[nodiscard]] Phrases before(std::size_t at, std::initializer_list<Kind> kinds, const Wording* over = nullptr) const;
  [[nodiscard]] std::size_t skip_forward(std::size_t at, const Wording* over = nullptr) const;
  [[nodiscard]] std::size_t skip_back(std::size_t at, const Wording* over = nullptr) const;

  [[nodiscard]] std::string_view word(std::size_t at) const;  // empty outside the question
  [[nodiscard]] std::string_view typed(std::size_t first, std::size_t last) const;
  [[nodiscard]] bool says(const Wording& wording) const { return !wording.in(tokens).empty(); }
  [[nodiscard]] bool says(const Wording& wording, std::size_t first, std::size_t last) const;

  // The tables that the question seems to be about, whose columns an adjective or a number may mean; the nearest first.
  [[nodiscard]] std::vector<TableId> tables_near(std::size_t at) const;
  // Says how the question speaks of a table, for a phrase that means one of its columns without naming the table.
  void note_table(Phrase& phrase, TableId table, std::string_view what) const;

  struct Mention {
    std::size_t first = 0;
    std::size_t last = 0;
    TableId table = 0;
    enum class By : std::uint8_t { name, loose_name, value, column } by = By::name;
  };
  std::vector<Mention> mentions;

 private:
  void take_in_parts(Phrase& phrase) const;

  std::deque<Phrase> phrases_;
  std::vector<Phrases> starting_;
  std::vector<Phrases> ending_;
};

// Helpers for the constructs.
MeasurePointer shared(Measure measure);
std::shared_ptr<const Filter> shared(Filter filter);
using query::derived;
Filter negation_of(Filter filter);
Filter all_of(std::vector<Filter> filters);
MeasurePointer count_of(TableId table);
bool is_row_count(const Measure& measure);

}  // namespace martlet::english
