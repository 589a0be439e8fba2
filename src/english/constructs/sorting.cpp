// Reads:    "ordered alphabetically", "in descending order of age", "by revenue, highest first", "from oldest to
// newest". Must not: "products ordered by Ann Lee".
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

struct Direction {
  bool descending = false;
  std::string_view topic;  // what is sorted by, if nothing else says
};

const Wording sorting(
    "(sort|sorted|sorting|order|ordered|ordering|rank|ranked|arrange|arranged|listed)( them| it| the "
    "(result|results|data|list)|)"
    "( first|) (by|on|according to)|in (the |)order (of|by)|(then|lastly|finally|secondly) by|(break|breaking) ties "
    "by");
const Wording by_words("by|based on|in terms of|according to");
const Wording key_leads("of|by|on|for");
const Wording sort_verbs("sort|sorted|ordered|order|arranged|in order|in the order|to break ties");
const Wording rank_verbs("rank|ranked|ranking( of|)|leaderboard");
const Meanings<Direction> direction_words{
    {"(in |in the |in a |by |)(descending|decreasing|reverse|reversed)( order|)|desc|descendingly|"
     "(from |)(the |)(highest|high|largest|large|biggest|most|greatest|top|best|longest) to (the |)"
     "(lowest|low|smallest|small|least|fewest|bottom|worst|shortest)|(highest|largest|biggest|most|best) first",
     {true, ""}},
    {"(in |in the |in an |by |)(ascending|increasing)( order|)|asc|ascendingly|"
     "(from |)(the |)(lowest|low|smallest|small|least|fewest|worst|shortest) to (the |)"
     "(highest|high|largest|large|biggest|most|greatest|best|longest)|(lowest|smallest|least|fewest) first",
     {false, ""}},
    {"alphabetically|(in |in the |in an |by |)(ascending |)(alphabetical|alphabetic|lexicographic|lexicographical)( "
     "order|)|(from |)a to z",
     {false, "name"}},
    {"(in |in the |)(reverse|reversed|descending) (alphabetical|alphabetic|lexicographic|lexicographical)( order|)|"
     "reverse alphabetically|(from |)z to a",
     {true, "name"}},
    {"chronologically|(in |)(chronological|date|time) order|(from |)(the |)(oldest|earliest|old) to (the "
     "|)(newest|latest|new|most recent)|"
     "(oldest|earliest)( month| year| day| date|) first",
     {false, "time"}},
    {"(in |)reverse chronological( order|)|(from |)(the |)(newest|latest|most recent) to (the |)(oldest|earliest|least "
     "recent)|"
     "(newest|latest|most recent) first",
     {true, "time"}},
    {"(from |)(the |)(oldest|old) to (the |)(youngest|young)", {true, "age"}},
    {"(from |)(the |)(youngest|young) to (the |)(oldest|old)", {false, "age"}}};
const Wording next_key("and|,|then");

void add_keys(Chart& chart, const Phrase& lead, std::size_t at, std::size_t depth) {
  constexpr std::size_t most_keys = 3;
  for (const Phrase* key : chart.after(at, {Kind::attribute, Kind::figure, Kind::thing, Kind::marker})) {
    if (key->verb || (key->kind == Kind::marker && !key->is(Mark::tally))) continue;
    if (lead.how == "by" && key->kind != Kind::figure &&
        (key->kind != Kind::attribute || type_name(chart, key->field()) == "text" ||
         (type_name(chart, key->field()) == "computed" && !is_numeric(chart, key->field()) &&
          !is_date(chart, key->field()))))
      continue;
    Phrase phrase = Chart::like(*key);
    phrase.kind = Kind::sort;
    phrase.how = lead.how;
    phrase.first = lead.first;
    phrase.descending = lead.descending;
    phrase.evidence = lead.evidence;
    phrase.evidence.pay(key->kind == Kind::thing ? 1.5 : 0, "sort key", lead.how, key->role());
    if (key->kind == Kind::thing) phrase.fields = {{Field::Entity{*key->table}, key->via}};
    chart.add(phrase);
    if (depth == most_keys || lead.how == "by" || key->last == chart.tokens.size() ||
        !next_key.has(chart.tokens[key->last]))
      continue;
    Phrase another{.first = key->last, .how = "then", .evidence = Evidence().pay(0.8, "sort", "another key")};
    add_keys(chart, another, chart.skip_forward(key->last, &next_key), depth + 1);
  }
}

std::optional<Wanted> key_for(Draft& draft, const Piece& word) {
  if (word->topic == "time") {
    const auto step =
        std::ranges::find_if(draft.groupings, [](const Wanted& group) { return group.grain.has_value(); });
    if (step != draft.groupings.end()) return *step;
  }
  if (word->topic.empty() && !draft.figures.empty()) return draft.figures.back();
  const std::vector<Wanted>& candidates = draft.shown.empty() ? draft.groupings : draft.shown;
  for (const Wanted& wanted : candidates) {
    if (!wanted.field) continue;
    const bool ordered = is_numeric(draft.chart, *wanted.field) || is_date(draft.chart, *wanted.field);
    if (word->topic == "name" ? !ordered
        : word->topic.empty() ? ordered || candidates.size() == 1
                              : is_date(draft.chart, *wanted.field))
      return wanted;
  }
  if (word->topic.empty() || word->topic == "name")
    return candidates.empty() ? std::nullopt : std::optional(candidates[0]);
  const auto implied = implied_by(draft.chart, word->topic, word->first, word->last);
  return implied.empty() || implied[0].reversed ? std::nullopt
                                                : std::optional(Wanted{&word, implied[0].phrase.field()});
}

}  // namespace

void add_sorts(Chart& chart) {
  for (const Wording::Found& words : sorting.in(chart.tokens)) {
    const std::string_view how = words.text.starts_with("rank")                                  ? "rank"
                                 : words.text.contains("ties") || words.text.starts_with("then") ? "then"
                                                                                                 : "sort";
    add_keys(chart, {.first = words.first, .how = how, .evidence = Evidence().pay(-0.5, "sort", "words")}, words.last,
             1);
  }
  for (const Wording::Found& words : by_words.in(chart.tokens))
    add_keys(chart, {.first = words.first, .how = "by", .evidence = Evidence().pay(0.3, "sort", words.text)},
             words.last, 1);
  for (const Wording::Found& words : direction_words.in(chart.tokens)) {
    Phrase phrase{
        .kind = Kind::marker, .first = words.first, .last = words.last, .how = "direction", .mark = Mark::direction};
    phrase.topic = direction_words[words].topic;
    phrase.descending = direction_words[words].descending;
    chart.add(phrase);
    phrase.how = "sort";
    phrase.evidence.pay(words.last < chart.tokens.size() && key_leads.has(chart.tokens[words.last]) ? -0.5 : 1, "sort",
                        "direction first");
    add_keys(chart, phrase, chart.skip_forward(words.last, &key_leads), 1);
  }
  add_markers(chart, sort_verbs, Mark::sort, "sort word", 1);
  add_markers(chart, rank_verbs, Mark::rank, "rank word", 0.8);
}

bool take_sorts(Draft& draft) {
  const Piece* ranking = draft.take(Mark::rank);
  const Piece* verb = nullptr;
  while (const Piece* another = draft.take(Mark::sort)) verb = another;
  const std::size_t fixed = draft.order.size();
  std::vector<bool> directed;
  for (Piece* piece : draft.unused(Kind::sort)) {
    piece->used = true;
    const Phrase& sort = *piece->phrase;
    MeasurePointer measure = sort.measure;
    if (sort.mark == Mark::tally) measure = implied_count(draft, *piece);
    if (sort.mark == Mark::tally && !measure) return false;
    const bool highest_first =
        sort.how == "by" ? verb == nullptr || measure : sort.how == "rank" || (measure && sort.how == "sort");
    if (measure) draft.order.push_back({{.piece = piece, .measure = measure}, sort.descending.value_or(highest_first)});
    for (const Field& field : measure ? std::vector<Field>() : sort.fields) {
      const bool highest = highest_first && is_numeric(draft.chart, field);
      draft.order.push_back({{piece, field}, sort.descending.value_or(highest)});
    }
    directed.resize(draft.order.size() - fixed, sort.descending.has_value());
    if (sort.how == "by")
      draft.evidence.note("by key", verb != nullptr || ranking != nullptr ? "with a verb" : "alone");
  }
  while (const Piece* word = draft.take(Mark::direction)) {
    const Piece* before = draft.index_of(*word) > 0 && word->glues == 0 ? word - 1 : nullptr;
    if (before != nullptr && before->is(Kind::thing) && draft.chart.word((*before)->last - 1) == "ordered")
      return false;
    // It belongs to the last key before it, or else to the first.
    std::optional<std::size_t> key;
    for (std::size_t i = fixed; i < draft.order.size(); ++i) {
      if (!directed[i - fixed] && (!key || draft.order[i].key.piece < word)) key = i;
    }
    if (key) {
      draft.order[*key].descending = *(*word)->descending;
      directed[*key - fixed] = true;
      continue;
    }
    if (fixed > 0 && draft.order[0].descending == *(*word)->descending && (*word)->topic != "name") continue;
    const auto wanted = draft.order.size() > fixed ? std::nullopt : key_for(draft, *word);
    if (!wanted) return false;
    draft.order.push_back({*wanted, *(*word)->descending});
    directed.push_back(true);
    draft.evidence.note("sort", "key unsaid", (*word)->topic);
  }
  if (draft.order.empty() && (ranking != nullptr || verb != nullptr)) {
    const auto wanted = key_for(draft, ranking != nullptr ? *ranking : *verb);
    if (!wanted) return false;
    draft.order.push_back({*wanted, ranking != nullptr});
    draft.evidence.pay(1, "sort", "nothing said");
  }
  // A first few in another order would need a question within a question.
  return !draft.ranked ||
         std::all_of(
             draft.order.begin() + static_cast<std::ptrdiff_t>(fixed), draft.order.end(), [&](const Ranking& later) {
               const Ranking& first = draft.order[0];
               const bool again = later.key.field == first.key.field &&
                                  (later.key.measure && first.key.measure ? *later.key.measure == *first.key.measure
                                                                          : !later.key.measure && !first.key.measure);
               return again || draft.order.size() > fixed + 1 || (*later.key.piece)->how == "then";
             });
}

}  // namespace martlet::english
