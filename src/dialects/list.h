// Every dialect: the build makes the list from this module's folders.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "sql/dialect.h"

namespace martlet::dialects {

std::span<const Dialect> all();
// By its name, in any case: "PostgreSQL".
std::optional<Dialect> named(std::string_view name);

}  // namespace martlet::dialects
