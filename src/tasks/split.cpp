#include "tasks/split.h"

#include "base/text.h"
#include "platform/files.h"

namespace martlet::tasks {
namespace {

Split one_in(unsigned count, std::string_view text) {
  return std::stoul(sha256(text).substr(0, 8), nullptr, 16) % count == 0 ? Split::eval : Split::train;
}

Split by_ordinal(std::int64_t ordinal) { return ordinal % 5 < 2 ? Split::eval : Split::train; }

}  // namespace

std::string_view name_of(Split split) { return split == Split::train ? "train" : "eval"; }

std::string template_of(std::string_view sql) {
  std::string blanked;
  char open_quote = 0;
  for (const char c : sql) {
    const bool in_text = open_quote == '\'' || (open_quote == 0 && c == '\'');
    const bool in_number = open_quote == 0 && (is_digit(c) || (c == '.' && blanked.ends_with('?')));
    if (!in_text && !in_number) {
      blanked += c;
    } else if (!blanked.ends_with('?')) {
      blanked += '?';
    }
    if (c == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (c == '\'' || c == '"')) {
      open_quote = c;
    }
  }
  return blanked;
}

Split split_of_template(std::string_view blanked) { return one_in(4, blanked); }

Split split_of_value(std::string_view value) {
  // A year is one value, whether a column holds it or a period names it.
  if (const auto year = parse_integer(value); year && *year >= 1000 && *year < 3000) return by_ordinal(*year);
  return one_in(3, fold(value));
}

Split split_of_period(Date start, query::TimeGrain grain) {
  if (grain == query::TimeGrain::year) return by_ordinal(start.year());
  const int month = start.year() * 12 + start.month() - 1;
  return by_ordinal(grain == query::TimeGrain::quarter ? month / 3 : month);
}

}  // namespace martlet::tasks
