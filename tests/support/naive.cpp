#include "support/naive.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "support/naive_evaluation.h"

namespace martlet::test {

using namespace query;

namespace naive {

constexpr std::array weekdays{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

std::vector<NaiveRow> Evaluation::rows() {
  std::vector<NaiveRow> found = sorted_and_cut(query_.listing ? naive_listing(rows_, query_) : summary(), query_);
  for (const auto& other : query_.combined)
    found = combine_rows(std::move(found), other.op, Evaluation(mart_, *other.with).rows());
  return found;
}

// An order has its own figures even if it was voided.
std::vector<Value> Evaluation::figures(mart::TableId entity) {
  any_state_ = entity == parts_.table("orders");
  const Series each = series(query_.measures.front(), {query_.groups});
  std::vector<Value> found;
  for (const StoreRow row : rows_.all(entity)) found.push_back(as_value(each.at({{row.values->front()}})));
  return found;
}

std::vector<NaiveRow> Evaluation::summary() {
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

Date Evaluation::opening(Date day, TimeGrain grain, int direction) const {
  return rows_.opening(day, grain, direction);
}

Cell Evaluation::time_cell(const Value& time, TimeGrain grain) const {
  if (is_null(time)) return {};
  const Date day = day_of(time);
  if (grain == TimeGrain::day_of_week)
    return {std::int64_t{(day.weekday() + 7 - mart_.week_start) % 7}, weekdays[day.weekday()]};
  const Value key = grain == TimeGrain::hour_of_day
                        ? Value(std::get<Timestamp>(time).micros % micros_per_day / (3600 * micros_per_second))
                        : Value(opening(day, grain));
  return {key, key};
}

bool Evaluation::in_period(StoreRow row, const std::optional<Period>& period) const {
  return !period || is_within(time_of(row), *period);
}

Key Evaluation::key_of(StoreRow row, StoreRow fact, const std::vector<Group>& groups) const {
  Key key;
  for (const Group& group : groups) {
    key.push_back(group.grain ? time_cell(time_of(row), *group.grain)
                              : Cell{rows_.identity(fact, *group.field), rows_.shown(fact, *group.field)});
  }
  return key;
}

// Whether no row of the table, in the same period and time group, is nearer to the end at which the stock is read.
bool Evaluation::is_reading(StoreRow row, mart::Stock stock, const Setting& setting) const {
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

Series Evaluation::aggregate(const Recipe& recipe, const Setting& setting) const {
  return folded(recipe.function, gathered(recipe, setting), recipe.percent);
}

std::map<Key, std::vector<Value>> Evaluation::gathered(const Recipe& recipe, const Setting& setting) const {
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

Series Evaluation::metric(std::string_view name, const Setting& setting) const {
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
    return over("order_lines", Function::sum, "order_lines.quantity", {parts_.is("order_lines.quantity", {4.0, 5.0})});
  if (name == "order_count") return over("orders", Function::count, "orders.id");
  if (name == "voided_orders")
    return over("orders", Function::count, "orders.id", {parts_.is("orders.state", {"voided"})});
  if (name == "buyers") return over("order_lines", Function::count_distinct, "orders.customer_id");
  if (name == "opening_stock")
    return over("inventory", Function::sum, "inventory.opening_units", {}, mart::Stock::start);
  if (name == "closing_stock") return over("inventory", Function::sum, "inventory.closing_units", {}, mart::Stock::end);
  if (name == "units_per_line") return over("order_lines", Function::average, "order_lines.quantity");
  if (name == "units_per_order") return ratio(metric("units_sold", setting), metric("order_count", setting));
  if (name == "revenue_per_order") return ratio(metric("revenue", setting), metric("order_count", setting));
  const auto takings = [&](StoreRow row) {
    return as_value(computed(Measure::Arithmetic::Op::multiply, to_double(rows_.cell(row, "quantity")),
                             to_double(rows_.cell(row, "price_cents"))));
  };
  return aggregate({parts_.table("order_lines"), Function::sum, takings}, setting);
}

std::vector<Cell> Evaluation::every_time(TimeGrain grain, const std::set<Key>& keys) const {
  std::vector<Cell> cells;
  if (grain >= TimeGrain::hour_of_day) {
    for (int hour = 0; hour < 7 * 24; ++hour) cells.push_back(time_cell(Timestamp{hour * micros_per_day / 24}, grain));
    return cells;
  }
  Period span = query_.period.value_or(Period{});
  if (span.start <= mart_.today && span.end > mart_.today) span.end = mart_.today->plus_days(1);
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

std::vector<Cell> Evaluation::every_value(const Field& field) const {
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

std::vector<Cell> Evaluation::every_listed(mart::ColumnId column) const {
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

std::vector<Key> Evaluation::passing(std::set<Key>& all, const std::vector<Threshold>& having, const Setting& setting,
                                     bool include_empty) const {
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

bool Evaluation::is_nameless(const Key& key, const std::vector<std::size_t>& except) {
  for (std::size_t group = 0; group < key.size(); ++group) {
    if (is_null(key[group].label) && !std::ranges::contains(except, group)) return true;
  }
  return false;
}

}  // namespace naive

namespace {

std::string row_text(const std::vector<Row>& rows, std::size_t index) {
  if (index >= rows.size()) return "no row";
  std::vector<std::string> cells;
  for (const Value& value : rows[index]) cells.push_back(to_text(value));
  return join(cells, " | ");
}

}  // namespace

std::vector<Row> naive_answer(const mart::Mart& store, const BoundQuestion& query) {
  std::vector<Row> rows;
  for (const NaiveRow& row : naive::Evaluation(store, query).rows()) rows.push_back(row.shown);
  return rows;
}

std::vector<Row> naive_keys(const mart::Mart& store, const BoundQuestion& query) {
  std::vector<Row> rows;
  for (const NaiveRow& row : naive::Evaluation(store, query).rows()) rows.push_back(row.keys);
  return rows;
}

std::vector<Value> naive_figures(const mart::Mart& store, const Derivation::FigureOf& figure) {
  const BoundQuestion query{.measures = {*figure.figure},
                            .groups = {{Field{Field::Entity{figure.entity}, figure.via}}}};
  return naive::Evaluation(store, query).figures(figure.entity);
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
