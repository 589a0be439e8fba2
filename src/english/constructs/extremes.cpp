// Reads:    "top 5 products by revenue", "the second oldest doctor", "which city has the most shops", "the most common
// type",
//           "revenue by month for the top 3 products".
// Must not: "the highest salary", which is one value; "at least 3".
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "query/names.h"

namespace martlet::english {
namespace {

const Meanings<bool> superlatives{{"most|highest|largest|biggest|greatest|maximum|maximal|top|best|longest|latest|most "
                                   "recent|newest|last|peak|peaked|leading|strongest|fastest",
                                   true},
                                  {"least|lowest|smallest|fewest|minimum|minimal|bottom|worst|shortest|earliest|oldest|"
                                   "first|least recent|weakest|poorest|thinnest|slowest",
                                   false}};
const Meanings<bool> frequent{
    {"(most|top) (common|commonly|frequent|frequently|often|popular|used|typical)( used|)|commonest|busiest|number one|"
     "(most|largest|greatest|highest|maximum) (number of |of the |)times|highest frequency",
     true},
    {"least (common|commonly|frequent|frequently|often|popular|used)( used|)|rarest|quietest|(least|fewest) (number of "
     "|)times",
     false}};
const Meanings<bool> recently{{"most recently|last|latest", true}, {"first|earliest", false}};
const Wording before_the_key("of|amount|value|different|distinct|total|overall|corresponding|level");
const Wording is_words("is|are|was|were|at");
const Meanings<bool> manners{{"well", true}, {"badly|poorly|slowly", false}};
const Wording time_taken("time|times|days|hours|minutes|duration|response|reply|resolution|delivery");
const Wording next_words("next|upcoming");
const Meanings<std::string_view> comparatives_alone{{"more", "most"},      {"less", "least"},   {"fewer", "fewest"},
                                                    {"higher", "highest"}, {"lower", "lowest"}, {"better", "best"},
                                                    {"worse", "worst"}};
const Wording comparing("than");
const Wording in_one_row("(for|in|on|of) (a|an|one|any)");
const Wording limiting("limit( to|)");

bool is_dated_word(std::string_view word) {
  return word == "latest" || word == "newest" || word == "last" || word == "earliest" || word == "oldest" ||
         word == "first" || word.ends_with("recent");
}

// Takes in a number or a place beside the words: "3 highest", "top 3", "top 5 largest", "second highest".
void add_extreme(Chart& chart, Phrase phrase) {
  phrase.kind = Kind::extreme;
  chart.add(phrase);
  const std::size_t first = phrase.first;
  for (const Phrase* number : chart.before(first, {Kind::number})) {
    const auto count = number->amounts[0].whole();
    if (!count || *count < 1 || number->last != first || number->unit || phrase.count) continue;
    Phrase counted = phrase;
    counted.count = *count;
    counted.first = number->first - (chart.word(number->first - 1) == "top" ? 1 : 0);
    counted.evidence.pay(-0.5, "extreme", "with a number");
    chart.add(std::move(counted));
  }
  for (std::size_t at = first - std::min<std::size_t>(first, 2); at < first && !phrase.count; ++at) {
    const auto place = ordinal_at(chart, at);
    if (!place || place->second != first || place->first < 2) continue;
    phrase.first = at;
    phrase.count = 1;
    phrase.offset = place->first - 1;
    return chart.add(std::move(phrase));
  }
}

void add_keyed(Chart& chart, const Wording::Found& words, const Phrase& key, std::string_view order) {
  Phrase phrase = Chart::like(key);
  phrase.first = std::min(words.first, key.first);
  phrase.last = std::max(words.last, key.last);
  phrase.descending = superlatives[words];
  phrase.topic = words.text;
  phrase.count.reset();
  phrase.plural &= !words::unit(chart.word(key.last - 1));
  const bool counts = words.text == "most" || words.text == "fewest" || words.text == "least";
  if (key.kind == Kind::figure) {
    if (key.how == "extreme" || key.how == "bare count" || is_dated_word(words.text)) return;
    // "Best patients" are not the most of `active_patients`.
    const auto names_rows = [&](const Phrase* other) {
      return other->kind == Kind::thing && other->last == key.last && other->evidence.cost + 1 < key.evidence.cost;
    };
    if ((words.text == "best" || words.text == "worst" || words.text == "top") &&
        std::ranges::any_of(chart.starting_at(key.first), names_rows))
      return;
    phrase.evidence.note("extreme", order, key.how == "count" ? "count" : key.role());
  } else if (key.kind == Kind::attribute && key.fields.size() == 1) {
    const std::string_view type = type_name(chart, key.field());
    const bool dated = type == "date" || type == "year";
    if (is_dated_word(words.text) && !dated && !chart.schema.has_word(key.field(), "dated")) return;
    // The best year is the one with the best figure, and the most orders are not the last.
    if (dated && !is_dated_word(words.text) &&
        (key.verb || counts || words.text == "best" || words.text == "worst" || words.text == "top" ||
         words.text == "peak"))
      return;
    const bool fits = is_dated_word(words.text) ? dated : dated || type == "number" || type == "computed";
    phrase.evidence.pay(fits ? 0 : 3, "extreme",
                        is_dated_word(words.text) ? "latest"
                        : counts                  ? "most"
                                                  : "highest",
                        type);
  } else {
    return;
  }
  phrase.how = "keyed";
  // The fastest time is the least.
  if ((words.text == "fastest" || words.text == "slowest") &&
      (key.fields.empty() || !chart.schema.has_word(key.field(), "speed")) &&
      (key.fields.empty() ? chart.says(time_taken, key.first, key.last)
                          : is_numeric(chart, key.field()) && chart.schema.has_word(key.field(), "time_taken")))
    phrase.descending = !*phrase.descending;
  phrase.evidence.pay(order == "after" ? 0 : 0.7, "extreme", order, words.text);
  add_extreme(chart, std::move(phrase));
}

void add_superlative(Chart& chart, const Wording::Found& words) {
  if (chart.word(words.first - 1) == "at") return;
  for (const Phrase* key : chart.after(words.last, {Kind::attribute, Kind::figure, Kind::thing}, &before_the_key)) {
    add_keyed(chart, words, *key, "after");
    const bool counts = words.text == "most" || words.text == "fewest" || words.text == "least";
    if (const Phrase* counted = counts && key->kind != Kind::figure && !key->verb ? counted_rows(chart, *key) : nullptr)
      add_keyed(chart, words, *counted, "after");
  }
  for (const Phrase* key : chart.before(words.first, {Kind::attribute, Kind::figure}, &is_words))
    add_keyed(chart, words, *key, "before");
  if (chart.word(words.last).starts_with("name")) return;
  Phrase phrase{
      .first = words.first, .last = words.last, .how = "bare", .topic = words.text, .descending = superlatives[words]};
  phrase.evidence.pay(1, "extreme", "bare", words.text);
  add_extreme(chart, phrase);
  for (const Phrase* number : chart.after(words.last, {Kind::number})) {
    const auto count = number->amounts[0].whole();
    if (!count || *count < 1 || number->unit || number->first != words.last) continue;
    phrase.last = number->last;
    phrase.count = *count;
    phrase.evidence = Evidence().pay(-1, "extreme", "number after", words.text);
    add_extreme(chart, phrase);
  }
}

void add_adjectives(Chart& chart, std::size_t first, std::size_t last, const std::vector<Adjective>& adjectives,
                    bool most) {
  for (const Adjective& adjective : adjectives) {
    std::vector<Implied> keys = implied_by(chart, adjective.topic, first, last);
    if (adjective.topic == "size") keys.append_range(implied_by_size(chart, first, last));
    for (auto& [phrase, reversed] : keys) {
      phrase.how = "adjective";
      phrase.descending = (adjective.more == most) != reversed;
      add_extreme(chart, std::move(phrase));
    }
  }
}

// "The happiest country", where a column is named for happiness.
void add_named_quality(Chart& chart, std::size_t first, std::size_t last, bool most) {
  const std::string_view word = chart.word(last - 1);
  const std::string adjective = chart.lexicon.wordnet.lemma(word, WordClass::adjective);
  if (adjective.empty() || (adjective == word) != (last > first + 1) ||
      !adjectives_at(chart, last - 1, adjective == word ? "" : "est").empty())
    return;
  Token plain;
  plain.spell(adjective);
  for (const WordHit& hit : chart.lexicon.names.hits(plain, true)) {
    const Name& name = chart.lexicon.names.name(hit.name);
    const Referent& named = chart.lexicon.names.referent(name);
    if (hit.match > Match::attribute || named.kind != Referent::Kind::field || !chart.schema.is_amount(named.field) ||
        !name.words[hit.word].text.starts_with(adjective.substr(0, adjective.size() - 1)))
      continue;
    Phrase phrase{.first = first,
                  .last = last,
                  .how = "adjective",
                  .table = named.table,
                  .fields = {named.field},
                  .descending = most,
                  .denied = !policy::usable(named.access)};
    phrase.evidence.pay(1.5, "extreme", "a quality that is named");
    chart.note_table(phrase, named.table, "implied");
    add_extreme(chart, std::move(phrase));
  }
}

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

void add_extremes(Chart& chart) {
  for (const Wording::Found& words : superlatives.in(chart.tokens)) add_superlative(chart, words);
  // "Which class pays more" is the one that pays most.
  const bool of_one = chart.word(0) == "which" && !chart.says(comparing);
  for (const Wording::Found& words : of_one ? comparatives_alone.in(chart.tokens) : std::vector<Wording::Found>()) {
    if (!chart.before(words.first, {Kind::number}).empty() || chart.word(words.first - 1) == "or") continue;
    const Tokens most = tokenize(comparatives_alone[words]);
    Wording::Found instead = superlatives.at(most, 0).front();
    instead.first = words.first;
    instead.last = words.last;
    add_superlative(chart, instead);
  }
  for (const Wording::Found& words : frequent.in(chart.tokens)) {
    Phrase phrase{.first = words.first,
                  .last = words.last,
                  .how = "frequent",
                  .topic = words.text,
                  .descending = frequent[words]};
    phrase.evidence.note("extreme", "frequent");
    add_extreme(chart, std::move(phrase));
  }
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) {
    add_adjectives(chart, at, at + 1, adjectives_at(chart, at, "est"), true);
    const std::string_view word = chart.word(at);
    if (word.ends_with("est")) add_named_quality(chart, at, at + 1, true);
    if (word == "most" || word == "least") add_named_quality(chart, at, at + 2, word == "most");
    if ((word == "most" || word == "least") && chart.word(at + 1) != "late")
      add_adjectives(chart, at, at + 2, adjectives_at(chart, at + 1, ""), word == "most");
    const bool of_a_name =
        chart.word(at + 1).starts_with("name") || chart.word(at + 1) == "and" || chart.word(at + 1) == ",";
    if ((word == "first" || word == "last") && !of_a_name)
      add_adjectives(chart, at, at + 1, {{"time", word == "last"}}, true);
  }
  for (const Wording::Found& words : recently.in(chart.tokens)) {
    Phrases dates = chart.after(words.last, {Kind::attribute});
    dates.append_range(chart.before(words.first, {Kind::attribute}));
    for (const Phrase* date : dates) {
      if (!date->verb || !chart.schema.is_dated(date->field())) continue;
      Phrase phrase = Chart::like(*date);
      phrase.first = std::min(words.first, date->first);
      phrase.last = std::max(words.last, date->last);
      phrase.how = "keyed";
      phrase.descending = recently[words];
      add_extreme(chart, std::move(phrase));
    }
  }
  for (const Wording::Found& words : manners.in(chart.tokens)) {
    Phrase phrase{.kind = Kind::extreme,
                  .first = words.first,
                  .last = words.last,
                  .how = "bare",
                  .topic = "best",
                  .descending = manners[words],
                  .count = 10};
    phrase.doubt = "metric_definition";
    phrase.evidence.pay(1, "extreme", "a manner");
    chart.add(std::move(phrase));
  }
  add_markers(chart, next_words, Mark::next, "next");
  for (const Phrase* number : chart.all(Kind::number)) {
    const auto count = number->amounts[0].whole();
    if (!count || *count < 1 || *count > 1000 || number->unit) continue;
    Phrase phrase{.kind = Kind::marker,
                  .first = number->first,
                  .last = number->last,
                  .how = "count",
                  .mark = Mark::count,
                  .count = *count};
    if (limiting.ends_at(chart.tokens, number->first)) phrase.first -= chart.word(number->first - 1) == "to" ? 2 : 1;
    phrase.evidence.pay(1, "how many are wanted");
    chart.add(std::move(phrase));
  }
}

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
