// The keywords and symbols that the grammar names, and what each dialect makes of them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/caseless.h"
#include "sql/ast.h"

namespace martlet::sql {

// A keyword or symbol, as a number that is worked out while compiling: accept("SELECT") compares two integers, and a
// word that is not listed here does not compile.
class Term {
 public:
  static constexpr std::string_view all =
      " ( ) , . ; [ ] { } : :: := => * + - ~ % -> # ? ALL AND ANTI ANY ARRAY AS ASC ASCENDING ASOF ASYMMETRIC AT"
      " BETWEEN BINARY BIT BOTH BY CASE CAST CHAR CHARACTER COLLATE COLUMNS CONVERT CROSS CUBE CURRENT DESC DESCENDING "
      "DISTINCT DIV DOUBLE DUAL"
      " ELSE END ENUM ERROR ESCAPE EXCEPT EXCLUDE EXISTS EXTRACT FALSE FETCH FILTER FIRST FOLLOWING FOR FORCE FROM "
      "FULL GLOB"
      " GROUP GROUPING GROUPS HAVING IF IGNORE ILIKE IN INDEX INDEXED INNER INTERSECT INTERVAL IS ISNULL JOIN "
      "JSON_OBJECT KEY"
      " LAMBDA LAST LATERAL LEADING LEFT LIKE LIMIT MAP MATCH_RECOGNIZE MATERIALIZED MOD NAME NATURAL NEXT NO NOT "
      "NOTNULL"
      " NULL NULLS OFFSET ON ONLY OPERATOR OR ORDER ORDINALITY OTHERS OUTER OVER OVERFLOW OVERLAPS OVERLAY PARTITION "
      "PERCENT"
      " PLACING POSITION POSITIONAL PRECEDING PRECISION QUALIFY RANGE RECURSIVE REGEXP RENAME REPLACE RESPECT RIGHT "
      "RLIKE"
      " ROLLUP ROW ROWS SELECT SEMI SEPARATOR SETS SIMILAR SOME STRUCT SUBSTRING SYMMETRIC TABLE TABLESAMPLE THEN TIES "
      "TIME"
      " TIMESTAMP TO TRAILING TRIM TRUE TRY_CAST UNBOUNDED UNION UNKNOWN UNPACK UPDATE USE USING VALUE VALUES VARYING "
      "WHEN"
      " WHERE WINDOW WITH WITHIN WITHOUT XOR ZONE ";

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
  exclusive_or,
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
  collate_before_zone,
  time_zone,
  collate,
  sign,
  time_zone_after_sign,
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
  bool ambiguous : 1 = false;        // a symbol whose meaning depends on the server's settings
};

// One dialect's reserved words and operators. Each setter takes words that are set apart by single spaces, and that
// outlive it.
class Vocabulary {
 public:
  Vocabulary();  // with the terms, and the operators that every dialect has

  [[nodiscard]] Usage find(std::string_view word_or_symbol) const {
    return entries_[slots_[slot_of(word_or_symbol)]].usage;
  }

  void operators(Level level, std::string_view words);
  void operator_for(Level level, std::string_view word, BinaryOp op);
  void ambiguous(std::string_view symbols);
  void reserved(std::string_view words);
  void functions_only(std::string_view words);
  void not_aliases(std::string_view words);
  void item_aliases(std::string_view words, bool allowed);
  // For a dialect in which reserved words too may be aliases without AS.
  void item_aliases_are_all_but(std::string_view words);
  void bare_calls(std::string_view words);
  void quoted(std::string_view words);

 private:
  struct Entry {
    std::string_view word;
    Usage usage;
  };
  static constexpr int slot_bits = 12;  // so that most names meet an empty slot at once

  // The one that holds the word, or an empty one.
  [[nodiscard]] std::size_t slot_of(std::string_view word) const {
    std::size_t slot = ihash(word) >> (64 - slot_bits);
    while (slots_[slot] != 0 && !iequals(entries_[slots_[slot]].word, word)) slot = (slot + 1) % slots_.size();
    return slot;
  }
  Usage& add(std::string_view word);

  std::array<std::uint16_t, 1 << slot_bits> slots_{};  // indexes of entries
  std::vector<Entry> entries_{1};                      // the first is an ordinary name's
};

// Whether a word is one of some that are set apart by single spaces, whatever its case.
bool is_among(std::string_view word, std::string_view words);

}  // namespace martlet::sql
