// The steps of questions about figures: groups, rankings, thresholds and shares.
#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "tasks/drafter.h"
#include "tasks/figures.h"
#include "tasks/numbers.h"

namespace martlet::tasks {
namespace {

using enum Attribute::Kind;
using query::Measure;

constexpr int longest_ranking = 10;
constexpr std::size_t most_over_threshold = 15;

}  // namespace

// A mart's own metrics are what people mostly ask for.
const NamedMeasure* Drafter::pick_figure(const Test<NamedMeasure>& fits) {
  std::vector<const NamedMeasure*> named, counts, others;
  for (const NamedMeasure& figure : survey_.metrics) {
    if (fits(figure)) named.push_back(&figure);
  }
  for (const NamedMeasure& figure : survey_.aggregates) {
    if (fits(figure) && (plain_ || !figure.minor)) (figure.amount == nullptr ? counts : others).push_back(&figure);
  }
  if (!named.empty() && (random_.chance(75) || (counts.empty() && others.empty()))) return any_of(named);
  return any_of(others.empty() || (!counts.empty() && random_.chance(35)) ? counts : others);
}

bool Drafter::take_figure(const NamedMeasure* figure) {
  if (figure == nullptr) return false;
  figure_ = figure;
  grain_ = figure->tables;
  query().measures = {figure->measure};
  used_.push_back(figure->amount);
  slots_["figure"] = pick_name(figure->names);
  if (figure->unit == nullptr) return true;
  // A unit is part of the template. Were it a value, a mart with two might leave one split with no amounts at all.
  if (figure->unit->values.empty()) return false;
  const Value unit = random_.pick(figure->unit->values);
  query().filters.push_back({query::Filter::OneOf{figure->unit->field, {unit}}});
  slots_["unit"] = say("unit", {{"value", value_words(*figure->unit, unit)}}, random_);
  used_.push_back(figure->unit);
  return true;
}

bool Drafter::figure() {
  return take_figure(pick_figure([](const NamedMeasure& figure) { return figure.visible; }));
}

bool Drafter::sum() {
  return take_figure(pick_figure([](const NamedMeasure& figure) { return figure.visible && figure.additive; }));
}

bool Drafter::statistic() {
  const NamedMeasure* figure = pick_figure([&](const NamedMeasure& candidate) {
    return candidate.visible && candidate.amount != nullptr && is_own(*candidate.amount) && candidate.unit == nullptr;
  });
  if (!take_figure(figure)) return false;
  const auto function = std::get<Measure::Aggregate>(figure->measure.kind).function;
  const std::string name = name_for(*figure->amount);
  const bool doubled = function == query::Function::sum && name.contains("total");
  slots_["figure"] = say(doubled ? "sum" : query::name_of(function), {{"attribute", name}}, random_);
  return true;
}

bool Drafter::second_figure() {
  const NamedMeasure* second = pick_figure([&](const NamedMeasure& figure) {
    return figure.visible && &figure != figure_ && figure.clock == figure_->clock && figure.unit == figure_->unit &&
           figure.tables == figure_->tables && (figure_->needs_period || !figure.needs_period);
  });
  if (second == nullptr) return false;
  query().measures.push_back(second->measure);
  used_.push_back(second->amount);
  slots_["second_figure"] = pick_name(second->names);
  return true;
}

// Nulls, and a column that the table's filter reads, would each leave open which rows the answer has.
bool Drafter::group() {
  const Attribute* by = pick_attribute([&](const Attribute& attribute) {
    if (!always_there(attribute) || attribute.in_filter || attribute.distinct < 2) return false;
    if (attribute.kind == category) return !attribute.has_twins && !attribute.values.empty() && !attribute.is_unit;
    return attribute.is_label && !std::ranges::contains(grain_, attribute.table) && !attribute.values.empty() &&
           std::holds_alternative<std::string>(attribute.values.front());
  });
  if (by == nullptr) return false;
  const Entity& entity = survey_.entities[by->table];
  const std::string slot = query().groups.empty() ? "group" : "second_group";
  query().groups.push_back({by->is_label ? query::Field{query::Field::Entity{by->table}} : by->field});
  slots_[slot] = by->is_label ? pick_name(entity.nouns) : name_for(*by);
  slots_[slot + "s"] = plural(slots_[slot]);
  cells_ *= by->is_label ? entity.rows : by->distinct;
  if (query().groups.size() == 1) first_cells_ = cells_;
  draft_.least_rows = 2 * query().groups.size();
  return true;
}

bool Drafter::rank(std::size_t limit, bool descending) {
  query().order = {{{query::Term::OfMeasure{0}}, descending}};
  query().limit = limit;
  draft_.least_rows = limit;
  return limit < cells_;
}

bool Drafter::top() {
  const int count = random_.between(2, longest_ranking);
  slots_["count"] = cat(count);
  if (auto* answer = std::get_if<eval::ExpectAnswer>(&draft_.expect)) answer->rules.ordered = true;
  draft_.positive = true;  // or a group without rows would belong in it
  return take_value(cat(count)) && rank(count, true);
}

bool Drafter::highest() {
  draft_.positive = true;
  return rank(1, true);
}

bool Drafter::lowest() {
  draft_.cells = cells_;
  return rank(1, false);
}

bool Drafter::highest_in_each() {
  if (!highest() || first_cells_ > most_answer_rows) return false;
  query().order.insert(query().order.begin(), query::Order{.term = {query::Term::OfGroup{0}}});
  query().limit_per = {0};
  draft_.least_rows = 2;
  return true;
}

bool Drafter::threshold() {
  query().having = {{shared(figure_->measure), query::Comparison::greater, Value(Decimal{"1"})}};
  draft_.least_rows = 1;
  threshold_open_ = true;
  return cells_ > 2 && !figure_->scaled;
}

OrFlaw<void> Drafter::set_threshold(const Verifier& verifier) {
  auto* counted = std::get_if<Measure::PerGroup>(&query().measures.front().kind);
  query::BoundQuestion ranking = query();
  ranking.measures = {figure_->measure};
  if (counted != nullptr) ranking.groups = counted->per;
  ranking.having.clear();
  ranking.order = {{{query::Term::OfMeasure{0}}, true}};
  ranking.limit = most_over_threshold + 1;
  const std::vector<Row> rows = TRY(verifier.probe(ranking)).rows;

  std::vector<Decimal> bounds;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const auto above = to_double(rows[i - 1].back()), below = to_double(rows[i].back());
    auto bound = above && below ? roundest_between(*below, *above) : std::nullopt;
    const bool half_of_a_count = bound && bound->text.contains('.') && std::floor(*above) == *above;
    if (bound && !half_of_a_count && split_of_value(bound->text) == split_) bounds.push_back(*std::move(bound));
  }
  if (bounds.empty()) return std::unexpected("had no room for a threshold");
  const Decimal bound = random_.pick(bounds);
  draft_.values.push_back(bound.text);
  (counted != nullptr ? counted->having : query().having).front().other = Value(bound);
  slots_["bound"] = say("over", {{"number", bound.text}}, random_);
  return {};
}

bool Drafter::count_groups() {
  query().measures = {{Measure::PerGroup{.function = query::Function::count,
                                         .per = std::exchange(query().groups, {}),
                                         .having = std::exchange(query().having, {})}}};
  return true;
}

// Only where every group has rows: otherwise those without might count as zeros, or not at all.
bool Drafter::average_of_groups() {
  query().measures = {{Measure::PerGroup{.of = shared(figure_->measure), .per = std::exchange(query().groups, {})}}};
  draft_.least_rows = 1;
  draft_.cells = cells_;
  return true;
}

bool Drafter::shares() {
  const auto within = query().groups.size() > 1 ? std::vector<std::size_t>{0} : std::vector<std::size_t>();
  query().measures = {{Measure::ShareOfTotal{shared(figure_->measure), within}}};
  draft_.positive = draft_.fraction = true;
  return true;
}

bool Drafter::share_of_one() {
  const Attribute* attribute = pick_attribute([&](const Attribute& candidate) {
    return candidate.kind == category && always_there(candidate) && !candidate.in_filter && !candidate.is_unit;
  });
  const auto condition = attribute != nullptr ? equality(*attribute, true) : std::nullopt;
  if (!condition) return false;
  Measure part = figure_->measure;
  part.filters = {condition->filter};
  query().measures = {
      {.kind = Measure::Arithmetic{.left = shared(part), .right = shared(figure_->measure)}, .name = "share"}};
  slots_.insert(condition->slots.begin(), condition->slots.end());
  draft_.positive = draft_.fraction = true;
  return true;
}

bool Drafter::running() {
  query().measures = {{Measure::RunningTotal{shared(figure_->measure)}}};
  draft_.cells = cells_;
  return true;
}

}  // namespace martlet::tasks
