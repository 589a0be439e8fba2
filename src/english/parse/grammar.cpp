// The constructs in their order: each may build on those before it.
#include "english/parse/grammar.h"

#include <algorithm>
#include <array>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {

void compose(Chart& chart) {
  constexpr std::array constructs{add_numbers,      add_persons,     add_attributes, add_states,       add_flags,
                                  add_worth,        add_date_parts,  add_durations,  add_calculations, add_bare_figures,
                                  add_counts,       add_trade_verbs, add_aggregates, add_ratios,       add_comparisons,
                                  add_text_matches, add_presence,    add_matches,    add_periods,      add_subquestions,
                                  add_quantifiers,  add_groupings,   add_sorts,      add_extremes,     add_shares,
                                  add_changes,      add_windows,     add_outputs,    add_inclusions,   add_glue};
  for (const auto add : constructs) add(chart);
}

bool assemble(Draft& draft) {
  const auto build = [](Draft& same) { return same.is_grouped() ? build_summary(same) : build_listing(same); };
  using Stage = bool (*)(Draft&);
  constexpr std::array<Stage, 26> stages{take_opening_period, take_set_operations, take_subquestions,
                                         take_output_clause,  take_spans,          take_functions,
                                         take_date_choice,    take_inclusions,     take_groupings,
                                         take_wanted,         take_tallies,        take_implied_figure,
                                         take_differences,    take_contrasts,      take_extremes,
                                         take_sorts,          take_thresholds,     build,
                                         take_shares,         take_changes,        take_windows,
                                         take_recency,        take_periods,        take_conditions,
                                         take_things,         take_columns};
  return std::ranges::all_of(stages, [&](Stage stage) { return stage(draft); }) &&
         std::ranges::all_of(draft.pieces, &Piece::used);
}

std::optional<BoundQuestion> assemble_nested(Draft& outer, std::vector<Piece> pieces) {
  for (Piece& piece : pieces) piece.used = piece.in_output = false;
  Draft inner(outer.attempt, std::move(pieces));
  return assemble(inner) ? std::optional(std::move(inner.question)) : std::nullopt;
}

Phrase marker(const Wording::Found& words, Mark mark, std::string_view how) {
  Phrase phrase{.kind = Kind::marker, .first = words.first, .last = words.last, .how = how, .mark = mark};
  phrase.evidence.note(how, words.text);
  return phrase;
}

void add_markers(Chart& chart, const Wording& wording, Mark mark, std::string_view how, double cost) {
  for (const Wording::Found& words : wording.in(chart.tokens)) {
    Phrase phrase = marker(words, mark, how);
    phrase.evidence.cost = cost;
    chart.add(std::move(phrase));
  }
}

}  // namespace martlet::english
