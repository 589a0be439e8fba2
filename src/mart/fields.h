// Reads values of a known shape from YAML nodes. Each mistake is an error at the node's line.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "mart/mart.h"
#include "mart/yaml.h"

namespace martlet::mart {

using yaml::Node;
using yaml::shown;
using Words = std::span<const std::string_view>;

// `unknown KIND "name"`, with the nearest candidates; where none is near and they are few, with all of them.
std::unexpected<Error> unknown(std::string_view kind, std::string_view name, const Place& place,
                               std::span<const std::string> candidates, std::string_view where = "");

// A mapping with only these keys; a blank node is an empty one.
Status check_keys(const Node& node, Words known);
// The member under `key`, or an error that says that `owner` lacks it.
Result<const Node*> required(const Node& node, std::string_view key, std::string_view owner);
// The value in `{key: value}`, where `only` holds that one key.
Result<const Node*> sole_member(const Node& node, Words only);

// A mapping's members; none for a blank node.
Result<std::span<const Node>> entries(const Node& node);
// The same where the keys name things, and so may be neither empty nor the same but for case.
Result<std::span<const Node>> named_entries(const Node& node);
// A list's items; anything else but a blank is a list of one.
std::span<const Node> items(const Node& node);

Result<std::string> text_of(const Node& node);   // trimmed, and not empty
Result<std::string> prose_of(const Node& node);  // empty for a blank node
Result<std::vector<std::string>> texts_of(const Node& node);
Result<Named> named_of(const Node& node);  // its key, description and synonyms

// Each gives `fallback` for an absent node.
Result<bool> flag_or(const Node& node, bool fallback);
Result<std::int64_t> integer_or(const Node& node, std::int64_t fallback, std::int64_t least, std::int64_t most);
// The index of a word among `choices`, in any case.
Result<std::size_t> choice_of(const Node& node, Words choices);

}  // namespace martlet::mart
