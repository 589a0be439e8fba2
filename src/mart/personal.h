// Whether a column's values may identify a person, and so are never copied into a file or into documentation.
// It errs toward yes.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace martlet::mart {

// By the column's name, read with its table's (`name` in a table of people), or by the shape of `values`: some or all
// of the column's values, or none.
bool looks_personal(std::string_view table, std::string_view column, std::span<const std::string> values = {});

}  // namespace martlet::mart
