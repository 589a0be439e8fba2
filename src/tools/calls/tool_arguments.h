// Reads the arguments of a tool as models write them. A mistake that can mean only one thing is forgiven: JSON inside a
// string, a number for text, null or "" for what is left out. Anything else is an error.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace martlet::tools {

inline constexpr std::size_t longest_words = 4000;  // bytes of a name, a search or a question

// The list or object that a string spells, if it spells one; otherwise the value as it is.
Json unwrapped(const Json& value);
// An object whose keys are all among those that `schema` has as properties, each of them once. `owner` is for messages.
Result<Json> object_for(const Json& given, const Json& schema, std::string_view owner);

bool is_left_out(const Json& value);
// Not empty, and without the space around it.
Result<std::string> text_of(const Json& value, std::string_view name, std::size_t longest = longest_words);

}  // namespace martlet::tools
