// Each rule looks at one place in the tokens.
#include "rules/rewording.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::rules {
namespace {

class Rewriter {
 public:
  Rewriter(Scene& scene, const ValueIndex& listed)
      : terrain_(scene.terrain), lexicon_(scene.lexicon), listed_(listed), tokens_(scene.tokens) {}

  void run() {
    drop_preamble();
    for (const auto rule : {&Rewriter::agent, &Rewriter::who_did, &Rewriter::opposite, &Rewriter::parted_verb,
                            &Rewriter::years_old, &Rewriter::what_like, &Rewriter::run_together,
                            &Rewriter::cost_as_verb, &Rewriter::shared_last_word, &Rewriter::gap}) {
      for (std::size_t at = 0; at < tokens_.size(); ++at) (this->*rule)(at);
    }
  }

 private:
  [[nodiscard]] std::span<const Token> words(std::size_t from, std::size_t count) const {
    return std::span(tokens_).subspan(from, count);
  }
  [[nodiscard]] bool is_name(std::span<const Token> some) const {
    return std::ranges::any_of(lexicon_.find(some), [](const Sense& sense) { return sense.fit <= Fit::derived; });
  }
  void insert(std::size_t at, std::size_t from, std::string_view word) {
    Token token{.extent = tokens_[from].extent};
    token.spell(word);
    tokens_.insert(tokens_.begin() + at, std::move(token));
  }

  // "I am preparing a slide, and need…": what the asker is busy with cannot change the answer, if it names nothing.
  void drop_preamble() {
    std::size_t first = 0;
    while (first + 2 < tokens_.size() && !english::in_topic("busy", tokens_[first + 2].text) && first < 4) ++first;
    if (first + 2 >= tokens_.size() || !english::in_topic("pronoun", tokens_[first].text) ||
        !english::in_topic("busy", tokens_[first + 2].text))
      return;
    for (std::size_t end = first + 3; end < tokens_.size(); ++end) {
      const Token& token = tokens_[end];
      if (token.text == "and" || token.text == "so" || token.kind == Token::Kind::sign) {
        if (first == 2 && tokens_[1].text.starts_with("what")) first = 0;  // "Drop what you are doing"
        tokens_.erase(tokens_.begin() + first, tokens_.begin() + end + 1);
        return;
      }
      if (token.kind != Token::Kind::word || (token.capital && !english::form("weekday", token.text)) ||
          is_name(words(end, 1)) || listed_.has(token.key) || english::form("month", token.text) ||
          english::unit(token.text) || token.text == "quarter")
        return;
    }
  }

  // "Who supplies tea" is "which supplier: tea".
  void who_did(std::size_t at) {
    if (at + 1 >= tokens_.size() || tokens_[at].text != "who" ||
        (at > 0 && tokens_[at - 1].kind != Token::Kind::sign) || tokens_[at + 1].form == Form::plain)
      return;
    for (const std::string_view ending : {"er", "or"}) {
      const std::string agent = tokens_[at + 1].root + std::string(ending);
      if (!is_name(tokenize(agent))) continue;
      tokens_[at].spell("which");
      tokens_[at + 1].spell(agent);
      insert(at + 2, at + 1, "has");
      return;
    }
  }

  // "Top spenders" is "top spending people".
  void agent(std::size_t at) {
    const auto verb = english::form("agent", tokens_[at].text);
    if (!verb || is_name(words(at, 1))) return;
    insert(at + 1, at, tokens_[at].form == Form::plural ? "people" : "person");
    tokens_[at].spell(*verb);
  }

  // "Uninsured" is "non insured", where that is a column and the word is no value.
  void opposite(std::size_t at) {
    const std::string word = tokens_[at].text;
    if (!word.starts_with("un") && !word.starts_with("in") && !word.starts_with("non")) return;
    if (listed_.has(tokens_[at].key) || is_name(words(at, 1)) || english::cue(word) || tokens_[at].capital) return;
    const std::string rest = word.substr(word.starts_with("non") ? 3 : 2);
    const auto is_state = [&](const Sense& sense) {
      return sense.kind == Sense::Kind::field && sense.fit <= Fit::derived &&
             (terrain_.truth_of(sense.field) ||
              (terrain_.is_dated(sense.field) && english::form_of(rest) == Form::past));
    };
    if (std::ranges::none_of(lexicon_.find(rest), is_state)) return;
    tokens_[at].spell(rest);
    tokens_[at].key.clear();
    insert(at, at, "non");
  }

  // "Break revenue down".
  void parted_verb(std::size_t at) {
    if (tokens_[at].text != "break") return;
    const auto particle = std::ranges::find(tokens_.begin() + at + 1, tokens_.end(), "down", &Token::text);
    if (particle != tokens_.end()) tokens_.erase(particle);
  }

  void years_old(std::size_t at) {
    if (at > 0 && tokens_[at].text == "old" && tokens_[at - 1].root == "year") tokens_.erase(tokens_.begin() + at);
  }

  // "What were sales like yesterday", but not "what are products like tea".
  void what_like(std::size_t at) {
    if (tokens_[at].text != "like" || !std::ranges::contains(std::span(tokens_).first(at), "what", &Token::text))
      return;
    const bool compares = at + 1 < tokens_.size() && tokens_[at + 1].kind != Token::Kind::sign &&
                          !english::in_topic("after_like", tokens_[at + 1].text);
    if (!compares && at > 0 && !english::cue(text_of(words(at - 1, 2)))) tokens_.erase(tokens_.begin() + at);
  }

  // "Top5".
  void run_together(std::size_t at) {
    const std::string word = tokens_[at].text;
    const std::size_t digits = word.find_first_of("0123456789");
    if (tokens_[at].kind != Token::Kind::word || digits == std::string::npos || digits < 3 ||
        !parse_integer(word.substr(digits)))
      return;
    const CueEntry* entry = english::cue(word.substr(0, digits));
    if (!entry || (entry->cue != Cue::most && entry->cue != Cue::least)) return;
    insert(at + 1, at, word.substr(digits));
    tokens_[at + 1].kind = Token::Kind::number;
    tokens_[at].spell(word.substr(0, digits));
  }

  // What a thing costs is its price, in a mart that has nothing called cost.
  void cost_as_verb(std::size_t at) {
    if (tokens_[at].root != "cost" || !lexicon_.find("cost").empty()) return;
    const auto is_word = [&](std::string_view word) {
      return std::ranges::contains(std::span(tokens_).first(at), word, &Token::text);
    };
    if (is_word("that") || is_word("which") || is_word("does") || is_word("many") || tokens_[at].form == Form::gerund)
      tokens_[at].spell("price");
  }

  // "First and last name" is "first name and last name".
  void shared_last_word(std::size_t at) {
    if (at + 3 >= tokens_.size() || tokens_[at + 1].text != "and" || !is_name(words(at + 2, 2))) return;
    if (is_name(Tokens{tokens_[at], tokens_[at + 3]}) && !is_name(words(at, 1)))
      insert(at + 1, at, std::string(tokens_[at + 3].text));
  }

  // A value may stand inside a metric's name: "gross EUR pay" is "EUR gross pay".
  void gap(std::size_t at) {
    if (at + 2 >= tokens_.size()) return;
    const Token& inside = tokens_[at + 1];
    if (!inside.capital && !listed_.has(inside.key) && inside.kind != Token::Kind::number) return;
    Tokens closed{tokens_[at]};
    for (std::size_t next = at + 2; next < std::min(tokens_.size(), at + 5); ++next) {
      closed.push_back(tokens_[next]);
      const Senses senses = lexicon_.find(closed);
      if (senses.empty() || senses[0].kind != Sense::Kind::metric || senses[0].fit != Fit::exact) continue;
      if (!is_name(words(at, next - at + 1))) std::swap(tokens_[at], tokens_[at + 1]);
      return;
    }
  }

  const Terrain& terrain_;
  const Lexicon& lexicon_;
  const ValueIndex& listed_;
  Tokens& tokens_;
};

}  // namespace

void reword(Scene& scene, const ValueIndex& listed) { Rewriter(scene, listed).run(); }

}  // namespace martlet::rules
