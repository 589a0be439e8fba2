#include "english/lexicon/names.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "english/parse/wording.h"

namespace martlet::english {
namespace {

using Part = NameWord::Part;

constexpr std::size_t shortest_abbreviation = 3;
constexpr std::size_t longest_abbreviation = 6;
constexpr std::size_t shortest_start = 6;  // "nation" for "nationality"

std::vector<std::string> plain_words_of(std::string_view name) {
  std::vector<std::string> found;
  // "CO2" and "B2B" are one word each, as they are in a question.
  std::string spaced;
  for (const std::string& word : name_words(name)) {
    const bool glued = !spaced.empty() && word.size() < 4 &&
                       (is_digit(word[0]) || (is_digit(spaced.back()) && word.size() == 1)) &&
                       lower(name).contains(cat(spaced.back(), word)) && spaced.size() - (spaced.rfind(' ') + 1) < 4;
    spaced += cat(glued || spaced.empty() ? "" : " ", word);
  }
  for (const Token& token : tokenize(spaced)) {
    if (token.kind != Token::Kind::sign || token.text == "%")
      found.push_back(token.text == "%" ? "percent" : token.text);
  }
  return found;
}

std::string stems_of(std::span<const std::string> some) {
  std::string stems;
  for (const std::string& word : some) stems += cat(stems.empty() ? "" : " ", words::noun_stem(word));
  return stems;
}

// The lines of business synonyms, by the stems of each entry.
const std::unordered_multimap<std::string, const Words*>& usual_synonyms() {
  static const auto lines = [] {
    std::unordered_multimap<std::string, const Words*> found;
    for (const Words& line : words::groups("same")) {
      for (const std::string_view entry : line) found.emplace(stems_of(split(entry, ' ')), &line);
    }
    return found;
  }();
  return lines;
}

// The general words for each word of a name, by its stems.
const std::unordered_multimap<std::string, std::string>& wider_words() {
  static const auto by_name = [] {
    std::unordered_multimap<std::string, std::string> found;
    for (const Words& line : words::groups("wider")) {
      for (const std::string& general : split(line[0], '/')) {
        for (const std::string_view entry : std::span(line).subspan(1))
          found.emplace(stems_of(split(entry, ' ')), general);
      }
    }
    return found;
  }();
  return by_name;
}

void assign_parts(Name& name, const Referent& referent, std::span<const std::string> owner) {
  const bool is_field = referent.kind == Referent::Kind::field || referent.kind == Referent::Kind::role;
  const std::string_view tails = referent.kind == Referent::Kind::table ? "table_tail" : "tail";
  for (NameWord& word : name.words) {
    const auto is_owner = [&](const std::string& other) {
      return words::noun_stem(other) == word.stem || (word.text.size() > 2 && other.starts_with(word.text));
    };
    const bool on_time = word.text == "on" && name.words.size() > 1 && name.words[1].text == "time";
    if (!on_time && words::in_topic("joint", word.text)) {
      word.part = Part::joint;
    } else if (is_field && word.text == "id") {
      word.part = Part::key;
    } else if (!on_time && is_field && name.words.size() > 1 && std::ranges::any_of(owner, is_owner)) {
      word.part = Part::owner;
    } else if (on_time || words::in_topic("operator", word.text)) {
      word.part = Part::operator_;
    } else if (name.words.size() > 1 && (words::in_topic("of_all", word.text) || words::in_topic(tails, word.text) ||
                                         (is_field && words::unit(word.text)))) {
      word.part = Part::tail;
    }
  }
  // The head is the last word that says something, or the last before "of".
  const auto of = std::ranges::find(name.words, "of", &NameWord::text);
  for (const auto end : {of, name.words.end()}) {
    const auto head = std::find_if(std::reverse_iterator(end), name.words.rend(),
                                   [](const NameWord& word) { return word.part == Part::modifier; });
    if (head == name.words.rend()) continue;
    head->part = Part::head;
    break;
  }
}

}  // namespace

std::string_view name_of(Match match) {
  constexpr std::array names{"same",    "form",      "abbreviated", "usual",   "wider",
                             "derived", "attribute", "typo",        "synonym", "kin"};
  return names.at(std::to_underlying(match));
}

bool is_typo_for(std::string_view typed, std::string_view word) {
  constexpr std::size_t shortest = 4;
  constexpr std::size_t very_long = 9;
  if (typed.size() < shortest || word.size() < shortest || word[0] != typed[0]) return false;
  const std::size_t most = typed.size() >= very_long ? 2 : 1;
  return edit_distance(typed, word, most) <= most;
}

Names::Names(const Schema& schema, const WordNet& wordnet)
    : schema_(schema), wordnet_(wordnet), field_names_(schema.mart().tables.size()) {
  const mart::Mart& mart = schema.mart();
  const policy::Policy& policy = schema.policy();
  for (TableId table = 0; table < mart.tables.size(); ++table) add_table(table);
  for (JoinId id = 0; id < mart.joins.size(); ++id) {
    const mart::Join& join = mart.joins[id];
    const Referent role{Referent::Kind::role, join.to, id, {}, policy.join_access(id)};
    mart::Named names;
    if (join.from_columns.size() == 1)
      names = static_cast<const mart::Named&>(mart.column({join.from, join.from_columns[0]}));
    if (!join.name.empty()) names.synonyms.push_back(join.name);
    add_named(names, role);
  }
  for (std::size_t id = 0; id < mart.dimensions.size(); ++id) {
    const Field field{Field::Computed{id}};
    add_named(mart.dimensions[id],
              {Referent::Kind::field, mart.dimensions[id].table, 0, field, schema.access_of(field)});
  }
  for (std::size_t id = 0; id < mart.metrics.size(); ++id) {
    const TableId table = schema.table_of(query::Measure{query::Measure::Named{id}});
    add_named(mart.metrics[id], {Referent::Kind::metric, table, id, {}, policy.metric_access(id)});
  }
  for (std::size_t id = 0; id < mart.segments.size(); ++id) {
    const mart::Segment& segment = mart.segments[id];
    const bind::Access access = std::max(policy.table_access(segment.table), policy.expression_access(segment.where));
    add_named(segment, {Referent::Kind::segment, segment.table, id, {}, access});
  }
  for (std::size_t id = 0; id < mart.ambiguous.size(); ++id)
    add_named(mart.ambiguous[id], {Referent::Kind::ambiguity, 0, id});
}

void Names::add_table(TableId table) {
  const mart::Table& entry = schema_.mart().tables[table];
  add_named(entry, {Referent::Kind::table, table, 0, {}, schema_.policy().table_access(table)});
  for (std::size_t index = 0; index < entry.columns.size(); ++index) {
    const Field field{ColumnId{table, index}};
    if (entry.columns[index].belongs_to) continue;
    add_named(entry.columns[index], {Referent::Kind::field, table, 0, field, schema_.access_of(field)});
  }
}

void Names::add_named(const mart::Named& thing, const Referent& referent) {
  if (referent.access == bind::Access::hidden) return;
  referents_.push_back(referent);
  const std::size_t first = names_.size();
  add_name(thing.name, false);
  for (const std::string& synonym : thing.synonyms) add_name(synonym, false);
  const mart::Mart& mart = schema_.mart();
  if (referent.kind == Referent::Kind::metric) add_name(mart.metrics[referent.id].label, false);
  if (const auto column = referent.kind == Referent::Kind::field ? column_of(referent.field) : std::nullopt) {
    for (const std::string& verb : mart.column(*column).verbs) add_name(verb, false);
  }
  for (std::size_t index = first, end = names_.size(); index < end; ++index) {
    add_usual_names(Name(names_[index]));
    add_other_spellings(Name(names_[index]));
    add_shorter_names(Name(names_[index]));
  }
}

// A word that is not English may be two that were run together: "dormid", "allergytype", "stuname".
std::vector<std::string> Names::words_of(std::string_view name, TableId table) const {
  std::vector<std::string> found;
  const std::string in_one = lower(name);
  for (std::string& word : words::form("joined", in_one) ? std::vector{in_one} : plain_words_of(name)) {
    if (const auto whole = words::form("joined", word)) {
      found.append_range(split(*whole, ' '));
      continue;
    }
    const bool plain = word.size() < 5 || spellings_.contains(words::noun_stem(word)) || wordnet_.knows(word);
    const std::string owner = plain ? "" : lower(schema_.mart().tables[table].name);
    const auto is_word = [&](std::string_view part) {
      return part == "id" || part == "no" || words::form("short", part) || (part.size() > 2 && wordnet_.knows(part));
    };
    std::size_t cut = plain ? 0 : word.size() - 2;
    while (cut > 0 &&
           !(is_word(std::string_view(word).substr(cut)) &&
             (is_word(word.substr(0, cut)) || (owner.starts_with(word.substr(0, cut)) && !owner.contains(word)) ||
              word.substr(cut) == "id" || (cut == 2 && word.size() > 5))))
      --cut;
    if (cut == 0) {
      found.push_back(std::move(word));
      continue;
    }
    if (word[cut - 1] == 's' && cut > 3 && is_word(word.substr(0, cut - 1)) && is_word(word.substr(cut - 1))) --cut;
    const std::string start = word.substr(0, cut);
    if (cut > 2) found.emplace_back(words::form("short", start).value_or(start));
    found.emplace_back(words::form("short", word.substr(cut)).value_or(std::string_view(word).substr(cut)));
  }
  if (found.size() > 1 && found[0].size() == 1 && lower(schema_.mart().tables[table].name).contains(found[0]))
    found.erase(found.begin());
  if (const auto unit = found.size() > 1 ? words::form("unit_ending", found.back()) : std::nullopt;
      unit && name.ends_with(')'))
    found.back() = *unit;
  if (found.size() > 1 && found.back() == "no") found.back() = "number";
  if (found.size() > 1 && (found.front() == "no" || found.front() == "n")) found.front() = "number";
  return found;
}

void Names::add_name(std::string_view text, bool usual) {
  const std::vector<std::string> parted = words_of(text, referents_.back().table);
  add_words(parted, usual);
  // A word that was taken for two may be one after all: "capita", "pclass".
  const std::vector<std::string> written = plain_words_of(text);
  const auto was_parted = [&](const std::string& word) {
    return word.size() > 4 && !std::ranges::contains(parted, word);
  };
  if (std::ranges::any_of(written, was_parted)) add_words(written, usual);
}

void Names::add_words(const std::vector<std::string>& texts, bool usual) {
  const Referent& referent = referents_.back();
  Name name{static_cast<std::uint32_t>(referents_.size() - 1), {}, usual};
  for (const std::string& word : texts) name.words.push_back({word, words::noun_stem(word)});
  if (name.words.empty() || name.words.size() > longest_name) return;
  assign_parts(name, referent, name_words(schema_.mart().tables[referent.table].name));
  const auto index = static_cast<std::uint32_t>(names_.size());
  for (std::size_t at = 0; at < name.words.size(); ++at) {
    const NameWord& word = name.words[at];
    const Place place{index, static_cast<std::uint8_t>(at)};
    by_stem_[word.stem].push_back(place);
    by_root_[words::root(word.text)].push_back(place);
    spellings_.emplace(word.stem, word.text);
    for (std::size_t size = shortest_start; size + 2 < word.text.size() && !usual; ++size)
      by_start_[word.text.substr(0, size)].push_back(place);
    if (word.text.size() >= shortest_abbreviation && word.text.size() <= longest_abbreviation && !usual &&
        word.part != Part::joint)
      abbreviations_[word.text].push_back(place);
    if (policy::usable(referent.access) || usual) continue;
    for (const Words& line : words::groups("about")) {
      if (words::noun_stem(line[0]) != word.stem) continue;
      for (const std::string_view hint : line) hints_.emplace(words::root(hint), name.referent);
    }
  }
  if (referent.kind == Referent::Kind::field) field_names_[referent.table].push_back(index);
  names_.push_back(std::move(name));
}

// "Customer zip" is also "customer postcode".
void Names::add_usual_names(const Name& name) {
  std::vector<std::string> texts;
  for (const NameWord& word : name.words) texts.push_back(word.text);
  for (std::size_t from = 0; from < texts.size(); ++from) {
    for (std::size_t to = from + 1; to <= std::min(texts.size(), from + 3); ++to) {
      const std::string stems = stems_of(std::span(texts).subspan(from, to - from));
      for (auto [line, end] = usual_synonyms().equal_range(stems); line != end; ++line) {
        for (const std::string_view other : *line->second) {
          if (stems_of(split(other, ' ')) == stems) continue;
          add_name(
              cat(join(std::span(texts).first(from), " "), ' ', other, ' ', join(std::span(texts).subspan(to), " ")),
              true);
        }
      }
    }
  }
}

// "Home town" is also "hometown", "classroom" also "class room", and "operating system" also "OS".
void Names::add_other_spellings(const Name& name) {
  constexpr std::size_t shortest_part = 4;
  std::vector<std::string> texts;
  std::string initials;
  for (const NameWord& word : name.words) {
    texts.push_back(word.text);
    initials += word.text[0];
  }
  if (texts.size() == 2 && wordnet_.knows(texts[0] + texts[1])) add_name(texts[0] + texts[1], true);
  if (texts.size() >= 2 && texts.size() <= 4 && !Wording::all_words().contains(initials) && !words::is_form(initials) &&
      !words::form("short", initials) &&
      std::ranges::all_of(name.words, [](const NameWord& word) { return word.part >= Part::modifier; }))
    add_name(initials, true);
  for (std::string& word : texts) {
    for (std::size_t cut = shortest_part; cut + shortest_part <= word.size(); ++cut) {
      if (wordnet_.commonness(word.substr(cut), WordClass::noun) < 1 ||
          wordnet_.commonness(word.substr(0, cut), WordClass::noun) < 1)
        continue;
      word.insert(cut, " ");
      return add_name(join(texts, " "), true);
    }
  }
}

// "Campaign name" is also "campaign", "duration (hours)" also "hours", and "deal owner" may be "rep".
void Names::add_shorter_names(const Name& name) {
  const Referent referent = referents_.back();
  if (referent.kind != Referent::Kind::field && referent.kind != Referent::Kind::table) return;
  std::vector<std::string> texts;
  for (const NameWord& word : name.words) texts.push_back(word.text);
  const bool is_field = referent.kind == Referent::Kind::field;
  if (is_field && texts.size() > 1 && texts.back() == "name" && name.words[texts.size() - 2].part == Part::modifier &&
      !words::in_topic("kind_of_name", texts[texts.size() - 2])) {
    add_name(join(std::span(texts).first(texts.size() - 1), " "), true);
    add_usual_names(Name(names_.back()));
  }
  if (is_field && texts.size() == 2 && words::unit(texts[1]) && schema_.agg_of(referent.field) == mart::Agg::sum)
    add_name(texts[1], true);
  while (texts.size() > 1 && name.words[texts.size() - 1].part == Part::tail) texts.pop_back();
  for (const std::size_t size : {std::size_t{1}, std::size_t{2}, std::size_t{3}}) {
    const std::size_t end = texts.size() - (size == 3 ? 1 : 0);  // "guest" in "guest name"
    const std::size_t count = size == 3 ? 1 : size;
    if (count > end || (size == 3 && texts.back() != "name")) continue;
    for (auto [line, last] = wider_words().equal_range(stems_of(std::span(texts).subspan(end - count, count)));
         line != last; ++line) {
      add_name(line->second, true);
      names_.back().wider = true;
    }
  }
}

std::vector<WordHit> Names::hits(const Token& token, bool loosely) const {
  std::vector<WordHit> found;
  const auto add = [&](const Index& index, const std::string& key, Match match) {
    const auto places = index.find(key);
    if (places == index.end()) return;
    for (const Place place : places->second) {
      if (!names_[place.name].usual || match <= Match::form || match == Match::typo)
        found.push_back({place.name, place.word, match});
    }
  };
  add(by_stem_, token.text == "%" ? "percent" : token.stem, Match::same);
  if (token.kind == Token::Kind::word) add(by_root_, token.root, Match::form);
  if (token.kind == Token::Kind::word && loosely) {
    for (std::size_t size = shortest_abbreviation; size <= longest_abbreviation && size + 2 < token.text.size(); ++size)
      add(abbreviations_, token.text.substr(0, size), Match::abbreviated);
    constexpr std::array matches{Match::derived, Match::attribute, Match::synonym, Match::kin};
    for (const Relative& relative : wordnet_.relatives(token.text)) {
      add(by_stem_, words::noun_stem(relative.word), matches.at(std::to_underlying(relative.relation)));
      if (relative.relation == Relation::derived) add(by_root_, words::root(relative.word), Match::derived);
    }
    if (token.stem.size() >= shortest_start) add(by_start_, token.stem, Match::abbreviated);
  }
  std::ranges::sort(found, {}, [](const WordHit& hit) { return std::tuple(hit.name, hit.word, hit.match); });
  const auto repeats = std::ranges::unique(found, {}, [](const WordHit& hit) { return std::pair(hit.name, hit.word); });
  found.erase(repeats.begin(), repeats.end());
  return found;
}

std::vector<Field> Names::about(TableId table, std::span<const std::string_view> topic) const {
  std::vector<Field> found;
  for (const std::string_view entry : topic) {
    const std::vector<std::string> sought = split(stems_of(split(entry, ' ')), ' ');
    for (const std::uint32_t index : field_names_[table]) {
      const Name& name = names_[index];
      const auto has = [&](const std::string& stem) {
        return std::ranges::contains(name.words, stem, &NameWord::stem);
      };
      const Field& field = referents_[name.referent].field;
      if (!name.usual && std::ranges::all_of(sought, has) && !std::ranges::contains(found, field))
        found.push_back(field);
    }
    if (!found.empty()) break;
  }
  return found;
}

std::vector<Field> Names::about(TableId table, std::string_view topic) const {
  return about(table, words::topic(topic));
}

std::vector<std::string> Names::words_near(std::string_view word) const {
  std::vector<std::string> near;
  for (const auto& [stem, spelling] : spellings_) {
    if (spelling[0] != word[0]) continue;
    const std::string other_number = spelling.ends_with('s')   ? spelling.substr(0, spelling.size() - 1)
                                     : spelling.ends_with('y') ? spelling.substr(0, spelling.size() - 1) + "ies"
                                                               : spelling + 's';
    if (is_typo_for(word, spelling)) {
      near.push_back(spelling);
    } else if (is_typo_for(word, other_number)) {
      near.push_back(other_number);
    }
  }
  std::ranges::sort(near);
  return near;
}

std::size_t Names::bytes() const {
  constexpr std::size_t for_an_entry = 128;  // of a hash table, with its key and its list
  return referents_.size() * sizeof(Referent) + names_.size() * (sizeof(Name) + 2 * sizeof(NameWord)) +
         (by_stem_.size() + by_root_.size() + by_start_.size() + abbreviations_.size() + spellings_.size()) *
             for_an_entry;
}

const Referent* Names::denied_by_hint(const Token& token) const {
  const auto found = hints_.find(token.root);
  return found == hints_.end() ? nullptr : &referents_[found->second];
}

}  // namespace martlet::english
