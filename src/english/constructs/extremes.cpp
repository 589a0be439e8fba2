// Reads:    "the second oldest doctor", "the 3 highest prices", "the most common type", "the happiest country".
// Must not: "the highest salary", which is one value; "at least 3".
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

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
const Wording limiting("limit( to|)");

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

}  // namespace

bool is_dated_word(std::string_view word) {
  return word == "latest" || word == "newest" || word == "last" || word == "earliest" || word == "oldest" ||
         word == "first" || word.ends_with("recent");
}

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

}  // namespace martlet::english
