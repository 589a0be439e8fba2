// The keywords and symbols that the grammar names, and what each dialect makes of them.
#pragma once

#include <cstdint>
#include <string_view>

#include "sql/ast.h"

namespace martlet::sql {

// A keyword or symbol, as a number that is worked out while compiling: accept("SELECT") compares two integers, and a
// word that is not listed here does not compile.
class Term {
 public:
  static constexpr std::string_view all =
      " ( ) , . ; [ ] { } : :: := => * + - ~ % -> # ? ALL AND ANTI ANY ARRAY AS ASC ASCENDING ASOF ASYMMETRIC AT"
      " BETWEEN BIT BOTH BY CASE CAST CHAR CHARACTER COLLATE COLUMNS CROSS CUBE CURRENT DESC DESCENDING DISTINCT DOUBLE"
      " ELSE END ENUM ERROR ESCAPE EXCEPT EXCLUDE EXISTS EXTRACT FALSE FETCH FILTER FIRST FOLLOWING FOR FROM FULL GLOB"
      " GROUP GROUPING GROUPS HAVING IF IGNORE ILIKE IN INDEXED INNER INTERSECT INTERVAL IS ISNULL JOIN JSON_OBJECT KEY"
      " LAMBDA LAST LATERAL LEADING LEFT LIKE LIMIT MAP MATCH_RECOGNIZE MATERIALIZED NAME NATURAL NEXT NO NOT NOTNULL"
      " NULL NULLS OFFSET ON ONLY OPERATOR OR ORDER ORDINALITY OTHERS OUTER OVER OVERFLOW OVERLAPS OVERLAY PARTITION "
      "PERCENT"
      " PLACING POSITION POSITIONAL PRECEDING PRECISION QUALIFY RANGE RECURSIVE REGEXP RENAME REPLACE RESPECT RIGHT"
      " ROLLUP ROW ROWS SELECT SEMI SETS SIMILAR SOME STRUCT SUBSTRING SYMMETRIC TABLE TABLESAMPLE THEN TIES TIME"
      " TIMESTAMP TO TRAILING TRIM TRUE TRY_CAST UNBOUNDED UNION UNKNOWN UNPACK UPDATE USING VALUE VALUES VARYING WHEN"
      " WHERE WINDOW WITH WITHIN WITHOUT ZONE ";

  constexpr Term() = default;
  consteval Term(const char* text) : offset_(offset_of(text)) {}
  static constexpr Term at_offset(std::size_t offset) {
    Term term;
    term.offset_ = static_cast<std::uint16_t>(offset);
    return term;
  }

  [[nodiscard]] constexpr std::string_view text() const {
    return all.substr(offset_, all.find(' ', offset_) - offset_);
  }
  constexpr bool operator==(const Term&) const = default;

 private:
  static consteval std::uint16_t offset_of(std::string_view text) {
    std::size_t offset = all.find(text);
    while (all.at(offset - 1) != ' ' || all.at(offset + text.size()) != ' ') offset = all.find(text, offset + 1);
    return static_cast<std::uint16_t>(offset);
  }

  std::uint16_t offset_ = 0;
};

// How tightly an operator binds, loosest first. A dialect uses only some of the levels.
enum class Level : std::uint8_t {
  none,
  arrow,  // DuckDB's ->, which was once its lambda too
  disjunction,
  conjunction,
  negation,
  is,
  is_distinct,
  equality,
  ordering,
  membership,  // IN, BETWEEN, LIKE
  other,
  bitwise,
  additive,
  multiplicative,
  power,
  duckdb_collate,
  time_zone,
  collate,
  sign,
  trino_time_zone,
};
constexpr Level tighter_than(Level level) { return static_cast<Level>(static_cast<int>(level) + 1); }

// What one dialect makes of a bare word or a symbol. The default is an ordinary name.
struct Usage {
  Term term;
  Level level = Level::none;  // as an operator after an operand
  BinaryOp op = BinaryOp::other;
  bool known : 1 = false;
  bool not_name : 1 = false;         // of a column or a table
  bool not_function : 1 = false;     // as the name in a call
  bool not_item_alias : 1 = false;   // without AS
  bool not_table_alias : 1 = false;  // without AS
  bool bare_call : 1 = false;        // CURRENT_DATE
  bool needs_quotes : 1 = false;     // somewhere it would not be read as a name
};

Usage usage_of(std::string_view word_or_symbol, Dialect dialect);
bool is_interval_unit(std::string_view word, Dialect dialect);

// Whether a word is one of some that are set apart by single spaces, whatever its case.
bool is_among(std::string_view word, std::string_view words);

}  // namespace martlet::sql
