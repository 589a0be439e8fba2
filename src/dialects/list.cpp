#include "dialects/list.h"

#include <algorithm>

#include "base/text.h"
#include "dialects/folders.h"

namespace martlet::dialects {

std::span<const Dialect> all() { return in_folders; }

std::optional<Dialect> named(std::string_view name) {
  const auto found = std::ranges::find_if(all(), [&](Dialect dialect) { return iequals(dialect->name, name); });
  return found == all().end() ? std::nullopt : std::optional(*found);
}

}  // namespace martlet::dialects
