// SQL as the compiler holds it before it is text: conditions, and a SELECT's clauses.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mart/mart.h"
#include "sql/dialect.h"
#include "sql/fragment.h"

namespace martlet::metrics {

using sql::compared;
using sql::Precedence;
using sql::Sql;

Sql null_test(const Sql& value, bool is_null);
Sql all_of(const std::vector<Sql>& conditions);  // true for none
Sql any_of(const std::vector<Sql>& conditions);  // false for none
Sql complement(const Sql& condition);            // true where it is false or null
Sql over(std::string_view call, const std::vector<Sql>& partition, const std::vector<std::string>& order);
std::vector<std::string> texts_of(const std::vector<Sql>& expressions);

// Hands out names that differ from one another in more than case.
class Namer {
 public:
  void reserve(std::string_view name) { taken_.emplace_back(name); }
  [[nodiscard]] bool taken(std::string_view name) const;
  std::string fresh(std::string_view wanted);  // shortened to fit every engine, and numbered if need be

 private:
  std::vector<std::string> taken_;
};

struct Select {
  struct Item {
    Sql value;
    std::string name;

    [[nodiscard]] std::string alias(Dialect dialect) const;  // as SQL; empty for a column under its own name
  };
  // The one table that it reads, if it reads one: its columns then need no qualifier.
  struct SoleTable {
    std::string qualifier;
    std::vector<std::string> columns;  // those that it names
  };

  bool distinct = false;
  std::vector<Item> items;
  std::vector<std::string> from;  // a table, then each join
  std::optional<SoleTable> sole_table;
  std::vector<Sql> where;
  std::vector<Sql> group_by;
  std::vector<Sql> having;
  std::vector<std::string> order_by;
  std::optional<std::size_t> limit;
};

std::string join_clause(std::string_view table, const std::vector<Sql>& matches);  // `table` opens with its JOIN
// The value as it may stand after the grouping: in HAVING, in ORDER BY, or in a subquery's list for IN.
Sql after_grouping(const Sql& value, const Select& select, Dialect dialect);

// Keeps the result rows in which the value is null, or is not.
void add_null_test(Select& select, bool aggregating, const Sql& value, bool is_null, Dialect dialect);

std::string text_of(const Select& select, Dialect dialect);  // a clause to a line
std::string bracketed(std::string_view query);               // indented, between lines that open and close it

}  // namespace martlet::metrics
