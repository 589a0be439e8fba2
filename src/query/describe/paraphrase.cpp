// Figures and whole questions in English.
#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "query/calendar.h"
#include "query/describe/describe.h"
#include "query/describe/names.h"
#include "query/describe/wording.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

std::string ordinal_of(const std::string& digits) {
  const bool is_teen = digits.contains('.') || (digits.size() > 1 && digits.end()[-2] == '1');
  const char last = is_teen ? '0' : digits.back();
  return digits + (last == '1' ? "st" : last == '2' ? "nd" : last == '3' ? "rd" : "th");
}

// "average ", "95th percentile of ".
std::string function_words(Function function, double percent, const Quantity& of) {
  const bool dated = of.kind == Quantity::Kind::date;
  switch (function) {
    case Function::count: return "number of values of ";
    case Function::count_distinct: return "number of different values of ";
    case Function::sum: return "total ";
    case Function::average: return "average ";
    case Function::minimum: return dated ? "earliest " : "lowest ";
    case Function::maximum: return dated ? "latest " : "highest ";
    case Function::median: return "median ";
    case Function::percentile: return ordinal_of(cat(percent)) + " percentile of ";
    case Function::standard_deviation: return "standard deviation of ";
  }
  std::unreachable();
}

// "3 months"; the step is the time group's own unless it is given.
std::string steps_in_words(int steps, std::optional<TimeGrain> step, std::span<const Group> groups) {
  for (const Group& group : groups) {
    if (!step && group.grain && !is_cyclic(*group.grain)) step = group.grain;
  }
  return cat(steps, ' ', step ? name_of(*step) : "period", steps == 1 ? "" : "s");
}

}  // namespace

Wording::Phrase Wording::aggregate(const Measure::Aggregate& aggregate) const {
  const std::string of_rows = rows(aggregate.table);
  if (!aggregate.field) return {"number of " + of_rows, aggregate.table};
  const std::string name = about(aggregate.table).operand(*aggregate.field);
  if (aggregate.function == Function::count) return {cat("number of ", of_rows, " with a known ", name)};
  if (aggregate.function == Function::count_distinct) {
    const bool takes_plural =
        std::ranges::all_of(name, [](char letter) { return is_ascii_letter(letter) || letter == ' '; }) &&
        !name.ends_with('s') && !name.contains(" of ");
    return {cat("number of different ", takes_plural ? plural_words(name) : "values of " + name, " among ", of_rows),
            aggregate.table};
  }
  const std::string function =
      function_words(aggregate.function, aggregate.percent, quantity_of(*aggregate.field, mart_));
  const auto* computed = std::get_if<Field::Derived>(&aggregate.field->target);
  const auto* each = computed != nullptr ? std::get_if<Derivation::FigureOf>(&computed->how->kind) : nullptr;
  if (each != nullptr && each->entity == aggregate.table && !each->via)
    return {cat(function, operand(*each->figure), " per ", row(aggregate.table))};
  const std::string figure = cat(cat(name, ' ').starts_with(function) ? "sum of " : function, name);
  // A lone table's name, which is often that of a file, tells nothing.
  return mart_.tables.size() == 1 ? Phrase{figure} : Phrase{cat(figure, " of ", of_rows), aggregate.table};
}

std::string Wording::per_group(const Measure::PerGroup& steps) const {
  std::vector<Group> all(groups_.begin(), groups_.end());
  all.append_range(steps.per);
  Wording inside = *this;
  inside.groups_ = all;
  std::vector<std::string> tests;
  for (const Threshold& test : steps.having) tests.push_back(inside.threshold(test));
  const std::string having = tests.empty() ? "" : " for which " + martlet::join(tests, " and ");
  if (steps.of) {
    return cat(function_words(steps.function, steps.percent, quantity_of(*steps.of, mart_)), inside.operand(*steps.of),
               " per ", groups(steps.per), having);
  }
  const Group& first = steps.per.front();
  const auto* entity = first.field && !first.field->via ? std::get_if<Field::Entity>(&first.field->target) : nullptr;
  if (steps.per.size() == 1 && entity && !having.empty()) return cat("number of ", rows(entity->table), having);
  return cat("number of groups by ", groups(steps.per), having);
}

std::string Wording::within(const std::vector<std::size_t>& indexes) const {
  std::vector<Group> chosen;
  for (const std::size_t index : indexes) chosen.push_back(groups_[index]);
  return chosen.empty() ? "" : " within each " + groups(chosen);
}

Wording::Phrase Wording::figure(const Measure& measure) const {
  using Op = Measure::Arithmetic::Op;
  const auto of_sum = [&](const Measure::Arithmetic& sum) -> Phrase {
    constexpr std::array signs{" plus ", " minus ", " times ", " divided by "};
    if (sum.op == Op::growth) return {cat("growth from ", operand(*sum.right), " to ", operand(*sum.left))};
    return {cat(operand(*sum.left), signs.at(std::to_underlying(sum.op)), operand(*sum.right))};
  };
  const auto of_rate = [&](const Measure::Rate& rate) -> Phrase {
    return {"fraction of " + rows_where(rate.table, rate.where)};
  };
  const auto of_pair = [&](const Measure::Correlation& pair) -> Phrase {
    const Wording seen = about(pair.table);
    return {
        cat("correlation of ", seen.operand(pair.left), " and ", seen.operand(pair.right), " among ", rows(pair.table)),
        pair.table};
  };
  const auto of_rolling = [&](const Measure::Rolling& rolling) -> Phrase {
    const std::string span = steps_in_words(rolling.steps, rolling.step, groups_);
    if (!rolling.function) return {cat(operand(*rolling.of), " over a rolling ", span)};
    return {cat("rolling ", function_words(*rolling.function, 0, {}), operand(*rolling.of), " over ", span)};
  };
  const auto of_to_date = [&](const Measure::ToDate& so_far) -> Phrase {
    return {cat(operand(*so_far.of), so_far.grain ? cat(" in the ", name_of(*so_far.grain)) : "", " to date")};
  };
  const auto of_rank = [&](const Measure::Rank& rank) -> Phrase {
    return {cat("rank by ", operand(*rank.of), rank.ascending ? " from the lowest" : "", within(rank.within))};
  };
  Phrase phrase = std::visit(
      Overloaded{
          [&](const Measure::Named& named) -> Phrase { return {metric_words(named.metric, mart_)}; },
          [&](const Measure::Aggregate& one) { return aggregate(one); },
          [&](const Measure::Constant& constant) -> Phrase { return {field(constant.value)}; },
          [&](const Measure::Rounded& round) -> Phrase { return {this->measure(*round.of) + rounding(round.places)}; },
          [&](const Measure::ShareOfTotal& share) -> Phrase {
            return {cat("share of ", operand(*share.of), within(share.within))};
          },
          [&](const Measure::Previous& previous) -> Phrase {
            return {
                cat(operand(*previous.of), ' ', steps_in_words(previous.steps, previous.step, groups_), " earlier")};
          },
          [&](const Measure::RunningTotal& running) -> Phrase { return {"running total of " + operand(*running.of)}; },
          [&](const Measure::PerGroup& steps) -> Phrase { return {per_group(steps)}; }, of_sum, of_rate, of_pair,
          of_rolling, of_to_date, of_rank},
      measure.kind);
  if (!measure.filters.empty() || measure.period || measure.time) {
    // Without brackets, its filters would seem to be those of its last part.
    const bool is_simple = phrase.ends_with || std::holds_alternative<Measure::Named>(measure.kind) ||
                           std::holds_alternative<Measure::Aggregate>(measure.kind);
    if (!is_simple) phrase.text = cat('(', phrase.text, ')');
    phrase = {narrowed(phrase, measure.filters, measure.period, measure.time)};
  }
  return measure.times_100 ? Phrase{phrase.text + " as a percentage"} : phrase;
}

std::string Wording::narrowed(const Phrase& phrase, std::span<const Filter> filters,
                              const std::optional<Period>& period, std::optional<mart::ColumnId> time) const {
  std::string text = phrase.text;
  const bool is_relative = phrase.ends_with && !period;
  if (period) text += " " + describe(*period);
  if (time) text += cat(" (going by ", column(*time), ')');
  if (filters.empty()) return text;
  if (is_relative && !time) return cat(text, ' ', about(*phrase.ends_with).conditions(filters, Style::relative));
  return cat(text, " where ", about(phrase.ends_with.value_or(subject_)).conditions(filters, Style::statement));
}

std::string Wording::measure(const Measure& measure) const { return figure(measure).text; }

// In brackets, if it is made of several or has conditions.
std::string Wording::operand(const Measure& measure) const {
  const bool is_simple = std::holds_alternative<Measure::Named>(measure.kind) ||
                         std::holds_alternative<Measure::Aggregate>(measure.kind) ||
                         std::holds_alternative<Measure::Constant>(measure.kind);
  const std::string text = this->measure(measure);
  return is_simple && measure.filters.empty() && !measure.times_100 ? text : cat('(', text, ')');
}

std::string Wording::threshold(const Threshold& threshold) const {
  const Quantity quantity = quantity_of(*threshold.measure, mart_);
  const auto* other = std::get_if<MeasurePointer>(&threshold.other);
  return cat(operand(*threshold.measure), " is ", comparison(threshold.op, quantity),
             other ? "the " + operand(**other) : value(std::get<Value>(threshold.other), quantity));
}

std::string Wording::term(const Term& term, const BoundQuestion& question) const {
  return std::visit(Overloaded{[&](Term::OfGroup of) { return group(question.groups[of.index]); },
                               [&](Term::OfMeasure of) { return measure(question.measures[of.index]); },
                               [&](const Field& one) { return field(one); }},
                    term.of);
}

std::string Wording::ranking(const BoundQuestion& question) const {
  const auto quantity = [&](const Term& one) {
    return column_quantities({.measures = question.measures, .groups = question.groups, .columns = {one}}, mart_)
        .front();
  };
  const auto extreme = [&](const Order& order) {
    const Quantity::Kind kind = quantity(order.term).kind;
    if (kind == Quantity::Kind::date) return order.descending ? "latest" : "earliest";
    if (kind == Quantity::Kind::text) return order.descending ? "last in the alphabet" : "first in the alphabet";
    return order.descending ? "highest" : "lowest";
  };
  std::vector<std::string> each;
  for (const std::size_t index : question.limit_per) each.push_back(group(question.groups[index]));
  for (const Field& one : question.rows_per) each.push_back(field(one));
  const std::string per = each.empty() ? "" : " for each " + list_of(each, "and");
  constexpr std::array small_numbers{"one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"};
  const std::size_t limit = question.limit.value_or(0);
  if (limit > 0 && question.order.size() == 1 && (question.offset == 0 || limit == 1) &&
      quantity(question.order.front().term).kind != Quantity::Kind::text) {
    const Order& order = question.order.front();
    return cat("the ", limit <= small_numbers.size() ? small_numbers.at(limit - 1) : cat(limit), " with the ",
               question.offset > 0 ? ordinal_of(cat(question.offset + 1)) + ' ' : "", extreme(order), ' ',
               term(order.term, question), per);
  }
  std::vector<std::string> keys;
  for (const Order& order : question.order) {
    const bool is_text = quantity(order.term).kind == Quantity::Kind::text;
    keys.push_back(cat(term(order.term, question), is_text ? (order.descending ? " from Z to A" : " from A to Z")
                                                           : cat(" from the ", extreme(order))));
  }
  std::vector<std::string> parts;
  if (keys.size() == 1 && question.measures.size() == 1 && question.order.front().term == Term{Term::OfMeasure{0}}) {
    parts.push_back(cat(extreme(question.order.front()), " first"));
    keys.clear();
  }
  if (!keys.empty()) parts.push_back("sorted by " + martlet::join(keys, ", then "));
  if (question.offset > 0) parts.push_back(cat("skipping the first ", question.offset));
  if (limit > 0) parts.push_back(cat(question.offset > 0 ? "the next " : "the first ", limit, per));
  return martlet::join(parts, ", ");
}

// What is shown, short of the groups of a question that shows figures.
Wording::Phrase Wording::head(const BoundQuestion& question) const {
  std::vector<std::string> shown;
  if (question.listing) {
    for (const Term& one : question.columns)
      shown.push_back(one == Term{Field{Field::Entity{subject_}}} ? "names" : term(one, question));
    return {
        cat(question.distinct ? "distinct " : "", list_of(shown, "and"), shown.empty() ? "" : " of ", rows(subject_)),
        subject_};
  }
  if (question.measures.empty()) return {"each " + groups(question.groups)};
  if (question.measures.size() == 1) {
    Phrase only = figure(question.measures.front());
    const bool is_narrowed = !question.filters.empty() || question.period;
    const bool is_open = !only.ends_with && only.text != operand(question.measures.front());
    // Without the comma, the question's filters would seem to be those of its last part.
    if (is_narrowed && (is_open || question.measures.front().period)) only.text += ',';
    return only;
  }
  for (const Measure& one : question.measures) shown.push_back(one.filters.empty() ? measure(one) : operand(one));
  return {list_of(shown, "and") + (question.filters.empty() && !question.period ? "" : ", each")};
}

std::string Wording::whole(const BoundQuestion& question) const {
  const bool time_is_shown = std::ranges::any_of(question.groups, [](const Group& one) { return !one.field; });
  auto dated = question.period || !time_is_shown ? question.time : std::nullopt;
  if (!dated && question.period && has_choice_of_dates()) dated = time_;
  std::string text = narrowed(head(question), question.filters, question.period, dated);
  const auto add = [&](std::string_view lead, const std::string& clause) {
    if (!clause.empty()) text += cat(lead, clause);
  };
  if (!question.measures.empty()) add(", by ", groups(question.groups));
  if (question.include_empty) add(", ", "including those with none");
  std::vector<std::string> parts;
  for (const Threshold& test : question.having) parts.push_back(threshold(test));
  add(", only where ", martlet::join(parts, " and "));
  add(", ", ranking(question));
  parts.clear();
  for (const Term& one : question.columns) parts.push_back(term(one, question));
  if (!question.listing) add(", showing ", list_of(parts, "and"));
  for (const auto& [op, with] : question.combined) {
    constexpr std::array leads{"; together with ", "; those also among ", "; except "};
    const std::string other = Wording(policy_, *with).whole(*with);
    add(leads.at(std::to_underlying(op)), with->combined.empty() ? other : cat('(', other, ')'));
  }
  return text;
}

std::string paraphrase(const BoundQuestion& question, const policy::Policy& policy) {
  const std::string text = Wording(policy, question).whole(question);
  return upper(text.substr(0, 1)) + text.substr(1);
}

}  // namespace martlet::query
