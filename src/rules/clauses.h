// Parts a question into what it asks, the columns that it wants back, their order, and its remarks on the answer's
// form.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "rules/phrase.h"

namespace martlet::rules {

struct SortKey {
  Phrases words;  // none for the question's own figure, or for what `topic` says
  std::optional<bool> descending;
  std::string_view topic;  // "time", "label", or an adjective's
  Phrase place;            // the words that asked for it
};

// Each is checked against the finished query, so that none is passed over where it would change the answer.
struct Notes {
  std::optional<bool> times_100;
  bool lists_columns = false;  // there is a "return" clause
  bool one_figure = false;
  bool include_empty = false;
  bool all_time = false;
  bool at_least_once = false;
  std::optional<Phrase> minor_units;
  std::optional<Phrase> unit;      // "in minutes"
  std::optional<Phrase> currency;  // one that is no value of a column
  bool currency_of_output = false;
  std::optional<Phrase> counted;    // "count each visit once"
  std::optional<Phrase> active;     // "only days with sales": the days…
  std::optional<Phrase> active_by;  // …and the sales
};

struct Clauses {
  Phrases main;
  std::vector<Phrases> output;
  std::vector<SortKey> sort;
  Notes notes;
};

Clauses split_clauses(const Scene& scene, Phrases phrases);
// The first step of that: takes the remarks out.
Notes take_notes(const Scene& scene, Phrases& phrases);

}  // namespace martlet::rules
