// A question's main clause, sorted by the part that each phrase plays, and the steps from there to a BoundQuestion.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "rules/clauses.h"

namespace martlet::rules {

struct Ranking {
  Phrase word;  // "top", "most", "cheapest"; or the "by" of "customers by revenue"
  bool descending = true;
  std::optional<std::size_t> count;
  bool unlimited = false;
  std::optional<Phrase> by;  // a figure, or a field of the things ranked
};

struct Draft {
  Phrases words;  // the whole clause, for what stands beside what
  Phrases figures;
  Phrases tests;
  Phrases conditions;
  Phrases periods;
  Phrases groups;                 // tables, fields and grains, each with the word that asked for it as its `lead`
  Phrases nouns;                  // those that no word has given a part yet
  std::optional<Phrase> subject;  // what is listed, ranked or tested
  Phrases shown;                  // fields asked for by name
  std::optional<TableId> listed;  // where there is no figure: the table whose rows are the answer
  std::optional<Ranking> rank;
  std::optional<Phrase> share;
  std::optional<Phrase> change;
  std::optional<Phrase> step;  // "year on year", "the period before"
  Notes notes;

  [[nodiscard]] bool has(Cue cue) const { return words.has(cue); }
  [[nodiscard]] std::size_t index_of(const Phrase& phrase) const;  // in `words`
  [[nodiscard]] const Phrase& before(const Phrase& phrase) const;  // past the conditions that qualify it
  [[nodiscard]] const Phrase& after(const Phrase& phrase) const;
  [[nodiscard]] bool has_between(const Phrase& left, const Phrase& right, std::initializer_list<Cue> cues) const;
  [[nodiscard]] bool is_listing() const;
  // The figures that the answer rests on: those asked for, ranked by or tested.
  [[nodiscard]] std::vector<const Phrase*> all_figures() const;
};

// A query, and what each of its measures is for, so that a "return" clause can pick among them.
struct Plan {
  enum class Role : std::uint8_t { plain, of_period, share, change };
  struct Column {
    Role role = Role::plain;
    Phrase words;
  };
  query::BoundQuestion query;
  std::vector<Column> measures;  // in step with the query's
  std::optional<std::size_t> subject_group;

  std::size_t add(Measure measure, Role role, Phrase words);  // gives its index
};

// The steps, in order.
OrDoubt<Draft> gather(const Scene& scene, Phrases phrases, Notes notes);
// Finds the subject, turns bare nouns into figures where the question has none, and settles what a ranking is by.
Done cast_roles(Scene& scene, Draft& draft);
// "With no orders", "who bought Tea": what is said of rows below the subject becomes one condition on it.
Done link_tables(Scene& scene, Draft& draft);
OrDoubt<Plan> assemble(Scene& scene, Draft& draft);

// Parts of `assemble`.
Done place_periods(Scene& scene, Draft& draft, Plan& plan);  // leaves in the draft those that are to be compared
Done add_share(const Scene& scene, Draft& draft, Plan& plan);
Done add_comparison(Scene& scene, Draft& draft, Plan& plan);
query::Group group_of(const Scene& scene, const Phrase& noun);
Measure change_between(const Phrase& word, const Measure& later, const Measure& earlier);
bool has_time_group(const query::BoundQuestion& query);

}  // namespace martlet::rules
