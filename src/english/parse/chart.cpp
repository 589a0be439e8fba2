#include "english/parse/chart.h"

#include <algorithm>
#include <utility>

namespace martlet::english {
namespace {

const Wording articles("the|a|an|their|its|his|her|our|my|your|this|that|these|those");
constexpr std::size_t most_skipped = 5;
constexpr double widest_gap = 7;  // in score, between meanings of one kind for the same words

}  // namespace

Chart::Chart(const Lexicon& known, const Weights& fitted, std::string_view question, Tokens words, Date date)
    : lexicon(known),
      schema(known.schema),
      mart(known.schema.mart()),
      weights(fitted),
      text(question),
      tokens(std::move(words)),
      today(date),
      starting_(tokens.size() + 1),
      ending_(tokens.size() + 1) {}

Phrase Chart::like(const Phrase& part) {
  Phrase phrase = part;
  phrase.evidence = {};
  phrase.remark.clear();
  phrase.parts = {&part};
  return phrase;
}

void Chart::take_in_parts(Phrase& phrase) const {
  phrase.score = weights.rank(phrase.evidence);
  for (const Phrase* part : phrase.parts) {
    phrase.first = phrase.last == 0 ? part->first : std::min(phrase.first, part->first);
    phrase.last = std::max(phrase.last, part->last);
    phrase.score += part->score;
    phrase.denied |= part->denied;
    if (phrase.doubt.empty()) phrase.doubt = part->doubt;
  }
}

const Phrase* Chart::keep(Phrase phrase) {
  take_in_parts(phrase);
  return &phrases_.emplace_back(std::move(phrase));
}

void Chart::add(Phrase phrase) {
  take_in_parts(phrase);
  std::size_t rivals = 0;
  const Phrase* beaten = nullptr;
  for (const Phrase* other : starting_[phrase.first]) {
    if (other->last != phrase.last || other->kind != phrase.kind) continue;
    if (other->score > phrase.score + widest_gap && phrase.kind != Kind::glue) return;
    if (other->means_the_same(phrase)) {
      beaten = other;
      rivals = most_meanings;
      break;
    }
    ++rivals;
    if (beaten == nullptr || other->score < beaten->score) beaten = other;
  }
  if (rivals >= most_meanings) {
    if (beaten->score >= phrase.score) return;
    std::erase(starting_[phrase.first], beaten);
    std::erase(ending_[phrase.last], beaten);
  }
  const Phrase& kept = phrases_.emplace_back(std::move(phrase));
  starting_[kept.first].push_back(&kept);
  ending_[kept.last].push_back(&kept);
}

Phrases Chart::all(Kind kind) const {
  Phrases found;
  for (const Phrases& some : starting_) {
    for (const Phrase* phrase : some) {
      if (phrase->kind == kind) found.push_back(phrase);
    }
  }
  return found;
}

std::size_t Chart::skip_forward(std::size_t at, const Wording* over) const {
  const std::size_t end = std::min(tokens.size(), at + most_skipped);
  while (at < end && (articles.has(tokens[at]) || (over != nullptr && over->has(tokens[at])))) ++at;
  return at;
}

std::size_t Chart::skip_back(std::size_t at, const Wording* over) const {
  const std::size_t end = at - std::min(at, most_skipped);
  while (at > end && (articles.has(tokens[at - 1]) || (over != nullptr && over->has(tokens[at - 1])))) --at;
  return at;
}

Phrases Chart::after(std::size_t at, std::initializer_list<Kind> kinds, const Wording* over) const {
  Phrases found;
  for (const std::size_t end = skip_forward(at, over); at <= end && at < starting_.size(); ++at) {
    for (const Phrase* phrase : starting_[at]) {
      if (std::ranges::contains(kinds, phrase->kind)) found.push_back(phrase);
    }
  }
  return found;
}

Phrases Chart::before(std::size_t at, std::initializer_list<Kind> kinds, const Wording* over) const {
  Phrases found;
  for (std::size_t last = skip_back(at, over); last <= at; ++last) {
    for (const Phrase* phrase : ending_[last]) {
      if (std::ranges::contains(kinds, phrase->kind)) found.push_back(phrase);
    }
  }
  return found;
}

std::string_view Chart::word(std::size_t at) const {
  return at < tokens.size() && tokens[at].kind != Token::Kind::quoted ? tokens[at].text : std::string_view();
}

std::string_view Chart::typed(std::size_t first, std::size_t last) const {
  return text.substr(tokens[first].extent.begin, tokens[last - 1].extent.end - tokens[first].extent.begin);
}

bool Chart::says(const Wording& wording, std::size_t first, std::size_t last) const {
  return first < last && !wording.in(std::span(tokens).subspan(first, std::min(last, tokens.size()) - first)).empty();
}

std::vector<TableId> Chart::tables_near(std::size_t at) const {
  constexpr std::size_t most_tables = 4;
  std::vector<Mention> sorted = mentions;
  std::ranges::stable_sort(sorted, {}, [&](const Mention& mention) {
    return std::pair(mention.by, mention.first > at ? mention.first - at : at - mention.first);
  });
  std::vector<TableId> tables;
  for (const Mention& mention : sorted) {
    if (tables.size() < most_tables && !std::ranges::contains(tables, mention.table)) tables.push_back(mention.table);
  }
  for (TableId table = 0; table < mart.tables.size() && (mart.tables.size() <= 2 || sorted.empty()); ++table) {
    if (tables.size() < most_tables * 2 && !std::ranges::contains(tables, table)) tables.push_back(table);
  }
  return tables;
}

void Chart::note_table(Phrase& phrase, TableId table, std::string_view what) const {
  using By = Mention::By;
  const Mention* previous = nullptr;
  const Mention* next = nullptr;
  const Mention* own = nullptr;
  bool inside = false;
  bool neighbour = false;
  for (const Mention& mention : mentions) {
    if (mention.by == By::column) continue;
    if (mention.first < phrase.last && mention.last > phrase.first) {
      inside |= mention.table == table && mention.by == By::name;
      continue;
    }
    if (mention.table == table && (own == nullptr || mention.by < own->by)) own = &mention;
    if (mention.by != By::name) continue;
    neighbour |= schema.distance(mention.table, table) == 1 || schema.distance(table, mention.table) == 1;
    if (mention.last <= phrase.first && (previous == nullptr || mention.last > previous->last)) previous = &mention;
    if (mention.first >= phrase.last && (next == nullptr || mention.first < next->first)) next = &mention;
  }
  const bool is_next = next != nullptr && next->table == table;
  const bool is_previous = previous != nullptr && previous->table == table;
  Evidence& evidence = phrase.evidence;
  if (inside) evidence.pay(own == nullptr && (next || previous) ? -0.3 : 0, what, "table", "named within");
  if (is_next || is_previous) {
    evidence.note(what, "table",
                  is_next && is_previous ? "around"
                  : !is_next             ? "previous"
                  : previous             ? "next"
                                         : "first");
  } else if (own != nullptr) {
    evidence.pay(own->by == By::name ? 0.4 : 0.7, what, "table",
                 own->by == By::name         ? "named elsewhere"
                 : own->by == By::loose_name ? "loosely named"
                                             : "has a value");
  } else if (next == nullptr && previous == nullptr) {
    evidence.pay(inside ? 0 : 0.3, what, "table", "none named");
  } else {
    evidence.pay(neighbour ? 1 : 1.8, what, "table", neighbour ? "neighbour" : "unnamed");
  }
}

MeasurePointer shared(Measure measure) { return std::make_shared<const Measure>(std::move(measure)); }
std::shared_ptr<const Filter> shared(Filter filter) { return std::make_shared<const Filter>(std::move(filter)); }

Filter negation_of(Filter filter) {
  filter.negated = !filter.negated;
  return filter;
}

Filter all_of(std::vector<Filter> filters) {
  return filters.size() == 1 ? std::move(filters[0]) : Filter{Filter::AllOf{std::move(filters)}};
}

MeasurePointer count_of(TableId table) { return shared(Measure{Measure::Aggregate{Function::count, table}}); }

bool is_row_count(const Measure& measure) {
  const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind);
  return aggregate != nullptr && aggregate->function == Function::count && !aggregate->field;
}

}  // namespace martlet::english
