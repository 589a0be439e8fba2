// What all of a column's values say about its type, gathered in one pass and in constant memory.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/date.h"
#include "ingest/formats/records.h"
#include "ingest/options.h"
#include "language/numbers.h"

namespace martlet::ingest {

// Facts about one value, as bits.
using Facts = std::uint32_t;
namespace fact {
// The ways in which it can be read.
inline constexpr Facts point = 1U << 0;  // as a number with a decimal point
inline constexpr Facts comma = 1U << 1;
inline constexpr Facts dmy = 1U << 2;
inline constexpr Facts mdy = 1U << 3;
inline constexpr Facts ymd = 1U << 4;
inline constexpr Facts time = 1U << 5;
inline constexpr Facts boolean = 1U << 6;
inline constexpr Facts number = point | comma;
inline constexpr Facts date = dmy | mdy | ymd;
inline constexpr Facts typed = number | date | time | boolean;

inline constexpr Facts ambiguous = 1U << 7;  // those ways give different values
inline constexpr Facts respelled = 1U << 8;  // it is not written as DuckDB would read it
inline constexpr Facts padded = 1U << 9;
inline constexpr Facts aligned = 1U << 10;     // padded as by a program that lines columns up
inline constexpr Facts identifier = 1U << 11;  // digits that are no quantity: 007, +15551234567
inline constexpr Facts unit_word = 1U << 12;
inline constexpr Facts other_unit = 1U << 13;  // not the unit of the values before it
inline constexpr Facts infinite = 1U << 14;
inline constexpr Facts beyond_64_bits = 1U << 15;
inline constexpr Facts has_time = 1U << 16;
inline constexpr Facts zoned = 1U << 17;
inline constexpr Facts region_code = 1U << 18;  // such as would have NA beside it: FR, EMEA
inline constexpr Facts json_string = 1U << 19;
inline constexpr Facts credit = 1U << 20;  // 5.00 CR
inline constexpr Facts debit = 1U << 21;
inline constexpr Facts digit_date = 1U << 22;  // a number that could be a date: 20240131
inline constexpr Facts month = 1U << 23;       // text that could be a month: Jan-24
}  // namespace fact

constexpr Facts fact_of(DateOrder order) { return fact::dmy << static_cast<unsigned>(order); }
constexpr Facts fact_of(char decimal_mark) { return decimal_mark == ',' ? fact::comma : fact::point; }

// The values that share some facts, and the first of them.
struct ValueGroup {
  Facts facts = 0;
  std::int64_t count = 0;
  std::string value;
  Place place;
};

// The room that a column's numbers need when read with one decimal mark.
struct NumberRange {
  int whole_digits = 0;
  int scale = 0;
  bool has_fraction = false;
  double estimated_sum = 0;
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();
};

class Evidence {
 public:
  explicit Evidence(const ReadOptions& options) : options_(&options) {}
  void add(const Cell& cell, const std::string& file, std::int64_t line);

  // Of the values that are neither blank nor a word that may mean null.
  [[nodiscard]] std::int64_t values() const { return values_; }
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }
  [[nodiscard]] std::int64_t count_with(Facts any) const;
  [[nodiscard]] const ValueGroup* first() const { return first_without(0); }
  [[nodiscard]] const ValueGroup* first_with(Facts any) const;
  [[nodiscard]] const ValueGroup* first_without(Facts any) const;
  [[nodiscard]] Facts shared_facts() const;  // none for a column without values
  [[nodiscard]] const NumberRange& range(char decimal_mark) const { return ranges_[decimal_mark == ',' ? 1 : 0]; }

  [[nodiscard]] const std::vector<ValueGroup>& null_words() const { return null_words_; }
  [[nodiscard]] bool has_json_strings() const { return has_json_strings_; }
  [[nodiscard]] bool has_blanks() const { return has_blanks_; }
  [[nodiscard]] bool has_written_blanks() const { return has_written_blanks_; }    // spaces alone, or JSON's ""
  [[nodiscard]] bool has_no_break_spaces() const { return has_no_break_spaces_; }  // in what can only be text
  [[nodiscard]] const std::string& unit() const { return unit_; }                  // the first that a number has
  // For each offset from UTC, the earliest and the latest time that has it.
  [[nodiscard]] const std::vector<std::pair<Timestamp, Timestamp>>& offsets() const { return offsets_; }

 private:
  Facts examine(std::string_view text, Cell::Origin origin);
  Facts examine_number(std::string_view text, Cell::Origin origin);
  Facts examine_written_number(std::string_view text, Cell::Origin origin);
  Facts record_number(std::string_view plain, const language::PlainNumber& number, Facts marks);
  Facts examine_moment(std::string_view text);
  void record_offset(const Timestamp& time);

  const ReadOptions* options_;
  std::vector<ValueGroup> groups_;  // in order of appearance
  std::vector<ValueGroup> null_words_;
  std::array<NumberRange, 2> ranges_;
  std::string unit_;
  std::vector<std::pair<Timestamp, Timestamp>> offsets_;
  std::int64_t values_ = 0;
  std::int64_t untyped_values_ = 0;
  std::int64_t bytes_ = 0;
  bool has_json_strings_ = false;
  bool has_blanks_ = false;
  bool has_no_break_spaces_ = false;
  bool has_written_blanks_ = false;
};

// Whether the text is one of the user's words for null or, if they gave none, one of the usual ones.
bool may_mean_null(std::string_view text, const ReadOptions& options);
// The ways in which one cell can be read, among fact::typed.
Facts readings_of(const Cell& cell, const ReadOptions& options);

}  // namespace martlet::ingest
