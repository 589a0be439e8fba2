// Splits Markdown into the numbered passages that a search finds and a model cites.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace martlet::retrieval {

// Small embedding models read about this much, and a few such passages leave room in a small model's prompt.
inline constexpr std::size_t max_passage_bytes = 1500;
inline constexpr std::size_t max_heading_bytes = 200;

struct Passage {
  // The heading's own number ("3.2") where the document numbers its headings, and otherwise a count from 1. What
  // follows without a number of its own, such as the rest of a long section, is "3.2-2". No two are the same.
  std::string number;
  std::string heading;  // after those above it: "Menu > Specials". The title, where there is none.
  std::string text;
};

struct Outline {
  std::string title;
  std::vector<Passage> passages;
};

// `text` is UTF-8. `name` is the title of a document that gives none. Front matter and HTML comments are left out.
Outline split_markdown(std::string_view text, std::string_view name);

}  // namespace martlet::retrieval
