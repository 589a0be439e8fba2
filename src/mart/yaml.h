// YAML as a plain tree that knows its lines, with aliases and merge keys resolved. No scalar is given a type: `off`,
// `007` and `no` stay the text that was written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"

namespace martlet::mart::yaml {

inline constexpr std::size_t max_file_bytes = 32U << 20;
inline constexpr std::size_t max_tree_bytes = 256U << 20;  // in memory, with every alias written out
inline constexpr std::size_t max_depth = 50;

struct Node {
  enum class Kind : std::uint8_t { absent, null, scalar, list, map };
  Kind kind = Kind::absent;
  std::string key;  // that it stands under; a list's items have the list's
  Place place;      // of its key, if it has one of its own
  std::string text;
  bool quoted = false;  // or a block: text, whatever it looks like
  int block_line = 0;   // where the text starts, if it is a `|` block, whose lines are the file's
  std::vector<Node> children;

  [[nodiscard]] bool given() const { return kind != Kind::absent; }
  [[nodiscard]] bool blank() const { return kind == Kind::absent || kind == Kind::null; }
  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  const Node& operator[](std::string_view member) const;  // an absent node where there is no such key
};

// One document, in UTF-8. A key that is repeated in a mapping is an error. `path` names the file in places.
Result<Node> parse(std::string_view bytes, const std::string& path);

// Every scalar is a string there. The tree that comes back has no lines.
Json to_json(const Node& node);
Node tree_of(const Json& json, const std::string& path);

// The file's own words in quotes, for a message: cut short, and never past the scheme of a URL, which may hold a
// password.
std::string shown(std::string_view text);

}  // namespace martlet::mart::yaml
