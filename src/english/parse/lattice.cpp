#include "english/parse/lattice.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/parse/grammar.h"
#include "english/parse/name_links.h"

namespace martlet::english {
namespace {

const Wording naming_words("is|was|=|the|named|called|of|as");
constexpr std::size_t most_corrections = 4;  // more than this is not a typo
constexpr std::size_t most_probes = 200;
constexpr std::size_t longest_probe = 6;  // in tokens

class LatticeBuilder {
 public:
  LatticeBuilder(std::string_view question, Tokens tokens, const Lexicon& lexicon, ValueSources values)
      : question_(question), tokens_(std::move(tokens)), lexicon_(lexicon), values_(values) {}

  Result<Lattice> build(const Weights& weights, Date today) {
    links_ = find_values(tokens_, indexes_, lexicon_.wordnet);
    if (any_token([&](std::size_t at) { return may_be_value(at); })) TRY(look_in(Values::Depth::usual));
    if (any_token([&](std::size_t at) { return is_strange(at); })) TRY(look_in(Values::Depth::all));
    std::vector<std::size_t> strange;
    for (std::size_t at = 0; at < tokens_.size() && strange.size() < most_corrections; ++at) {
      if (is_strange(at)) strange.push_back(at);
    }
    Lattice lattice;
    for (const std::size_t at : strange) {
      if (!correct(at, lattice.corrections))
        links_.append_range(find_near_values(tokens_, at, indexes_, lexicon_.wordnet));
    }
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const Token& token = tokens_[at];
      const bool spoken_for =
          !token.capital && (std::ranges::contains(lexicon_.names.hits(token, false), Match::same, &WordHit::match) ||
                             (Wording::all_words().contains(token.text) && token.form != Form::past &&
                              !words::in_topic("outcome", token.text)));
      if (token.kind == Token::Kind::word && !is_function_word(token) && !spoken_for && !is_in_a_value(at))
        links_.append_range(find_value_parts(tokens_, at, indexes_));
    }
    lattice.chart = std::make_unique<Chart>(lexicon_, weights, question_, std::move(tokens_), today);
    link_names(*lattice.chart, links_);
    link_values(*lattice.chart, links_);
    compose(*lattice.chart);
    return lattice;
  }

 private:
  [[nodiscard]] bool any_token(const auto& test) const {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (test(at)) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_known(const Token& token) const {
    return Wording::all_words().contains(token.text) || words::is_form(token.text) ||
           !lexicon_.names.hits(token, false).empty();
  }

  [[nodiscard]] bool may_be_value(std::size_t at) const {
    const Token& token = tokens_[at];
    if (token.kind == Token::Kind::quoted || token.shouted || (token.capital && token.text != "i")) return true;
    if (token.kind != Token::Kind::word)
      return token.kind == Token::Kind::number && at > 0 && !is_function_word(tokens_[at - 1]);
    return !is_function_word(token) &&
           (!is_known(token) || token.form == Form::past || is_in_a_value(at) || describes_a_name(at));
  }

  // "The annual plan", "whose plan is annual": a word of the grammar may be a value too.
  [[nodiscard]] bool describes_a_name(std::size_t at) const {
    const auto is_text_or_rows = [&](const WordHit& hit) {
      const Referent& named = lexicon_.names.referent(lexicon_.names.name(hit.name));
      return named.kind == Referent::Kind::table ||
             (named.kind == Referent::Kind::field && lexicon_.schema.type_of(named.field) == Type::text);
    };
    const auto names_some = [&](std::size_t beside) {
      return beside < tokens_.size() &&
             std::ranges::any_of(lexicon_.names.hits(tokens_[beside], false), is_text_or_rows);
    };
    return names_some(at + 1) || names_some(at - 1) ||
           (at > 1 && naming_words.has(tokens_[at - 1]) && names_some(at - 2));
  }

  [[nodiscard]] bool is_in_a_value(std::size_t at) const {
    return std::ranges::any_of(links_, [&](const ValueLink& link) { return link.first <= at && at < link.last; });
  }

  // It is no word of the grammar, no name, no value so far, and not simply a verb.
  [[nodiscard]] bool is_strange(std::size_t at) const {
    const Token& token = tokens_[at];
    if (is_in_a_value(at) || (token.kind != Token::Kind::word && token.kind != Token::Kind::quoted)) return false;
    if (token.kind == Token::Kind::quoted) return true;
    return !is_known(token) &&
           (token.capital || token.form != Form::past || !lexicon_.wordnet.is(token.text, WordClass::verb));
  }

  // The stretches of the question, as typed, that hold a word which may be a value.
  [[nodiscard]] std::vector<std::string> probes() const {
    std::vector<std::string> found;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (!may_be_value(at)) continue;
      if (tokens_[at].kind == Token::Kind::quoted) found.push_back(tokens_[at].text);
      for (std::size_t first = at - std::min<std::size_t>(at, 2); first <= at; ++first) {
        for (std::size_t last = at; last < std::min(tokens_.size(), at + longest_probe) && found.size() < most_probes;
             ++last) {
          const std::size_t begin = tokens_[first].extent.begin;
          std::string phrase = one_line(question_.substr(begin, tokens_[last].extent.end - begin));
          if (!std::ranges::contains(found, phrase)) found.push_back(std::move(phrase));
        }
      }
    }
    return found;
  }

  // "Campaign Zed", "campaign is Zed", "the Zed campaign": the columns that a large table is worth searching in.
  [[nodiscard]] std::vector<Field> named_fields() const {
    std::vector<Field> fields;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (!is_strange(at)) continue;
      const bool marked = tokens_[at].capital || tokens_[at].shouted || tokens_[at].kind == Token::Kind::quoted;
      std::size_t before = at - 1;
      while (before < at && naming_words.has(tokens_[before])) --before;
      for (const std::size_t beside : {before, at + 1}) {
        for (const WordHit& hit :
             beside < tokens_.size() ? lexicon_.names.hits(tokens_[beside], false) : std::vector<WordHit>()) {
          const Name& name = lexicon_.names.name(hit.name);
          const Referent& named = lexicon_.names.referent(name);
          if (hit.match != Match::same || (name.words.size() > 1 && name.words[hit.word].part != NameWord::Part::head))
            continue;
          if (named.kind == Referent::Kind::field && (beside == before || marked)) fields.push_back(named.field);
          if (named.kind == Referent::Kind::table && beside == before && marked)
            fields.push_back({Field::Entity{named.table}});
        }
      }
    }
    return fields;
  }

  Status look_in(Values::Depth depth) {
    ValueIndexes found = TRY(values_.stored.indexes(depth, [&] { return probes(); }, named_fields()));
    if (found == held_) return {};
    held_ = std::move(found);
    indexes_.resize(1);
    for (const auto& index : held_) indexes_.push_back(index.get());
    links_ = find_values(tokens_, indexes_, lexicon_.wordnet);
    return {};
  }

  // A real word is never corrected, and nor is one that two words are as near to.
  bool correct(std::size_t at, std::vector<std::string>& notes) {
    Token& token = tokens_[at];
    if (token.kind != Token::Kind::word || token.capital || std::ranges::any_of(token.text, is_digit) ||
        lexicon_.wordnet.knows(token.text))
      return false;
    std::vector<std::string> near = lexicon_.names.words_near(token.text);
    for (const std::string& word : near.empty() ? Wording::all_words() : std::set<std::string, std::less<>>()) {
      if (is_typo_for(token.text, word) && word.size() > 4) near.push_back(word);
    }
    const auto distance = [&](const std::string& word) { return edit_distance(token.text, word, 2); };
    std::ranges::stable_sort(near, {}, distance);
    const auto rival = [&](const std::string& word) {
      return distance(word) == distance(near[0]) && words::root(word) != words::root(near[0]);
    };
    if (near.empty() || std::ranges::any_of(near, rival)) return false;
    notes.push_back(cat("I read ", in_quotes(token.text), " as ", in_quotes(near[0]), '.'));
    token.spell(near[0]);
    return true;
  }

  std::string_view question_;
  Tokens tokens_;
  const Lexicon& lexicon_;
  ValueSources values_;
  ValueIndexes held_;
  std::vector<const ValueIndex*> indexes_{&values_.listed};  // the closed lists, then those held
  std::vector<ValueLink> links_;
};

}  // namespace

Result<Lattice> lattice_of(std::string_view question, Tokens tokens, const Lexicon& lexicon, ValueSources values,
                           const Weights& weights, Date today) {
  return LatticeBuilder(question, std::move(tokens), lexicon, values).build(weights, today);
}

}  // namespace martlet::english
