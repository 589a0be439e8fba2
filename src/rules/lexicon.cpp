// Builds the lexicon: each name whole, shortened as people shorten it, and by its last words.
#include "rules/lexicon.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::rules {
namespace {

using bind::Access;

std::string key_of(std::span<const Token> words, std::string Token::* part) {
  std::string key;
  for (const Token& word : words) key += word.*part + ' ';
  return key;
}

bool same_thing(const Sense& one, const Sense& other) {
  return one.kind == other.kind && one.id == other.id && one.table == other.table && one.field == other.field;
}

void keep_closest(Senses& senses, const Sense& sense) {
  const auto known = std::ranges::find_if(senses, [&](const Sense& other) { return same_thing(other, sense); });
  if (known == senses.end()) {
    senses.push_back(sense);
  } else if (sense.fit < known->fit) {
    *known = sense;
  }
}

bool has_operator(std::span<const Token> words) {
  return std::ranges::any_of(words, [](const Token& word) { return english::in_topic("operator", word.text); });
}

Tokens with_word(Tokens words, std::string_view word) {
  words.emplace_back().spell(word);
  return words;
}

}  // namespace

Lexicon::Lexicon(const Terrain& terrain) : terrain_(terrain) {
  const mart::Mart& mart = terrain.mart();
  const policy::Policy& policy = terrain.policy();
  for (TableId table = 0; table < mart.tables.size(); ++table) add_table(table);
  for (mart::JoinId join = 0; join < mart.joins.size(); ++join) add_role(join);
  for (std::size_t id = 0; id < mart.metrics.size(); ++id) {
    add_named(mart.metrics[id], {.kind = Sense::Kind::metric,
                                 .id = id,
                                 .table = terrain.table_of(Measure{Measure::Named{id}}),
                                 .access = policy.metric_access(id)});
  }
  for (std::size_t id = 0; id < mart.dimensions.size(); ++id) {
    const Field field{Field::Computed{id}};
    add_named(mart.dimensions[id], {.kind = Sense::Kind::field,
                                    .table = terrain.table_of(field),
                                    .field = field,
                                    .access = terrain.access_of(field)});
  }
  for (std::size_t id = 0; id < mart.segments.size(); ++id) {
    const mart::Segment& segment = mart.segments[id];
    add_named(segment,
              {.kind = Sense::Kind::segment,
               .id = id,
               .table = segment.table,
               .filter = Filter{Filter::InSegment{id}},
               .access = std::max(policy.table_access(segment.table), policy.expression_access(segment.where))});
  }
  for (std::size_t id = 0; id < mart.ambiguous.size(); ++id)
    add_named(mart.ambiguous[id], {.kind = Sense::Kind::ambiguity, .id = id});
  add_general_synonyms();
  constexpr std::size_t entry_bytes = 96;
  bytes_ = words_.size() * entry_bytes + hints_.size() * (entry_bytes + sizeof(Sense));
  for (const auto* names : {&by_stems_, &by_roots_}) {
    for (const auto& [key, senses] : *names) bytes_ += entry_bytes + senses.capacity() * sizeof(Sense);
  }
}

void Lexicon::add_table(TableId table) {
  const mart::Table& entry = terrain_.mart().tables[table];
  add_named(entry, {.kind = Sense::Kind::table, .table = table, .access = terrain_.policy().table_access(table)});
  for (std::size_t column = 0; column < entry.columns.size(); ++column) add_column({table, column});
}

void Lexicon::add_column(ColumnId column) {
  const Field field{column};
  Sense sense{.kind = Sense::Kind::field, .table = column.table, .field = field, .access = terrain_.access_of(field)};
  const mart::Column& entry = terrain_.mart().column(column);
  if (entry.belongs_to) return;
  add_named(entry, sense);
  if (sense.access == Access::hidden) return;
  sense.fit = Fit::derived;
  Tokens name = name_tokens(entry.name);
  // "Type of pet" and "pet type" are one name.
  if (name.size() == 2 && !terrain_.is_key(column)) add(Tokens{name[1], with_word({}, "of")[0], name[0]}, sense);
  if (name.size() == 3 && name[1].text == "of" && name[0].text != "number") {
    add(Tokens{name[2], name[0]}, sense);
    if (!english::cue(name[0].text))
      add(Tokens{name[0]}, {.kind = Sense::Kind::field,
                            .table = column.table,
                            .field = field,
                            .fit = Fit::partial,
                            .access = sense.access});
  }
  if (name.size() > 1 && name.back().text == "id") {
    if (terrain_.key_of(column.table) == field) add(Tokens{name.back()}, sense);
    name.pop_back();
    add(with_word(name, "number"), sense);
  }
  if (!terrain_.is_dated(field)) return;
  // However it is spelled, opened_at is "opened", "opened date" and "date opened".
  while (name.size() > 1 && english::in_topic("time_tail", name.back().text)) name.pop_back();
  while (name.size() > 1 && english::in_topic("head", name.front().text)) name.erase(name.begin());
  add(name, sense);
  if (!is_time(entry.type)) return;
  for (const std::string_view word : {"date", "time"}) {
    Tokens longer = with_word(name, word);
    add(longer, sense);
    std::ranges::rotate(longer, longer.end() - 1);
    add(longer, sense);
  }
}

// A join is called by its name, and by its column's where that is not the table's own: "reports to", "approver".
void Lexicon::add_role(mart::JoinId id) {
  const mart::Join& join = terrain_.mart().joins[id];
  Sense sense{.kind = Sense::Kind::role, .id = id, .table = join.to, .access = terrain_.policy().join_access(id)};
  if (!join.name.empty()) add_named({.name = join.name}, sense);
  if (join.from_columns.size() != 1 || sense.access == Access::hidden) return;
  Tokens name = name_tokens(terrain_.mart().column({join.from, join.from_columns[0]}).name);
  if (name.size() > 1 && english::in_topic("key_tail", name.back().text)) name.pop_back();
  if (!name.empty() && name[0].text != "id" && !is_called(terrain_.mart().tables[join.to], text_of(name)))
    add(name, sense);
}

void Lexicon::add_named(const mart::Named& thing, const Sense& sense) {
  if (sense.access == Access::hidden) return;
  const Tokens name = name_tokens(thing.name);
  add(name, sense);
  add(tokenize(thing.name), sense);
  add_hints(name, sense);
  for (const std::string& synonym : thing.synonyms) {
    add(tokenize(synonym), sense);
    add_hints(tokenize(synonym), sense);
  }
  if (sense.kind != Sense::Kind::ambiguity) add_shortened(name, sense);
}

void Lexicon::add_shortened(const Tokens& name, Sense sense) {
  sense.fit = Fit::derived;
  std::span<const Token> core = name;
  const auto shorten = [&](std::span<const Token> shorter) {
    core = shorter;
    if (core.size() > 1 || !english::in_topic("operator", core[0].text)) add(core, sense);
  };
  const auto is_tail = [&](const Token& word) {
    if (sense.kind == Sense::Kind::table || sense.kind == Sense::Kind::segment)
      return sense.kind == Sense::Kind::table && english::in_topic("table_tail", word.text);
    if (sense.kind == Sense::Kind::metric && has_operator(name) && !english::cue(word.text))
      return english::unit(word.text).has_value();
    if (sense.kind == Sense::Kind::metric && has_operator(name)) return english::cue(word.text)->cue == Cue::minor;
    if (word.text == "count") return sense.kind == Sense::Kind::field;
    return english::in_topic("tail", word.text) || english::unit(word.text);
  };
  while (core.size() > 1 && is_tail(core.back()) && !has_operator(core.subspan(core.size() - 2, 1))) {
    if (const CueEntry* tail = english::cue(core.back().text);
        core.back().text != "minor" && (!tail || tail->cue != Cue::minor))
      add_partial(core, sense);
    shorten(core.first(core.size() - 1));
  }
  const auto is_head = [&](const Token& word) {
    const bool own_table =
        sense.kind == Sense::Kind::field && is_called(terrain_.mart().tables[sense.table], word.text);
    return own_table ||
           (english::in_topic("head", word.text) && (sense.kind != Sense::Kind::metric || word.text == "total"));
  };
  while (core.size() > 1 && is_head(core.front())) shorten(core.subspan(1));
  add_partial(core, sense);
  if (sense.kind == Sense::Kind::segment && core.size() > 1 &&
      is_called(terrain_.mart().tables[sense.table], core.back().text)) {
    sense.fit = Fit::partial;
    add(core.first(core.size() - 1), sense);
  }
}

void Lexicon::add_partial(std::span<const Token> name, Sense sense) {
  if (sense.kind == Sense::Kind::segment || name.size() < 2) return;
  sense.fit = Fit::partial;
  if (name.size() == 3 && !has_operator(name.subspan(1, 1))) add(Tokens{name[0], name[2]}, sense);
  for (std::size_t from = 1; from < name.size() && !has_operator(name.first(from)); ++from) {
    sense.left_out.push_back(name[from - 1].root);
    const Token& head = name.back();
    const bool says_little = english::in_topic("operator", head.text) || english::in_topic("time_tail", head.text) ||
                             english::in_topic("key_tail", head.text) || english::cue(head.text);
    // "Active users" counts some users, and "order value" is not every value.
    const bool misleads =
        sense.kind == Sense::Kind::metric && (english::in_topic("figure", head.text) || head.form == Form::plural);
    if (from + 1 < name.size() || !(says_little || misleads)) add(name.subspan(from), sense);
  }
}

void Lexicon::add(std::span<const Token> words, const Sense& sense) {
  if (words.empty()) return;
  for (const Token& word : words) words_.insert(word.text);
  keep_closest(by_stems_[key_of(words, &Token::stem)], sense);
  Sense inflected = sense;
  inflected.fit = std::max(sense.fit, Fit::derived);
  keep_closest(by_roots_[key_of(words, &Token::root)], inflected);
}

void Lexicon::add_hints(const Tokens& name, const Sense& sense) {
  if (policy::usable(sense.access)) return;
  for (const Words& line : english::groups("about")) {
    if (!std::ranges::contains(name, english::noun_stem(line[0]), &Token::stem)) continue;
    for (const std::string_view hint : line) hints_.emplace(key_of(tokenize(hint), &Token::root), sense);
  }
}

void Lexicon::add_general_synonyms() {
  for (const Words& line : english::groups("same")) {
    Senses shared;
    std::vector<Tokens> unused;
    for (const std::string_view phrase : line) {
      Tokens words = tokenize(phrase);
      const auto known = by_stems_.find(key_of(words, &Token::stem));
      if (known == by_stems_.end()) {
        unused.push_back(std::move(words));
        continue;
      }
      for (Sense sense : known->second) {
        if (sense.fit > Fit::derived) continue;
        sense.fit = Fit::general;
        keep_closest(shared, sense);
      }
    }
    for (const Tokens& words : unused) {
      if (!shared.empty()) by_stems_[key_of(words, &Token::stem)] = shared;
    }
  }
}

Senses Lexicon::find(std::span<const Token> words) const {
  const auto exact = by_stems_.find(key_of(words, &Token::stem));
  Senses senses = exact == by_stems_.end() ? Senses{} : exact->second;
  const bool verbal = std::ranges::any_of(words, [](const Token& word) { return word.form >= Form::past; });
  const auto is_a_name = [&](const Token& word) {
    return by_stems_.contains(word.stem + ' ') || english::cue(word.text);
  };
  const bool otherwise_unknown =
      senses.empty() &&
      (words.size() > 1 ? !std::ranges::all_of(words, is_a_name)
                        : !english::knows(words[0].text) || english::in_topic("write_first", words[0].text));
  if (!verbal && !otherwise_unknown) return senses;
  if (const auto inflected = by_roots_.find(key_of(words, &Token::root)); inflected != by_roots_.end()) {
    for (const Sense& sense : inflected->second) keep_closest(senses, sense);
  }
  return senses;
}

const Sense* Lexicon::denied_by_hint(std::span<const Token> words) const {
  const auto found = hints_.find(key_of(words, &Token::root));
  return found == hints_.end() ? nullptr : &found->second;
}

}  // namespace martlet::rules
