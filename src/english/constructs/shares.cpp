// Reads:    "what share of revenue comes from Imaging", "each channel's share of revenue", "what percent of women
// survived". Must not: "what percent of women survived", as the part of the survivors who are women.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

using query::Term;

const Wording share_words(
    "(as a |as |)(share|shares|proportion|portion|fraction|percent|percentage|percentages|%|per cent)"
    "( of (the |that year 's |that month 's |)(total|whole)|)|"
    "contribution|mix|how likely|(chance|likelihood) of");
const Meanings<bool> scales_of_share{
    {"(from |between |on a scale of |)0 (to |and |)100( %|)|out of 100|as a (percentage|percent)", true},
    {"(from |between |on a scale of |)0 (to |and |)1|as (a |)(fraction|fractions|decimal|ratio|proportion)( of 1|)",
     false}};

// In "of paid invoices were paid late", the first "paid" only describes its noun.
bool is_predicate(const Draft& draft, const Piece& piece) {
  if (piece.after(Glue::be) || piece.after(Glue::verb) || piece.after(Glue::light_verb) || piece.after(Glue::have))
    return true;
  const bool after_a_noun = &piece != draft.pieces.data() && piece.glues == 0 && (&piece - 1)->phrase->plural &&
                            piece.is(Kind::condition) && piece->how != "comparison";
  return after_a_noun || (piece->verb && !piece.is(Kind::figure) && piece.last_glue != Glue::of);
}

// The conditions that make the part; the rest hold for the whole too.
std::vector<Piece*> part_of(Draft& draft, const Piece& word) {
  std::vector<Piece*> all = restricting_pieces(draft, 0, draft.pieces.size());
  std::erase_if(all, [&](const Piece* piece) { return piece->is(Kind::thing) && (*piece)->table == draft.base; });
  std::vector<std::pair<std::vector<Piece*>, std::string_view>> choices;
  const auto add = [&](auto&& pieces, std::string_view where) {
    std::vector<Piece*> some(pieces.begin(), pieces.end());
    if (some.size() > 1 || where != "after the verb")
      std::erase_if(some, [](const Piece* piece) { return piece->is(Kind::period); });
    if (!some.empty() && !std::ranges::contains(choices, some, [](const auto& choice) { return choice.first; }))
      choices.emplace_back(some, where);
  };
  const auto after_word = std::ranges::find_if(all, [&](const Piece* piece) { return piece > &word; });
  add(std::ranges::subrange(
          std::find_if(after_word, all.end(), [&](const Piece* piece) { return is_predicate(draft, *piece); }),
          all.end()),
      "after the verb");
  if (draft.question.groups.empty() || !choices.empty()) {
    add(std::ranges::subrange(all.begin(), after_word), "before the word");
    const auto last =
        std::find_if(all.rbegin(), all.rend(), [](const Piece* piece) { return piece->is(Kind::condition); });
    if (last != all.rend()) add(std::span(&*last, 1), "last");
  }
  // "The share of bad loans by grade" is more often each grade's rate than its part of all the bad ones.
  const bool describes_the_rows = choices.empty() && after_word != all.end() && (*after_word)->is(Kind::condition) &&
                                  (*after_word)->last_glue != Glue::in && (*after_word)->last_glue != Glue::for_ &&
                                  is_row_count(draft.question.measures[0]);
  if (describes_the_rows) {
    const bool a_rate = !draft.either();
    draft.evidence.pay(a_rate ? 0 : 1.5, "share", "in each group", yes_or_no(a_rate));
    if (a_rate) return {*after_word};
  }
  // "The highest share without insurance".
  if (choices.empty() && after_word != all.end() && (*after_word)->is(Mark::negation)) return {after_word, all.end()};
  if (choices.empty()) return {};
  const std::size_t pick = draft.choose(choices.size());
  draft.evidence.pay(pick == 0 ? 0 : 3.5, "share", choices[pick].second, small_number(pick));
  return choices[pick].first;
}

// With two groups, the total is that of the one after "within each", or of the period, or of an opening "for each".
std::vector<std::size_t> totals_within(Draft& draft) {
  const auto& groups = draft.question.groups;
  if (groups.size() < 2) return {};
  std::vector<std::pair<int, std::size_t>> ranked;
  for (const auto& [piece, term] : draft.terms) {
    const auto* group = std::get_if<Term::OfGroup>(&term.of);
    if (group == nullptr || !piece->is(Kind::grouping)) continue;
    const std::string_view first = draft.chart.word(
        (*piece)->first -
        (piece->last_glue == Glue::in || piece->last_glue == Glue::of || piece->last_glue == Glue::for_ ? 1 : 0));
    const int strength = first == "within" || first == "in" || first == "of" ? 3
                         : groups[group->index].grain                        ? 2
                         : first == "for" && draft.index_of(*piece) == 0     ? 1
                                                                             : 0;
    if (strength > 0) ranked.emplace_back(strength, group->index);
  }
  if (!ranked.empty()) return {std::ranges::max(ranked).second};
  const bool all_by =
      std::ranges::all_of(draft.groupings, [](const Wanted& group) { return (*group.piece)->how == "by"; });
  const std::size_t pick = all_by && draft.shown.empty() ? 0 : draft.choose(groups.size() + 1);
  return pick == 0 ? std::vector<std::size_t>() : std::vector{pick - 1};
}

}  // namespace

void add_shares(Chart& chart) {
  add_markers(chart, share_words, Mark::share, "share", 0.3);
  for (const Wording::Found& words : scales_of_share.in(chart.tokens)) {
    Phrase phrase = marker(words, Mark::scale, "scale");
    phrase.count = scales_of_share[words] ? 100 : 1;
    chart.add(std::move(phrase));
  }
}

bool take_shares(Draft& draft) {
  Piece* word = draft.find(Mark::share);
  if (word == nullptr || draft.find(Mark::change) != nullptr) return true;
  word->used = true;
  BoundQuestion& question = draft.question;
  if (question.measures.empty()) return false;
  const Measure whole = question.measures[0];
  const std::vector<Piece*> part = part_of(draft, *word);
  Measure share = whole;
  share.filters.clear();
  if (!part.empty()) {
    auto filters = filters_for(draft, draft.base, part);
    if (!filters || filters->empty()) return false;
    Measure some = whole;
    some.filters.append_range(*filters);
    share.kind = Measure::Arithmetic{Measure::Arithmetic::Op::divide, shared(std::move(some)), shared(whole)};
    if (is_row_count(whole) && whole.filters.empty()) share.kind = Measure::Rate{draft.base, *std::move(filters)};
  } else if (question.measures.size() == 2 && draft.figures.size() == 2 && draft.figures[0].piece < word &&
             draft.figures[1].piece > word) {
    share.kind = Measure::Arithmetic{Measure::Arithmetic::Op::divide, shared(whole), shared(question.measures[1])};
  } else if (!question.groups.empty()) {
    share.kind = Measure::ShareOfTotal{shared(whole), totals_within(draft)};
  } else {
    return false;
  }
  share.name = "share";
  const Piece* scale = draft.take(Mark::scale);
  share.times_100 = scale != nullptr && (*scale)->count == 100;
  while (draft.take(Mark::scale) != nullptr) draft.evidence.note("scale", "said again");
  const bool keeps_figure = word->after(Glue::and_) && !word->in_output && draft.figures[0].piece < word;
  put_in_place_of_figures(draft, *word, share, keeps_figure);
  const Term term = draft.terms.back().second;
  while (const Piece* again = draft.take(Mark::share)) draft.terms.emplace_back(again, term);
  return true;
}

void put_in_place_of_figures(Draft& draft, const Piece& word, const Measure& measure, bool keep_figures) {
  BoundQuestion& question = draft.question;
  const auto is_figure = [](const auto& term) { return std::holds_alternative<Term::OfMeasure>(term.second.of); };
  if (!keep_figures)
    std::erase_if(draft.terms, [&](const auto& term) { return is_figure(term) && !term.first->in_output; });
  if (std::ranges::none_of(draft.terms, is_figure) && question.measures.size() == 1) question.measures.clear();
  const Term term{Term::OfMeasure{draft.add_measure(measure)}};
  for (query::Order& order : question.order) {
    if (std::holds_alternative<Term::OfMeasure>(order.term.of)) order.term = term;
  }
  draft.terms.emplace_back(&word, term);
}

}  // namespace martlet::english
