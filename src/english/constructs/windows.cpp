// Reads:    "cumulative revenue by month", "7 day rolling average of orders", "average duration in hours", "rounded to
// 2 places". Must not: "revenue in the last 7 days", which is a period.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

const Wording running_words("running( total| sum|)( of|)|cumulative( total| sum|)( of|)|cumulatively|accumulated");
const Meanings<bool> rolling_words{{"(rolling|moving|trailing)( total| sum|)", false},
                                   {"(rolling|moving|trailing) (average|mean)", true}};
const Meanings<TimeGrain> window_steps{{"day|days", TimeGrain::day},
                                       {"week|weeks", TimeGrain::week},
                                       {"month|months", TimeGrain::month},
                                       {"quarter|quarters", TimeGrain::quarter}};
const Meanings<TimeGrain> to_date_words{{"year to date|ytd", TimeGrain::year},
                                        {"quarter to date|qtd", TimeGrain::quarter},
                                        {"month to date|mtd", TimeGrain::month}};
const Wording rounding("(rounded|round|round it)( off|)( to|)");
const Wording places_words("decimal (place|places)|decimals|places|digits|dp");
const Wording mean_words("average|mean");

// "7 day rolling", "rolling 7 day average".
void add_rolling(Chart& chart, const Wording::Found& words) {
  for (const Phrase* number : chart.all(Kind::number)) {
    const auto steps = number->amounts[0].whole();
    const auto step = number->unit ? window_steps.at(chart.tokens, number->last - 1) : std::vector<Wording::Found>();
    if (!steps || *steps < 2 || *steps > 1000 || step.empty() ||
        (number->last != words.first && number->first != words.last))
      continue;
    Phrase phrase = marker({std::min(words.first, number->first), std::max(words.last, number->last), 0, words.text},
                           Mark::rolling, "rolling");
    const bool mean_follows = phrase.last < chart.tokens.size() && mean_words.has(chart.tokens[phrase.last]);
    phrase.last += mean_follows ? 1 : 0;
    phrase.topic = rolling_words[words] || mean_follows ? "average" : "";
    phrase.count = *steps;
    phrase.grain = window_steps[step[0]];
    chart.add(std::move(phrase));
  }
}

std::optional<Unit> unit_of_figure(const Chart& chart, const Measure& measure) {
  if (const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind))
    return aggregate->field ? unit_of(chart, *aggregate->field) : std::nullopt;
  const auto* named = std::get_if<Measure::Named>(&measure.kind);
  std::optional<Unit> unit;
  for (const std::string& word : named != nullptr ? name_words(cat(chart.mart.metrics[named->metric].name, ' ',
                                                                   chart.mart.metrics[named->metric].unit))
                                                  : std::vector<std::string>())
    unit = words::unit(word).or_else([&] { return unit; });
  return unit;
}

bool convert(Draft& draft, const Unit& wanted) {
  bool any = false;
  for (Measure& measure : draft.question.measures) {
    const auto unit = unit_of_figure(draft.chart, measure);
    if (!unit || unit->family != wanted.family) continue;
    any = true;
    if (unit->size == wanted.size) continue;
    const bool larger = wanted.size > unit->size;
    const Value factor = larger ? wanted.size / unit->size : unit->size / wanted.size;
    const MeasurePointer constant = shared(Measure{Measure::Constant{derived({Derivation::Literal{factor}})}});
    measure = {Measure::Arithmetic{larger ? Measure::Arithmetic::Op::divide : Measure::Arithmetic::Op::multiply,
                                   shared(measure), constant}};
  }
  return any;
}

}  // namespace

void add_windows(Chart& chart) {
  add_markers(chart, running_words, Mark::running, "running");
  for (const Wording::Found& words : rolling_words.in(chart.tokens)) add_rolling(chart, words);
  for (const Wording::Found& words : to_date_words.in(chart.tokens)) {
    Phrase phrase = marker(words, Mark::running, "running");
    phrase.grain = to_date_words[words];
    phrase.evidence.cost = 4;
    chart.add(std::move(phrase));
  }
  for (std::size_t at = 0; at + 1 < chart.tokens.size(); ++at) {
    const auto unit = chart.word(at) == "in" ? words::unit(chart.word(at + 1)) : std::nullopt;
    if (unit)
      chart.add(
          {.kind = Kind::marker, .first = at, .last = at + 2, .how = "convert", .mark = Mark::convert, .unit = unit});
  }
  for (const Wording::Found& words : rounding.in(chart.tokens)) {
    Phrase phrase = marker(words, Mark::rounded, "rounded");
    phrase.count = 0;
    if (!words.text.ends_with("to")) chart.add(phrase);
    for (const Phrase* number : chart.after(words.last, {Kind::number})) {
      for (const Wording::Found& places : places_words.at(chart.tokens, number->last)) {
        phrase.last = places.last;
        phrase.count = std::clamp<std::int64_t>(number->amounts[0].whole().value_or(0), 0, 12);
        chart.add(phrase);
      }
    }
  }
}

bool take_windows(Draft& draft) {
  BoundQuestion& question = draft.question;
  const auto wrap = [&](const auto& around) {
    for (Measure& measure : question.measures) measure = {around(shared(measure))};
    return !question.measures.empty();
  };
  const auto by_time = [&](const Piece& word, TimeGrain usual) {
    if (std::ranges::any_of(question.groups, [](const query::Group& group) { return group.grain.has_value(); })) return;
    question.groups.push_back({{}, usual});
    draft.terms.insert(draft.terms.begin(), {&word, {query::Term::OfGroup{question.groups.size() - 1}}});
    draft.evidence.pay(1, "window", "no time group");
  };
  if (const Piece* word = draft.take(Mark::running)) {
    by_time(*word, TimeGrain::month);
    const bool wrapped = (*word)->grain
                             ? wrap([&](MeasurePointer of) { return Measure::ToDate{std::move(of), (*word)->grain}; })
                             : wrap([](MeasurePointer of) { return Measure::RunningTotal{std::move(of)}; });
    if (!wrapped) return false;
  }
  if (const Piece* word = draft.take(Mark::rolling)) {
    by_time(*word, *(*word)->grain);
    const auto function = (*word)->topic.empty() ? std::nullopt : std::optional(Function::average);
    if (!wrap([&](MeasurePointer of) {
          return Measure::Rolling{std::move(of), static_cast<int>(*(*word)->count), (*word)->grain, function};
        }))
      return false;
  }
  if (const Piece* word = draft.take(Mark::convert); word != nullptr && !convert(draft, *(*word)->unit)) return false;
  const Piece* word = draft.take(Mark::rounded);
  return word == nullptr ||
         wrap([&](MeasurePointer of) { return Measure::Rounded{std::move(of), static_cast<int>(*(*word)->count)}; });
}

}  // namespace martlet::english
