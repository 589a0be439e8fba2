// Reads the arguments of a tool as models write them. A slip that can mean only one thing is forgiven: JSON inside a
// string, one item for a list, a number in quotes, null or "" for what is left out. Anything else is an error.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace martlet::tools {

inline constexpr std::size_t most_items = 64;       // in a list of metrics, groups, filters or the like
inline constexpr std::size_t longest_words = 4000;  // bytes of a name, a search or a question

// The list or object that a string spells, if it spells one; otherwise the value as it is.
Json unwrapped(const Json& value);
// An object whose keys are all among those that `schema` has as properties, each of them once. `owner` is for messages.
Result<Json> object_for(const Json& given, const Json& schema, std::string_view owner);

bool is_left_out(const Json& value);
// Not empty, and without the space around it.
Result<std::string> text_of(const Json& value, std::string_view name, std::size_t longest = longest_words);
Result<std::vector<Json>> items_of(const Json& value, std::string_view name, std::size_t most = most_items);
Result<std::vector<std::string>> texts_of(const Json& value, std::string_view name);

// `unknown KIND "name"`, with the known names that are near it, or else the first few.
std::unexpected<Error> unknown_name(std::string_view kind, std::string_view name, std::span<const std::string> known);

}  // namespace martlet::tools
