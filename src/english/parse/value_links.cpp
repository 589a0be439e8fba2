// "guns n roses" is the artist Guns N' Roses, "Canadian" the country Canada, and "Acme" may be Acme Ltd.
#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "english/lexicon/column_roles.h"
#include "english/parse/name_links.h"

namespace martlet::english {
namespace {

using By = ValueLink::By;
using Run = std::span<const Token>;

constexpr std::size_t longest_value = 14;  // in tokens
constexpr std::size_t longest_inflected = 4;
constexpr std::size_t shortest_value = 5;  // in letters, for one that may be mistyped

std::string key_of(Run words) {
  std::string key;
  for (const Token& word : words) key += word.key;
  return key;
}

Senses spelled(const std::string& key, ValueIndexList indexes) {
  Senses found;
  for (const ValueIndex* index : indexes) index->find(key, found);
  return found;
}

std::pair<Senses, By> values_for(Run words, ValueIndexList indexes, const WordNet& wordnet) {
  const std::string key = key_of(words);
  Senses found = spelled(key, indexes);
  // A synonym that one closed list declares serves the other columns that hold its value.
  if (!found.empty() && value_key(found[0].spelling) != key && found[0].spelling != "NULL")
    found.append_range(spelled(value_key(found[0].spelling), indexes.subspan(1)));
  if (!found.empty() || words.size() > longest_inflected) return {found, By::spelling};
  const std::string text = text_of(words);
  if (const auto code = words::form("money", words.back().text);
      code && (words.size() == 1 || (words.size() == 2 && code->empty()))) {
    const std::string_view country = words.size() == 1 ? std::string_view() : words[0].text;
    const std::string_view currency = !code->empty()                       ? *code
                                      : country == "canadian"              ? "CAD"
                                      : country == "australian"            ? "AUD"
                                      : country == "us" || country.empty() ? "USD"
                                                                           : "";
    if (!currency.empty() && text != "$") return {spelled(lower(currency), indexes), By::synonym};
  }
  for (const auto& line : words::groups("same_value")) {
    if (text.size() == 1 || !std::ranges::contains(line, text)) continue;
    for (const std::string_view other : line) found.append_range(spelled(value_key(other), indexes));
  }
  for (const auto& line : words::groups("coded")) {
    const bool decodes = words[0].shouted && std::ranges::contains(std::span(line).subspan(1), text);
    for (const std::string& name : decodes ? split(line[0], '/') : std::vector<std::string>())
      found.append_range(spelled(value_key(name), indexes));
    if (!line[0].contains(text) || !std::ranges::contains(split(line[0], '/'), text)) continue;
    for (const std::string_view code : std::span(line).subspan(1))
      found.append_range(spelled(std::string(code), indexes));
  }
  if (!found.empty()) return {found, By::synonym};
  if (const auto opposite = words.size() == 1 && text.starts_with("un") ? words::opposite_of(text) : std::nullopt)
    found = spelled(std::string(*opposite), indexes);
  std::erase_if(found, [](const Sense& sense) { return !sense.categorical; });
  for (Sense& sense : found) sense.filter->negated = true;
  if (!found.empty()) return {found, By::other_form};
  if ((is_function_word(words.front()) && !words.back().hyphened) || is_function_word(words.back())) return {};
  for (const ValueIndex* index : indexes) index->find_inflected(words, found);
  if (found.empty() && words.back().form == Form::plural) found = spelled(key.substr(0, key.size() - 1), indexes);
  if (!found.empty()) return {found, By::other_form};
  if (words.size() > 1 || !wordnet.is(text, WordClass::adjective)) return {};
  for (const Relative& relative : wordnet.relatives(text)) {
    if (relative.relation == Relation::derived) found.append_range(spelled(value_key(relative.word), indexes));
  }
  return {found, By::synonym};
}

struct NearValue {
  std::string key;
  bool typo = false;  // letters swapped, doubled or dropped; another letter may well make another name
};

// The keys one edit from this one. It costs a hash look-up for each edit, however many values there are.
std::vector<NearValue> values_near(const std::string& key, ValueIndexList indexes) {
  std::vector<NearValue> near;
  if (key.size() < shortest_value || std::ranges::any_of(key, is_digit)) return near;
  const auto consider = [&](const std::string& edited, bool typo) {
    const bool held = std::ranges::any_of(indexes, [&](const ValueIndex* index) { return index->has(edited); });
    if (held && edited != key && !std::ranges::contains(near, edited, &NearValue::key)) near.push_back({edited, typo});
  };
  std::string edited;
  for (std::size_t at = 1; at <= key.size(); ++at) {  // the first letter is seldom the wrong one
    const bool inside = at < key.size();
    if (inside) {
      edited = key;
      std::swap(edited[at - 1], edited[at]);
      consider(edited, true);
    }
    if (at < key.size()) consider(edited.assign(key).erase(at, 1), key[at] == key[at - 1]);
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      consider(edited.assign(key).insert(at, 1, letter), inside);
      if (at < key.size()) consider(edited.assign(key).replace(at, 1, 1, letter), false);
    }
  }
  return near;
}

std::string_view look_of(Run words, const WordNet& wordnet) {
  const auto has_letters = [](const Token& token) { return token.kind == Token::Kind::word; };
  if (words.front().kind == Token::Kind::quoted) return "quoted";
  if (std::ranges::none_of(words, has_letters)) return "digits";
  if (words.front().shouted || (words.front().capital && words.front().text != "i")) return "capital";
  if (std::ranges::all_of(words, is_function_word)) return "function word";
  if (is_function_word(words.front()) || is_function_word(words.back()))
    return words.back().capital ? "capital" : words.back().hyphened ? "several words" : "edged";
  if (std::ranges::all_of(words, [](const Token& word) { return Wording::all_words().contains(word.text); }))
    return "grammar word";
  if (words.size() > 1) return "several words";
  return wordnet.knows(words.front().text) ? "common word" : "rare word";
}

// It says what currency or measure some amounts are in.
bool is_a_unit(const Chart& chart, const Field& field) {
  const auto column = column_of(field);
  const auto names_it = [&](const mart::Column& amount) {
    return std::holds_alternative<ColumnId>(amount.unit) && std::get<ColumnId>(amount.unit) == *column;
  };
  return column && std::ranges::any_of(chart.mart.tables[column->table].columns, names_it);
}

// "Each dessert", "the best server": a value stands for the rows that have it, or for those of a table below.
void add_as_a_noun(Chart& chart, const Phrase& value, const Sense& sense, bool plural) {
  std::vector<TableId> tables;
  if (!sense.names_a_row) tables.push_back(sense.table);
  for (const Step step : chart.mart.tables[sense.table].time ? std::span<const Step>()
                                                             : std::span(chart.lexicon.paths.steps_from(sense.table))) {
    if (step.down && !chart.mart.tables[step.destination(chart.mart)].time)
      tables.push_back(step.destination(chart.mart));
  }
  for (const TableId table : tables) {
    const auto& label = chart.mart.tables[table].label;
    const bool named = label && !(label->only_column() && is_number(chart.mart.column(*label->only_column()).type));
    if (!named && (!plural || table != sense.table || is_series(chart.schema, table))) continue;
    Phrase phrase{.kind = Kind::thing,
                  .table = table,
                  .restricted_by = &value,
                  .plural = plural,
                  .names_table = true,
                  .parts = {&value}};
    phrase.evidence.pay(table == tables.back() ? 1.5 : 2.5, "value as a noun", table == sense.table ? "own" : "below",
                        named ? "" : "unnamed");
    chart.add(std::move(phrase));
  }
}

}  // namespace

std::vector<ValueLink> find_values(const Tokens& tokens, ValueIndexList indexes, const WordNet& wordnet) {
  std::vector<ValueLink> links;
  for (std::size_t first = 0; first < tokens.size(); ++first) {
    if (tokens[first].key.empty()) continue;
    const bool quoted = tokens[first].kind == Token::Kind::quoted;
    for (std::size_t last = first + 1; last <= std::min(tokens.size(), first + (quoted ? 1 : longest_value)); ++last) {
      if (tokens[last - 1].key.empty() && tokens[last - 1].text != ")") continue;
      const Tokens inside = quoted ? tokenize(tokens[first].text) : Tokens{};
      auto [senses, by] = values_for(Run(tokens).subspan(first, last - first), indexes, wordnet);
      if (senses.empty() && !inside.empty()) std::tie(senses, by) = values_for(inside, indexes, wordnet);
      for (Sense& sense : senses) links.push_back({first, last, by, std::move(sense)});
    }
  }
  return links;
}

std::vector<ValueLink> find_near_values(const Tokens& tokens, std::size_t unknown, ValueIndexList indexes,
                                        const WordNet& wordnet) {
  constexpr std::size_t most_offered = 6;
  std::vector<ValueLink> links;
  const auto add = [&](std::size_t first, std::size_t last, By by, Senses senses, bool only_key) {
    const bool alone = only_key && std::ranges::all_of(senses, [&](const Sense& sense) {
                         return sense.spelling == senses[0].spelling;
                       });
    senses.resize(std::min(senses.size(), most_offered));
    for (Sense& sense : senses) links.push_back({first, last, by, std::move(sense), alone});
  };
  const Token& token = tokens[unknown];
  const bool english = token.kind == Token::Kind::word && wordnet.knows(token.text);
  if (!english || token.capital) add(unknown, unknown + 1, By::part, spelled('^' + token.key, indexes), true);
  for (std::size_t length = english ? 2 : 1; length <= longest_inflected; ++length) {
    for (std::size_t first = unknown - std::min(unknown, length - 1);
         first <= unknown && first + length <= tokens.size(); ++first) {
      const Run words = Run(tokens).subspan(first, length);
      if (words.front().key.size() < 2 || words.back().key.size() < 2 || (english && !token.capital)) continue;
      const auto near = values_near(key_of(words), indexes);
      for (const NearValue& value : near)
        add(first, first + length, value.typo ? By::typo : By::near, spelled(value.key, indexes), near.size() == 1);
    }
  }
  return links;
}

std::vector<ValueLink> find_value_parts(const Tokens& tokens, std::size_t at, ValueIndexList indexes) {
  constexpr std::size_t most_offered = 6;
  Senses senses = spelled('*' + tokens[at].root, indexes);
  const bool alone = std::ranges::all_of(senses, [&](const Sense& one) { return one.spelling == senses[0].spelling; });
  senses.resize(std::min(senses.size(), most_offered));
  std::vector<ValueLink> links;
  for (Sense& sense : senses) links.push_back({at, at + 1, By::word, std::move(sense), alone});
  return links;
}

void link_values(Chart& chart, std::span<const ValueLink> values) {
  constexpr std::array ways{"spelling", "other form", "synonym", "typo", "near", "part", "word"};
  constexpr std::array way_costs{0.0, 1.2, 0.6, 1.0, 1.5, 2.0, 2.0};
  for (const ValueLink& link : values) {
    const Sense& sense = link.sense;
    const Run words = Run(chart.tokens).subspan(link.first, link.last - link.first);
    const std::string_view look = look_of(words, chart.lexicon.wordnet);
    // "End" is no airport's code, and an order's own columns are read in its own table.
    const bool a_code =
        !sense.categorical && sense.spelling.size() <= 4 && sense.spelling != lower(sense.spelling) &&
        std::ranges::none_of(sense.spelling, [](char letter) { return letter >= 'a' && letter <= 'z'; });
    const auto column = column_of(sense.field);
    if ((a_code && link.by != By::synonym && (look == "common word" || look == "grammar word")) ||
        (column && chart.mart.column(*column).belongs_to))
      continue;
    // "F" is a woman only where it is no initial or grade.
    if (link.by == By::synonym && sense.spelling.size() == 1 && column &&
        !chart.schema.has_word(sense.field, "trait") && chart.mart.column(*column).values.size() != 2 &&
        (iequals(sense.spelling, "f") || iequals(sense.spelling, "m")))
      continue;
    const std::string_view sort = sense.names_a_row ? "row name" : sense.categorical ? "category" : "free text";
    const bool of_person = (sense.names_a_row || chart.schema.has_word(sense.field, "name")) &&
                           link.by != By::spelling && chart.schema.is_people(sense.table);
    const By by = of_person && link.by == By::other_form ? By::near : link.by;  // Anne is not Ann, nor Williams William
    if (by != link.by && look != "capital") continue;
    Phrase phrase{
        .kind = Kind::condition, .first = link.first, .last = link.last, .how = "value", .table = sense.table};
    phrase.fields = {sense.field};
    phrase.filter = shared(*sense.filter);
    phrase.denied = !policy::usable(sense.access);
    phrase.verb = words.size() == 1 && words[0].form == Form::past;
    const double look_cost = look == "function word"               ? 6
                             : look == "digits" || look == "edged" ? 2.5
                             : look == "grammar word"              ? 1.5
                             : look == "common word"               ? 0.5
                                                                   : -0.5;
    phrase.evidence
        .pay(look_cost + (sort == "free text"                            ? 0.7
                          : look == "grammar word" && !sense.categorical ? 3
                                                                         : 0),
             "value", look, sort)
        .note("value", look);
    const std::size_t way = std::to_underlying(by);
    phrase.evidence.pay(way_costs.at(way), "value by", ways.at(way));
    chart.note_table(phrase, sense.table, "value");
    // "Opened" is something that happened, and "open" a state.
    if (phrase.verb && link.by == By::other_form) phrase.evidence.pay(2.5, "value", "verb for a state");
    if (is_a_unit(chart, sense.field) && !chart.mart.exchange_rates) phrase.evidence.pay(-1.5, "value", "a unit");
    if (by >= By::typo) {
      // A near name may be someone else's, or stand for a row that the caller cannot see.
      const bool restricted = !chart.schema.policy().scope(sense.table).where.empty();
      const bool risky = sense.names_a_row && link.by < By::part && (of_person || restricted);
      if (!link.alone || by == By::near || risky) phrase.doubt = "value";
      phrase.remark = cat("I read ", in_quotes(chart.typed(link.first, link.last)), " as ",
                          in_quotes(one_line(sense.spelling)), '.');
    }
    const bool a_common_noun = sense.categorical && (by <= By::synonym || by == By::word) && look != "capital" &&
                               look != "quoted" && !phrase.verb &&
                               chart.lexicon.wordnet.is(words.back().text, WordClass::noun) &&
                               std::holds_alternative<Filter::OneOf>(sense.filter->test);
    if (a_common_noun) add_as_a_noun(chart, *chart.keep(phrase), sense, words.back().form == Form::plural);
    chart.add(std::move(phrase));
  }
}

}  // namespace martlet::english
