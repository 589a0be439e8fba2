// Reads:    "how much higher is the average price in Leeds than in York", "direct vs agency bookings".
// Must not: "sales in 2025 vs 2024", which compares periods; "Leeds vs York", which is a row each.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

// The figure over the rows that meet a condition, which is then used.
MeasurePointer figure_where(Draft& draft, const Measure& figure, Piece& condition) {
  const auto filters = filters_for(draft, draft.schema.table_of(figure), std::array{&condition});
  if (!filters || filters->empty()) return nullptr;
  Measure some = figure;
  some.filters.append_range(*filters);
  return shared(std::move(some));
}

bool subtract_values(Draft& draft, Piece& change, Piece& first, Piece& second) {
  const MeasurePointer whole = draft.figures[0].measure;
  MeasurePointer more = figure_where(draft, *whole, first);
  MeasurePointer less = figure_where(draft, *whole, second);
  if (!more || !less) return false;
  if (change->topic == "fall") std::swap(more, less);
  change.used = true;
  Measure difference{Measure::Arithmetic{Measure::Arithmetic::Op::subtract, more, less}};
  difference.name = "difference";
  draft.figures[0].measure = shared(std::move(difference));
  return true;
}

// Conditions that are no values of one column get a figure each.
bool set_side_by_side(Draft& draft, Piece& first, Piece& second) {
  if (draft.figures.empty()) {
    const TableId table = draft.shown.size() == 1 && draft.shown[0].piece->is(Kind::thing)
                              ? *(*draft.shown[0].piece)->table
                              : *first->table;
    if (draft.shown.size() > 1 || (!draft.shown.empty() && !draft.shown[0].piece->is(Kind::thing))) return false;
    draft.shown.clear();
    draft.figures.push_back({.piece = &first, .measure = how_many(draft.chart, table)});
  }
  const Wanted whole = draft.figures[0];
  draft.figures = {{.piece = whole.piece, .measure = figure_where(draft, *whole.measure, first)},
                   {.piece = &second, .measure = figure_where(draft, *whole.measure, second)}};
  second.follow(Glue::and_);
  draft.evidence.note("versus", "two conditions");
  return draft.figures[0].measure && draft.figures[1].measure;
}

}  // namespace

bool take_differences(Draft& draft) {
  Piece* versus = draft.find(Mark::versus);
  if (versus == nullptr || versus == draft.pieces.data() || versus == &draft.pieces.back() ||
      draft.figures.size() > 1 || draft.unused(Kind::period).size() > 1)
    return true;
  Piece& second = *(versus + 1);
  // "How much more do men earn than women".
  const auto rival = std::find_if(draft.pieces.data(), versus, [&](const Piece& piece) {
    return second->how == "value" && piece->how == "value" && piece->fields == second->fields &&
           *piece->filter != *second->filter;
  });
  Piece& first = rival != versus && draft.find(Mark::change) != nullptr ? *rival : *(versus - 1);
  if (!first.is(Kind::condition) || !second.is(Kind::condition) || first.used || second.used) return true;
  const bool of_one_column = first->fields == second->fields && (first->how == "value" || first->how == "match");
  Piece* change = draft.find(Mark::change);
  if (of_one_column && (change == nullptr || draft.chart.word((*versus)->first) != "than")) return true;
  versus->used = true;
  if (change == nullptr && first->how == "flag" && first->fields == second->fields) {
    first.used = second.used = true;
    draft.groupings.push_back({&first, first->field()});
    return !draft.figures.empty();
  }
  if (change == nullptr) return set_side_by_side(draft, first, second);
  return !draft.figures.empty() && subtract_values(draft, *change, first, second);
}

}  // namespace martlet::english
