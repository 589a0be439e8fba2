#include "ingest/formats/stray_quotes.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace martlet::ingest {
namespace {

bool is_field_edge(char letter, char delimiter) { return letter == delimiter || letter == '\n' || letter == '\r'; }

std::optional<StrayField> read_unquoted(std::string_view text, char delimiter) {
  const std::array edges{delimiter, '\n', '\r'};
  const std::string_view field = text.substr(0, text.find_first_of(edges.data(), 0, edges.size()));
  if (std::ranges::count(field, text.front()) % 2 != 0) return std::nullopt;
  return StrayField{std::string(field), field.size()};
}

}  // namespace

std::optional<StrayField> read_stray_field(std::string_view text, char delimiter, StrayQuotes reading) {
  if (reading == StrayQuotes::unquoted) return read_unquoted(text, delimiter);
  const char quote = text.front();
  std::string value;
  bool within_pair = false;
  bool on_later_line = false;
  for (std::size_t at = 1; at < text.size();) {
    if (text[at] != quote) {
      on_later_line = on_later_line || text[at] == '\n' || text[at] == '\r';
      if (on_later_line && reading == StrayQuotes::unpaired) return std::nullopt;
      value += text[at++];
      continue;
    }
    const std::size_t end = std::min(text.find_first_not_of(quote, at), text.size());
    const std::size_t run = end - at;
    const bool before_edge = end == text.size() || is_field_edge(text[end], delimiter);
    // Either would be a file of another kind: one with backslash escapes, or one whose next quoted field starts here.
    if (text[at - 1] == '\\' || (is_field_edge(text[at - 1], delimiter) && !before_edge && on_later_line))
      return std::nullopt;
    if (before_edge && (reading == StrayQuotes::unpaired || within_pair == (run % 2 == 0))) {
      value.append(run / 2, quote);
      return StrayField{replace_all(value, "\r\n", "\n"), end};
    }
    value.append((run + 1) / 2, quote);
    within_pair = within_pair != (run % 2 != 0);
    at = end;
  }
  return std::nullopt;
}

}  // namespace martlet::ingest
