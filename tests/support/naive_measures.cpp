// Each kind of measure, from its definition.
#include <algorithm>
#include <cmath>
#include <memory>

#include "support/naive_evaluation.h"

namespace martlet::test::naive {

Number fold_values(Function function, std::vector<Value> values, double percent) {
  std::erase_if(values, [](const Value& value) { return is_null(value); });
  std::ranges::sort(values, [](const Value& one, const Value& other) { return compare_values(one, other) < 0; });
  if (function == Function::count_distinct) values.erase(std::unique(values.begin(), values.end()), values.end());
  const auto count = static_cast<double>(values.size());
  if (function == Function::count || function == Function::count_distinct) return count;
  double sum = 0;
  for (const Value& value : values) sum += *to_double(value);
  if (function == Function::sum) return sum;
  if (values.empty()) return std::nullopt;
  if (function == Function::average) return sum / count;
  if (function == Function::median)
    return (*to_double(values[(values.size() - 1) / 2]) + *to_double(values[values.size() / 2])) / 2;
  if (function == Function::percentile) {
    const double place = percent / 100 * (count - 1);
    const double below = *to_double(values[static_cast<std::size_t>(place)]);
    return below +
           (*to_double(values[static_cast<std::size_t>(std::ceil(place))]) - below) * (place - std::floor(place));
  }
  if (function == Function::standard_deviation) {
    double squares = 0;
    for (const Value& value : values) squares += std::pow(*to_double(value) - sum / count, 2);
    return values.size() < 2 ? Number() : std::sqrt(squares / (count - 1));
  }
  return to_double(function == Function::minimum ? values.front() : values.back());
}

Series folded(Function function, const std::map<Key, std::vector<Value>>& groups, double percent) {
  Series series;
  std::map<Key, Number> numbers;
  for (const auto& [key, values] : groups) {
    series.keys.insert(key);
    numbers[key] = fold_values(function, values, percent);
  }
  series.at = [=](const Key& key) { return numbers.contains(key) ? numbers.at(key) : fold_values(function, {}); };
  return series;
}

Number computed(Measure::Arithmetic::Op op, Number left, Number right) {
  using enum Measure::Arithmetic::Op;
  if (!left || !right || (*right == 0 && (op == divide || op == growth))) return std::nullopt;
  if (op == add || op == subtract) return *left + (op == add ? *right : -*right);
  return op == multiply ? *left * *right : (*left - (op == growth ? *right : 0)) / *right;
}

Series combined(Measure::Arithmetic::Op op, Series left, const Series& right) {
  left.keys.insert_range(right.keys);
  return {left.keys, [=](const Key& key) { return computed(op, left.at(key), right.at(key)); }};
}

Value as_value(Number number) { return number ? Value(*number) : Value(); }

static Number correlation_of(const std::vector<Value>& lefts, const std::vector<Value>& rights) {
  const Number spread = computed(Measure::Arithmetic::Op::multiply, fold_values(Function::standard_deviation, lefts),
                                 fold_values(Function::standard_deviation, rights));
  if (spread.value_or(0) == 0) return std::nullopt;
  const double left_mean = *fold_values(Function::average, lefts);
  const double right_mean = *fold_values(Function::average, rights);
  double sum = 0;
  for (std::size_t i = 0; i < lefts.size(); ++i)
    sum += (*to_double(lefts[i]) - left_mean) * (*to_double(rights[i]) - right_mean);
  return sum / static_cast<double>(lefts.size() - 1) / *spread;
}

Series Evaluation::series(const Measure& measure, Setting setting) const {
  setting.filters.append_range(measure.filters);
  if (measure.period) setting.period = measure.period;
  Series plain = std::visit([&](const auto& kind) { return series(kind, setting); }, measure.kind);
  if (!measure.times_100) return plain;
  return {plain.keys, [=](const Key& key) { return computed(Measure::Arithmetic::Op::multiply, plain.at(key), 100); }};
}

Series Evaluation::series(const Measure::Named& named, const Setting& setting) const {
  return metric(mart_.metrics[named.metric].name, setting);
}

Series Evaluation::series(const Measure::Aggregate& kind, const Setting& setting) const {
  Recipe recipe{.table = kind.table, .function = kind.function, .percent = kind.percent};
  if (kind.field)
    recipe.of = [&](StoreRow row) {
      return std::holds_alternative<Field::Entity>(kind.field->target) ? rows_.identity(row, *kind.field)
                                                                       : rows_.value(row, *kind.field);
    };
  return aggregate(recipe, setting);
}

Series Evaluation::series(const Measure::Rate& kind, const Setting& setting) const {
  return aggregate({.table = kind.table,
                    .function = Function::average,
                    .of = [&](StoreRow row) { return Value(rows_.passes(row, kind.where) ? 1.0 : 0.0); },
                    .any_state = rows_.names_state(kind.where)},
                   setting);
}

Series Evaluation::series(const Measure::Correlation& kind, const Setting& setting) const {
  const auto side = [&](const Field& field) {
    const auto of = [&](StoreRow row) {
      return is_null(rows_.value(row, kind.left)) || is_null(rows_.value(row, kind.right)) ? Value()
                                                                                           : rows_.value(row, field);
    };
    auto groups = gathered({.table = kind.table, .of = of}, setting);
    for (auto& [key, values] : groups) std::erase_if(values, [](const Value& value) { return is_null(value); });
    return groups;
  };
  const auto lefts = side(kind.left);
  const auto rights = side(kind.right);
  return {folded(Function::count, lefts, 0).keys, [=](const Key& key) {
            return lefts.contains(key) ? correlation_of(lefts.at(key), rights.at(key)) : Number();
          }};
}

Series Evaluation::series(const Measure::Constant& kind, const Setting& /*setting*/) const {
  return {{}, [number = to_double(rows_.value({}, kind.value))](const Key&) { return number; }};
}

Series Evaluation::series(const Measure::Rounded& kind, const Setting& setting) const {
  const Series plain = series(*kind.of, setting);
  return {plain.keys, [=](const Key& key) { return to_double(round_to(as_value(plain.at(key)), kind.places)); }};
}

Series Evaluation::series(const Measure::Rank& kind, const Setting& setting) const {
  const Series each = series(*kind.of, setting);
  return {each.keys, [=, this](const Key& key) -> Number {
            if (!each.at(key) || is_nameless(key, kind.within)) return std::nullopt;
            const auto is_ahead = [&](const Key& other) {
              const bool rival = !(cells_at(key, kind.within) < cells_at(other, kind.within)) &&
                                 !(cells_at(other, kind.within) < cells_at(key, kind.within));
              return rival && !is_nameless(other, kind.within) &&
                     holds(kind.ascending ? Comparison::less : Comparison::greater, as_value(each.at(other)),
                           as_value(each.at(key)));
            };
            return 1.0 + static_cast<double>(std::ranges::count_if(all_groups_, is_ahead));
          }};
}

// The figure over the days that `days_read` gives for each step's first day and the next one's. Time is the first
// group.
Series Evaluation::windowed(const Measure& of, const Setting& setting,
                            const std::function<Period(Date, Date)>& days_read) const {
  const TimeGrain grain = *setting.groups.front().grain;
  const auto known = std::make_shared<std::map<Date, Series>>();
  return {series(of, setting).keys, [=, this](const Key& key) {
            const Date day = is_null(key.front().key) ? Date{} : std::get<Date>(key.front().key);  // 1970 has no rows
            Setting within{{setting.groups.begin() + 1, setting.groups.end()},
                           setting.filters,
                           days_read(day, opening(day.plus_days(1), grain, 1))};
            if (setting.period && setting.period->end)
              within.period->end = std::min(within.period->end, setting.period->end);
            if (!known->contains(day)) known->emplace(day, series(of, within));
            return known->at(day).at({key.begin() + 1, key.end()});
          }};
}

Series Evaluation::series(const Measure::ToDate& kind, const Setting& setting) const {
  return windowed(*kind.of, setting, [=, this](Date /*start*/, Date next) {
    return Period{kind.grain.transform([&](TimeGrain grain) { return opening(next.plus_days(-1), grain); }), next};
  });
}

Series Evaluation::series(const Measure::Rolling& kind, Setting setting) const {
  const TimeGrain grain = *setting.groups.front().grain;
  const TimeGrain step = kind.step.value_or(grain);
  const std::optional<Date> end = setting.period ? setting.period->end : std::nullopt;
  const Date cutoff = std::min(end.value_or(Date{1'000'000}), mart_.today->plus_days(1));
  const auto days_read = [=, this](Date start, Date next) {
    if (step != grain && start < cutoff && cutoff < next) next = cutoff;
    Date first = next;
    for (int count = 0; count < kind.steps; ++count) first = opening(first.plus_days(-1), step);
    return Period{first, next};
  };
  if (!kind.function) return windowed(*kind.of, setting, days_read);
  const std::set<Key> keys = series(*kind.of, setting).keys;
  setting.groups.front().grain = step;
  setting.period = Period{Date{}, end};
  const Series each = series(*kind.of, setting);
  return {keys, [=, this](Key key) {
            std::vector<Value> values;
            if (is_null(key.front().key) || each.keys.empty()) return fold_values(*kind.function, values);
            const Date start = std::get<Date>(key.front().key);
            const Period days = days_read(start, opening(start.plus_days(1), grain, 1));
            for (Date day = std::max(*days.start, std::get<Date>(each.keys.begin()->front().key)); day < *days.end;
                 day = opening(day.plus_days(1), step, 1)) {
              key.front().key = day;
              values.push_back(as_value(each.at(key)));
            }
            return fold_values(*kind.function, values);
          }};
}

Series Evaluation::series(const Measure::Arithmetic& kind, const Setting& setting) const {
  return combined(kind.op, series(*kind.left, setting), series(*kind.right, setting));
}

Series Evaluation::series(const Measure::ShareOfTotal& kind, Setting setting) const {
  const Series part = series(*kind.of, setting);
  setting.groups = cells_at(setting.groups, kind.within);
  const Series whole = series(*kind.of, setting);
  return combined(Measure::Arithmetic::Op::divide, part,
                  {{}, [=](const Key& key) { return whole.at(cells_at(key, kind.within)); }});
}

Series Evaluation::series(const Measure::Previous& kind, Setting setting) const {
  const TimeGrain grain = *setting.groups.front().grain;
  const std::set<Key> keys = series(*kind.of, setting).keys;
  setting.period.reset();
  const Series always = series(*kind.of, setting);
  return {keys, [=, this](Key key) {
            const auto* day = std::get_if<Date>(&key.front().key);
            Date earlier{};  // a day with no rows, for the group that has no date
            if (day) earlier = *day;
            for (int count = 0; day && count < kind.steps; ++count) {
              const Date year_before = grain == TimeGrain::week ? earlier.plus_days(-364) : earlier.plus_months(-12);
              earlier = kind.step ? year_before : opening(earlier.plus_days(-1), grain);
            }
            key.front().key = earlier;
            return always.at(key);
          }};
}

Series Evaluation::series(const Measure::RunningTotal& kind, const Setting& setting) const {
  const Series each = series(*kind.of, setting);
  return {each.keys, [=](const Key& key) {
            double sum = 0;
            for (Key other : each.keys) {
              const Number value = key.front() < other.front() ? 0 : each.at(other);
              other.front() = key.front();
              if (!(other < key) && !(key < other)) sum += *value;
            }
            return sum;
          }};
}

Series Evaluation::series(const Measure::PerGroup& kind, Setting setting) const {
  const auto outer = static_cast<std::ptrdiff_t>(setting.groups.size());
  setting.groups.append_range(kind.per);
  Series each = series(kind.of ? *kind.of : *kind.having.front().measure, setting);
  std::map<Key, std::vector<Value>> groups;
  for (const Key& key : passing(each.keys, kind.having, setting, false)) {
    if (!is_null(key.back().key)) groups[{key.begin(), key.begin() + outer}].push_back(as_value(each.at(key)));
  }
  return folded(kind.function, groups, kind.percent);
}

}  // namespace martlet::test::naive
