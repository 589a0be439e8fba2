#include "db/statement.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "dialects/duckdb/enums.h"

namespace martlet::db {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";
constexpr std::size_t longest_cause = 500;

// The length of the comment that opens the text. It is 0 for none, and for one whose end the engines would dispute:
// some nest block comments or run them, and some end a line at a lone carriage return.
std::size_t comment_length(std::string_view text) {
  if (text.starts_with("--")) {
    const std::size_t end = text.find('\n');
    return end != std::string_view::npos && text.find('\r') >= end - 1 ? end + 1 : 0;
  }
  if (!text.starts_with("/*") || text.starts_with("/*!") || text.starts_with("/*M!")) return 0;
  const std::size_t end = text.find("*/", 2);
  return end != std::string_view::npos && !text.substr(2, end - 1).contains("/*") ? end + 2 : 0;
}

// Takes the next word off the text, passing over blanks, comments and opening brackets.
std::string take_word(std::string_view& text) {
  while (!text.empty()) {
    const std::size_t skip = blanks.contains(text.front()) || text.front() == '(' ? 1 : comment_length(text);
    if (skip == 0) break;
    text.remove_prefix(skip);
  }
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_ascii_letter));
  text.remove_prefix(word.size());
  return lower(word);
}

// "Binder Error: " from DuckDB, "line 1:8: " from Trino.
std::string_view without_label(std::string_view message) {
  const std::size_t end = message.find(": ");
  if (end == std::string_view::npos) return message;
  const std::string_view label = message.substr(0, end);
  const bool is_label = label.ends_with(" Error") || (label.starts_with("line ") && is_digit(label.back()));
  return is_label ? message.substr(end + 2) : message;
}

}  // namespace

Result<std::string_view> as_query(std::string_view sql) {
  using Words = std::initializer_list<std::string_view>;
  if (sql.contains('\0')) return fail(ErrorKind::database, "the query holds a NUL byte");
  std::string_view rest = sql;
  std::string word = take_word(rest);
  if (word == "explain") {
    word = take_word(rest);
    while (std::ranges::contains(Words{"analyze", "verbose", "query", "plan"}, word)) word = take_word(rest);
  }
  if (!std::ranges::contains(Words{"select", "with", "values", "from", "table", "pivot", "unpivot"}, word)) {
    return not_a_query();
  }
  return sql.substr(0, sql.find_last_not_of(cat(blanks, ';')) + 1);
}

std::unexpected<Error> not_a_query() {
  return fail(ErrorKind::database, "the database is read-only: only a query can be run");
}

std::unexpected<Error> several_statements() {
  return fail(ErrorKind::database, "only one statement can be run at a time");
}

std::string cause_of(std::string_view message) {
  constexpr std::array<std::string_view, 7> tails{
      "\n", " Did you mean", " Candidate", " Expecting: ", " (use:", " Expected: ", " - should this be"};
  const std::string whole = dialects::without_enum_members(message, "ENUM");
  message = without_label(trim(whole));
  for (const std::string_view tail : tails) message = message.substr(0, message.find(tail));
  message = message.substr(0, message.find_last_not_of(".!: ") + 1);
  std::string cause = one_line(shortened(message, longest_cause));
  if (cause.size() > 1 && cause[1] == ascii_lower(cause[1])) cause[0] = ascii_lower(cause[0]);
  return cause;
}

}  // namespace martlet::db
