#include "retrieval/index/markdown.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"
#include "retrieval/index/headings.h"

namespace martlet::retrieval {
namespace {

constexpr std::size_t most_digits = 3;  // so that "2026 targets" carries no number

// How much of `text` fits: up to the end of a paragraph, a line, a sentence, a word or at worst a character.
std::size_t fitting(std::string_view text, std::size_t most) {
  if (text.size() <= most) return text.size();
  for (const std::string_view end : {"\n\n", ".\n", "\n", ". ", "。", " "}) {
    const std::size_t at = text.substr(0, most).rfind(end);
    if (at != std::string_view::npos && at >= most / 3) return at + end.size();
  }
  return first_bytes(text, most).size();
}

std::string short_heading(std::string_view heading) {
  return std::string(trim(heading.substr(0, fitting(heading, max_heading_bytes))));
}

struct OwnNumber {
  std::string text;
  std::vector<std::int64_t> parts;
  bool marked = false;  // by a stop or a word, as "10 ways to save" is not
};

// "3. Menu", "3.2 Specials", "4) Tips", "§ 5 Pay" and "Section 6: Hours".
std::optional<OwnNumber> number_of(std::string_view heading) {
  OwnNumber number;
  for (const std::string_view word : {"§", "section ", "article ", "clause "}) {
    if (!iequals(heading.substr(0, word.size()), word)) continue;
    heading = trim(heading.substr(word.size()));
    number.marked = true;
  }
  std::string_view digits = heading.substr(0, heading.find(' '));
  if (!digits.empty() && std::string_view(".):").contains(digits.back())) {
    digits.remove_suffix(1);
    number.marked = true;
  }
  for (const std::string& part : split(digits, '.')) {
    if (part.empty() || part.size() > most_digits || !std::ranges::all_of(part, is_digit)) return std::nullopt;
    number.parts.push_back(parse_integer(part).value_or(0));
  }
  number.text = digits;
  return number.parts.empty() ? std::nullopt : std::optional(number);
}

// The number that each block carries, if any. Empty unless the numbers rise, for only then does each name one place.
std::vector<std::string> own_numbers(const std::vector<Block>& blocks) {
  std::vector<std::string> numbers;
  std::vector<std::int64_t> last;
  bool meant = false;
  for (const Block& block : blocks) {
    const auto number = number_of(block.heading);
    numbers.push_back(number ? number->text : "");
    if (!number) continue;
    if (number->parts <= last) return {};
    meant = meant || number->marked || !last.empty();
    last = number->parts;
  }
  return meant ? numbers : std::vector<std::string>();
}

// A heading that comes first and stands above all others is the title, and its text is the document's opening.
std::string take_title(std::vector<Block>& blocks) {
  if (blocks.size() < 2 || blocks[1].level != 1 || std::ranges::count(blocks, 1, &Block::level) > 1) return "";
  blocks[1].level = 0;
  return std::exchange(blocks[1].heading, {});
}

std::string heading_path(const std::vector<const Block*>& open) {
  std::vector<std::string> headings;
  for (const Block* block : open) {
    if (!block->heading.empty()) headings.push_back(short_heading(block->heading));
  }
  return join(headings, " > ");
}

class Numberer {
 public:
  void start(std::string number) {
    number_ = std::move(number);
    used_ = 0;
  }
  void count_on() { start(cat(++count_)); }
  std::string next() { return ++used_ == 1 ? number_ : cat(number_, '-', used_); }

 private:
  std::string number_ = "0";
  int count_ = 0;
  int used_ = 0;
};

}  // namespace

Outline split_markdown(std::string_view text, std::string_view name) {
  auto [title, blocks] = read_blocks(text);
  if (std::string first = take_title(blocks); title.empty()) title = std::move(first);
  Outline outline{.title = short_heading(title.empty() ? one_line(name) : title)};

  const std::vector<std::string> numbers = own_numbers(blocks);
  Numberer numberer;
  std::vector<const Block*> open;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const Block& block = blocks[index];
    while (!open.empty() && open.back()->level >= block.level) open.pop_back();
    open.push_back(&block);
    // A heading numbered 0 goes on from the opening, which has that number already.
    if (!numbers.empty() && !numbers[index].empty() && numbers[index] != "0") numberer.start(numbers[index]);

    // A heading with nothing under it may be the whole of a rule.
    const bool is_parent = index + 1 < blocks.size() && blocks[index + 1].level > block.level;
    std::string_view rest = trim(block.text);
    if (rest.empty() && !is_parent) rest = block.heading;
    if (numbers.empty() && !rest.empty()) numberer.count_on();
    const std::string heading = heading_path(open);
    while (!rest.empty()) {
      const std::size_t length = fitting(rest, max_passage_bytes);
      outline.passages.push_back(
          {numberer.next(), heading.empty() ? outline.title : heading, std::string(trim(rest.substr(0, length)))});
      rest = trim(rest.substr(length));
    }
  }
  return outline;
}

}  // namespace martlet::retrieval
