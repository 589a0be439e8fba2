// Cuts Markdown at its headings, as cmark-gfm finds them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace martlet::retrieval {

// A heading, and the text up to the next.
struct Block {
  int level = 0;  // from 1 to 6, or 0 for the text before any heading
  std::string heading;
  std::string text;
};

struct Blocks {
  std::string title;          // of the front matter
  std::vector<Block> blocks;  // the first has level 0
};

Blocks read_blocks(std::string_view text);

}  // namespace martlet::retrieval
