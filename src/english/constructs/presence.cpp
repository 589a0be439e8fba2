// Reads:    "shipped orders", "with no email", "whose email is missing", "trips with a tip".
// Must not: "patients with their email", which asks to see it.
#include <cstdint>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"
#include "english/parse/name_links.h"

namespace martlet::english {
namespace {

const Wording lacking(
    "no|without|missing( a| an|)|lacking|lack|lacks|zero|(null|empty|blank|unknown)|not have( any|)|without any");
const Wording absent("missing|null|blank|empty|unknown|unset|not (set|known|recorded|listed|available|given)");
const Wording present("not (null|missing|blank|empty)|(filled in|known|set|present)");
const Wording having(
    "(with|have|has|had|having)(| a| an| some| any)|(got|get|gets|received) (a|an|any)|(use|used|uses|using) "
    "(a|an|any)|(is|are) on (a|an)");
const Wording being("is|are|was|were|value|of");

// To have none of an amount is to have zero of it too, and a list may have a value that says "none".
Filter some_of(const Chart& chart, const Field& field, const Wording::Found& words) {
  Filter known{Filter::IsNull{field}, true};
  const auto column = column_of(field);
  if (!column || chart.says(absent, words.first, words.last) || chart.says(present, words.first, words.last))
    return known;
  if (chart.schema.is_amount(field) && !chart.schema.is_dated(field)) {
    const bool adds_up = chart.schema.agg_of(field) == mart::Agg::sum;
    return {Filter::Compare{field, adds_up ? Comparison::greater : Comparison::not_equal, Value(std::int64_t{0})}};
  }
  for (const mart::ListedValue& value : chart.mart.column(*column).values) {
    if (iequals(value.text, "no") || iequals(value.text, "none"))
      return all_of({known, {Filter::OneOf{field, {value.text}}, true}});
  }
  return known;
}

void add_test(Chart& chart, const Phrase& column, const Wording::Found& words, bool has_it, double cost) {
  const bool goes_on =
      column.last > words.last &&
      (!chart.after(column.last, {Kind::bound}, &being).empty() ||
       std::ranges::contains(chart.after(column.last, {Kind::condition}, &being), column.fields, &Phrase::fields));
  if (column.fields.size() > 1 || column.verb || goes_on || type_name(chart, column.field()) == "key" ||
      type_name(chart, column.field()) == "label")
    return;
  const Field& field = column.field();
  Phrase phrase = Chart::like(column);
  phrase.kind = Kind::condition;
  phrase.how = "presence";
  phrase.first = std::min(words.first, column.first);
  phrase.last = std::max(words.last, column.last);
  const Filter some = some_of(chart, field, words);
  phrase.filter = shared(has_it ? some : negation_of(some));
  // Of two listed answers, one is likely to mean that there is none.
  if (const auto own = column_of(field);
      own && chart.mart.column(*own).values.size() == 2 && std::holds_alternative<Filter::IsNull>(some.test) && has_it)
    phrase.doubt = "value";
  phrase.evidence.pay(cost, "presence", words.text).note("presence", has_it ? "has" : "lacks", type_name(chart, field));
  if (!chart.schema.truth_of(field)) chart.add(std::move(phrase));
}

}  // namespace

void add_presence(Chart& chart) {
  for (const Wording::Found& words : lacking.in(chart.tokens)) {
    for (const Phrase* column : chart.after(words.last, {Kind::attribute})) add_test(chart, *column, words, false, 0.5);
  }
  for (const Wording::Found& words : having.in(chart.tokens)) {
    for (const Phrase* column : chart.after(words.last, {Kind::attribute})) {
      if (column->first == words.last) add_test(chart, *column, words, true, words.text.contains(' ') ? 1.2 : 2.5);
    }
  }
  for (const bool has_it : {false, true}) {
    for (const Wording::Found& words : (has_it ? present : absent).in(chart.tokens)) {
      for (const Phrase* column : chart.before(words.first, {Kind::attribute}, &being))
        add_test(chart, *column, words, has_it, 0);
    }
  }
  for (const Phrase* column : chart.all(Kind::attribute)) {
    // "Shipped orders" are those with a date of shipping.
    if (column->verb && is_date(chart, column->field())) {
      Phrase phrase = Chart::like(*column);
      phrase.kind = Kind::condition;
      phrase.how = "happened";
      phrase.filter = shared(Filter{Filter::IsNull{column->field()}, true});
      phrase.evidence.pay(1.5, "presence", "a verb's date");
      chart.add(std::move(phrase));
    }
  }
}

}  // namespace martlet::english
