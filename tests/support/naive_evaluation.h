// The naive evaluation of one question, shared by its own files.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "support/naive_rows.h"
#include "support/store.h"

namespace martlet::test::naive {

using namespace query;
using Number = std::optional<double>;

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

Number fold_values(Function function, std::vector<Value> values, double percent = 0);
Series folded(Function function, const std::map<Key, std::vector<Value>>& groups, double percent);
Number computed(Measure::Arithmetic::Op op, Number left, Number right);
Series combined(Measure::Arithmetic::Op op, Series left, const Series& right);
Value as_value(Number number);

class Evaluation {
 public:
  Evaluation(const mart::Mart& mart, const BoundQuestion& query)
      : mart_(mart), query_(query), rows_(mart), parts_(mart) {}
  std::vector<NaiveRow> rows();
  std::vector<Value> figures(mart::TableId entity);

 private:
  std::vector<NaiveRow> summary();

  // ---- Dates, a day at a time ----
  [[nodiscard]] Date opening(Date day, TimeGrain grain, int direction = -1) const;
  [[nodiscard]] Cell time_cell(const Value& time, TimeGrain grain) const;
  [[nodiscard]] Value time_of(StoreRow row) const { return rows_.value(row, {*mart_.tables[row.table].time}); }
  [[nodiscard]] bool in_period(StoreRow row, const std::optional<Period>& period) const;

  // ---- Aggregates ----
  [[nodiscard]] Key key_of(StoreRow row, StoreRow fact, const std::vector<Group>& groups) const;
  [[nodiscard]] bool is_reading(StoreRow row, mart::Stock stock, const Setting& setting) const;
  [[nodiscard]] Series aggregate(const Recipe& recipe, const Setting& setting) const;
  [[nodiscard]] std::map<Key, std::vector<Value>> gathered(const Recipe& recipe, const Setting& setting) const;
  [[nodiscard]] Series metric(std::string_view name, const Setting& setting) const;

  // ---- Measures ----
  [[nodiscard]] Series series(const Measure& measure, Setting setting) const;
  [[nodiscard]] Series series(const Measure::Named& named, const Setting& setting) const;
  [[nodiscard]] Series series(const Measure::Aggregate& kind, const Setting& setting) const;
  [[nodiscard]] Series series(const Measure::Rate& kind, const Setting& setting) const;
  [[nodiscard]] Series series(const Measure::Correlation& kind, const Setting& setting) const;
  [[nodiscard]] Series series(const Measure::Constant& kind, const Setting& setting) const;
  [[nodiscard]] Series series(const Measure::Rounded& kind, const Setting& setting) const;
  [[nodiscard]] Series series(const Measure::Rank& kind, const Setting& setting) const;
  [[nodiscard]] Series windowed(const Measure& of, const Setting& setting,
                                const std::function<Period(Date, Date)>& days_read) const;
  [[nodiscard]] Series series(const Measure::ToDate& kind, const Setting& setting) const;
  [[nodiscard]] Series series(const Measure::Rolling& kind, Setting setting) const;
  [[nodiscard]] Series series(const Measure::Arithmetic& kind, const Setting& setting) const;
  template <class Item>
  static std::vector<Item> cells_at(const std::vector<Item>& items, const std::vector<std::size_t>& indexes) {
    std::vector<Item> picked;
    for (const std::size_t index : indexes) picked.push_back(items[index]);
    return picked;
  }
  [[nodiscard]] Series series(const Measure::ShareOfTotal& kind, Setting setting) const;
  [[nodiscard]] Series series(const Measure::Previous& kind, Setting setting) const;
  [[nodiscard]] Series series(const Measure::RunningTotal& kind, const Setting& setting) const;
  [[nodiscard]] Series series(const Measure::PerGroup& kind, Setting setting) const;

  // ---- Groups ----
  [[nodiscard]] std::vector<Cell> every_time(TimeGrain grain, const std::set<Key>& keys) const;
  [[nodiscard]] std::vector<Cell> every_value(const Field& field) const;
  [[nodiscard]] std::vector<Cell> every_listed(mart::ColumnId column) const;
  [[nodiscard]] std::vector<Key> passing(std::set<Key>& all, const std::vector<Threshold>& having,
                                         const Setting& setting, bool include_empty) const;
  [[nodiscard]] static bool is_nameless(const Key& key, const std::vector<std::size_t>& except);

  const mart::Mart& mart_;
  const BoundQuestion& query_;
  NaiveRows rows_;
  QueryParts parts_;
  std::set<Key> all_groups_;  // before any threshold
  bool any_state_ = false;
};

}  // namespace martlet::test::naive
