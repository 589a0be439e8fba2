#include "support/naive.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "base/text.h"
#include "support/naive_rows.h"
#include "support/store.h"

namespace martlet::test {
namespace {

using namespace query;
using Number = std::optional<double>;

constexpr std::array weekdays{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

struct Cell {
  Value key;
  Value label;
  bool operator<(const Cell& other) const { return compare_values(key, other.key) < 0; }
};
using Key = std::vector<Cell>;

// A measure's value in any group, and the groups in which it has rows.
struct Series {
  std::set<Key> keys;
  std::function<Number(const Key&)> at;
};

struct Setting {
  std::vector<Group> groups;
  std::vector<Filter> filters;
  std::optional<Period> period;
};

// One aggregate over the rows of a table.
struct Recipe {
  mart::TableId table = 0;
  Function function = Function::count;
  std::function<Value(StoreRow)> of = [](StoreRow) { return Value(1.0); };
  std::vector<Filter> where;
  mart::Stock stock = mart::Stock::none;
  double percent = 0;
  bool any_state = false;
};

Number fold_values(Function function, std::vector<Value> values, double percent = 0) {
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

Number correlation_of(const std::vector<Value>& lefts, const std::vector<Value>& rights) {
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

class Evaluation {
 public:
  Evaluation(const mart::Mart& mart, const BoundQuestion& query)
      : mart_(mart), query_(query), rows_(mart), parts_(mart) {}

  std::vector<NaiveRow> rows() {
    std::vector<NaiveRow> found = sorted_and_cut(query_.listing ? naive_listing(rows_, query_) : summary(), query_);
    for (const auto& other : query_.combined)
      found = combine_rows(std::move(found), other.op, Evaluation(mart_, *other.with).rows());
    return found;
  }

  // An order has its own figures even if it was voided.
  std::vector<Value> figures(mart::TableId entity) {
    any_state_ = entity == parts_.table("orders");
    const Series each = series(query_.measures.front(), {query_.groups});
    std::vector<Value> found;
    for (const StoreRow row : rows_.all(entity)) found.push_back(as_value(each.at({{row.values->front()}})));
    return found;
  }

 private:
  std::vector<NaiveRow> summary() {
    const Setting setting{query_.groups, query_.filters, query_.period};
    std::vector<Series> measures;
    for (const Measure& measure : query_.measures)
      all_groups_.insert_range(measures.emplace_back(series(measure, setting)).keys);
    std::vector<Key> keys = passing(all_groups_, query_.having, setting, query_.include_empty);
    if (query_.limit || query_.offset != 0 || !query_.having.empty())
      std::erase_if(keys, [&](const Key& key) { return is_nameless(key, query_.limit_per); });
    std::vector<NaiveRow> rows;
    for (const Key& key : keys) {
      NaiveRow& row = rows.emplace_back();
      for (std::size_t group = 0; group < key.size(); ++group) {
        const bool apart = std::ranges::contains(query_.limit_per, group);
        Row& place = apart ? row.partition : row.tie_breaks;
        if (!query_.groups[group].grain && (apart || query_.order.empty())) place.push_back(key[group].label);
        place.push_back(key[group].key);
        row.shown.push_back(key[group].label);
        row.keys.push_back(key[group].key);
      }
      for (const Series& measure : measures) row.keys.push_back(row.shown.emplace_back(as_value(measure.at(key))));
      for (const Order& by : query_.order)
        row.order.push_back(row.shown[key.size() + std::get<Term::OfMeasure>(by.term.of).index]);
    }
    return rows;
  }

  // ---- Dates, a day at a time ----

  [[nodiscard]] Date opening(Date day, TimeGrain grain, int direction = -1) const {
    return rows_.opening(day, grain, direction);
  }

  [[nodiscard]] Cell time_cell(const Value& time, TimeGrain grain) const {
    if (is_null(time)) return {};
    const Date day = day_of(time);
    if (grain == TimeGrain::day_of_week)
      return {std::int64_t{(day.weekday() + 7 - mart_.week_start) % 7}, weekdays[day.weekday()]};
    const Value key = grain == TimeGrain::hour_of_day
                          ? Value(std::get<Timestamp>(time).micros % micros_per_day / (3600 * micros_per_second))
                          : Value(opening(day, grain));
    return {key, key};
  }

  [[nodiscard]] Value time_of(StoreRow row) const { return rows_.value(row, {*mart_.tables[row.table].time}); }
  [[nodiscard]] bool in_period(StoreRow row, const std::optional<Period>& period) const {
    return !period || is_within(time_of(row), *period);
  }

  // ---- Aggregates ----

  [[nodiscard]] Key key_of(StoreRow row, StoreRow fact, const std::vector<Group>& groups) const {
    Key key;
    for (const Group& group : groups) {
      key.push_back(group.grain ? time_cell(time_of(row), *group.grain)
                                : Cell{rows_.identity(fact, *group.field), rows_.shown(fact, *group.field)});
    }
    return key;
  }

  // Whether no row of the table, in the same period and time group, is nearer to the end at which the stock is read.
  [[nodiscard]] bool is_reading(StoreRow row, mart::Stock stock, const Setting& setting) const {
    const auto grain = setting.groups.empty() ? std::nullopt : setting.groups.front().grain;
    const bool first = stock == mart::Stock::start && (grain || setting.period);
    std::set<Date> rivals;
    for (const Row& other : store_tables()[row.table].rows) rivals.insert(std::get<Date>(other[1]));
    const Date day = day_of(time_of(row));
    const auto own = rivals.find(day);
    if (first ? own == rivals.begin() : std::next(own) == rivals.end()) return true;
    const Date rival = *(first ? std::prev(own) : std::next(own));
    return (setting.period && !is_within(rival, *setting.period)) ||
           (grain && opening(rival, *grain) != opening(day, *grain));
  }

  [[nodiscard]] Series aggregate(const Recipe& recipe, const Setting& setting) const {
    return folded(recipe.function, gathered(recipe, setting), recipe.percent);
  }

  [[nodiscard]] std::map<Key, std::vector<Value>> gathered(const Recipe& recipe, const Setting& setting) const {
    const Group by_state{parts_.field("orders.state")};
    const bool any_state = any_state_ || recipe.any_state || std::ranges::contains(query_.groups, by_state) ||
                           rows_.names_state(setting.filters) || rows_.names_state(recipe.where);
    mart::TableId walked = recipe.table;
    for (const Group& group : setting.groups) {
      if (group.field && !rows_.is_above(rows_.table(*group.field), recipe.table))
        walked = rows_.bridge(recipe.table, *group.field);
    }
    std::map<Key, std::set<const Row*>> seen;
    std::map<Key, std::vector<Value>> groups;
    for (const StoreRow fact : rows_.all(walked)) {
      const StoreRow row = rows_.above(fact, recipe.table);
      if (!row.values || !(any_state || rows_.counts(fact)) || !in_period(row, setting.period)) continue;
      if (!rows_.passes(fact, setting.filters) || !rows_.passes(fact, recipe.where)) continue;
      if (recipe.stock != mart::Stock::none && !is_reading(row, recipe.stock, setting)) continue;
      const Key key = key_of(row, fact, setting.groups);
      if (seen[key].insert(row.values).second) groups[key].push_back(recipe.of(row));
    }
    return groups;
  }

  [[nodiscard]] Series metric(std::string_view name, const Setting& setting) const {
    const auto over = [&](std::string_view table, Function function, std::string_view field,
                          std::vector<Filter> where = {}, mart::Stock stock = {}) {
      return aggregate({parts_.table(table), function,
                        [&](StoreRow row) { return rows_.value(row, parts_.field(field)); }, std::move(where), stock},
                       setting);
    };
    const auto ratio = [&](const Series& left, const Series& right) {
      return combined(Measure::Arithmetic::Op::divide, left, right);
    };
    if (name == "units_sold") return over("order_lines", Function::sum, "order_lines.quantity");
    if (name == "bulk_units")
      return over("order_lines", Function::sum, "order_lines.quantity",
                  {parts_.is("order_lines.quantity", {4.0, 5.0})});
    if (name == "order_count") return over("orders", Function::count, "orders.id");
    if (name == "voided_orders")
      return over("orders", Function::count, "orders.id", {parts_.is("orders.state", {"voided"})});
    if (name == "buyers") return over("order_lines", Function::count_distinct, "orders.customer_id");
    if (name == "opening_stock")
      return over("inventory", Function::sum, "inventory.opening_units", {}, mart::Stock::start);
    if (name == "closing_stock")
      return over("inventory", Function::sum, "inventory.closing_units", {}, mart::Stock::end);
    if (name == "units_per_line") return over("order_lines", Function::average, "order_lines.quantity");
    if (name == "units_per_order") return ratio(metric("units_sold", setting), metric("order_count", setting));
    if (name == "revenue_per_order") return ratio(metric("revenue", setting), metric("order_count", setting));
    const auto takings = [&](StoreRow row) {
      return as_value(computed(Measure::Arithmetic::Op::multiply, to_double(rows_.cell(row, "quantity")),
                               to_double(rows_.cell(row, "price_cents"))));
    };
    return aggregate({parts_.table("order_lines"), Function::sum, takings}, setting);
  }

  // ---- Measures ----

  [[nodiscard]] Series series(const Measure& measure, Setting setting) const {
    setting.filters.append_range(measure.filters);
    if (measure.period) setting.period = measure.period;
    Series plain = std::visit([&](const auto& kind) { return series(kind, setting); }, measure.kind);
    if (!measure.times_100) return plain;
    return {plain.keys,
            [=](const Key& key) { return computed(Measure::Arithmetic::Op::multiply, plain.at(key), 100); }};
  }

  [[nodiscard]] Series series(const Measure::Named& named, const Setting& setting) const {
    return metric(mart_.metrics[named.metric].name, setting);
  }

  [[nodiscard]] Series series(const Measure::Aggregate& kind, const Setting& setting) const {
    Recipe recipe{.table = kind.table, .function = kind.function, .percent = kind.percent};
    if (kind.field)
      recipe.of = [&](StoreRow row) {
        return std::holds_alternative<Field::Entity>(kind.field->target) ? rows_.identity(row, *kind.field)
                                                                         : rows_.value(row, *kind.field);
      };
    return aggregate(recipe, setting);
  }

  [[nodiscard]] Series series(const Measure::Rate& kind, const Setting& setting) const {
    return aggregate({.table = kind.table,
                      .function = Function::average,
                      .of = [&](StoreRow row) { return Value(rows_.passes(row, kind.where) ? 1.0 : 0.0); },
                      .any_state = rows_.names_state(kind.where)},
                     setting);
  }

  [[nodiscard]] Series series(const Measure::Correlation& kind, const Setting& setting) const {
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

  [[nodiscard]] Series series(const Measure::Constant& kind, const Setting& /*setting*/) const {
    return {{}, [number = to_double(rows_.value({}, kind.value))](const Key&) { return number; }};
  }

  [[nodiscard]] Series series(const Measure::Rounded& kind, const Setting& setting) const {
    const Series plain = series(*kind.of, setting);
    return {plain.keys, [=](const Key& key) { return to_double(round_to(as_value(plain.at(key)), kind.places)); }};
  }

  [[nodiscard]] Series series(const Measure::Rank& kind, const Setting& setting) const {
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
  [[nodiscard]] Series windowed(const Measure& of, const Setting& setting,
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

  [[nodiscard]] Series series(const Measure::ToDate& kind, const Setting& setting) const {
    return windowed(*kind.of, setting, [=, this](Date /*start*/, Date next) {
      return Period{kind.grain.transform([&](TimeGrain grain) { return opening(next.plus_days(-1), grain); }), next};
    });
  }

  [[nodiscard]] Series series(const Measure::Rolling& kind, Setting setting) const {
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

  [[nodiscard]] Series series(const Measure::Arithmetic& kind, const Setting& setting) const {
    return combined(kind.op, series(*kind.left, setting), series(*kind.right, setting));
  }

  template <class Item>
  static std::vector<Item> cells_at(const std::vector<Item>& items, const std::vector<std::size_t>& indexes) {
    std::vector<Item> picked;
    for (const std::size_t index : indexes) picked.push_back(items[index]);
    return picked;
  }

  [[nodiscard]] Series series(const Measure::ShareOfTotal& kind, Setting setting) const {
    const Series part = series(*kind.of, setting);
    setting.groups = cells_at(setting.groups, kind.within);
    const Series whole = series(*kind.of, setting);
    return combined(Measure::Arithmetic::Op::divide, part,
                    {{}, [=](const Key& key) { return whole.at(cells_at(key, kind.within)); }});
  }

  [[nodiscard]] Series series(const Measure::Previous& kind, Setting setting) const {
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

  [[nodiscard]] Series series(const Measure::RunningTotal& kind, const Setting& setting) const {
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

  [[nodiscard]] Series series(const Measure::PerGroup& kind, Setting setting) const {
    const auto outer = static_cast<std::ptrdiff_t>(setting.groups.size());
    setting.groups.append_range(kind.per);
    Series each = series(kind.of ? *kind.of : *kind.having.front().measure, setting);
    std::map<Key, std::vector<Value>> groups;
    for (const Key& key : passing(each.keys, kind.having, setting, false)) {
      if (!is_null(key.back().key)) groups[{key.begin(), key.begin() + outer}].push_back(as_value(each.at(key)));
    }
    return folded(kind.function, groups, kind.percent);
  }

  // ---- Groups ----

  [[nodiscard]] std::vector<Cell> every_time(TimeGrain grain, const std::set<Key>& keys) const {
    std::vector<Cell> cells;
    if (grain >= TimeGrain::hour_of_day) {
      for (int hour = 0; hour < 7 * 24; ++hour)
        cells.push_back(time_cell(Timestamp{hour * micros_per_day / 24}, grain));
      return cells;
    }
    Period span = query_.period.value_or(Period{});
    std::set<Date> days;
    for (const Key& key : keys) {
      if (!is_null(key.front().key)) days.insert(std::get<Date>(key.front().key));
    }
    if (days.empty() && (!span.start || !span.end)) return cells;
    const Date end = span.end ? *span.end : days.rbegin()->plus_days(1);
    for (Date day = opening(span.start ? *span.start : *days.begin(), grain); day < end;
         day = opening(day.plus_days(1), grain, 1)) {
      cells.push_back({day, day});
    }
    return cells;
  }

  [[nodiscard]] std::vector<Cell> every_value(const Field& field) const {
    std::vector<Cell> cells;
    std::vector<Filter> filters = query_.filters;
    if (const auto* column = std::get_if<mart::ColumnId>(&field.target)) return every_listed(*column);
    const mart::TableId table = rows_.table(field);
    for (Filter& filter : filters) {
      auto* one_of = std::get_if<Filter::OneOf>(&filter.test);
      if (one_of && one_of->field == parts_.field("orders.currency") && table == parts_.table("shops"))
        one_of->field = parts_.field("shops.currency");
    }
    std::erase_if(filters, [&](const Filter& filter) { return !rows_.is_about(table, filter); });
    for (const StoreRow row : rows_.all(table)) {
      if (rows_.passes(row, filters)) cells.push_back({rows_.identity(row, field), rows_.shown(row, field)});
    }
    return cells;
  }

  [[nodiscard]] std::vector<Cell> every_listed(mart::ColumnId column) const {
    std::vector<Cell> cells;
    for (const mart::ListedValue& listed : mart_.column(column).values) {
      Row values(mart_.tables[column.table].columns.size());
      values[column.column] = listed.text;
      const auto rules_out = [&](const Filter& filter) {
        return rows_.tests_only(column, filter) && !rows_.passes({column.table, &values}, filter);
      };
      if (std::ranges::none_of(query_.filters, rules_out)) cells.push_back({listed.text, listed.text});
    }
    return cells;
  }

  [[nodiscard]] std::vector<Key> passing(std::set<Key>& all, const std::vector<Threshold>& having,
                                         const Setting& setting, bool include_empty) const {
    std::vector<Series> tested;
    for (const Threshold& threshold : having) {
      all.insert_range(tested.emplace_back(series(*threshold.measure, setting)).keys);
      // A group with no rows is asked for if it would pass.
      const Key unknown(setting.groups.size(), {std::string("no such group")});
      include_empty |= holds(threshold.op, as_value(tested.back().at(unknown)), std::get<Value>(threshold.other));
    }
    std::vector<Key> spine{{}};
    for (const Group& group : include_empty ? setting.groups : std::vector<Group>{}) {
      std::vector<Key> longer;
      for (const Cell& cell : group.grain ? every_time(*group.grain, all) : every_value(*group.field)) {
        for (const Key& key : spine) longer.emplace_back(key).push_back(cell);
      }
      spine = longer;
    }
    if (include_empty || setting.groups.empty()) all.insert_range(spine);
    std::set<Key> keys = all;
    for (std::size_t i = 0; i < having.size(); ++i) {
      std::erase_if(keys, [&](const Key& key) {
        return !holds(having[i].op, as_value(tested[i].at(key)), std::get<Value>(having[i].other));
      });
    }
    return {keys.begin(), keys.end()};
  }

  [[nodiscard]] static bool is_nameless(const Key& key, const std::vector<std::size_t>& except) {
    for (std::size_t group = 0; group < key.size(); ++group) {
      if (is_null(key[group].label) && !std::ranges::contains(except, group)) return true;
    }
    return false;
  }

  const mart::Mart& mart_;
  const BoundQuestion& query_;
  NaiveRows rows_;
  QueryParts parts_;
  std::set<Key> all_groups_;  // before any threshold
  bool any_state_ = false;
};

std::string row_text(const std::vector<Row>& rows, std::size_t index) {
  if (index >= rows.size()) return "no row";
  std::vector<std::string> cells;
  for (const Value& value : rows[index]) cells.push_back(to_text(value));
  return join(cells, " | ");
}

}  // namespace

std::vector<Row> naive_answer(const mart::Mart& store, const BoundQuestion& query) {
  std::vector<Row> rows;
  for (const NaiveRow& row : Evaluation(store, query).rows()) rows.push_back(row.shown);
  return rows;
}

std::vector<Row> naive_keys(const mart::Mart& store, const BoundQuestion& query) {
  std::vector<Row> rows;
  for (const NaiveRow& row : Evaluation(store, query).rows()) rows.push_back(row.keys);
  return rows;
}

std::vector<Value> naive_figures(const mart::Mart& store, const Derivation::FigureOf& figure) {
  const BoundQuestion query{.measures = {*figure.figure},
                            .groups = {{Field{Field::Entity{figure.entity}, figure.via}}}};
  return Evaluation(store, query).figures(figure.entity);
}

std::string difference(const std::vector<Row>& expected, const std::vector<Row>& actual) {
  const auto alike = [](const Value& one, const Value& other) {
    const auto left = number_in(one);
    const auto right = number_in(other);
    return left && right ? std::abs(*left - *right) <= 1e-9 * std::max(std::abs(*left), 1e-3)
                         : to_text(one) == to_text(other);
  };
  for (std::size_t i = 0; i < std::max(expected.size(), actual.size()); ++i) {
    if (i < expected.size() && i < actual.size() && std::ranges::equal(expected[i], actual[i], alike)) continue;
    return cat("row ", i + 1, ": expected ", row_text(expected, i), ", got ", row_text(actual, i));
  }
  return "";
}

}  // namespace martlet::test
