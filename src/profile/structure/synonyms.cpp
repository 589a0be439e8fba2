// Guesses what people call a table's rows, and a column whose name is short, joined up, or a whole question.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

constexpr std::size_t longest_synonym = 6;  // words

// "2026", "q3", "v2".
bool marks_edition(const std::string& word) {
  const std::size_t digit = word.find_first_of("0123456789");
  return digit != std::string::npos && is_digit(word.back()) && (digit == 0 || is_a("edition", word.substr(0, digit)));
}

Words without_edition(const DraftTable& table) {
  Words words = table.subject;
  std::erase_if(words, marks_edition);
  return words;
}

// What a key such as `order_id` says that each row is.
Words thing_keyed(const DraftTable& table) {
  if (!table.key || !table.key->standing.active() || table.key->value.size() != 1) return {};
  const ColumnName& key = table.columns[table.key->value[0]].reading;
  return key.ending == ColumnName::Ending::none || has_a("purpose", key.meaning) ? Words() : key.stem;
}

// Whether no other table, and no column, is called that.
bool is_free(const Draft& draft, const DraftTable& table, const Words& thing) {
  const auto is_so_named = [&](const DraftColumn& column) { return same_words(column.reading.words, thing); };
  return std::ranges::none_of(draft.tables, [&](const DraftTable& other) {
    const bool claims = same_words(without_edition(other), thing) || thing_keyed(other) == thing ||
                        std::ranges::contains(other.synonyms, join(thing, " "));
    return (&other != &table && claims) || std::ranges::any_of(other.columns, is_so_named);
  });
}

bool is_question(const DraftColumn& column) { return column.name.contains('?') && column.reading.spoken.size() > 2; }

// Each entry of "row_noun" has a noun, and words that the columns of a table of such things have between them.
std::vector<std::string> nouns_from_columns(const DraftTable& table) {
  if (std::ranges::count_if(table.columns, is_question) >= 2) return {"respondent", "response", "person"};
  std::vector<std::string> nouns;
  for (const std::string& entry : words_of("row_noun")) {
    const std::vector<std::string> sides = split(entry, '=');
    const auto is_said = [&](const std::string& word) {
      return std::ranges::any_of(table.columns, [&](const DraftColumn& column) { return column.reading.says(word); });
    };
    if (std::ranges::all_of(split(sides[1], '+'), is_said)) nouns.append_range(split(sides[0], '/'));
  }
  if (table.directions) nouns.emplace_back("transaction");
  return nouns;
}

void name_rows(const Draft& draft, DraftTable& table) {
  const auto add = [&](const Words& thing) {
    const std::string text = join(thing, " ");
    if (text.size() < 3 || only_of("row_number", thing) || same_words(thing, singular_words(table.name)) ||
        abbreviates(thing, table.subject) || std::ranges::contains(table.synonyms, text) ||
        !is_free(draft, table, thing)) {
      return;
    }
    table.synonyms.push_back(text);
  };
  add(table.subject);
  const Words keyed = thing_keyed(table);
  if (!keyed.empty()) add(column_name(join(keyed, " ")).meaning);
  // Among several tables, each is named for what it holds.
  if (draft.tables.size() > 1 || table.series) return;
  for (const std::string& noun : nouns_from_columns(table)) add({noun});
}

// "Do you ever drink alcohol?" gives "drink alcohol".
Words heart_of_question(std::string_view name) {
  name = name.substr(0, name.rfind('?'));
  if (const std::size_t stop = name.find_last_of(".:,>?"); stop != std::string_view::npos) name.remove_prefix(stop + 1);
  Words words = name_words(name);
  const auto is_lead_in = [](const std::string& word) { return is_a("question_opening", word); };
  words.erase(words.begin(), std::ranges::find_if_not(words, is_lead_in));
  return words;
}

// What stands before a bracket or a comma, and each side of a slash.
std::vector<Words> parts_of_name(const DraftColumn& column) {
  const std::string& name = column.name;
  const std::size_t aside = name.find_first_of("([,");
  std::vector<Words> parts;
  const std::string main = name.substr(0, aside);
  const std::vector<std::string> sides = split(main, '/');
  if (sides.size() > 1 && !is_number(column.type)) {
    for (const std::string& side : sides) parts.push_back(column_name(side).spoken);
  } else if (aside != std::string::npos) {
    parts.push_back(column_name(column.reading.says("per") ? replace_all(main, "/", " per ") : main).spoken);
  }
  if (aside != std::string::npos && column.type == Type::text && name[aside] == '(') {
    Words inside = name_words(name.substr(aside));
    if (without("yes", without("no", inside)).size() > 1) parts.push_back(std::move(inside));
  }
  return parts;
}

// The first word that most of a table's columns share, as `cust` does in custId and custName, says nothing.
Words without_shared_opening(const DraftTable& table, Words words) {
  while (words.size() > 1 && table.columns.size() >= 3) {
    const auto shares = [&](const DraftColumn& other) { return std::ranges::contains(other.reading.spoken, words[0]); };
    if (!std::ranges::all_of(table.columns, shares)) break;
    words.erase(words.begin());
  }
  return words;
}

std::vector<Words> phrases_for(const DraftTable& table, const DraftColumn& column) {
  if (is_question(column)) return {heart_of_question(column.name)};
  std::vector<Words> phrases = parts_of_name(column);
  const bool has_parts = !phrases.empty();
  if (!has_parts) phrases = {column.reading.spoken, without_shared_opening(table, column.reading.spoken)};
  Words bare = phrases[0];
  const auto is_tail = [&](const std::string& word) {
    return is_a("measurement_unit", word) || is_a("currency_code", word) || is_a("minor_unit", singular(word)) ||
           ((word == "in" || word == "square") && bare.size() < phrases[0].size());
  };
  while (is_number(column.type) && bare.size() > 1 && is_tail(bare.back())) bare.pop_back();
  const bool is_cut_short =
      ends_in_a("statistic", bare) || ends_in_a("question_opening", bare) || bare == Words{"square"};
  if (bare.size() < phrases[0].size() && is_cut_short) return phrases;
  phrases.push_back(bare);
  // The bill is `total_bill`, where no other column is about it.
  if (bare.size() == 2 && bare[0] == "total" && is_a("money", singular(bare[1])) && !is_a("generic_amount", bare[1]) &&
      std::ranges::count_if(table.columns,
                            [&](const DraftColumn& other) { return other.reading.says(singular(bare[1])); }) == 1 &&
      !std::ranges::contains(table.subject, singular(bare[1]))) {
    phrases.push_back({bare[1]});
  }
  return phrases;
}

// "Product" is the product's name, where the table has that and an id and no table of products.
std::optional<Words> thing_named(const Draft& draft, const DraftTable& table, const DraftColumn& column) {
  Words thing = without("label", column.reading.meaning);
  const auto is_its_id = [&](const DraftColumn& other) { return other.is_identifier() && other.reading.stem == thing; };
  const auto holds_them = [&](const DraftTable& other) { return same_words(other.subject, thing); };
  if (column.type != Type::text || thing.empty() || thing.size() == column.reading.meaning.size() ||
      std::ranges::none_of(table.columns, is_its_id) || std::ranges::any_of(draft.tables, holds_them)) {
    return std::nullopt;
  }
  return thing;
}

void name_columns(const Draft& draft, DraftTable& table) {
  std::vector<std::vector<std::string>> offered;
  std::map<std::string, int> claims;
  for (const DraftColumn& column : table.columns) {
    const std::string own = join(name_words(column.name), " ");
    ++claims[own];
    std::vector<std::string>& texts = offered.emplace_back();
    std::vector<Words> phrases = phrases_for(table, column);
    if (auto thing = thing_named(draft, table, column)) phrases.push_back(*std::move(thing));
    for (const Words& phrase : phrases) {
      std::string text = join(phrase, " ");
      if (text.size() < 2 || phrase.size() > longest_synonym || text == own || std::ranges::contains(texts, text))
        continue;
      if (column.is_identifier() && phrase.size() == 1) continue;
      ++claims[text];
      texts.push_back(std::move(text));
    }
  }
  for (std::size_t position = 0; position < offered.size(); ++position) {
    DraftColumn& column = table.columns[position];
    std::erase_if(offered[position], [&](const std::string& text) { return claims[text] > 1; });
    if (!column.synonyms.empty() || offered[position].empty()) continue;
    column.synonyms = std::move(offered[position]);
    column.standing.kind = Standing::Kind::guess;
  }
}

}  // namespace

void see_past_editions(Draft& draft) {
  std::vector<Words> plain;
  for (const DraftTable& table : draft.tables) plain.push_back(without_edition(table));
  for (std::size_t index = 0; index < plain.size(); ++index) {
    DraftTable& table = draft.tables[index];
    // Of two years' tables, neither holds all that the word means.
    if (plain[index].empty() || plain[index] == table.subject || std::ranges::count(plain, plain[index]) > 1) continue;
    table.subject = plain[index];
    if (table.synonyms.empty()) table.synonyms = {join(table.subject, " ")};
  }
}

void guess_synonyms(Draft& draft) {
  for (DraftTable& table : draft.tables) {
    name_rows(draft, table);
    name_columns(draft, table);
  }
}

}  // namespace martlet::profile
