#include "dialects/duckdb/enums.h"

#include <algorithm>

namespace martlet::dialects {

std::string without_enum_members(std::string_view text, std::string_view instead) {
  constexpr std::string_view opening = "ENUM('";
  std::string out;
  for (auto at = text.find(opening); at != std::string_view::npos; at = text.find(opening)) {
    out.append(text.substr(0, at)).append(instead);
    bool quoted = true;
    for (at += opening.size(); at < text.size() && (quoted || text[at] != ')'); ++at)
      quoted = quoted != (text[at] == '\'');
    text.remove_prefix(std::min(at + 1, text.size()));
  }
  return out.append(text);
}

}  // namespace martlet::dialects
