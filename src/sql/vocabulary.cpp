// Each dialect's reserved words and operators, in a hash table that is filled on first use.
#include "sql/vocabulary.h"

#include <array>
#include <utility>

#include "base/text.h"

namespace martlet::sql {
namespace {

void for_each_word(std::string_view words, const auto& visit) {
  for (std::size_t begin = 0; begin < words.size();) {
    const std::size_t end = std::min(words.find(' ', begin), words.size());
    if (end > begin) visit(words.substr(begin, end - begin));
    begin = end + 1;
  }
}

class Vocabulary {
 public:
  Vocabulary() {
    for_each_word(Term::all,
                  [&](std::string_view word) { add(word).term = Term::at_offset(word.data() - Term::all.data()); });
    operators(Level::disjunction, "OR");
    operators(Level::conjunction, "AND");
    operators(Level::additive, "+ -");
    operators(Level::multiplicative, "* / %");
    bare_calls("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP");
    quoted("TRUE FALSE CAST WITH RECURSIVE");
  }

  [[nodiscard]] Usage find(std::string_view word) const { return slots_[slot_of(word)].usage; }

  void operators(Level level, std::string_view words) {
    for_each_word(words, [&](std::string_view word) {
      Usage& usage = add(word);
      usage.level = level;
      usage.op = meaning_of(word);
    });
  }
  void reserved(std::string_view words) {
    functions_only(words);
    for_each_word(words, [&](std::string_view word) { add(word).not_function = true; });
  }
  void functions_only(std::string_view words) {
    not_aliases(words);
    for_each_word(words, [&](std::string_view word) { add(word).not_name = true; });
  }
  void not_aliases(std::string_view words) {
    quoted(words);
    item_aliases(words, false);
    for_each_word(words, [&](std::string_view word) { add(word).not_table_alias = true; });
  }
  void item_aliases(std::string_view words, bool allowed) {
    for_each_word(words, [&](std::string_view word) { add(word).not_item_alias = !allowed; });
  }
  // For a dialect in which reserved words too may be aliases without AS.
  void item_aliases_are_all_but(std::string_view words) {
    for (Slot& slot : slots_) slot.usage.not_item_alias = false;
    item_aliases(words, false);
  }
  void bare_calls(std::string_view words) {
    quoted(words);
    for_each_word(words, [&](std::string_view word) { add(word).bare_call = true; });
  }
  void quoted(std::string_view words) {
    for_each_word(words, [&](std::string_view word) { add(word).needs_quotes = true; });
  }

 private:
  struct Slot {
    std::string_view word;
    Usage usage;
  };
  static constexpr std::size_t slot_count = 1024;

  static BinaryOp meaning_of(std::string_view symbol) {
    using enum BinaryOp;
    static constexpr std::pair<std::string_view, BinaryOp> meanings[] = {
        {"+", add},     {"-", subtract},      {"*", multiply},   {"/", divide},  {"//", integer_divide},
        {"%", modulo},  {"^", power},         {"**", power},     {"||", concat}, {"=", equal},
        {"==", equal},  {"<>", not_equal},    {"!=", not_equal}, {"<", less},    {"<=", less_equal},
        {">", greater}, {">=", greater_equal}};
    for (const auto& [text, op] : meanings) {
      if (text == symbol) return op;
    }
    return other;
  }

  // The slot that holds the word, or else an empty one.
  [[nodiscard]] std::size_t slot_of(std::string_view word) const {
    const auto letter = [&](std::size_t index) { return static_cast<unsigned char>(word[index]) | 0x20U; };
    std::size_t slot = letter(0) * 961 + letter(word.size() / 2) * 131 + letter(word.size() - 1) * 29 + word.size() * 7;
    while (slot %= slot_count, slots_[slot].usage.known && !iequals(slots_[slot].word, word)) ++slot;
    return slot;
  }

  Usage& add(std::string_view word) {
    Slot& slot = slots_[slot_of(word)];
    slot.word = word;
    slot.usage.known = true;
    return slot.usage;
  }

  std::array<Slot, slot_count> slots_;
};

// DuckDB's grammar began as PostgreSQL's.
Vocabulary postgres_family() {
  Vocabulary words;
  words.reserved(
      "ALL ANALYSE ANALYZE AND ANY ARRAY AS ASC ASYMMETRIC BOTH CASE CAST CHECK COLLATE COLUMN CONSTRAINT CREATE "
      "DEFAULT DEFERRABLE DESC DISTINCT DO ELSE END EXCEPT FALSE FETCH FOR FOREIGN FROM GROUP HAVING IN INITIALLY "
      "INTERSECT INTO LATERAL LEADING LIMIT NOT NULL OFFSET ON ONLY OR ORDER PLACING PRIMARY REFERENCES RETURNING "
      "SELECT SOME SYMMETRIC TABLE THEN TO TRAILING TRUE UNION UNIQUE USING VARIADIC WHEN WHERE WINDOW WITH");
  words.functions_only(
      "AUTHORIZATION BINARY COLLATION CONCURRENTLY CROSS FREEZE FULL ILIKE INNER IS ISNULL JOIN LEFT LIKE NATURAL "
      "NOTNULL OUTER OVERLAPS RIGHT SIMILAR TABLESAMPLE VERBOSE");
  words.bare_calls("LOCALTIME LOCALTIMESTAMP");
  words.quoted("BETWEEN EXISTS INTERVAL VALUES");
  words.operators(Level::is, "IS ISNULL NOTNULL");
  words.operators(Level::equality, "= <> != < <= > >=");
  words.operators(Level::membership, "BETWEEN IN LIKE ILIKE SIMILAR");
  words.operators(Level::other, "|| ->> @> <@ && ^@ <-> <=>");
  words.operators(Level::power, "^");
  words.operators(Level::time_zone, "AT");
  return words;
}

Vocabulary duckdb_words() {
  Vocabulary words = postgres_family();
  words.reserved("DESCRIBE LAMBDA PIVOT PIVOT_LONGER PIVOT_WIDER QUALIFY SHOW SUMMARIZE UNPIVOT");
  words.functions_only("ANTI ASOF AT BY GLOB POSITIONAL SEMI UNPACK");
  words.item_aliases(
      "CENTURIES CENTURY DAY DAYS DECADE DECADES ESCAPE EXCLUDE EXPORT_STATE FILTER HOUR HOURS IGNORE MICROSECOND "
      "MICROSECONDS MILLENNIA MILLENNIUM MILLISECOND MILLISECONDS MINUTE MINUTES MONTH MONTHS OVER PRECISION QUARTER "
      "QUARTERS RENAME REPLACE RESPECT SECOND SECONDS VARYING WEEK WEEKS WITHIN WITHOUT YEAR YEARS",
      false);

  words.operators(Level::arrow, "->");
  words.operators(Level::equality, "==");
  words.operators(Level::membership, "GLOB ~ ~* !~ !~* ~~ ~~* !~~ !~~* ~~~");
  words.operators(Level::bitwise, "& | << >>");
  words.operators(Level::multiplicative, "//");
  words.operators(Level::power, "**");
  words.operators(Level::duckdb_collate, "COLLATE");
  return words;
}

Vocabulary postgres_words() {
  constexpr std::string_view session_values =
      "CURRENT_CATALOG CURRENT_DATE CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER LOCALTIME "
      "LOCALTIMESTAMP SESSION_USER SYSTEM_USER USER";
  Vocabulary words = postgres_family();
  words.reserved("GRANT");
  words.functions_only(session_values);
  words.bare_calls(session_values);
  words.item_aliases_are_all_but(
      "ARRAY AS CHAR CHARACTER CREATE DAY EXCEPT FETCH FILTER FOR FROM GRANT GROUP HAVING HOUR INTERSECT INTO ISNULL "
      "LIMIT MINUTE MONTH NOTNULL OFFSET ON ORDER OVER OVERLAPS PRECISION RETURNING SECOND TO UNION VARYING WHERE "
      "WINDOW WITH WITHIN WITHOUT YEAR");
  words.operators(Level::other,
                  "OVERLAPS -> #> #>> #- ? ?| ?& @? @@ ~ ~* !~ !~* ~~ ~~* !~~ !~~* & | # << >> <<= >>= -|- &< &>");
  words.operators(Level::collate, "COLLATE");
  return words;
}

Vocabulary sqlite_words() {
  Vocabulary words;
  words.reserved(
      "ADD ALL ALTER AND AS AUTOINCREMENT BETWEEN CASE CHECK COLLATE COMMIT CONSTRAINT CREATE DEFAULT DEFERRABLE "
      "DELETE DISTINCT DROP ELSE ESCAPE EXCEPT EXISTS FOREIGN FROM GROUP HAVING IN INDEX INSERT INTERSECT INTO IS "
      "ISNULL JOIN LIMIT NOT NOTHING NOTNULL NULL ON OR ORDER PRIMARY REFERENCES RETURNING SELECT SET TABLE THEN TO "
      "TRANSACTION UNION UNIQUE UPDATE USING VALUES WHEN WHERE");
  words.not_aliases("CROSS FULL INDEXED INNER LEFT NATURAL OUTER RIGHT");
  words.quoted("RAISE");
  words.operators(Level::equality, "= == <> != IS ISNULL NOTNULL BETWEEN IN LIKE GLOB REGEXP");
  words.operators(Level::ordering, "< <= > >=");
  words.operators(Level::bitwise, "& | << >>");
  words.operators(Level::power, "|| -> ->>");
  words.operators(Level::collate, "COLLATE");
  return words;
}

Vocabulary trino_words() {
  constexpr std::string_view session_values =
      "CURRENT_CATALOG CURRENT_DATE CURRENT_PATH CURRENT_ROLE CURRENT_SCHEMA CURRENT_TIME CURRENT_TIMESTAMP "
      "CURRENT_USER LOCALTIME LOCALTIMESTAMP";
  Vocabulary words;
  words.reserved(
      "ALTER AND AS BETWEEN BY CASE CAST CONSTRAINT CREATE CROSS CUBE DEALLOCATE DELETE DESCRIBE DISTINCT DROP ELSE "
      "END ESCAPE EXCEPT EXECUTE EXISTS FALSE FOR FROM FULL GROUP HAVING IN INNER INSERT INTERSECT INTO IS JOIN LEFT "
      "LIKE NATURAL NOT NULL ON OR ORDER OUTER PREPARE RECURSIVE RIGHT ROLLUP SELECT SKIP TABLE THEN TRUE UESCAPE "
      "UNION USING VALUES WHEN WHERE WITH");
  words.functions_only(
      "EXTRACT GROUPING JSON_ARRAY JSON_EXISTS JSON_OBJECT JSON_QUERY JSON_TABLE JSON_VALUE LISTAGG NORMALIZE TRIM "
      "UNNEST");
  words.functions_only(session_values);
  words.bare_calls(session_values);
  words.quoted("ALL ARRAY INTERVAL");
  words.operators(Level::equality, "= <> != < <= > >= IS BETWEEN IN LIKE");
  words.operators(Level::other, "||");
  words.operators(Level::trino_time_zone, "AT");
  return words;
}

template <Vocabulary (*build)()>
const Vocabulary& built_once() {
  static const Vocabulary words = build();
  return words;
}

}  // namespace

Usage usage_of(std::string_view word_or_symbol, Dialect dialect) {
  switch (dialect) {
    case Dialect::duckdb: return built_once<duckdb_words>().find(word_or_symbol);
    case Dialect::sqlite: return built_once<sqlite_words>().find(word_or_symbol);
    case Dialect::postgres: return built_once<postgres_words>().find(word_or_symbol);
    case Dialect::trino: return built_once<trino_words>().find(word_or_symbol);
  }
  std::unreachable();
}

bool is_interval_unit(std::string_view word, Dialect dialect) {
  constexpr std::string_view standard = "YEAR MONTH DAY HOUR MINUTE SECOND";
  constexpr std::string_view duckdb =
      "YEARS MONTHS DAYS HOURS MINUTES SECONDS MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS WEEK WEEKS QUARTER "
      "QUARTERS DECADE DECADES CENTURY CENTURIES MILLENNIUM MILLENNIA";
  return is_among(word, standard) || (dialect == Dialect::duckdb && is_among(word, duckdb));
}

bool is_among(std::string_view word, std::string_view words) {
  bool found = false;
  for_each_word(words, [&](std::string_view candidate) { found = found || iequals(word, candidate); });
  return found;
}

}  // namespace martlet::sql
