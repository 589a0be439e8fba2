// Reads:    "whose city is not Leeds", "the web channel", "doctor Suárez", "France, Germany or the UK", "non-web".
// Must not: "from Oslo to Bergen", as two values of one column.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

const Wording equating(
    "is|are|was|were|be|being|as|of|=|==|:|named|called|titled|equal|equals|to|with|that|which|either|in|has|(|"
    "directly|both|"
    "name|code|type|described|labelled|labeled|marked|not|!=|<>");
const Wording negating("not|!=|<>");
const Wording joiners(",|or|and|nor|&|+|/|either|in|from|by|on|at|for|to|with");
const Wording excluding(
    "not|non|no|excluding|exclude|except( for|)|other than|(apart|aside) from|besides|outside( of|)|"
    "not (including|counting)|ignoring|(leaving|leave) out|(all|anything|everything) but|neither");
const Wording after_not("in|from|on|at|by|of|for|be|to|as|named|called|either");
const Wording both_word("both");
const Meanings<std::string_view> directions{{"from", "from"}, {"to", "to"}};

bool is_match(const Phrase& phrase) { return phrase.how == "value" || phrase.how == "match"; }

// Two columns that a join makes equal hold the same values.
bool holds_values_of(const Chart& chart, const Field& column, const Field& value) {
  if (column.target == value.target) return true;
  const Field whole = chart.schema.canonical(column);
  return std::holds_alternative<Field::Entity>(whole.target) && whole.target == chart.schema.canonical(value).target;
}

void add_named(Chart& chart, const Phrase& name, const Phrase& value, bool name_first) {
  const std::size_t gap_first = name_first ? name.last : value.last;
  const std::size_t gap_last = name_first ? value.first : name.first;
  Phrase phrase = Chart::like(value);
  phrase.parts.push_back(&name);
  phrase.how = "match";
  phrase.names_table = name.names_table && name.table == value.table;
  std::optional<JoinId> via = name.via;
  if (name.kind == Kind::attribute) {
    const auto fits = [&](const Field& field) { return holds_values_of(chart, field, value.field()); };
    const bool whole_name = std::holds_alternative<Field::Entity>(value.field().target) && name.table == value.table &&
                            name.fields.size() > 1;
    if (std::ranges::none_of(name.fields, fits) && !whole_name) return;
    if (name.verb && !name_first) return;
    if (!via) via = chart.schema.canonical(name.field()).via;
    phrase.evidence.pay(-1.2, "match", name_first ? "column before" : "column after", name.verb ? "verb" : "");
  } else {
    if (name.table != value.table ||
        (!via && ((name.plural && !value.count) || name.verb || (!name_first && !value.count))))
      return;
    if (name_first && !via && chart.word(gap_first) == "in") return;
    const bool names_row = std::holds_alternative<Field::Entity>(chart.schema.canonical(value.field()).target);
    phrase.evidence.pay(names_row ? -0.5 : 0.5, "match", via ? "role" : "thing", names_row ? "its name" : "its column");
  }
  if (via) {
    phrase.filter = shared(along(*value.filter, *via));
    phrase.fields[0].via = phrase.via = via;
  }
  if (chart.says(negating, gap_first, gap_last)) phrase.filter = shared(negation_of(*phrase.filter));
  chart.add(std::move(phrase));
}

Filter either_of(const Filter& one, const Filter& other) {
  const auto* first = std::get_if<Filter::OneOf>(&one.test);
  const auto* second = std::get_if<Filter::OneOf>(&other.test);
  if (first == nullptr || second == nullptr) return {Filter::AnyOf{{one, other}}};
  Filter::OneOf all = *first;
  all.values.append_range(second->values);
  return {std::move(all)};
}

void add_longer_lists(Chart& chart, const Phrase& list) {
  constexpr std::size_t longest_list = 40;
  if (list.last == chart.tokens.size() || list.count >= longest_list) return;
  const std::string_view joiner = chart.word(list.last);
  if (!joiners.has(chart.tokens[list.last]) ||
      (joiner.size() > 1 && joiner != "or" && joiner != "and" && joiner != "nor"))
    return;
  for (const Phrase* next : chart.after(list.last, {Kind::condition}, &joiners)) {
    if (next->how != "value" || next->count || next->fields != list.fields || *next->filter == *list.filter) continue;
    Phrase phrase = Chart::like(list);
    phrase.parts.push_back(next);
    phrase.filter = shared(either_of(*list.filter, *next->filter));
    phrase.count = list.count.value_or(1) + 1;
    const bool says_and = chart.word(next->first - 1) == "and" || joiner == "and";
    const bool says_both = chart.says(both_word, 0, list.first);
    phrase.topic = says_and ? "and" : "";
    phrase.evidence.pay(-1, "values joined by", says_and ? "and" : "or", says_both ? "both" : "");
    chart.add(phrase);
    add_longer_lists(chart, *chart.keep(std::move(phrase)));
  }
}

}  // namespace

void add_matches(Chart& chart) {
  for (const Phrase* value : chart.all(Kind::condition)) {
    if (value->how == "value") add_longer_lists(chart, *value);
  }
  for (const Phrase* value : chart.all(Kind::condition)) {
    if (value->how != "value") continue;
    for (const Phrase* name : chart.before(value->first, {Kind::attribute, Kind::thing}, &equating))
      add_named(chart, *name, *value, true);
    for (const Phrase* name :
         chart.after(value->last + (chart.word(value->last) == "as" ? 1 : 0), {Kind::attribute, Kind::thing}))
      add_named(chart, *name, *value, false);
    for (const Wording::Found& words : directions.at(chart.tokens, chart.skip_back(value->first) - 1)) {
      if (!chart.schema.has_word(value->field(), directions[words])) continue;
      Phrase phrase = Chart::like(*value);
      phrase.first = words.first;
      phrase.evidence.pay(-2.5, "match", "direction");
      chart.add(std::move(phrase));
    }
  }
  for (const Wording::Found& words : excluding.in(chart.tokens)) {
    for (const Phrase* condition : chart.after(words.last, {Kind::condition}, &after_not)) {
      if (condition->filter->negated) continue;
      Phrase phrase = Chart::like(*condition);
      phrase.first = words.first;
      phrase.how = is_match(phrase) ? "match" : phrase.how;
      phrase.filter = shared(negation_of(*condition->filter));
      phrase.evidence.pay(0.2, "excluding", words.text);
      chart.add(std::move(phrase));
    }
  }
}

}  // namespace martlet::english
