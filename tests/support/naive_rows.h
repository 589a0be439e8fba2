// The store's rows as the naive evaluation walks them: joins, fields and filters.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "query/bound_question.h"

namespace martlet::test {

struct StoreRow {
  mart::TableId table = 0;
  const Row* values = nullptr;  // null where a join finds nothing
};

int compare_values(const Value& one, const Value& other);  // nulls last
bool holds(query::Comparison op, const Value& left, const Value& right);
bool is_within(const Value& time, const query::Period& period);
Date day_of(const Value& time);

class NaiveRows {
 public:
  explicit NaiveRows(const mart::Mart& store) : mart(store) {}

  const mart::Mart& mart;

  [[nodiscard]] mart::TableId table(std::string_view name) const { return *mart.find_table(name); }
  [[nodiscard]] mart::TableId table(const query::Field& field) const;
  [[nodiscard]] std::vector<StoreRow> all(mart::TableId table) const;
  [[nodiscard]] bool is_above(mart::TableId upper, mart::TableId lower) const;  // or the same
  [[nodiscard]] StoreRow above(StoreRow row, mart::TableId upper) const;
  // The table whose rows tie a table to a field that is not above it.
  [[nodiscard]] mart::TableId bridge(mart::TableId from, const query::Field& field) const;

  [[nodiscard]] Value cell(StoreRow row, std::string_view column) const;
  [[nodiscard]] Value value(StoreRow row, const query::Field& field) const;     // an entity's label
  [[nodiscard]] Value identity(StoreRow row, const query::Field& field) const;  // an entity's key
  [[nodiscard]] Value shown(StoreRow row, const query::Field& field) const;

  [[nodiscard]] bool passes(StoreRow row, const query::Filter& filter) const;
  [[nodiscard]] bool passes(StoreRow row, const std::vector<query::Filter>& filters) const;
  // Whether a row belongs to no order, or to a completed one.
  [[nodiscard]] bool counts(StoreRow row) const;
  [[nodiscard]] bool names_state(const std::vector<query::Filter>& filters) const;
  [[nodiscard]] bool is_about(mart::TableId table, const query::Filter& filter) const;  // all of it is at or above
  [[nodiscard]] static bool tests_only(mart::ColumnId column, const query::Filter& filter);

 private:
  [[nodiscard]] StoreRow parent(StoreRow row, const mart::Join& join) const;
  [[nodiscard]] StoreRow holder(StoreRow row, const query::Field& field) const;
  [[nodiscard]] bool has_below(StoreRow row, const query::Filter::Has& has) const;
  [[nodiscard]] bool meets(StoreRow row, const query::Filter& filter) const;
};

}  // namespace martlet::test
