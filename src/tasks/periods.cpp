// The steps that put a question in time: periods, series, and changes from one period to the next.
#include <algorithm>

#include "base/text.h"
#include "query/calendar.h"
#include "tasks/drafter.h"
#include "tasks/figures.h"

namespace martlet::tasks {
namespace {

using query::Measure;
using query::TimeGrain;
using Op = Measure::Arithmetic::Op;

constexpr int period_tries = 8;

std::string period_name(Date start, TimeGrain grain) {
  if (grain == TimeGrain::year) return cat(start.year());
  if (grain == TimeGrain::quarter) return cat('Q', (start.month() + 2) / 3, ' ', start.year());
  return cat(phrases("months")[start.month() - 1], ' ', start.year());
}

Measure combined(Op op, Measure left, Measure right, std::string name) {
  return {.kind = Measure::Arithmetic{op, shared(std::move(left)), shared(std::move(right))}, .name = std::move(name)};
}

}  // namespace

// "Customers in 2025" might be those who joined then, or all that there were. Only a metric settles it.
void Drafter::go_by(const Attribute& date) {
  if (std::ranges::contains(survey_.metrics, &date, &NamedMeasure::clock)) return;
  closing_.push_back(say("go by", {{"attribute", pick_name(date.full_names)}}, random_));
}

// The figure's own; or, where it has none, any date of its table.
const Attribute* Drafter::clock() {
  const Attribute* date = figure_->clock;
  if (date == nullptr) {
    date = pick_attribute([&](const Attribute& attribute) {
      return attribute.kind == Attribute::Kind::date && is_own(attribute) && !attribute.in_filter;
    });
    if (date != nullptr) query().time = std::get<mart::ColumnId>(date->field.target);
  }
  if (date == nullptr || !(date->visible() || draft_.denied)) return nullptr;
  go_by(*date);
  return date;
}

TimeGrain Drafter::any_grain() {
  static constexpr TimeGrain grains[] = {TimeGrain::month, TimeGrain::month, TimeGrain::quarter, TimeGrain::quarter,
                                         TimeGrain::year};
  return random_.pick(grains);
}

// Only one that is over, has begun within the data, and belongs to the split.
std::optional<Drafter::NamedPeriod> Drafter::named_period(const Attribute& date, Date within, TimeGrain grain) {
  const query::Period days = query::period_holding(within, grain, mart_);
  const bool unfinished = mart_.today && *days.end > *mart_.today;
  if (unfinished || *days.start > date.last || split_of_period(*days.start, grain) != split_) return std::nullopt;
  return NamedPeriod{days, grain, period_name(*days.start, grain)};
}

std::optional<Drafter::NamedPeriod> Drafter::pick_period(const Attribute& date, TimeGrain grain) {
  const Date last = std::min(date.last, mart_.today.value_or(date.last));
  for (int i = 0; i < period_tries && date.first < last; ++i) {
    auto period = named_period(date, {random_.between(date.first.days, last.days)}, grain);
    if (!period) continue;
    draft_.values.push_back(period->name);
    return period;
  }
  return std::nullopt;
}

std::optional<std::pair<Drafter::NamedPeriod, Drafter::NamedPeriod>> Drafter::pick_neighbours(const Attribute& date) {
  const auto earlier = pick_period(date, any_grain());
  const auto later = earlier ? named_period(date, *earlier->days.end, earlier->grain) : std::nullopt;
  if (!later) return std::nullopt;
  draft_.values.push_back(later->name);
  slots_["earlier"] = earlier->name;
  slots_["later"] = later->name;
  slots_["step"] = query::name_of(later->grain);
  dated_ = true;
  return std::pair(*earlier, *later);
}

// "Last month" is said only where the mart pins today, or the gold would go stale.
std::string Drafter::period_words(const NamedPeriod& period) {
  dated_ = true;
  const bool latest = mart_.today && query::period_holding(*mart_.today, period.grain, mart_, -1) == period.days;
  if (latest && random_.chance(50)) return cat("last ", query::name_of(period.grain));
  const Date start = *period.days.start;
  const Slots slots{
      {"name", period.name}, {"year", cat(start.year())}, {"nth", phrases("ordinals")[(start.month() - 1) / 3]}};
  return say(period.grain == TimeGrain::quarter ? "in quarter" : "in period", slots, random_);
}

bool Drafter::period() {
  const Attribute* date = clock();
  const auto period = date != nullptr ? pick_period(*date, any_grain()) : std::nullopt;
  if (!period) return false;
  query().period = period->days;
  slots_["period"] = period_words(*period);
  if (period->grain != TimeGrain::month || random_.chance(80)) return true;
  const auto last = named_period(*date, period->days.start->plus_months(random_.between(1, 6)), TimeGrain::month);
  if (!last) return true;
  draft_.values.push_back(last->name);
  query().period->end = last->days.end;
  slots_["period"] = say("span", {{"earlier", period->name}, {"later", last->name}}, random_);
  return true;
}

bool Drafter::series() {
  struct Series {
    TimeGrain whole;
    TimeGrain step;
    std::size_t steps;
  };
  static constexpr Series kinds[] = {{TimeGrain::year, TimeGrain::month, 12},
                                     {TimeGrain::year, TimeGrain::quarter, 4},
                                     {TimeGrain::quarter, TimeGrain::month, 3}};
  const Series kind = random_.pick(kinds);
  const Attribute* date = clock();
  const auto period = date != nullptr ? pick_period(*date, kind.whole) : std::nullopt;
  if (!period) return false;
  query().period = period->days;
  query().groups.push_back({.grain = kind.step});
  slots_["period"] = period_words(*period);
  slots_["step"] = query::name_of(kind.step);
  cells_ *= kind.steps;
  draft_.least_rows = 2 * query().groups.size();
  return true;
}

bool Drafter::two_periods() {
  const Attribute* date = clock();
  const auto periods = date != nullptr ? pick_neighbours(*date) : std::nullopt;
  if (!periods) return false;
  query().measures = {figure_->measure, figure_->measure};
  query().measures[0].period = periods->first.days;
  query().measures[1].period = periods->second.days;
  // Names that held the periods would make each pair a template of its own.
  query().measures[0].name = "earlier";
  query().measures[1].name = "later";
  return true;
}

bool Drafter::change(Op op, bool earlier_first) {
  auto& measures = query().measures;
  if (!earlier_first) std::swap(measures[0], measures[1]);
  measures = {combined(op, measures[0], measures[1], op == Op::growth ? "growth" : "change")};
  return true;
}

bool Drafter::rise() { return change(Op::subtract, false); }
bool Drafter::drop() { return change(Op::subtract, true); }
bool Drafter::growth() { return change(Op::growth, false); }

bool Drafter::fell() {
  const auto& measures = query().measures;
  query().having = {{shared(measures[1]), query::Comparison::less, shared(measures[0])}};
  draft_.least_rows = 1;
  return true;
}

bool Drafter::step_drop() {
  const Measure previous{Measure::Previous{shared(figure_->measure)}};
  query().measures = {combined(Op::subtract, previous, figure_->measure, "decrease")};
  draft_.cells = cells_;  // a group with no rows in some step would have dropped to nothing
  return true;
}

}  // namespace martlet::tasks
