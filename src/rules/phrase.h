// The unit that the grammar works on. Each stage rewrites a list of phrases into fewer and larger ones, and whatever
// no stage takes is a reason not to answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "rules/lexicon.h"
#include "rules/numbers.h"
#include "rules/periods.h"
#include "tools/answer.h"

namespace martlet::rules {

// Why a question is not answered.
struct Doubt {
  tools::Outcome outcome = tools::Outcome::refused;
  std::string message;
  std::string reason;
  std::vector<std::string> missing;
  std::vector<std::string> options;
  std::optional<Extent> about;  // the words that an option replaces; without it, an option is added at the end
  Json form;                    // where the question was understood, and still has no answer
};
template <class T>
using OrDoubt = std::expected<T, Doubt>;
using Done = OrDoubt<void>;

std::unexpected<Doubt> refuse(std::string_view reason, std::string message);
std::unexpected<Doubt> ask_back(std::string missing, std::string message, std::vector<std::string> options,
                                std::optional<Extent> about = {});

struct Bound {
  query::Comparison op = query::Comparison::equal;
  std::variant<Value, query::MeasurePointer> other;
};

struct Phrase {
  enum class Kind : std::uint8_t {
    end,  // past either end of the list
    // From scanning:
    cue,
    number,
    period,
    literal,  // text to be taken as it is
    unknown,
    name,  // with its senses, and perhaps a cue that is spelled the same
    // From choosing among senses:
    table,
    field,
    role,
    condition,
    figure,
    // From comparing a figure:
    test,
  };
  Kind kind = Kind::end;
  std::size_t first = 0;  // tokens, up to and without `last`
  std::size_t last = 0;
  Form form = Form::plain;  // of its last word

  CueEntry cue;
  std::optional<Unit> unit;  // if the word is one
  Amount amount;
  std::optional<PeriodMatch> when;
  Senses senses;

  TableId table = 0;           // of a table, field, role, condition, figure or test
  std::optional<Field> field;  // of a field or a role; what a condition tests; the date that a period follows
  std::optional<Filter> filter;
  std::vector<Filter> parts;  // of a condition that is a list: "France and Germany"
  std::optional<Measure> measure;
  std::vector<Bound> bounds;             // of a test, in stored units
  std::optional<query::Function> outer;  // "average" in "average revenue", which waits for its "per"
  std::optional<Field> counted;          // what a count counts: rows, as an Entity, or a field's values
  Cue lead = Cue::nothing;               // the preposition before a noun; the word that joins a list
  bool implied = false;                  // a table that was not itself named
  bool names_a_row = false;              // a condition on a label or a key
  bool bare = false;                     // a condition that is a value alone, without its column's name

  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool is(Cue other) const { return kind == Kind::cue && cue.cue == other; }
  [[nodiscard]] bool is_any(std::initializer_list<Cue> cues) const;
  [[nodiscard]] bool is_any(std::initializer_list<Kind> kinds) const;
  [[nodiscard]] bool is_extreme() const { return is_any({Cue::most, Cue::least, Cue::fewest}); }
  [[nodiscard]] bool is_verb() const { return form >= Form::past; }
  [[nodiscard]] bool has_sense(Sense::Kind of) const;
  // A phrase of another kind in the same place.
  [[nodiscard]] Phrase as(Kind other) const { return {.kind = other, .first = first, .last = last, .form = form}; }
};

// A list in which any index may be read, so that rules need not guard their look-ahead and look-behind.
class Phrases : public std::vector<Phrase> {
 public:
  using vector::vector;

  [[nodiscard]] const Phrase& peek(std::size_t at) const;
  // The first index from `at` on (or back) that is none of these.
  [[nodiscard]] std::size_t skip(std::size_t at, std::initializer_list<Cue> cues,
                                 std::initializer_list<Phrase::Kind> kinds = {}) const;
  [[nodiscard]] std::size_t skip_back(std::size_t at, std::initializer_list<Cue> cues,
                                      std::initializer_list<Phrase::Kind> kinds = {}) const;
  [[nodiscard]] bool has(Cue cue) const;
  [[nodiscard]] bool has(Phrase::Kind kind) const;

  void remove(std::size_t from, std::size_t count = 1);
  Phrases take(std::size_t from, std::size_t to);
  // Puts one phrase in the place of those from `from` to `to`, both included, and gives it all their words.
  void merge(std::size_t from, std::size_t to, Phrase whole);
};

// What every stage needs to know of the question.
struct Scene {
  const Terrain& terrain;
  const Lexicon& lexicon;
  std::string_view question;
  Tokens tokens;
  std::optional<TableId> anchor;         // the table that nearness is measured from
  std::vector<std::string> remarks;      // for the reading: corrections, and choices that the words left open
  std::vector<TableId> partly_searched;  // for a name that was not found

  [[nodiscard]] const mart::Mart& mart() const { return terrain.mart(); }
  [[nodiscard]] std::span<const Token> tokens_of(const Phrase& phrase) const;
  [[nodiscard]] Extent extent_of(const Phrase& phrase) const;
  [[nodiscard]] std::string typed(const Phrase& phrase) const;
  [[nodiscard]] std::string said(const Phrase& phrase) const;  // as typed, in quotes, for a message
  [[nodiscard]] std::string text(const Phrase& phrase) const { return text_of(tokens_of(phrase)); }
  [[nodiscard]] std::string_view word_before(const Phrase& phrase) const;
  [[nodiscard]] bool mentions(std::string_view topic) const;

  [[nodiscard]] std::unexpected<Doubt> unplaced(const Phrase& phrase) const;
  [[nodiscard]] std::unexpected<Doubt> denied(const Phrase& phrase) const;
};

}  // namespace martlet::rules
