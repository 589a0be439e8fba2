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

// Whether most are two or three capitalised words, as full names are in many languages. So are many names of things.
bool may_be_full_names(std::span<const std::string> values);
// Whether the name, once it is known not to be personal, says that the values are kinds, places or things.
bool named_as_things(std::string_view column);

}  // namespace martlet::mart
