// Reads:    "price minus cost", "revenue per unit sold", "ratio of profit to sales", "correlation between height and
// weight". Must not: "revenue per region", which is a grouping.
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

using query::Operator;

struct Form2 {
  Operator op = Operator::add;
  std::string_view joiner;  // the word between the operands, where the wording comes first
};
const Meanings<Operator> infixes{{"minus|less|net of|-", Operator::subtract},
                                 {"plus|+", Operator::add},
                                 {"times|multiplied by|*", Operator::multiply},
                                 {"divided by|/|per", Operator::divide}};
const Meanings<Form2> prefixes{{"difference (between|of)|gap between", {Operator::subtract, "and"}},
                               {"(sum|total) of|combined|total", {Operator::add, "and"}},
                               {"ratio of", {Operator::divide, "to"}},
                               {"ratio (between|of)", {Operator::divide, "and"}}};
const Wording correlations("(correlation|relationship) (between|of)");
const Wording correlating("(correlate|correlates|correlated) (with|to)");

// Calls `make(left, right, op, words)` for each two phrases of a kind that an operator joins.
void for_each_pair(const Chart& chart, Kind kind, const auto& make) {
  for (const Wording::Found& words : infixes.in(chart.tokens)) {
    for (const Phrase* left : chart.before(words.first, {kind})) {
      for (const Phrase* right : chart.after(words.last, {kind})) make(*left, *right, infixes[words], words);
    }
  }
  for (const Wording::Found& words : prefixes.in(chart.tokens)) {
    for (const Phrase* left : chart.after(words.last, {kind})) {
      if (chart.word(left->last) != prefixes[words].joiner) continue;
      for (const Phrase* right : chart.after(left->last + 1, {kind})) make(*left, *right, prefixes[words].op, words);
    }
  }
}

Phrase made_of(Kind kind, const Phrase& left, const Phrase& right, const Wording::Found& words) {
  Phrase phrase{.kind = kind, .first = words.first, .last = words.last, .table = left.table, .parts = {&left, &right}};
  phrase.evidence.note("arithmetic", words.text, kind == Kind::figure ? "figures" : "values");
  return phrase;
}

Measure::Arithmetic::Op on_figures(Operator op) {
  using Op = Measure::Arithmetic::Op;
  switch (op) {
    case Operator::add: return Op::add;
    case Operator::subtract: return Op::subtract;
    case Operator::multiply: return Op::multiply;
    case Operator::divide: break;
  }
  return Op::divide;
}

bool are_amounts(const Chart& chart, const Phrase& left, const Phrase& right) {
  return chart.schema.is_amount(left.field()) && chart.schema.is_amount(right.field()) &&
         left.field() != right.field() &&
         (chart.schema.reaches(*left.table, *right.table) || chart.schema.reaches(*right.table, *left.table));
}

void add_correlations(Chart& chart, const Phrase& left, std::size_t at, const Wording::Found& words) {
  for (const Phrase* right : chart.after(at, {Kind::attribute})) {
    if (!are_amounts(chart, left, *right)) continue;
    Phrase phrase = made_of(Kind::figure, left, *right, words);
    if (!chart.schema.reaches(*left.table, *right->table)) phrase.table = right->table;
    phrase.measure = shared(Measure{Measure::Correlation{*phrase.table, left.field(), right->field()}});
    chart.add(std::move(phrase));
  }
}

}  // namespace

void add_calculations(Chart& chart) {
  for_each_pair(chart, Kind::attribute, [&](const Phrase& left, const Phrase& right, Operator op, const auto& words) {
    if (!are_amounts(chart, left, right)) return;
    Phrase phrase = made_of(Kind::attribute, left, right, words);
    if (!chart.schema.reaches(*left.table, *right.table)) phrase.table = right.table;
    phrase.fields = {derived({Derivation::Arithmetic{op, left.field(), right.field()}})};
    phrase.evidence.cost = words.text == "per" || words.text.contains("total") ? 2.5 : op == Operator::add ? 1.5 : 0.5;
    chart.add(std::move(phrase));
  });
  for (const Wording::Found& words : correlations.in(chart.tokens)) {
    for (const Phrase* left : chart.after(words.last, {Kind::attribute})) {
      if (chart.word(left->last) == "and" || chart.word(left->last) == "with")
        add_correlations(chart, *left, left->last + 1, words);
    }
  }
  for (const Wording::Found& words : correlating.in(chart.tokens)) {
    for (const Phrase* left : chart.before(words.first, {Kind::attribute}))
      add_correlations(chart, *left, words.last, words);
  }
}

void add_ratios(Chart& chart) {
  for_each_pair(chart, Kind::figure, [&](const Phrase& left, const Phrase& right, Operator op, const auto& words) {
    if (*left.measure == *right.measure || left.how == "two steps") return;
    const auto* aggregate = std::get_if<Measure::Aggregate>(&left.measure->kind);
    if (words.text == "per" && aggregate != nullptr && aggregate->function > Function::sum && left.how != "bare amount")
      return;
    Phrase phrase = made_of(Kind::figure, left, right, words);
    // "Cost per kg" is of all the weight, though a weight is otherwise averaged.
    const auto whole = [&](const Phrase& side) {
      return words.text == "per" && side.how == "bare amount" && !side.fields.empty()
                 ? shared(Measure{Measure::Aggregate{Function::sum, *side.table, side.field()}})
                 : side.measure;
    };
    phrase.measure = shared(Measure{Measure::Arithmetic{on_figures(op), whole(left), whole(right)}});
    // "Per customer" is nearly always a row for each.
    if (words.text == "per")
      phrase.evidence.pay(right.how == "bare count" ? 3 : right.how == "metric" ? 0 : 1, "per", right.role());
    if (op == Operator::add) phrase.evidence.cost += words.text == "plus" ? 1 : 3;
    chart.add(std::move(phrase));
  });
}

}  // namespace martlet::english
