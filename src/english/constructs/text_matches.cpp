// Reads:    "whose name starts with S", "with the word "son" in their surname", "email containing gmail".
// Must not: "orders that contain a lamp", which is about their lines.
#include <utility>

#include "english/constructs/constructs.h"
#include "english/parse/name_links.h"

namespace martlet::english {
namespace {

using TextMatch = Filter::Text::Match;

const Meanings<TextMatch> text_verbs{
    {"(contain|include|mention)(|s)|containing|including|mentioning|matching|like|(has|have|having|with)",
     TextMatch::contains},
    {"(start|starts|starting|started|begin|begins|beginning) with", TextMatch::starts_with},
    {"(end|ends|ending|ended) (with|in)", TextMatch::ends_with}};
const Wording text_nouns("letter|letters|word|words|substring|string|character|phrase|text|term|keyword");
const Wording before_the_verb("is|are|that|which|do|does|not|did");
const Wording within("in|to|as|part|of|somewhere|substring|within|inside");
const Wording in_a_name("in (the|their|its) (name|names|title|titles|description)");
const Wording denying("not|no|without");

struct Literal {
  std::size_t first = 0;
  std::size_t last = 0;
  std::vector<std::string> texts;  // any of them
  std::string_view look;
};

std::optional<Literal> literal_at(const Chart& chart, std::size_t at) {
  Literal literal{at, at};
  const auto is_article = [&](std::size_t index) {
    return (chart.word(index) == "the" || chart.word(index) == "a") && !chart.tokens[index].capital;
  };
  if (is_article(at)) ++at;
  const bool announced = at + 1 < chart.tokens.size() && text_nouns.has(chart.tokens[at]);
  if (announced) ++at;
  for (; at < chart.tokens.size(); at += 2) {
    const Token& token = chart.tokens[at];
    const bool quoted = token.kind == Token::Kind::quoted;
    if (token.kind == Token::Kind::sign || (!quoted && !announced && !token.capital && is_function_word(token))) break;
    std::string text(quoted ? token.text : chart.typed(at, at + 1));
    std::erase(text, '%');
    literal.texts.push_back(std::move(text));
    literal.last = at + 1;
    literal.look = quoted ? "quoted" : announced ? "announced" : token.capital ? "capital" : "plain";
    if (chart.word(at + 1) != "or") break;
  }
  return literal.texts.empty() ? std::nullopt : std::optional(literal);
}

void add_text_match(Chart& chart, Phrase phrase, TextMatch match, const Literal& literal, bool negated) {
  if (is_numeric(chart, phrase.field()) || is_date(chart, phrase.field())) return;
  Filter::AnyOf any;
  for (const Field& field : phrase.fields) {
    for (const std::string& text : literal.texts) any.filters.push_back({Filter::Text{field, match, text}});
  }
  Filter filter = any.filters.size() == 1 ? any.filters[0] : Filter{std::move(any)};
  phrase.kind = Kind::condition;
  phrase.how = "text";
  phrase.first = std::min(phrase.first, literal.first);
  phrase.last = std::max(phrase.last, literal.last);
  phrase.filter = shared(negated ? negation_of(std::move(filter)) : std::move(filter));
  phrase.evidence.pay(literal.look == "plain" ? 1.5 : 0, "text", literal.look);
  chart.add(std::move(phrase));
}

}  // namespace

void add_text_matches(Chart& chart) {
  for (const Wording::Found& words : text_verbs.in(chart.tokens)) {
    const auto literal = literal_at(chart, words.last);
    if (!literal) continue;
    const bool weak = words.text.starts_with("ha") || words.text == "with";
    const bool announced = chart.says(text_nouns, words.last, literal->last);
    for (const Phrase* column : chart.before(words.first, {Kind::attribute, Kind::thing}, &before_the_verb)) {
      const auto& label = chart.mart.tables[*column->table].label;
      if ((weak && !announced) ||
          (column->kind == Kind::thing && (!label || (!announced && text_verbs[words] == TextMatch::contains))))
        continue;
      Phrase phrase = Chart::like(*column);
      if (column->kind == Kind::thing) {
        phrase = {.first = words.first,
                  .last = words.last,
                  .table = column->table,
                  .fields = {{Field::Entity{*column->table}}}};
        phrase.evidence.pay(1, "text", "of a thing's name");
      }
      phrase.evidence.note("text", words.text);
      add_text_match(chart, std::move(phrase), text_verbs[words], *literal,
                     chart.says(denying, column->last, words.first));
    }
  }
  // "… the letter Z in their first names"
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) {
    auto literal = literal_at(chart, at);
    if (!literal || literal->last == chart.tokens.size() || !within.has(chart.tokens[literal->last]) ||
        (literal->look == "plain" && in_a_name.at(chart.tokens, literal->last).empty()))
      continue;
    const std::string_view link = chart.word(literal->last);
    if (link != "in" && literal->look != "announced" && !chart.says(text_nouns, at, literal->last + 4)) continue;
    for (const Phrase* column : chart.after(literal->last, {Kind::attribute}, &within)) {
      Phrase phrase = Chart::like(*column);
      const std::string_view owner = chart.word(literal->last + 1);
      phrase.evidence.pay(owner == "their" || owner == "its" || owner == "his" ? 0 : 2, "text", "in a column",
                          owner == "the" ? "the" : "");
      add_text_match(chart, std::move(phrase), TextMatch::contains, *literal, false);
    }
  }
}

}  // namespace martlet::english
