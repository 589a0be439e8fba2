// The store's rows as the naive evaluation walks them: joins, fields and filters.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "query/bound_question.h"
#include "support/naive_order.h"

namespace martlet::test {

struct StoreRow {
  mart::TableId table = 0;
  const Row* values = nullptr;  // null where a join finds nothing
};

std::optional<double> number_in(const Value& value);
int compare_values(const Value& one, const Value& other);  // nulls last
bool holds(query::Comparison op, const Value& left, const Value& right);
bool is_within(const Value& time, const query::Period& period);
Date day_of(const Value& time);
Value round_to(const Value& number, int places);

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

  // The nearest first day of a week, month or the like, starting from this one.
  [[nodiscard]] Date opening(Date day, query::TimeGrain grain, int direction = -1) const;

 private:
  [[nodiscard]] bool opens(Date day, query::TimeGrain grain) const;
  [[nodiscard]] static std::optional<query::Field> first_leaf(const query::Field& field);
  [[nodiscard]] Value derive(StoreRow row, const query::Derivation& how) const;
  [[nodiscard]] const std::vector<Row>& keys_given_by(const query::QuestionPointer& question) const;
  [[nodiscard]] std::vector<StoreRow> rows_below(StoreRow row, const query::Filter::Has& has) const;
  [[nodiscard]] bool has_every(StoreRow row, const query::Filter::HasEvery& test) const;
  [[nodiscard]] StoreRow parent(StoreRow row, const mart::Join& join) const;
  [[nodiscard]] StoreRow holder(StoreRow row, const query::Field& field) const;
  [[nodiscard]] bool has_below(StoreRow row, const query::Filter::Has& has) const;
  [[nodiscard]] bool meets(StoreRow row, const query::Filter& filter) const;

  mutable std::map<const query::BoundQuestion*, std::vector<Row>> answers_;
  mutable std::map<const query::Derivation::FigureOf*, std::vector<Value>> figures_;
};

std::vector<NaiveRow> naive_listing(const NaiveRows& rows, const query::BoundQuestion& query);  // in no order

}  // namespace martlet::test
