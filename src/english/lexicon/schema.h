// A mart as the grammar needs it, for one caller: how near its tables are, and what kind of thing each field is.
// Immutable, and may be shared between threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "policy/policy.h"
#include "query/bound_question.h"

namespace martlet::english {

using mart::ColumnId;
using mart::JoinId;
using mart::TableId;
using query::Field;
using query::Filter;
using query::Measure;

std::optional<ColumnId> column_of(const Field& field);  // if it is a column itself

class Schema {
 public:
  explicit Schema(const policy::Policy& policy);

  [[nodiscard]] const policy::Policy& policy() const { return policy_; }
  [[nodiscard]] const mart::Mart& mart() const { return policy_.mart(); }

  // Joins from a table up to another; nothing if there is no way.
  [[nodiscard]] std::optional<int> distance(TableId from, TableId to) const;
  [[nodiscard]] bool reaches(TableId from, TableId to) const { return distance(from, to).has_value(); }
  // The nearest tables that reach both.
  [[nodiscard]] std::vector<TableId> bridges(TableId one, TableId other) const;
  // The join that this column alone makes.
  [[nodiscard]] std::optional<JoinId> join_from(ColumnId column) const { return facts(column).join; }

  [[nodiscard]] TableId table_of(const Field& field) const;
  [[nodiscard]] TableId table_of(const Measure& measure) const;  // the first, for a formula
  [[nodiscard]] std::string name_of(const Field& field) const;
  [[nodiscard]] Type type_of(const Field& field) const;  // unknown, unless it is a column
  [[nodiscard]] bind::Access access_of(const Field& field) const;
  [[nodiscard]] std::optional<Field> key_of(TableId table) const;
  // The row that a key, a foreign key or a label stands for; otherwise the field itself.
  [[nodiscard]] Field canonical(const Field& field) const;

  [[nodiscard]] bool is_key(ColumnId column) const;        // its own table's or a foreign one
  [[nodiscard]] bool is_amount(const Field& field) const;  // a number that is no key
  [[nodiscard]] mart::Agg agg_of(const Field& field) const;
  [[nodiscard]] bool is_dated(const Field& field) const;                  // a time, or a number that holds a year
  [[nodiscard]] std::optional<Value> truth_of(const Field& field) const;  // what a yes-or-no column stores for yes
  [[nodiscard]] bool is_people(TableId table) const;
  [[nodiscard]] bool has_word(const Field& field, std::string_view topic) const;
  // The table's columns that have the first entry of a topic that any has, in a name or a synonym.
  [[nodiscard]] std::vector<ColumnId> columns_about(TableId table, std::string_view topic) const;

  [[nodiscard]] std::size_t bytes() const;

 private:
  struct ColumnFacts {
    std::string words;  // of its name, each between spaces
    std::string stems;  // of its name and synonyms, likewise
    std::optional<JoinId> join;
  };
  [[nodiscard]] const ColumnFacts& facts(ColumnId column) const { return columns_[column.table][column.column]; }

  const policy::Policy& policy_;
  std::vector<std::vector<std::pair<TableId, int>>> above_;  // by table: those that it reaches, sorted, and how far
  std::vector<std::vector<ColumnFacts>> columns_;
};

}  // namespace martlet::english
