// Reads:    "Texas vs California", "breakdown by source", "what share are web orders": of rows, or of the one figure
//           that a series holds.
// Must not: "the city of each shop", as a count.
#include <algorithm>

#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "query/default_measure.h"

namespace martlet::english {

MeasurePointer implied_figure(const Chart& chart, TableId table) {
  const auto column = sole_figure_of(chart.schema, table);
  const auto measure = column && chart.schema.access_of({*column}) == bind::Access::visible
                           ? query::default_measure({*column}, chart.mart)
                           : std::nullopt;
  return measure ? shared(*measure) : nullptr;
}

MeasurePointer how_many(const Chart& chart, TableId table) {
  const MeasurePointer figure = implied_figure(chart, table);
  return figure ? figure : count_of(table);
}

bool take_implied_figure(Draft& draft) {
  const Piece* word = draft.find(Mark::share);
  if (const Piece* spread = draft.take(Mark::distribution)) word = spread;
  if (!draft.figures.empty() || (word != nullptr && draft.find(Mark::change) != nullptr)) return true;
  const auto noun = std::ranges::find_if(draft.pieces, [&](const Piece& piece) {
    return word != nullptr && &piece > word && piece.is(Kind::thing) && !piece->verb;
  });
  const auto any = noun != draft.pieces.end() ? noun : std::ranges::find_if(draft.pieces, [](const Piece& piece) {
    return piece->table.has_value();
  });
  if (any == draft.pieces.end()) return word == nullptr;
  const TableId table = *(*any)->table;
  if (word == nullptr) {
    const auto has_a_figure = [](const Piece& piece) {
      return piece.is(Kind::threshold) || piece.is(Kind::extreme) || piece.is(Kind::sort) ||
             piece.is(Mark::all_columns);
    };
    const auto compares = std::ranges::find_if(draft.pieces, [](const Piece& piece) {
      return piece.is(Mark::versus) || piece.is(Mark::change) || piece.is(Mark::step);
    });
    word = compares != draft.pieces.end() ? &*compares : draft.groupings.empty() ? nullptr : draft.groupings[0].piece;
    const bool restricted = draft.find(Kind::condition) != nullptr;
    const bool of_a_series = implied_figure(draft.chart, table) != nullptr;
    if (word == nullptr || !draft.shown.empty() || std::ranges::any_of(draft.pieces, has_a_figure) ||
        (!restricted && !of_a_series))
      return true;
    draft.evidence.pay(of_a_series ? 1 : 2, "implied figure", of_a_series ? "of a series" : "a count", (*word)->role());
  } else if (any->is(Kind::thing)) {
    any->used = true;
    std::erase_if(draft.shown, [&](const Wanted& wanted) { return wanted.piece == &*any; });
  }
  draft.figures.push_back({.piece = word, .measure = how_many(draft.chart, table)});
  return true;
}

}  // namespace martlet::english
