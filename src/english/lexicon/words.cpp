// Reads the data files, and inflects words.
#include "english/lexicon/words.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "english/data.h"

namespace martlet::english::words {
namespace {

Words pieces(std::string_view text, char separator) {
  Words found;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    if (const std::string_view piece = trim(text.substr(0, end)); !piece.empty()) found.push_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return found;
}

// Calls `visit(words of the section's heading, entries of the line)` for each line.
void read_sections(std::string_view file, const auto& visit) {
  Words heading;
  for (const std::string_view line : pieces(file, '\n')) {
    if (line.starts_with("# ")) continue;
    if (line.starts_with('[')) {
      heading = pieces(line.substr(1, line.size() - 2), ' ');
    } else {
      visit(heading, pieces(line, ','));
    }
  }
}

// Every view in it points into the embedded files.
struct Tables {
  template <class T>
  using ByWord = std::unordered_map<std::string_view, T>;

  ByWord<ByWord<std::string_view>> forms;
  ByWord<Words> topics;
  ByWord<std::vector<Words>> groups;

  Tables() {
    read_sections(data::forms_txt(), [&](const Words& heading, const Words& line) { add_forms(heading[0], line); });
    read_sections(data::vocabulary_txt(), [&](const Words& heading, const Words& line) {
      if (heading.size() == 1) {
        groups[heading[0]].push_back(line);
      } else {
        topics[heading[1]].append_range(line);
      }
    });
  }

  void add_forms(std::string_view section, const Words& line) {
    for (const std::string_view entry : line) {
      const std::string_view word = entry.substr(0, entry.find(' '));
      forms[section].emplace(word, trim(entry.substr(word.size())));
    }
  }
};

const Tables& tables() {
  static const Tables instance;
  return instance;
}

bool drop_ending(std::string& word, std::string_view ending, std::size_t least_left) {
  if (!word.ends_with(ending) || word.size() < ending.size() + least_left) return false;
  word.resize(word.size() - ending.size());
  return true;
}

std::string singular(std::string_view word) {
  if (const auto irregular = form("plural", word)) return std::string(*irregular);
  return std::string(word.substr(0, word.size() - (form_of(word) == Form::plural ? 1 : 0)));
}

// Takes off what spelling changes before an ending, so that "boxes" meets "box" and "cities" meets "city".
std::string without_joint(std::string word) {
  drop_ending(word, "e", 3);
  if (word.size() > 2 && word.back() == 'y') word.back() = 'i';
  return word;
}

}  // namespace

std::optional<std::string_view> form(std::string_view section, std::string_view word) {
  const auto& entries = tables().forms.at(section);
  const auto found = entries.find(word);
  return found == entries.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int> number_form(std::string_view section, std::string_view word) {
  const auto digits = form(section, word);
  return digits ? std::optional(static_cast<int>(*parse_integer(*digits))) : std::nullopt;
}

std::optional<Unit> unit(std::string_view word) {
  auto entry = form("unit", word);
  if (!entry) entry = form("unit", singular(word));
  if (!entry) return std::nullopt;
  const Words parts = pieces(*entry, ' ');
  return Unit{parts[0], *parse_integer(parts[1])};
}

const std::unordered_map<std::string_view, Words>& topics() { return tables().topics; }

const Words& topic(std::string_view name) {
  static const Words none;
  const auto found = tables().topics.find(name);
  return found == tables().topics.end() ? none : found->second;
}

bool in_topic(std::string_view name, std::string_view phrase) { return std::ranges::contains(topic(name), phrase); }
const std::vector<Words>& groups(std::string_view section) { return tables().groups.at(section); }
bool is_form(std::string_view word) {
  return unit(word) ||
         std::ranges::any_of(std::array{"number", "times", "magnitude", "ordinal", "month", "weekday", "money"},
                             [&](std::string_view section) { return form(section, word).has_value(); });
}

std::optional<std::string_view> opposite_of(std::string_view word) {
  if (const auto listed = form("opposite", word)) return listed;
  const std::size_t prefix = word.starts_with("non") ? 3 : word.starts_with("un") || word.starts_with("in") ? 2 : 0;
  return prefix > 0 && word.size() >= prefix + 4 ? std::optional(word.substr(prefix)) : std::nullopt;
}

std::string_view without_number(std::string_view value) {
  const std::size_t digits = value.find_first_not_of("0123456789");
  const bool numbered =
      digits > 0 && digits <= 2 && (value.substr(digits).starts_with(". ") || value.substr(digits).starts_with(") "));
  return numbered ? value.substr(digits + 2) : value;
}

Form form_of(std::string_view word) {
  if (form("past", word)) return Form::past;
  if (form("plural", word)) return Form::plural;
  if (word.size() > 4 && word.ends_with("ed") && !word.ends_with("eed")) return Form::past;
  if (word.size() > 5 && word.ends_with("ing")) return Form::gerund;
  const bool only_looks_plural = word.ends_with("ss") || word.ends_with("us") || word.ends_with("is");
  return word.size() > 2 && word.ends_with('s') && !only_looks_plural ? Form::plural : Form::plain;
}

std::string noun_stem(std::string_view word) { return without_joint(singular(word)); }

std::string root(std::string_view word) {
  std::string stem = singular(word);
  if (stem.ends_with("ie") && word.ends_with("ies")) stem.replace(stem.size() - 2, 2, "y");
  if (const auto verb = form("past", stem).or_else([&] { return form("derived", stem); })) {
    stem = *verb;
  } else if (form_of(stem) != Form::plain && !drop_ending(stem, "ed", 3)) {
    drop_ending(stem, "ing", 3);
  }
  stem = without_joint(stem);
  for (const std::string_view ending : groups("ending").front())
    drop_ending(stem, without_joint(std::string(ending)), 3);
  if (stem.size() > 3 && stem.back() == stem[stem.size() - 2]) stem.pop_back();
  return without_joint(stem);
}

}  // namespace martlet::english::words
