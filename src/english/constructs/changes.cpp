// Reads:    "revenue 2024 vs 2025", "growth from 2024 to 2025", "month over month growth", "Imaging vs Vaccines".
// Must not: "revenue from March to May", which is one period.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"
#include "query/calendar.h"

namespace martlet::english {
namespace {

using query::Term;
using Op = Measure::Arithmetic::Op;

const Wording contrasts(
    "versus|vs|v|against|compared (to|with)|relative to|compare|comparing|comparison( of|)|compares|side by "
    "side|separately|"
    "(one|a) row each");
const Wording of_each("(of|for) each");
const Wording than_word("than");
const Wording combining("combined|in total|altogether|together|added together|as a whole");
const Meanings<std::string_view> change_words{
    {"change|changed|changes|difference|differ|delta|(absolute|net) (change|difference)|how much (more|higher)",
     "change"},
    {"increase|increased|rise|rose|risen|gain|gained|jump|jumped|(went|go|gone) up|up( or "
     "down|)|improved|grow|grew|grown|growing",
     "rise"},
    {"growth( rate|)|rate of (growth|change)|relative change", "growth"},
    {"drop|dropped|decrease|decreased|decline|declined|fall|fell|fallen|(went|go|gone) down|down|shrank|shrink|dip|how "
     "much (less|lower)",
     "fall"}};
const Meanings<TimeGrain> step_words{{"day (over|on) day|dod", TimeGrain::day},
                                     {"week (over|on) week|wow|w / w", TimeGrain::week},
                                     {"month (over|on) month|mom|m / m", TimeGrain::month},
                                     {"quarter (over|on) quarter|qoq|q / q", TimeGrain::quarter},
                                     {"year (over|on) year|yoy|y / y", TimeGrain::year}};
const Meanings<std::string_view> comparatives{{"higher|more|better", "rise"}, {"lower|less|fewer|worse", "fall"}};
const Wording extent_words("(size|magnitude|amount|extent) of (the|that|this|its|their)");
const Wording whether("is|are|was|were|did|has|have");
const Wording minus_words("minus|less");
const Wording year_earlier(
    "same (period|time|month|quarter|week|day) (last year|a year (ago|earlier|before)|the year before)|a year "
    "(earlier|before)");
const Wording one_earlier(
    "(previous|prior) (period|year|quarter|month|week|day)|(period|year|quarter|month|week|day) before");

// "The month before", "the same period last year": a period that is told from the one said before it.
void add_relative_periods(Chart& chart, const Wording& wording, bool by_a_year) {
  for (const Wording::Found& words : wording.in(chart.tokens)) {
    const Phrase* anchor = nullptr;
    for (const Phrase* period : chart.all(Kind::period)) {
      if (period->last <= words.first && period->how.empty() && (anchor == nullptr || period->last > anchor->last))
        anchor = period;
    }
    if (anchor == nullptr || !anchor->when->whole.period.start || !anchor->when->whole.period.end) continue;
    const Stretch& later = anchor->when->whole;
    const auto back = [&](Date day) {
      if (by_a_year || words.text.starts_with("year")) return day.plus_months(-12);
      return later.grain ? query::stepped(day, *later.grain, -1)
                         : day.plus_days(later.period.start->days - later.period.end->days);
    };
    Phrase phrase{.kind = Kind::period, .first = words.first, .last = words.last, .how = "relative"};
    phrase.when =
        std::make_shared<const PeriodMatch>(Stretch{{back(*later.period.start), back(*later.period.end)}, later.grain});
    phrase.evidence.pay(-0.5, "period", "relative");
    chart.add(std::move(phrase));
  }
}

Measure in_period(Measure measure, const Period& period) {
  measure.period = period;
  return measure;
}

struct Side {
  Piece* piece = nullptr;
  Period period;
};

std::vector<Side> sides_of(Draft& draft, bool wanted) {
  std::vector<Side> sides;
  for (Piece* piece : draft.unused(Kind::period)) {
    if (piece->in_output || is_negated(draft, *piece) || piece->after(Glue::or_)) continue;
    if (!sides.empty() && (*sides[0].piece)->fields != (*piece)->fields && !(*piece)->fields.empty()) return {};
    if (!sides.empty() && !wanted && !piece->after(Glue::and_) && !piece->after(Glue::comma) && piece->glues != 0 &&
        !(piece - 1)->is(Kind::figure))
      return {};
    sides.push_back({piece, (*piece)->when->whole.period});
  }
  if (sides.size() == 1 && wanted && (*sides[0].piece)->when->ends.size() == 2) {
    const auto& ends = (*sides[0].piece)->when->ends;
    sides = {{sides[0].piece, ends[0].period}, {sides[0].piece, ends[1].period}};
  }
  return sides;
}

// Several periods as one: "2023 and 2024 combined", or with a time group.
bool join_periods(Draft& draft, const std::vector<Side>& sides) {
  for (const Side& side : std::span(sides).subspan(1)) side.piece->follow(Glue::or_);
  std::vector<Period> periods;
  for (const Side& side : sides) periods.push_back(side.period);
  std::ranges::sort(periods, {}, &Period::start);
  const auto apart = [](const Period& one, const Period& next) { return one.end != next.start; };
  if (std::ranges::adjacent_find(periods, apart) != periods.end()) return true;
  Phrase whole = Chart::like(*sides[0].piece->phrase);
  whole.when = std::make_shared<const PeriodMatch>(Stretch{{periods.front().start, periods.back().end}});
  for (const Side& side : sides) side.piece->used = true;
  draft.replace(*sides[0].piece, std::move(whole));
  return true;
}

// The output clause may name the periods again, for their columns.
void show_sides(Draft& draft, const std::vector<Side>& sides, const std::vector<Measure>& figures, bool by_default) {
  for (const Measure& figure : figures) {
    for (const Side& side : by_default ? sides : std::vector<Side>())
      draft.terms.emplace_back(side.piece, Term{Term::OfMeasure{draft.add_measure(in_period(figure, side.period))}});
  }
  for (Piece* piece : draft.unused(Kind::period)) {
    const Period& said = (*piece)->when->whole.period;
    const auto side = std::ranges::find_if(sides, [&](const Side& one) { return one.period == said; });
    if (!piece->in_output || side == sides.end()) continue;
    piece->used = true;
    draft.terms.emplace_back(piece, Term{Term::OfMeasure{draft.add_measure(in_period(figures[0], side->period))}});
  }
}

}  // namespace

void add_changes(Chart& chart) {
  add_markers(chart, contrasts, Mark::versus, "versus", 0.3);
  for (const Wording::Found& words : than_word.in(chart.tokens)) {
    const std::size_t next = words.last + (chart.word(words.last) == "in" || chart.word(words.last) == "for" ? 1 : 0);
    const bool of_values =
        chart.word(0) == "how" && std::ranges::contains(chart.after(next, {Kind::condition}), "value", &Phrase::how);
    if (of_values || !chart.after(next, {Kind::period}).empty()) chart.add(marker(words, Mark::versus, "versus"));
  }
  for (const Wording::Found& words : of_each.in(chart.tokens)) {
    if (words.last == chart.tokens.size() || chart.tokens[words.last].kind == Token::Kind::sign ||
        chart.word(words.last) == "of")
      chart.add(marker(words, Mark::versus, "versus"));
  }
  add_markers(chart, combining, Mark::combined, "combined", 0.5);
  for (const Wording::Found& words : change_words.in(chart.tokens)) {
    Phrase phrase = marker(words, Mark::change, "change");
    phrase.topic = change_words[words];
    phrase.evidence.cost = 0.3;
    // "The size of the rise" is the rise.
    if (words.first >= 3 && extent_words.ends_at(chart.tokens, words.first)) {
      Phrase whole = phrase;
      whole.first -= 3;
      chart.add(std::move(whole));
    }
    chart.add(std::move(phrase));
  }
  for (const Wording::Found& words :
       chart.says(than_word) ? comparatives.in(chart.tokens) : std::vector<Wording::Found>()) {
    Phrase phrase = marker(words, Mark::change, "comparative");
    phrase.topic = comparatives[words];
    if (chart.word(words.last) != "than" && chart.word(words.first - 1) != "much") chart.add(std::move(phrase));
  }
  for (const Wording::Found& words : step_words.in(chart.tokens)) {
    Phrase phrase = marker(words, Mark::step, "step");
    phrase.grain = step_words[words];
    chart.add(std::move(phrase));
  }
  for (const Wording::Found& words : minus_words.in(chart.tokens)) {
    for (const Phrase* left : chart.before(words.first, {Kind::period})) {
      for (const Phrase* right : chart.after(words.last, {Kind::period})) {
        Phrase phrase = marker(words, Mark::change, "change");
        phrase.topic = left->when->whole.period.start < right->when->whole.period.start ? "fall" : "change";
        phrase.parts = {left, right};
        chart.add(std::move(phrase));
      }
    }
  }
  add_relative_periods(chart, year_earlier, true);
  add_relative_periods(chart, one_earlier, false);
}

// Values that are set against one another get a row each.
bool take_contrasts(Draft& draft) {
  const auto timed = std::ranges::count_if(
      draft.pieces, [](const Piece& piece) { return piece.is(Kind::period) && !piece.in_output; });
  const Piece* step = draft.find(Mark::step);
  const auto by_time = [](const Wanted& group) { return group.grain.has_value(); };
  if (step != nullptr && std::ranges::none_of(draft.groupings, by_time)) {
    const Piece* period = draft.find(Kind::period);
    if (period == nullptr || (*period)->when->whole.grain != (*step)->grain)
      draft.groupings.push_back({.piece = step, .grain = (*step)->grain});
  }
  if (draft.find(Mark::versus) == nullptr) return true;
  std::vector<Piece*> values = draft.unused(Kind::condition);
  std::erase_if(values, [](const Piece* piece) { return (*piece)->how != "value" && (*piece)->how != "match"; });
  for (Piece* value : values) {
    const auto same_field = [&](const Piece* other) { return other > value && (*other)->fields == (*value)->fields; };
    if ((!(*value)->count && std::ranges::none_of(values, same_field)) ||
        std::ranges::contains(draft.groupings, (*value)->field(), &Wanted::field))
      continue;
    for (Piece* other : values) {
      if (same_field(other)) other->follow(Glue::or_);
    }
    draft.groupings.push_back({value, (*value)->field()});
  }
  const bool compares = timed > 1 || draft.figures.size() > 1 || !draft.groupings.empty() || !draft.shown.empty();
  while (compares && timed < 2 && draft.take(Mark::versus) != nullptr) draft.evidence.note("versus", "no periods");
  return compares;
}

bool take_changes(Draft& draft) {
  BoundQuestion& question = draft.question;
  Piece* change = draft.take(Mark::change);
  const Piece* step = draft.take(Mark::step);
  bool contrasted = false;
  while (draft.take(Mark::versus) != nullptr) contrasted = true;
  const bool by_time =
      std::ranges::any_of(question.groups, [](const query::Group& group) { return group.grain.has_value(); });
  std::vector<Side> sides = sides_of(draft, (change != nullptr || contrasted) && !by_time);
  if (change == nullptr && step == nullptr) {
    if (sides.size() < 2) return !contrasted;
    const bool one_figure =
        draft.find(Mark::combined) != nullptr || by_time || question.listing || (draft.ranked && !contrasted);
    if (contrasted && question.listing) return false;
    if (one_figure)
      return sides[0].piece->after(Glue::both) || (question.listing && draft.either()) || join_periods(draft, sides);
  }
  if (question.measures.empty() || !question.having.empty()) return false;
  const std::vector<Measure> figures = std::exchange(question.measures, {});
  std::erase_if(draft.terms, [](const auto& term) { return std::holds_alternative<Term::OfMeasure>(term.second.of); });
  if (sides.size() == 1 && !by_time) {
    const Stretch& later = (*sides[0].piece)->when->whole;
    const auto grain = step != nullptr ? (*step)->grain : later.grain;
    if (!grain || !later.period.start || !later.period.end) return false;
    // "How much snow fell this year" and "which machine was down the most" compare nothing.
    if (change != nullptr && !contrasted && draft.chart.word((*sides[0].piece)->first - 1) != "on" &&
        ((draft.chart.word((*change)->first) == "fell" && draft.chart.word(1) == "much" &&
          draft.chart.word(2) != "did") ||
         draft.chart.word((*change)->first) == "down"))
      draft.attempt.doubt = "time_window";
    // In "up on last year", the period that is said is the one to compare with.
    const Piece& said = *sides[0].piece;
    const bool is_the_base =
        later.period.end <= draft.chart.today &&
        (draft.chart.word(said->first - 1) == "on" || (&said != draft.pieces.data() && (&said - 1)->is(Mark::versus)));
    const int way = is_the_base ? 1 : -1;
    sides.insert(sides.begin(),
                 {sides[0].piece,
                  {query::stepped(*later.period.start, *grain, way), query::stepped(*later.period.end, *grain, way)}});
  }
  const bool along_time = by_time && (change != nullptr || step != nullptr);
  if (!along_time && sides.size() < 2) {
    draft.attempt.doubt = "time_window";
    const TimeGrain grain = draft.either() ? TimeGrain::year : TimeGrain::month;
    const int back = grain == TimeGrain::month ? -1 : 0;
    sides = {{change, query::period_holding(draft.chart.today, grain, draft.mart, back - 1)},
             {change, query::period_holding(draft.chart.today, grain, draft.mart, back)}};
    if (change == nullptr || (*change)->how == "comparative") return false;
  }
  for (const Side& side : along_time ? std::vector<Side>() : sides) {
    side.piece->used = true;
    if (const auto column = (*side.piece)->fields.empty() ? std::nullopt : column_of((*side.piece)->field()))
      question.time = column;
  }
  if (change == nullptr && step == nullptr) {
    show_sides(draft, sides, figures, true);
    return true;
  }
  if (!along_time && sides.size() != 2) return false;
  const bool said_backwards = !along_time && change != nullptr && (*change)->how == "comparative" &&
                              sides[0].period.start < sides[1].period.start;
  if (!along_time) std::ranges::sort(sides, {}, [](const Side& side) { return side.period.start; });
  const Piece* percent = draft.take(Mark::share);
  const Piece* scale = draft.take(Mark::scale);
  const bool relative = change == nullptr || (*change)->topic == "growth" || percent != nullptr || scale != nullptr;
  const bool falls = change != nullptr && (*change)->topic == "fall";
  const Piece* again = nullptr;
  while (const Piece* another = draft.take(Mark::change)) again = another;
  // "A drop" is an amount, and "fell" only a direction.
  const bool by_a_verb =
      change != nullptr && (draft.chart.tokens[(*change)->first].form == Form::past || (*change)->how == "comparative");
  const bool as_drop = !relative && (again != nullptr ? (*again)->topic == "fall" : falls && !by_a_verb);
  const MeasurePointer later = shared(along_time ? figures[0] : in_period(figures[0], sides[1].period));
  const MeasurePointer earlier =
      shared(along_time ? Measure{Measure::Previous{later, step != nullptr ? (*step)->grain : std::nullopt}}
                        : in_period(figures[0], sides[0].period));
  Measure difference{
      Measure::Arithmetic{relative ? Op::growth : Op::subtract, as_drop ? earlier : later, as_drop ? later : earlier}};
  difference.name = relative ? "growth" : as_drop ? "drop" : "change";
  const bool says_percent = std::ranges::any_of(draft.pieces, [&](const Piece& piece) {
    return piece.is(Mark::share) && piece.in_output && draft.chart.word(piece->first).starts_with("percent");
  });
  difference.times_100 = scale != nullptr ? (*scale)->count == 100 : says_percent;
  // "Are sales up" and "how has it changed" are told with the figures themselves.
  const bool as_a_story = change != nullptr && !draft.ranked && (*change)->how != "comparative" &&
                          (along_time ? by_a_verb || (*change)->topic == "rise"
                                      : draft.chart.says(whether, 0, 1) && question.groups.empty()) &&
                          std::ranges::none_of(draft.pieces, &Piece::in_output);
  if (!along_time) show_sides(draft, sides, figures, as_a_story);
  if (along_time && as_a_story) draft.terms.emplace_back(change, Term{Term::OfMeasure{draft.add_measure(figures[0])}});
  const Term term{Term::OfMeasure{draft.add_measure(difference)}};
  for (query::Order& order : question.order) {
    if (std::holds_alternative<Term::OfMeasure>(order.term.of)) order = {term, order.descending != (falls != as_drop)};
  }
  // "Which brands fell" asks only for those that did.
  if (by_a_verb && !draft.ranked && !draft.shown.empty() && (falls || (*change)->topic == "rise"))
    question.having.push_back(
        {shared(difference), falls != said_backwards ? Comparison::less : Comparison::greater, Value(std::int64_t{0})});
  draft.terms.emplace_back(change != nullptr ? change : step, term);
  if (again != nullptr) draft.terms.emplace_back(again, term);
  while (draft.take(Mark::share) != nullptr || draft.take(Mark::scale) != nullptr)
    draft.evidence.note("scale", "said again");
  return figures.size() == 1;
}

}  // namespace martlet::english
