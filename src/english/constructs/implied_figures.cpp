// Reads:    "Texas vs California", "breakdown by source", "what share are web orders": of rows, or of the one figure
//           that a series holds.
// Must not: "the city of each shop", as a count; "the distribution of price", as one total.
#include <algorithm>

#include "base/text.h"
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

MeasurePointer money_moved(const Chart& chart, TableId table) {
  const auto is_a_ledger = [](const std::string& word) { return words::in_topic("ledger", word); };
  const std::vector<Phrase> income = figures_about(chart, "income");
  return !income.empty() && income[0].table == table && !income[0].denied &&
                 std::ranges::any_of(name_words(chart.mart.tables[table].name), is_a_ledger)
             ? income[0].measure
             : nullptr;
}

TableId dated_rows_of(Draft& draft, TableId table) {
  const auto is_timed = [](const Piece& piece) { return piece.is(Kind::period) || piece->grain.has_value(); };
  if (draft.mart.tables[table].time || std::ranges::none_of(draft.pieces, is_timed) || draft.names(table) ||
      !draft.schema.columns_about(table, "dated").empty())
    return table;
  std::vector<TableId> below;
  for (const Step step : draft.chart.lexicon.paths.steps_from(table)) {
    const TableId child = step.destination(draft.mart);
    if (step.down && draft.mart.tables[child].time && draft.schema.columns_about(child, "quantity").empty() &&
        draft.schema.policy().table_access(child) == bind::Access::visible)
      below.push_back(child);
  }
  return below.empty() ? table : below[draft.choose(below.size())];
}

bool take_implied_figure(Draft& draft) {
  const Piece* word = draft.find(Mark::share);
  if (const Piece* spread = draft.take(Mark::distribution)) {
    static const Wording of_values("distribution|histogram");
    if (!draft.figures.empty() && draft.groupings.empty() && draft.shown.empty() && draft.chart.says(of_values))
      return false;
    word = spread;
  }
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
  // "Tesco vs Aldi" on a statement may be the money or the visits.
  MeasurePointer figure = how_many(draft.chart, dated_rows_of(draft, table));
  if (const auto money = any->is(Kind::thing) ? nullptr : money_moved(draft.chart, table)) {
    draft.attempt.doubt = "metric_definition";
    if (!draft.either()) figure = money;
  }
  draft.figures.push_back({.piece = word, .measure = figure});
  return true;
}

}  // namespace martlet::english
