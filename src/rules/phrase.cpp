// Phrases, their lists, and the doubts that every stage may raise.
#include "rules/phrase.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::rules {

std::unexpected<Doubt> refuse(std::string_view reason, std::string message) {
  return std::unexpected(Doubt{.message = std::move(message), .reason = std::string(reason)});
}

std::unexpected<Doubt> ask_back(std::string missing, std::string message, std::vector<std::string> options,
                                std::optional<Extent> about) {
  return std::unexpected(
      Doubt{tools::Outcome::clarify, std::move(message), "", {std::move(missing)}, std::move(options), about});
}

bool Phrase::is_any(std::initializer_list<Cue> cues) const {
  return kind == Kind::cue && std::ranges::contains(cues, cue.cue);
}
bool Phrase::is_any(std::initializer_list<Kind> kinds) const { return std::ranges::contains(kinds, kind); }
bool Phrase::has_sense(Sense::Kind of) const { return std::ranges::contains(senses, of, &Sense::kind); }

const Phrase& Phrases::peek(std::size_t at) const {
  static const Phrase past_the_end;
  return at < size() ? (*this)[at] : past_the_end;
}

std::size_t Phrases::skip(std::size_t at, std::initializer_list<Cue> cues,
                          std::initializer_list<Phrase::Kind> kinds) const {
  while (peek(at).is_any(cues) || peek(at).is_any(kinds)) ++at;
  return at;
}

std::size_t Phrases::skip_back(std::size_t at, std::initializer_list<Cue> cues,
                               std::initializer_list<Phrase::Kind> kinds) const {
  while (peek(at).is_any(cues) || peek(at).is_any(kinds)) --at;
  return at;
}

bool Phrases::has(Cue cue) const {
  return std::ranges::any_of(*this, [&](const Phrase& phrase) { return phrase.is(cue); });
}
bool Phrases::has(Phrase::Kind kind) const { return std::ranges::contains(*this, kind, &Phrase::kind); }

void Phrases::remove(std::size_t from, std::size_t count) { erase(begin() + from, begin() + from + count); }

Phrases Phrases::take(std::size_t from, std::size_t to) {
  Phrases taken(std::move_iterator(begin() + from), std::move_iterator(begin() + to));
  remove(from, to - from);
  return taken;
}

void Phrases::merge(std::size_t from, std::size_t to, Phrase whole) {
  whole.first = (*this)[from].first;
  whole.last = (*this)[to].last;
  (*this)[from] = std::move(whole);
  remove(from + 1, to - from);
}

std::span<const Token> Scene::tokens_of(const Phrase& phrase) const {
  return std::span(tokens).subspan(phrase.first, std::max(phrase.last, phrase.first) - phrase.first);
}

Extent Scene::extent_of(const Phrase& phrase) const {
  Extent whole{question.size(), 0};
  for (const Token& token : tokens_of(phrase)) {
    whole = {std::min(whole.begin, token.extent.begin), std::max(whole.end, token.extent.end)};
  }
  return {std::min(whole.begin, whole.end), whole.end};
}

std::string Scene::typed(const Phrase& phrase) const {
  const Extent extent = extent_of(phrase);
  return std::string(question.substr(extent.begin, extent.end - extent.begin));
}

std::string Scene::said(const Phrase& phrase) const {
  const auto words = tokens_of(phrase);
  return in_quotes(one_line(words.size() == 1 && words[0].kind == Token::Kind::quoted ? words[0].text : typed(phrase)));
}

std::string_view Scene::word_before(const Phrase& phrase) const {
  return phrase.first == 0 ? std::string_view() : tokens[phrase.first - 1].text;
}

bool Scene::mentions(std::string_view topic) const {
  return std::ranges::any_of(tokens, [&](const Token& token) { return english::in_topic(topic, token.text); });
}

std::unexpected<Doubt> Scene::unplaced(const Phrase& phrase) const {
  return refuse("unsupported", cat("I could not place ", said(phrase), " in the question."));
}

// The words themselves are left out, as they may hold a figure.
std::unexpected<Doubt> Scene::denied(const Phrase& phrase) const {
  const std::string words = said(phrase);
  const bool plain = std::ranges::none_of(words, is_digit);
  return refuse("access_denied",
                cat("Your role may not see ", plain ? cat("the data behind ", words) : "that data", '.'));
}

}  // namespace martlet::rules
