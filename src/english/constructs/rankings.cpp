// Reads:    "top 5 products by revenue", "which city has the most shops", "revenue by month for the top 3 products".
// Must not: "best customers", by a figure that nobody chose.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "query/describe/names.h"

namespace martlet::english {
namespace {

const Wording in_one_row("(for|in|on|of) (a|an|one|any)");

// What a ranking is of, if the question goes on to ask about other rows: "the top 3 products".
const Piece* ranked_noun(const Draft& draft, const Piece& extreme) {
  const std::size_t at = draft.index_of(extreme);
  const auto is_noun = [](const Piece& piece) {
    return (piece.is(Kind::thing) || piece.is(Kind::attribute)) && !piece->verb;
  };
  for (std::size_t next = at + 1; next < draft.pieces.size() && draft.pieces[next].glues == 0; ++next) {
    if (is_noun(draft.pieces[next])) return &draft.pieces[next];
    if (!draft.pieces[next].is(Mark::count) && !draft.pieces[next].is(Kind::condition)) break;
  }
  for (std::size_t before = at; before-- > 0;) {
    if (is_noun(draft.pieces[before])) return &draft.pieces[before];
  }
  return nullptr;
}

bool take_key(Draft& draft, const Piece& extreme, Wanted& key) {
  if (extreme->measure) key.measure = extreme->measure;
  if (!extreme->measure && !extreme->fields.empty()) key.field = extreme->field();
  const auto by = std::ranges::find_if(draft.pieces, [](const Piece& piece) {
    return !piece.used && piece.is(Kind::sort) && (piece->how == "by" || piece->how == "rank");
  });
  if (by != draft.pieces.end() && (extreme->how != "keyed" || extreme->topic == "best" || extreme->verb)) {
    by->used = true;
    key = {.piece = &*by, .measure = (*by)->mark == Mark::tally ? implied_count(draft, *by) : (*by)->measure};
    if (!key.measure && !(*by)->fields.empty()) key.field = (*by)->field();
    draft.evidence.pay(-0.5, "extreme", "key by");
  }
  if (key.measure || key.field) return true;
  if (!draft.figures.empty() && !is_dated_word(extreme->topic) &&
      (extreme->how == "bare" || is_row_count(*draft.figures.back().measure))) {
    key.measure = std::ranges::find_if(draft.figures.rbegin(), draft.figures.rend() - 1, [](const Wanted& figure) {
                    return !figure.piece->in_output;
                  })->measure;
    // "Revenue and units by region, top 3".
    if (draft.figures.size() > 1 && extreme.after(Glue::comma) && !draft.figures[0].piece->in_output)
      key.measure = draft.figures[0].measure;
    draft.evidence.note("extreme", "key is the figure");
    return true;
  }
  if (extreme->how == "frequent" || extreme->topic == "most" || extreme->topic == "least" ||
      extreme->topic == "fewest") {
    key.measure = implied_count(draft, extreme);
    draft.evidence.pay(extreme->how == "frequent" ? 0 : 0.7, "extreme", "key is a count", extreme->how);
    return key.measure != nullptr;
  }
  const auto is_number = [&](const Wanted& wanted) {
    return wanted.field && type_name(draft.chart, *wanted.field) == "number";
  };
  if (const auto number = std::ranges::find_if(draft.shown, is_number);
      number != draft.shown.end() && !is_dated_word(extreme->topic)) {
    key.field = number->field;
    draft.evidence.pay(1.5, "extreme", "key is shown");
    return true;
  }
  // "Best customers" says nothing of how: each likely figure is offered.
  const Piece* noun = ranked_noun(draft, extreme);
  if (draft.mart.tables.size() == 1 && !is_dated_word(extreme->topic)) key.measure = implied_figure(draft.chart, 0);
  if (key.measure) {
    draft.evidence.pay(0.5, "extreme", "key is the one figure");
    return true;
  }
  const std::vector<MeasurePointer> figures =
      noun != nullptr ? likely_figures(draft.chart, *(*noun)->table) : std::vector<MeasurePointer>();
  if (figures.empty() || is_dated_word(extreme->topic)) return false;
  // With no money to rank by, the top values of a column are the commonest.
  if (extreme->topic == "top" && noun->is(Kind::attribute) && is_row_count(*figures[0]) &&
      draft.mart.tables.size() == 1 && type_name(draft.chart, (*noun)->field()) == "text" &&
      !names_people(draft.schema, (*noun)->field()) && !is_series(draft.schema, 0) &&
      (figures.size() == 1 || draft.schema.has_word((*noun)->field(), "counted_kind"))) {
    key.measure = figures[0];
    draft.evidence.pay(0.5, "extreme", "key is the one figure");
    return true;
  }
  const std::size_t pick = draft.choose(figures.size());
  key.measure = figures[pick];
  draft.evidence.cost += 1 + 0.2 * static_cast<double>(pick);
  draft.attempt.doubt = "metric_definition";
  return true;
}

// The ranking picks some rows, and the question is about others that belong to them.
bool make_condition(Draft& draft, Piece& extreme, const Piece& noun, const Ranking& ranking, std::size_t count) {
  const Field picked = noun.is(Kind::thing) ? Field{Field::Entity{*noun->table}, noun->via} : noun->field();
  BoundQuestion inner{.limit = count, .offset = extreme->offset};
  if (ranking.key.measure) {
    inner.measures = {*ranking.key.measure};
    inner.groups = {{Field{picked.target}}};
    inner.order = {{{query::Term::OfMeasure{0}}, ranking.descending}};
    inner.columns = {{query::Term::OfGroup{0}}};
  } else {
    inner.listing = draft.table_of(*ranking.key.field);
    if (!draft.schema.reaches(*inner.listing, *noun->table)) return false;
    inner.order = {{{*ranking.key.field}, ranking.descending}};
    inner.columns = {{Field{picked.target}}};
  }
  std::erase_if(draft.shown, [&](const Wanted& wanted) { return wanted.piece == &noun; });
  if (count > 1 && !draft.groupings.empty()) draft.shown.push_back({&noun, picked});
  draft.pieces[draft.index_of(noun)].used = true;
  if (!is_negated(draft, noun)) {
    draft.picks.emplace_back(picked, std::move(inner));
    return true;
  }
  const Filter among{Filter::In{picked, std::make_shared<const BoundQuestion>(std::move(inner))}};
  draft.replace(
      draft.pieces[draft.index_of(noun)],
      {.kind = Kind::condition, .how = "comparison", .table = noun->table, .via = noun->via, .filter = shared(among)});
  return true;
}

}  // namespace

std::vector<MeasurePointer> likely_figures(const Chart& chart, TableId table) {
  constexpr std::size_t most_figures = 5;
  std::vector<MeasurePointer> figures;
  const auto add = [&](const MeasurePointer& measure) {
    const bool known = std::ranges::any_of(figures, [&](const MeasurePointer& other) { return *other == *measure; });
    if (!known && figures.size() < most_figures && chart.schema.reaches(chart.schema.table_of(*measure), table))
      figures.push_back(measure);
  };
  for (const std::string_view topic : {"income", "quantity"}) {
    for (const Phrase& figure : figures_about(chart, topic)) {
      if (!figure.denied) add(figure.measure);
    }
  }
  for (const Step step : chart.lexicon.paths.steps_from(table)) {
    if (step.down && chart.schema.policy().table_access(step.destination(chart.mart)) == bind::Access::visible)
      add(count_of(step.destination(chart.mart)));
  }
  if (figures.empty() || chart.mart.tables.size() == 1) add(count_of(table));
  for (std::size_t id = 0; id < chart.mart.metrics.size() && figures.size() < most_figures; ++id) {
    if (chart.schema.policy().metric_access(id) == bind::Access::visible) add(shared(Measure{Measure::Named{id}}));
  }
  return figures;
}

bool take_extremes(Draft& draft) {
  BoundQuestion& question = draft.question;
  if (const Piece* next = draft.take(Mark::next)) {
    const auto date = std::ranges::find_if(
        draft.shown, [&](const Wanted& wanted) { return wanted.field && is_date(draft.chart, *wanted.field); });
    const auto implied = implied_by(draft.chart, "time", (*next)->first, (*next)->last);
    if (date == draft.shown.end() && implied.empty()) return false;
    const Field field = date != draft.shown.end() ? *date->field : implied[0].phrase.field();
    question.filters.push_back({Filter::During{field, {draft.chart.today, {}}}});
    draft.order.push_back({{next, field}, false});
    question.limit = draft.find(Mark::count) != nullptr ? *(*draft.take(Mark::count))->count : 1;
    return draft.ranked = true;
  }
  std::vector<Piece*> extremes = draft.unused(Kind::extreme);
  if (extremes.empty()) return true;
  std::optional<std::size_t> count;
  // "The top 3 artists with the most songs" says one ranking twice.
  if (extremes.size() == 2 && (*extremes[0])->how == "bare" && (*extremes[0])->count) {
    count = (*extremes[0])->count;
    extremes[0]->used = true;
    extremes.erase(extremes.begin());
  }
  if (extremes.size() > 1) return false;
  if (const Piece* number = draft.find(Mark::count); number != nullptr && !(*number)->plural) {
    const std::size_t next = draft.index_of(*number) + 1;
    const bool counts_a_noun = next < draft.pieces.size() && draft.pieces[next].glues == 0;
    draft.evidence.pay(counts_a_noun ? -0.5 : 3, "how many are wanted", yes_or_no(counts_a_noun));
  }
  Piece& extreme = *extremes[0];
  extreme.used = true;
  if (extreme->count) count = extreme->count;
  if (const Piece* number = count ? nullptr : draft.take(Mark::count)) count = (*number)->count;
  Ranking ranking{{.piece = &extreme}, *extreme->descending};
  if (!take_key(draft, extreme, ranking.key)) return false;

  // "Visits by doctor, top 2 by duration" ranks the doctors.
  if (extreme.after(Glue::comma) && extreme->how == "bare" && !draft.groupings.empty() && ranking.key.measure &&
      draft.shown.size() == 1 &&
      draft.shown[0].field == Field{Field::Entity{draft.schema.table_of(*ranking.key.measure)}})
    draft.shown.clear();
  const Piece* noun = ranked_noun(draft, extreme);
  // The best refund rate is the lowest.
  const auto named = ranking.key.measure ? query::display_name(*ranking.key.measure, draft.mart)
                                         : draft.schema.name_of(*ranking.key.field);
  const auto unwanted = [&](const std::string& word) {
    if (word == "time" && cat(' ', join(name_words(named), " ")).contains(" on time")) return false;
    return words::in_topic("unwanted", word) || words::in_topic("unwanted", words::root(word));
  };
  const TableId ranked =
      ranking.key.measure ? draft.schema.table_of(*ranking.key.measure) : draft.table_of(*ranking.key.field);
  const bool counts_its_rows = ranking.key.measure && *ranking.key.measure == *how_many(draft.chart, ranked);
  if ((extreme->topic == "best" || extreme->topic == "worst") &&
      std::ranges::any_of(name_words(counts_its_rows ? draft.mart.tables[ranked].name : named), unwanted))
    ranking.descending = !ranking.descending;
  // "The slowest region" is slowest on the whole, not in one of its orders.
  const auto of_a_list = [&] {
    const auto column = noun->is(Kind::attribute) ? column_of((*noun)->field()) : std::nullopt;
    return column && !draft.mart.column(*column).values.empty() && noun > &extreme;
  };
  if (noun != nullptr && (extreme->how == "adjective" || (extreme->verb && of_a_list())) && ranking.key.field &&
      draft.schema.is_amount(*ranking.key.field) && (!draft.names(draft.table_of(*ranking.key.field)) || of_a_list()) &&
      !draft.schema.is_dated(*ranking.key.field) &&
      (noun->is(Kind::thing) || type_name(draft.chart, (*noun)->field()) == "text") && !draft.either()) {
    const Function function =
        draft.schema.agg_of(*ranking.key.field) == mart::Agg::sum ? Function::sum : Function::average;
    ranking.key = {.piece = &extreme,
                   .measure = shared(
                       Measure{Measure::Aggregate{function, draft.table_of(*ranking.key.field), ranking.key.field}})};
    draft.evidence.pay(0.5, "extreme", "adjective of a group");
  }
  // "The wettest month" is the one with the most rain in all.
  const auto is_a_long_step = [](const Wanted& wanted) { return wanted.grain && wanted.grain != TimeGrain::day; };
  if (extreme->how == "adjective" && ranking.key.field && draft.schema.is_amount(*ranking.key.field) &&
      !draft.schema.is_dated(*ranking.key.field) && noun == nullptr &&
      std::ranges::any_of(draft.shown, is_a_long_step)) {
    const bool adds_up = draft.schema.agg_of(*ranking.key.field) == mart::Agg::sum;
    ranking.key = {
        .piece = &extreme,
        .measure = shared(Measure{Measure::Aggregate{adds_up ? Function::sum : Function::average,
                                                     draft.table_of(*ranking.key.field), ranking.key.field}})};
  }
  const auto other_figure = [&](const Wanted& figure) { return noun != nullptr && figure.piece < noun; };
  const bool asks_for_figure = std::ranges::any_of(draft.figures, other_figure) &&
                               (ranking.key.field || !draft.groupings.empty() || noun->is(Kind::thing));
  const bool of_a_value = noun != nullptr && noun->is(Kind::attribute) && ranking.key.measure && !draft.shown.empty() &&
                          draft.shown[0].piece != noun;
  const bool of_a_parent = noun != nullptr && noun->is(Kind::thing) && !draft.shown.empty() && draft.shown[0].field &&
                           !draft.schema.reaches(*(*noun)->table, draft.table_of(*draft.shown[0].field));
  if (asks_for_figure || (noun != nullptr && is_negated(draft, *noun)) ||
      ((of_a_value || of_a_parent) && !draft.either())) {
    draft.evidence.pay(0.7, "extreme", "as a condition", asks_for_figure ? "figure" : of_a_value ? "value" : "parent");
    return make_condition(draft, extreme, *noun, ranking, count.value_or(1));
  }
  draft.order.push_back(ranking);
  // "The highest salary of doctors" is one value.
  const bool opens = draft.index_of(extreme) == 0 && extreme->how == "keyed" && !count && !extreme.after(Glue::which) &&
                     !extreme.after(Glue::that);
  if (opens)
    draft.evidence.pay(extreme->plural || extreme->verb ? -1 : 2.5, "extreme", "opens",
                       extreme->plural ? "plural" : "");
  const bool many = !count && extreme->how != "adjective" && extreme->plural && opens &&
                    in_one_row.at(draft.chart.tokens, extreme->last).empty() &&
                    (!extreme->measure || !draft.groupings.empty());
  const bool open_ended = !count && extreme->how == "bare" && noun != nullptr && (*noun)->plural && noun > &extreme &&
                          (draft.shown.empty() || draft.shown[0].piece > &extreme);
  draft.ranked = !many;
  if (draft.ranked) question.limit = count.value_or(open_ended ? 10 : 1);
  question.offset = extreme->offset;
  question.include_empty |= !ranking.descending && ranking.key.measure && is_row_count(*ranking.key.measure) &&
                            noun != nullptr && noun->is(Kind::thing) && extreme->topic == "fewest";
  if (draft.shown.empty() && draft.groupings.empty() && noun != nullptr && noun->is(Kind::thing) && !noun->used) {
    draft.pieces[draft.index_of(*noun)].used = true;
    draft.shown.push_back({noun, Field{Field::Entity{*(*noun)->table}, (*noun)->via}});
  }
  return true;
}

}  // namespace martlet::english
