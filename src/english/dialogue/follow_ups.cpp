// "And in 2025?", "by month", "compared to last year", "and the month before?": a fragment edits the last question's
// form. Each part takes the place of the one of its kind, or with "also" is added, and the rest stays.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"
#include "english/dialogue/understanding.h"
#include "query/calendar.h"
#include "query/tables.h"
#include "query/validate.h"

namespace martlet::english {
namespace {

using query::Term;

const Wording ties(
    "and|(what|how) about|now|same( thing|)|but|ok|okay|then|instead|only|just|make (it|that)|try|also|too|add|plus|as "
    "well|please|.|,");
const Wording adding("also|too|then|add|plus|as well");
const Wording question_words("which|who|what|when|where|how|list|show|find|count|give");
const Meanings<int> shifts{
    {"(the |)((period|year|quarter|month|week|day|one) before( that|)|(previous|prior) "
     "(period|year|quarter|month|week|day))",
     -1},
    {"(the |)((period|year|quarter|month|week|day|one) after( that|)|following (period|year|quarter|month|week|day))",
     1}};
const Wording comparing("(compared|compare|compare it|compare that|how does that compare) (to|with)|vs|versus|against");
const Wording a_year_back(
    "(the |)same (period|time|month|quarter|week) (last year|a year ago)|a year (earlier|ago|before)");

Period moved(const Period& period, Duration step, int count) {
  const auto move = [&](std::optional<Date> day) {
    return day ? std::optional(query::stepped(*day, step, count)) : day;
  };
  return {move(period.start), move(period.end)};
}

Duration length_of(const Period& period) {
  if (period.start->day() != 1 || period.end->day() != 1) return {0, period.end->days - period.start->days};
  return {(period.end->year() - period.start->year()) * 12 + period.end->month() - period.start->month(), 0};
}

bool is_closed(const std::optional<Period>& period) { return period && period->start && period->end; }

void clear_periods(BoundQuestion& question) {
  std::vector<Measure> figures;
  for (Measure& measure : question.measures) {
    measure.period.reset();
    if (!std::ranges::contains(figures, measure)) figures.push_back(measure);
  }
  if (figures.size() != question.measures.size()) question.columns.clear();
  question.measures = std::move(figures);
  std::erase_if(question.order, [&](const query::Order& order) {
    const auto* figure = std::get_if<Term::OfMeasure>(&order.term.of);
    return figure != nullptr && figure->index >= question.measures.size();
  });
}

std::optional<Period> period_of(const BoundQuestion& question) {
  return question.period || question.measures.empty() ? question.period : question.measures[0].period;
}

// Both sides get a column. A longer period beside a shorter one means the same span in it.
std::optional<BoundQuestion> beside(BoundQuestion question, Period other, const Listener& listener) {
  if (question.measures.empty() || !is_closed(other)) return std::nullopt;
  Period own = period_of(question).value_or(moved(other, length_of(other), 1));
  if (!own.end) own.end = listener.today.plus_days(1);
  if (!own.start || own == other) return std::nullopt;
  if (length_of(other).months == 12 && own.end->days - own.start->days < 360)
    other = moved(own, {12, 0}, other.start->year() - own.start->year());
  if (own == other) other = moved(own, {12, 0}, -1);
  clear_periods(question);
  question.columns.clear();
  if (std::ranges::any_of(question.groups, [](const query::Group& group) { return group.grain.has_value(); })) {
    if (other != moved(own, {12, 0}, -1)) return std::nullopt;
    question.period = own;
    for (const Measure& measure : std::vector(question.measures))
      question.measures.push_back({Measure::Previous{shared(measure), TimeGrain::year}});
    return question;
  }
  question.period.reset();
  for (Measure measure : std::vector(question.measures)) {
    measure.period = other;
    question.measures.push_back(std::move(measure));
  }
  for (Measure& measure : std::span(question.measures).first(question.measures.size() / 2)) measure.period = own;
  return question;
}

// A period that is told from the last question's own.
std::optional<Period> relative_period(const Tokens& words, const BoundQuestion& last) {
  const auto own = period_of(last);
  if (!is_closed(own)) return std::nullopt;
  const auto whole = [&](const Wording::Found& found) { return found.last == words.size(); };
  if (std::ranges::any_of(a_year_back.at(words, 0), whole)) return moved(*own, {12, 0}, -1);
  for (const Wording::Found& found : shifts.at(words, 0)) {
    if (!whole(found)) continue;
    const Duration step = found.text.contains("year") ? Duration{12, 0} : length_of(*own);
    const bool same_unit =
        found.text.contains("period") || found.text.contains("one") || found.text.contains("year") ||
        (found.text.contains("month") && step.months == 1) || (found.text.contains("quarter") && step.months == 3) ||
        (found.text.contains("week") && step.days == 7) || (found.text.contains("day") && step.days == 1);
    if (same_unit) return moved(*own, step, shifts[found]);
  }
  return std::nullopt;
}

class Edit {
 public:
  Edit(Draft& draft, BoundQuestion last, bool adds) : draft_(draft), question_(std::move(last)), adds_(adds) {}

  std::optional<BoundQuestion> apply(const Listener& listener, bool compares) {
    take_figures();
    draft_.base = question_.listing            ? *question_.listing
                  : question_.measures.empty() ? 0
                                               : draft_.schema.table_of(question_.measures[0]);
    draft_.tables = {draft_.base};
    if (!take_groups() || !take_ranking()) return std::nullopt;
    const std::vector<Piece*> periods = draft_.unused(Kind::period);
    if (periods.size() > 1 || (compares && periods.empty())) return std::nullopt;
    for (Piece* period : periods) period->used = true;
    if (!take_filters() || !std::ranges::all_of(draft_.pieces, &Piece::used)) return std::nullopt;
    if (periods.empty()) return question_;
    const Phrase& period = *periods[0]->phrase;
    if (const auto column = period.fields.empty() ? std::nullopt : column_of(period.field())) question_.time = column;
    if (compares) return beside(question_, period.when->whole.period, listener);
    clear_periods(question_);
    question_.period = period.when->whole.period;
    return question_;
  }

 private:
  void take_figures() {
    const std::vector<Piece*> figures = draft_.unused(Kind::figure);
    if (figures.empty()) return;
    std::vector<std::optional<Period>> sides;
    for (const Measure& measure : question_.measures) {
      if (!std::ranges::contains(sides, measure.period)) sides.push_back(measure.period);
    }
    if (sides.empty()) sides.emplace_back();
    if (!adds_) question_.measures.clear();
    if (question_.listing)
      question_ = {.filters = question_.filters, .period = question_.period, .time = question_.time};
    for (Piece* figure : figures) {
      figure->used = true;
      for (const auto& side : sides) {
        question_.measures.push_back(*(*figure)->measure);
        question_.measures.back().period = side;
      }
    }
    question_.columns.clear();
    for (query::Order& order : adds_ ? std::span<query::Order>() : std::span(question_.order)) {
      if (std::holds_alternative<Term::OfMeasure>(order.term.of)) order.term = {Term::OfMeasure{0}};
    }
  }

  bool take_groups() {
    const std::vector<Piece*> groups = draft_.unused(Kind::grouping);
    if (groups.empty()) return true;
    if (question_.listing)
      question_ = {.measures = {*count_of(draft_.base)},
                   .filters = question_.filters,
                   .period = question_.period,
                   .time = question_.time};
    question_.columns.clear();
    if (!adds_) {
      question_.groups.clear();
      question_.limit_per.clear();
      std::erase_if(question_.order,
                    [](const query::Order& order) { return !std::holds_alternative<Term::OfMeasure>(order.term.of); });
    }
    for (Piece* piece : groups) {
      piece->used = true;
      const auto field = (*piece)->fields.empty() ? std::nullopt : draft_.reach(draft_.base, (*piece)->field());
      if (!field && !(*piece)->grain) return false;
      if ((*piece)->grain && !adds_) {
        question_.order.clear();
        question_.limit.reset();
      }
      question_.groups.push_back({field, (*piece)->grain});
    }
    return true;
  }

  bool take_ranking() {
    const auto key_of = [&](const Phrase& phrase) -> std::optional<Term> {
      if (phrase.measure && !question_.listing) {
        if (question_.limit && question_.measures.size() == 1 && !adds_) question_.measures.clear();
        if (!std::ranges::contains(question_.measures, *phrase.measure)) question_.measures.push_back(*phrase.measure);
        return Term{Term::OfMeasure{static_cast<std::size_t>(std::ranges::find(question_.measures, *phrase.measure) -
                                                             question_.measures.begin())}};
      }
      if (!phrase.fields.empty()) return Term{phrase.field()};
      if (!question_.order.empty()) return question_.order[0].term;
      return question_.measures.empty() || question_.groups.empty() ? std::nullopt
                                                                    : std::optional(Term{Term::OfMeasure{0}});
    };
    for (Piece& piece : draft_.pieces) {
      if (!piece.is(Kind::extreme) && !piece.is(Kind::sort) && !piece.is(Mark::direction)) continue;
      piece.used = true;
      const auto key = key_of(*piece.phrase);
      if (!key || (piece->how == "by" && !question_.limit)) return false;
      const bool usual =
          question_.order.empty() ? std::holds_alternative<Term::OfMeasure>(key->of) : question_.order[0].descending;
      question_.order = {{*key, piece->descending.value_or(usual)}};
      if (piece.is(Kind::extreme)) question_.limit = piece->count.value_or(question_.limit.value_or(1));
    }
    return true;
  }

  bool take_filters() {
    std::vector<Piece*> pieces = restricting_pieces(draft_, 0, draft_.pieces.size());
    if (std::ranges::any_of(pieces, [](const Piece* piece) { return piece->is(Kind::thing); }) &&
        std::ranges::none_of(pieces, [](const Piece* piece) { return piece->is(Kind::condition); }))
      return false;
    const auto filters = filters_for(draft_, draft_.base, pieces);
    if (!filters) return false;
    for (const Filter& filter : *filters) {
      const auto fields = query::fields_of(filter, draft_.mart);
      const auto old = std::ranges::find_if(
          question_.filters, [&](const Filter& other) { return query::fields_of(other, draft_.mart) == fields; });
      if (old != question_.filters.end()) draft_.evidence.cost -= 1;
      if (old == question_.filters.end() || std::holds_alternative<Filter::InSegment>(filter.test)) {
        question_.filters.push_back(filter);
      } else {
        *old = adds_ && !filter.negated && !old->negated ? Filter{Filter::AnyOf{{*old, filter}}} : filter;
      }
    }
    return true;
  }

  Draft& draft_;
  BoundQuestion question_;
  bool adds_;
};

// Takes words of a wording off both ends. Says whether there were any at the start.
bool strip(Tokens& tokens, const Wording& wording, bool from_the_end) {
  bool found = false;
  for (auto words = wording.at(tokens, 0); !words.empty(); words = wording.at(tokens, 0)) {
    tokens.erase(tokens.begin(),
                 tokens.begin() + static_cast<std::ptrdiff_t>(std::ranges::max(words, {}, &Wording::Found::last).last));
    found = true;
  }
  while (from_the_end && !tokens.empty() &&
         (wording.has(tokens.back()) || tokens.back().text == "well" || tokens.back().text == "as"))
    tokens.pop_back();
  return found;
}

}  // namespace

std::optional<BoundQuestion> amended(const Listener& listener, const BoundQuestion& last, std::string_view line,
                                     bool replies) {
  constexpr std::size_t longest_fragment = 14;  // in tokens
  Tokens tokens = tokenize(line);
  const bool adds = !adding.in(tokens).empty();
  const bool tied = strip(tokens, ties, true);
  const bool compares = strip(tokens, comparing, false);
  if (tokens.empty() || tokens.size() > longest_fragment || (question_words.has(tokens[0]) && !tied))
    return std::nullopt;
  if (const auto period = relative_period(tokens, last)) {
    if (compares) return beside(last, *period, listener);
    BoundQuestion question = last;
    clear_periods(question);
    question.period = period;
    return question;
  }
  const auto lattice =
      lattice_of(line, std::move(tokens), listener.lexicon, listener.values, listener.weights, listener.today);
  if (!lattice) return std::nullopt;
  std::optional<BoundQuestion> best;
  double best_score = 0;
  std::unordered_map<std::size_t, std::vector<Route>> routes;
  const std::vector<Cover> covers = best_covers(*lattice->chart, Effort().covers);
  for (const Cover& cover : covers) {
    const auto unsure = [](const Phrase* phrase) {
      return phrase->glue == Glue::unknown || phrase->glue == Glue::verb || !phrase->doubt.empty() || phrase->denied;
    };
    const auto is_a_head = [](const Piece& piece) {
      return piece.is(Kind::figure) || piece.is(Kind::thing) || piece.is(Kind::attribute) || piece.is(Mark::tally);
    };
    // A line with a figure or a thing of its own is a new question, unless it is tied to the last.
    const bool has_head = std::ranges::any_of(cover.pieces, is_a_head);
    if (&cover == covers.data() && has_head && !tied && !replies && !compares && !adds) return std::nullopt;
    if (cover.score < covers[0].score - 4) break;
    if (cover.pieces.empty() || std::ranges::any_of(cover.phrases, unsure)) continue;
    Attempt attempt{*lattice->chart, routes};
    Draft draft(attempt, cover.pieces);
    auto question = Edit(draft, last, adds).apply(listener, compares);
    const double score = cover.score + listener.weights.rank(attempt.evidence);
    if (!question || (best && score <= best_score) || !query::validate(*question, draft.mart)) continue;
    best = std::move(question);
    best_score = score;
  }
  return best;
}

}  // namespace martlet::english
