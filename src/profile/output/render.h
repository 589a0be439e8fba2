// A draft as YAML text. It is written by hand, since yaml-cpp's emitter cannot place comments where people read them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "profile/draft.h"

namespace martlet::profile {

// One `key: value`, or with no key one item of a list. It borrows from its draft.
struct Entry {
  std::string key;
  std::string value;  // YAML already; empty where the children are the value
  Standing* standing = nullptr;
  std::vector<Entry> children;

  [[nodiscard]] bool active() const { return standing == nullptr || standing->active(); }
};

struct Line {
  std::string text;
  const Entry* entry = nullptr;  // the innermost that has a standing
};

// Text as a scalar that reads back as the same text, inside brackets or out.
std::string yaml_scalar(std::string_view text);

// The file's top-level entries.
std::vector<Entry> entries_of(Draft& draft);
std::vector<Line> lines_of(const Entry& entry, std::size_t indent, bool commented_out = false);
// The whole file, with its opening comment and the list of what was left out.
std::vector<Line> render(const std::vector<Entry>& entries, const Draft& draft);
std::string text_of(const std::vector<Line>& lines);

}  // namespace martlet::profile
