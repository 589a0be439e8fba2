#include "tasks/wording.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "tasks/data.h"
#include "tasks/nouns.h"

namespace martlet::tasks {
namespace {

struct Section {
  std::string name;
  std::string rest;  // of the heading's line
  Words lines;
};

std::vector<Section> sections_of(std::string_view file) {
  std::vector<Section> sections;
  for (const std::string& line : split(file, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      const std::size_t end = line.find(']');
      sections.push_back({line.substr(1, end - 1), std::string(trim(line.substr(end + 1)))});
    } else {
      sections.back().lines.push_back(line);
    }
  }
  return sections;
}

std::vector<Shape> read_shapes() {
  std::vector<Shape> all;
  for (const Section& section : sections_of(data::shapes_txt())) {
    const std::size_t colon = section.rest.find(": ");
    const Words grades = split(section.rest.substr(0, colon), ' ');
    Shape shape{.name = section.name,
                .difficulty = grades.front(),
                .steps = split(section.rest.substr(colon + 2), ' '),
                .look_alike = grades.back() == "look_alike"};
    for (const std::string& line : section.lines) {
      if (line.starts_with("= ")) {
        shape.phrasings.append_range(std::ranges::find(all, line.substr(2), &Shape::name)->phrasings);
      } else {
        shape.phrasings.push_back(line);
      }
    }
    all.push_back(std::move(shape));
  }
  return all;
}

struct PhraseBook {
  std::map<std::string, Words, std::less<>> lines;
  std::unordered_set<std::string> words;  // each as "section:word"

  PhraseBook() {
    for (Section& section : sections_of(data::phrases_txt())) {
      for (const std::string& word : split(join(section.lines, " "), ' ')) words.insert(cat(section.name, ':', word));
      lines[section.name] = std::move(section.lines);
    }
  }
};

const PhraseBook& phrase_book() {
  static const PhraseBook book;
  return book;
}

std::string with_choices_made(std::string_view pattern, Random& random) {
  std::string chosen;
  for (std::size_t open = pattern.find('<'); open != std::string_view::npos; open = pattern.find('<')) {
    const std::size_t close = pattern.find('>', open);
    chosen += cat(pattern.substr(0, open), random.pick(split(pattern.substr(open + 1, close - open - 1), '|')));
    pattern.remove_prefix(close + 1);
  }
  return cat(chosen, pattern);
}

std::string slot_text(std::string_view name, const Slots& slots) {
  if (name.starts_with("a ")) return with_article(slot_text(name.substr(2), slots));
  const auto slot = slots.find(name);
  return slot == slots.end() ? "" : slot->second;
}

}  // namespace

const std::vector<Shape>& shapes() {
  static const std::vector<Shape> all = read_shapes();
  return all;
}

const Words& phrases(std::string_view section) {
  static const Words none;
  const auto found = phrase_book().lines.find(section);
  return found == phrase_book().lines.end() ? none : found->second;
}

bool listed(std::string_view section, std::string_view word) {
  return phrase_book().words.contains(cat(section, ':', word));
}

std::string filled(std::string_view pattern, const Slots& slots, Random& random) {
  const std::string chosen = with_choices_made(pattern, random);
  std::string text;
  for (std::size_t at = 0; at < chosen.size(); ++at) {
    if (chosen[at] != '{') {
      text += chosen[at];
      continue;
    }
    const std::size_t close = chosen.find('}', at);
    const std::string filling = slot_text(std::string_view(chosen).substr(at + 1, close - at - 1), slots);
    if (filling.empty() && text.ends_with(' ')) text.pop_back();
    text += filling;
    at = close;
  }
  return std::string(trim(text));
}

std::string say(std::string_view section, const Slots& slots, Random& random) {
  return filled(random.pick(phrases(section)), slots, random);
}

}  // namespace martlet::tasks
