// The shape of a mart as the grammar needs it: how near its tables are, and what kind of thing each field is.
// Immutable, and may be shared between threads.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/policy.h"
#include "rules/sense.h"
#include "rules/tokens.h"

namespace martlet::rules {

Tokens name_tokens(std::string_view name);  // "ListPrice" gives list, price
std::optional<ColumnId> column_of(const Field& field);

class Terrain {
 public:
  explicit Terrain(const policy::Policy& policy);

  [[nodiscard]] const policy::Policy& policy() const { return policy_; }
  [[nodiscard]] const mart::Mart& mart() const { return policy_.mart(); }

  // Joins from a table up to another; nothing if there is no way.
  [[nodiscard]] std::optional<int> distance(TableId from, TableId to) const;
  [[nodiscard]] bool reaches(TableId from, TableId to) const { return distance(from, to).has_value(); }
  // The nearest tables that reach both.
  [[nodiscard]] std::vector<TableId> bridges(TableId one, TableId other) const;
  // The nearest table that both reach.
  [[nodiscard]] std::optional<TableId> meeting(TableId one, TableId other) const;
  // The join that this column alone makes.
  [[nodiscard]] std::optional<mart::JoinId> join_from(ColumnId column) const;

  [[nodiscard]] TableId table_of(const Field& field) const;
  [[nodiscard]] TableId table_of(const Measure& measure) const;  // the first, for a formula
  [[nodiscard]] std::string name_of(const Field& field) const;
  [[nodiscard]] Type type_of(const Field& field) const;  // unknown, unless it is a column
  [[nodiscard]] bind::Access access_of(const Field& field) const;
  [[nodiscard]] std::optional<Field> key_of(TableId table) const;
  // The row that a key, a foreign key or a label stands for; otherwise the field itself.
  [[nodiscard]] Field canonical(const Field& field) const;

  [[nodiscard]] bool is_key(ColumnId column) const;          // its own table's or a foreign one
  [[nodiscard]] bool is_amount(const Field& field) const;    // a number that is no key
  [[nodiscard]] bool is_additive(const Field& field) const;  // by its `agg`, or else for all that its name says
  // By what the mart says, or as a flag does. Only then is it summed unasked.
  [[nodiscard]] bool is_known_to_add_up(const Field& field) const;
  [[nodiscard]] bool is_dated(const Field& field) const;                  // a time, or a number that holds a year
  [[nodiscard]] std::optional<Value> truth_of(const Field& field) const;  // what a yes-or-no column stores for yes
  [[nodiscard]] bool is_people(TableId table) const;
  [[nodiscard]] bool has_word(const Field& field, std::string_view topic) const;
  // The table's columns that have the first word of a topic that any has, in a name or a synonym.
  [[nodiscard]] std::vector<ColumnId> columns_about(TableId table, std::string_view topic) const;

 private:
  const policy::Policy& policy_;
  std::vector<std::vector<int>> distances_;  // negative for no way
};

// Whether the stems of a phrase stand together in a thing's name, or in one of its synonyms.
bool is_called(const mart::Named& thing, std::string_view phrase);

}  // namespace martlet::rules
