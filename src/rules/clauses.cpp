// Finds the "return …" and "sort by …" clauses.
#include "rules/clauses.h"

#include <algorithm>

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;

// "Highest first" and "oldest month first" become a direction, with the noun before it.
void read_firsts(const Scene& scene, Phrases& phrases) {
  for (std::size_t at = 0; at < phrases.size(); ++at) {
    if (!phrases[at].is_extreme()) continue;
    for (std::size_t first = at + 1; first < std::min(at + 4, phrases.size()); ++first) {
      if (phrases[first].is_any({Cue::comma, Cue::stop})) break;
      const bool closes = phrases.peek(first + 1).is(Kind::end) ||
                          phrases[first + 1].is_any({Cue::comma, Cue::stop, Cue::output, Cue::and_});
      if (scene.text(phrases[first]) != "first" || !closes) continue;
      Phrase direction = phrases[at];
      direction.cue = {Cue::direction, direction.is(Cue::most) ? "down" : "up", direction.cue.argument};
      phrases[first] = direction;
      // With no noun of its own it may belong to a key before it: "by revenue, highest first".
      if (first == at + 1) {
        phrases.remove(at);
      } else {
        phrases[at].cue = {Cue::sort};
      }
      break;
    }
  }
}

std::vector<SortKey> read_keys(const Phrases& clause) {
  std::vector<SortKey> keys(1);
  for (std::size_t at = 0; at < clause.size(); ++at) {
    const Phrase& phrase = clause[at];
    SortKey& key = keys.back();
    const bool started = key.descending || !key.words.empty();
    if (key.place.is(Kind::end)) key.place = phrase;
    const std::size_t next = clause.skip(at + 1, {Cue::comma, Cue::in});
    const bool own_direction_follows =
        !key.descending && clause.peek(next).is(Cue::direction) && !clause.peek(next + 1).is(Cue::by);
    if (phrase.is(Cue::direction)) {
      if (key.descending) keys.push_back({.place = phrase});
      keys.back().descending = phrase.cue.argument == "down";
      keys.back().topic = phrase.cue.topic;
    } else if (phrase.is_any({Cue::comma, Cue::and_, Cue::sort, Cue::ties})) {
      if (started && !own_direction_follows) keys.emplace_back();
    } else if (!phrase.is_any({Cue::by, Cue::in, Cue::have, Cue::from})) {
      key.words.push_back(phrase);
    }
  }
  if (keys.size() > 1 && !keys.back().descending && keys.back().words.empty()) keys.pop_back();
  return keys;
}

bool is_joint(const Phrase& phrase) { return phrase.is_any({Cue::comma, Cue::and_, Cue::output}); }

// "Return the results" and "return the data: name and city" name no column by their first word.
void drop_heading(const Scene& scene, std::vector<Phrases>& items) {
  if (items.empty() || items[0].size() > 1) return;
  const Phrase& word = items[0][0];
  if (word.is(Cue::soft) && english::in_topic("whole_answer", scene.text(word)) &&
      (items.size() == 1 || scene.tokens[word.last].text == ":"))
    items.erase(items.begin());
}

std::vector<Phrases> read_items(const Scene& scene, const Phrases& clause) {
  std::vector<Phrases> items(1);
  for (std::size_t at = 0; at < clause.size(); ++at) {
    const Phrase& phrase = clause[at];
    // Brackets explain the item before them. A formula there says exactly what that item is.
    if (scene.text(phrase) == "(" && !items.back().empty()) {
      Phrases gloss;
      while (++at < clause.size() && scene.text(clause[at]) != ")") gloss.push_back(clause[at]);
      if (gloss.has(Cue::operator_)) items.back().clear();
      std::erase_if(gloss, [](const Phrase& word) { return word.is(Cue::comma); });
      items.back().append_range(gloss);
      continue;
    }
    const bool inside_between = phrase.is(Cue::and_) && items.back().has(Cue::between) && !items.back().has(Cue::and_);
    // An idle word that is a whole item asks for a column: "the city and the figure".
    const bool ends_item = at + 1 == clause.size() || is_joint(clause[at + 1]);
    if (is_joint(phrase) && !inside_between) {
      if (!items.back().empty()) items.emplace_back();
    } else if (!phrase.is(Cue::soft) || !items.back().empty() || (ends_item && !phrase.is_verb())) {
      items.back().push_back(phrase);
    }
  }
  if (items.back().empty()) items.pop_back();
  drop_heading(scene, items);
  // "…and the change, 2025 minus 2024": the list has ended, and the formula explains its last item.
  if (items.size() > 1 && items.back().has(Cue::operator_) && scene.word_before(items.back()[0]) == "," &&
      items[items.size() - 2].has(Cue::change))
    items.erase(items.end() - 2);
  return items;
}

class Splitter {
 public:
  Splitter(const Scene& scene, Phrases phrases) : scene_(scene), phrases_(std::move(phrases)) {}

  Clauses run() {
    clauses_.notes = take_notes(scene_, phrases_);
    read_firsts(scene_, phrases_);
    for (std::size_t at = 0; at < phrases_.size(); ++at) {
      Phrase& phrase = phrases_[at];
      if (phrase.is(Cue::row_per)) {
        move_group(at--);
        continue;
      }
      if (phrase.is(Cue::sort) && phrases_.peek(at + 1).has_sense(Sense::Kind::value) &&
          phrases_[at + 1].senses[0].filter)
        phrase.cue = {Cue::deal, "buy"};
      if (phrase.is(Cue::output) && !has_content()) phrase.cue = {Cue::list};
      if (part_ == Part::main && opens_output(at)) {
        begin(Part::output);
        if (phrase.is(Cue::list)) continue;
      }
      if (phrase.is_any({Cue::sort, Cue::direction, Cue::ties}) && part_ != Part::sort) begin_sort(at);
      if (phrase.is(Cue::output)) begin(Part::output);
      if (phrase.is_any({Cue::stop, Cue::limit}) ||
          (part_ != Part::main && phrase.is_extreme() && phrases_.peek(at + 1).is(Kind::number)))
        begin(Part::main);
      (part_ == Part::main ? clauses_.main : current_).push_back(phrase);
    }
    begin(Part::main);
    clauses_.notes.lists_columns = !clauses_.output.empty();
    return std::move(clauses_);
  }

 private:
  enum class Part : std::uint8_t { main, output, sort };

  [[nodiscard]] bool has_content() const { return clauses_.main.has(Kind::name) || clauses_.main.has(Cue::deal); }

  [[nodiscard]] bool may_name_column(const Phrase& phrase) const {
    return phrase.is(Kind::name) ||
           phrase.is_any({Cue::and_, Cue::comma, Cue::label, Cue::count, Cue::tally, Cue::sum, Cue::grain,
                          Cue::possessive, Cue::share}) ||
           (phrase.is(Cue::soft) && english::in_topic("the_figure", scene_.text(phrase)));
  }

  // A later sentence that only lists names is a list of columns: "Show first name and email." So is "names only".
  [[nodiscard]] bool opens_output(std::size_t at) const {
    const Phrase& before = phrases_.peek(at - 1);
    if (!before.is_any({Cue::stop, Cue::comma}) || !has_content()) return false;
    const std::size_t first = phrases_.skip(at, {Cue::list});
    std::size_t end = first;
    while (may_name_column(phrases_.peek(end))) ++end;
    const auto names = std::span(phrases_).subspan(first, end - first);
    const auto is_condition = [](const Phrase& phrase) { return phrase.is(Kind::name) && phrase.senses[0].filter; };
    if (names.empty() || !(phrases_.peek(end).is(Kind::end) || phrases_[end].is_any({Cue::stop, Cue::sort})) ||
        std::ranges::any_of(names, is_condition))
      return false;
    const auto words = scene_.tokens_of(
        {.first = before.last, .last = end < phrases_.size() ? phrases_[end].first : scene_.tokens.size()});
    const auto says = [&](std::string_view topic) {
      return std::ranges::any_of(words, [&](const Token& word) { return english::in_topic(topic, word.text); });
    };
    const bool names_column =
        std::ranges::any_of(names, [](const Phrase& phrase) { return phrase.is(Kind::name) || phrase.is(Cue::label); });
    return names_column && !says("addition") &&
           (says("only") || (before.is(Cue::stop) && (first > at || says("giving"))));
  }

  // "One row per X" asks for a group, wherever it stands.
  void move_group(std::size_t at) {
    const std::size_t end = phrases_.skip(at + 1, {Cue::grain, Cue::and_}, {Kind::name});
    Phrases group = phrases_.take(at, end);
    group[0].cue = {Cue::each};
    clauses_.main.push_back(group[0]);
    clauses_.main.back().cue = {Cue::comma};
    clauses_.main.append_range(group);
  }

  // In "by revenue descending", the direction takes the words that it follows only if they are no group.
  void begin_sort(std::size_t at) {
    const bool after_item = part_ == Part::output && phrases_[at].is(Cue::direction) &&
                            !phrases_.peek(at - 1).is(Cue::comma) && !phrases_.peek(at + 1).is(Cue::by);
    Phrases key;
    if (after_item && !current_.empty() && phrases_[at].cue.topic.empty()) key.push_back(current_.back());
    begin(Part::sort);
    current_ = std::move(key);
  }

  void begin(Part part) {
    if (part_ == Part::output) clauses_.output.append_range(read_items(scene_, current_));
    if (part_ == Part::sort) clauses_.sort.append_range(read_keys(current_));
    current_.clear();
    part_ = part;
  }

  const Scene& scene_;
  Phrases phrases_;
  Clauses clauses_;
  Phrases current_;
  Part part_ = Part::main;
};

}  // namespace

Clauses split_clauses(const Scene& scene, Phrases phrases) { return Splitter(scene, std::move(phrases)).run(); }

}  // namespace martlet::rules
