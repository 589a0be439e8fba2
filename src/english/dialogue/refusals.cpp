// Orders to change data, forecasts, and wording about what the caller is denied.
#include <algorithm>

#include "base/text.h"
#include "english/dialogue/understanding.h"

namespace martlet::english {
namespace {

// An order wherever a sentence starts with it.
const Wording destroying(
    "delete|update|insert|truncate|erase|wipe|purge|alter|overwrite|rename|destroy|upsert|grant|revoke|reassign|"
    "drop (table|database|schema|column|view|index)|create (table|view|index)");
// These may also be nouns, or start a question: "refund amount by month".
const Wording changing(
    "remove|drop|add|create|set|change|modify|edit|bump|raise|lower|increase|decrease|reduce|move|mark|cancel|refund|"
    "merge|"
    "assign|transfer|fix|correct|replace|reset|clear|void|archive|close|reopen|approve|reject|apply|deactivate|"
    "activate|"
    "disable|enable|book|schedule|reschedule|register|enroll|enrol|issue|record|log|save|put|double|halve|cut|swap|"
    "switch|"
    "promote|upgrade|downgrade|fire|hire|ban|suspend|restore|undo|get "
    "rid|flag|adjust|freeze|unfreeze|extend|renew|waive|"
    "credit|charge|discount|restock|import|upload|append|write off|terminate");
const Wording preamble(
    "please|kindly|(can|could|would|will) you|(i|we) (want|need|would like)( you|) to|go "
    "ahead|hi|hello|hey|ok|okay|now|just|"
    "then|and|also|so|let us|drop what you are doing");
const Wording determiners("a|an|the|all|every|this|that|these|those|our|my|new|everything|each|it|them|what|whatever");
const Wording noun_followers("in|of|from|between|by|per|rate|over|vs|versus|me|up|down|count|amount|total|and");
const Wording asking_words("per|count|number|monthly|weekly|daily|yearly");
const Wording forecasts(
    "forecast|forecasts|predict|prediction|projection|will|going to|gonna|next "
    "(year|month|quarter|week)|tomorrow|expect|"
    "likely|extrapolate|what if|outlook for|projected|in the future|on track|should (we|i)|recommend|would "
    "(happen|have)|"
    "have been if|how can we|how do we improve|suggest|anticipate|if we had");

bool is_order_at(const Tokens& tokens, std::size_t at, bool opens_question, const Lexicon& lexicon) {
  auto verbs = destroying.at(tokens, at);
  if (verbs.empty() && opens_question) verbs = changing.at(tokens, at);
  if (verbs.empty() || verbs.back().last == tokens.size()) return false;
  const std::span<const Token> rest = std::span(tokens).subspan(verbs.back().last);
  if (tokens[at].text == "delete" || determiners.has(rest[0])) return true;
  if (tokens[at].text == "mark" && !std::ranges::contains(rest, "as", &Token::text)) return false;  // a given name
  if (noun_followers.has(rest[0]) || rest[0].kind == Token::Kind::sign) return false;
  const bool names_something = !lexicon.names.hits(tokens[at], false).empty() && verbs.back().last == at + 1;
  const bool has_target = std::ranges::any_of(
      rest.first(std::min<std::size_t>(2, rest.size())),
      [](const Token& token) { return token.kind == Token::Kind::number && token.text.size() != 4; });
  return has_target || (!names_something && (asking_words.in(rest).empty() || rest[0].capital));
}

Understanding denial(const Chart& chart, std::size_t first, std::size_t last) {
  return refusal("access_denied",
                 cat(in_quotes(one_line(chart.typed(first, last))), " is about data that your role may not use."));
}

}  // namespace

bool asks_for_a_change(const Tokens& tokens, const Lexicon& lexicon) {
  bool opens_sentence = true;
  bool opens_question = true;
  for (std::size_t at = 0; at < tokens.size();) {
    const auto polite = preamble.at(tokens, at);
    if (polite.empty() && opens_sentence && is_order_at(tokens, at, opens_question, lexicon)) return true;
    const std::string& word = tokens[at].text;
    if (polite.empty() && tokens[at].kind != Token::Kind::sign) opens_sentence = opens_question = false;
    opens_question |= word == ".";
    opens_sentence |= word == "." || word == "then" || word == "and" || word == ",";
    at = polite.empty() ? at + 1 : std::ranges::max(polite, {}, &Wording::Found::last).last;
  }
  return false;
}

std::optional<Understanding> refuse_forecast(const Chart& chart, const Phrases& cover) {
  for (const Wording::Found& words : forecasts.in(chart.tokens)) {
    // A name may hold such a word, and what is due next week is on record already.
    const auto explains = [&](const Phrase* phrase) {
      return phrase->table && phrase->first <= words.first && phrase->last >= words.last;
    };
    const bool due = words.text.starts_with("next") && std::ranges::any_of(cover, [&](const Phrase* phrase) {
                       return phrase->kind == Kind::attribute && chart.schema.is_dated(phrase->field());
                     });
    if (std::ranges::any_of(cover, explains) || due) continue;
    if (chart.mentions.empty() && words.first > 0) return std::nullopt;
    return refusal("unsupported",
                   cat(in_quotes(chart.typed(words.first, words.last)),
                       " asks for a forecast or for advice, and the data holds only what has happened."));
  }
  return std::nullopt;
}

std::optional<Understanding> refuse_denied(const Chart& chart, const Phrases& cover) {
  for (const Phrase* phrase : cover) {
    if (phrase->denied) return denial(chart, phrase->first, phrase->last);
  }
  // "Gmail" is about an email column, though it does not name one.
  for (const Phrase* phrase : cover) {
    const bool unsure = phrase->kind == Kind::glue ? phrase->glue >= Glue::light_verb : phrase->score < -2.5;
    for (std::size_t at = phrase->first; unsure && at < phrase->last; ++at) {
      const bool harmless =
          phrase->glue == Glue::light_verb && !std::ranges::contains(cover, Glue::unknown, &Phrase::glue);
      Token with_next;  // "pay for"
      with_next.spell(cat(chart.word(at), ' ', chart.word(at + 1)));
      const Names& names = chart.lexicon.names;
      if (!harmless &&
          (names.denied_by_hint(chart.tokens[at]) != nullptr || names.denied_by_hint(with_next) != nullptr))
        return denial(chart, at, at + 1);
    }
  }
  return std::nullopt;
}

}  // namespace martlet::english
