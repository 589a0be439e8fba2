// Reads a Question's text. docs/question.gbnf has the grammar that is printed; this also takes any case, clauses in any
// order, other spellings of operators, and names of several words without quotes.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/form/constructs.h"
#include "query/form/form_tokens.h"

namespace martlet::query {
namespace {

class FormParser {
 public:
  FormParser(std::string_view text, std::vector<FormToken> tokens) : text_(text), tokens_(std::move(tokens)) {}

  Result<Node> whole_question() {
    Node node = TRY(question(true));
    TRY(expect_end());
    return node;
  }

  Result<Nodes> whole_arguments(const Parameter& parameter) {
    Nodes nodes = TRY(arguments(parameter, nullptr));
    TRY(expect_end());
    return nodes;
  }

 private:
  using Kind = Construct::Kind;
  using Sort = Parameter::Sort;
  using Token = FormToken::Kind;
  static constexpr std::size_t longest_echo = 40;

  // ---- Tokens ----

  [[nodiscard]] const FormToken& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  [[nodiscard]] bool sees(std::string_view sign, std::size_t ahead = 0) const {
    return peek(ahead).kind == Token::sign && peek(ahead).text == sign;
  }
  // A word before a dot opens a name, whatever it is.
  [[nodiscard]] bool sees_word(std::string_view word, std::size_t ahead = 0) const {
    return peek(ahead).kind == Token::word && same_name(peek(ahead).text, word) && !sees(".", ahead + 1);
  }

  // How many tokens spell one of these; 0 if none do.
  [[nodiscard]] std::size_t match(std::string_view spellings) const {
    if (spellings.empty()) return 0;
    for (const std::string& phrase : spellings_in(spellings)) {
      if (sees(phrase) || sees_word(phrase)) return 1;
      if (!phrase.contains(' ')) continue;
      const std::vector<std::string> words = split(phrase, ' ');
      std::size_t count = 0;
      while (count < words.size() && sees_word(words[count], count)) ++count;
      if (count == words.size()) return count;
    }
    return 0;
  }

  bool accept(std::string_view spellings) {
    const std::size_t count = match(spellings);
    at_ += count;
    return count > 0;
  }

  [[nodiscard]] std::unexpected<Error> expected(std::string_view what) const {
    const FormToken& found = peek();
    const std::string_view written = text_.substr(found.begin, found.end - found.begin);
    return bad_input(cat("expected ", what, ", but found ",
                         found.kind == Token::end ? "the end" : in_quotes(shortened(written, longest_echo))),
                     found.place);
  }

  Status expect(std::string_view sign) { return accept(sign) ? Status() : expected(in_quotes(sign)); }
  Status expect_end() {
    accept(";");
    if (peek().kind == Token::end) return {};
    std::unexpected<Error> mistake = expected("an operator, a clause or the end");
    const auto is_word = [](std::string_view word) {
      return [word](const FormToken& token) { return token.kind == Token::word && iequals(token.text, word); };
    };
    if (std::ranges::any_of(tokens_, is_word("select")) || std::ranges::any_of(tokens_, is_word("top"))) {
      mistake.error().message +=
          "; write FIGURES by GROUPS, or list TABLE show COLUMNS, then where, order by and limit";
    } else if (std::ranges::any_of(tokens_, is_word("like"))) {
      mistake.error().message += "; for like, write contains, starts with or ends with";
    }
    return mistake;
  }

  [[nodiscard]] static Node placed(Node node, const Place& place) {
    node.place = place;
    return node;
  }
  static Result<Node> placed(Result<Node> node, const Place& place) {
    (node ? node->place : node.error().place) = place;
    return node;
  }

  // The operator of this level that comes next, if one does.
  std::optional<Node> accept_operator(Level level, std::optional<Kind> kind = std::nullopt) {
    if (peek().kind != Token::word && peek().kind != Token::sign) return std::nullopt;
    const Place place = peek().place;
    for (const Construct& construct : constructs()) {
      if (construct.level == level && construct.kind == kind.value_or(construct.kind) && accept(construct.spellings))
        return placed(node_of(construct.kind, construct.variant), place);
    }
    return std::nullopt;
  }

  // ---- Clauses ----

  [[nodiscard]] const Parameter* clause_ahead(const Construct* construct) const {
    if (construct == nullptr || peek().kind != Token::word) return nullptr;
    const auto found = std::ranges::find_if(construct->parameters,
                                            [&](const Parameter& parameter) { return match(parameter.keyword) > 0; });
    return found == construct->parameters.end() ? nullptr : &*found;
  }

  void accept_flags(Node& node) {
    for (const Parameter* flag = clause_ahead(node.construct);
         flag && flag->sort == Sort::flag && !node.find(flag->key); flag = clause_ahead(node.construct)) {
      accept(flag->keyword);
      node.add(flag->key, literal_node(true));
    }
  }

  Status add_arguments(Node& node, const Parameter& parameter) {
    Nodes given = TRY(arguments(parameter, node.construct));
    for (Node& argument : given) node.add(parameter.key, std::move(argument));
    return {};
  }

  Status add_by_position(Node& node) {
    accept_flags(node);
    for (const Parameter& parameter : node.construct->parameters) {
      if (!parameter.keyword.empty() || parameter.sort == Sort::combination) continue;
      const bool is_over = sees(")") || sees("}") || peek().kind == Token::end;
      if (is_over || (!parameter.is_required() && clause_ahead(node.construct))) break;
      TRY(add_arguments(node, parameter));
      if (!accept(",")) break;
    }
    return {};
  }

  Status add_clauses(Node& node) {
    while (const Parameter* parameter = clause_ahead(node.construct)) {
      if (node.find(parameter->key)) return bad_input(cat(in_quotes(peek().text), " is given twice"), peek().place);
      if (parameter->sort != Sort::flag) accept(parameter->keyword);
      accept_flags(node);
      if (parameter->sort != Sort::flag) TRY(add_arguments(node, *parameter));
    }
    return {};
  }

  Result<Node> question(bool may_combine) {
    Node node = placed(node_of(Kind::question), peek().place);
    TRY(add_by_position(node));
    TRY(add_clauses(node));
    while (auto combination = may_combine ? accept_operator(Level::ordering, Kind::combination) : std::nullopt) {
      combination->add("with", TRY(sees("{") ? primary() : question(false)));
      node.add("combine", *std::move(combination));
    }
    return node;
  }

  // A comma before one of the owner's clauses ends the list.
  Result<Nodes> arguments(const Parameter& parameter, const Construct* owner) {
    if (parameter.sort == Sort::condition) {
      Nodes nodes = TRY(conditions());
      return parameter.is_list() ? nodes : Nodes{joined(Kind::all, std::move(nodes))};
    }
    Nodes nodes;
    do {
      nodes.push_back(TRY(argument(parameter.sort)));
    } while (parameter.is_list() && accept(",") && !clause_ahead(owner));
    return nodes;
  }

  Result<Node> argument(Sort sort) {
    const FormToken& token = peek();
    switch (sort) {
      case Sort::expression:
      case Sort::operand: return expression();
      case Sort::ordering: return ordering();
      case Sort::name: return name();
      case Sort::number: return number();
      case Sort::period: return period();
      case Sort::grain:
      case Sort::function:
        if ((token.kind != Token::word && token.kind != Token::text) || trim(token.text).empty())
          return expected(list_of(words_for(sort), "or"));
        ++at_;
        return placed(word_node(token.text, sort), token.place);
      case Sort::question: return question(true);
      case Sort::condition:
      case Sort::flag:
      case Sort::combination: return expected("an object");
    }
    std::unreachable();
  }

  Result<Node> ordering() {
    const bool minus = peek(1).kind != Token::number && accept("-");
    Node term = TRY(expression());
    const auto direction = accept_operator(Level::ordering, Kind::direction);
    if (direction ? direction->construct->variant == 0 : !minus) return term;
    Node descending = placed(node_of(Kind::direction, 1), term.place);
    descending.add("of", std::move(term));
    return descending;
  }

  // In quotes, or all that stands before the next clause.
  Result<Node> period() {
    if ((peek().kind == Token::text || peek().kind == Token::quoted_name) && trim(peek().text).empty())
      return expected("a period");
    const FormToken& first = peek();
    const auto goes_on = [&] {
      const FormToken& token = peek();
      if (token.kind == Token::word) return !is_keyword(token.text) || same_name(token.text, "today");
      return token.kind == Token::number || sees("-") || sees(".") ||
             (token.kind == Token::text && text_[token.begin] != '\'');
    };
    if (!goes_on()) {
      if (first.kind != Token::text && first.kind != Token::quoted_name) return expected("a period");
      ++at_;
      return placed(literal_node(first.text), first.place);
    }
    while (goes_on()) ++at_;
    return placed(literal_node(std::string(written_since(first))), first.place);
  }

  [[nodiscard]] std::string_view written_since(const FormToken& first) const {
    return text_.substr(first.begin, tokens_[at_ - 1].end - first.begin);
  }

  // ---- Conditions ----

  // Those that `and` joins; or one `or`.
  Result<Nodes> conditions() {
    Nodes alternatives;
    Nodes parts;
    do {
      if (!parts.empty()) alternatives.push_back(joined(Kind::all, std::exchange(parts, {})));
      do {
        parts.push_back(TRY(negation()));
      } while (accept("and"));
    } while (accept("or"));
    if (alternatives.empty()) return parts;
    alternatives.push_back(joined(Kind::all, std::move(parts)));
    return Nodes{joined(Kind::any, std::move(alternatives))};
  }

  Result<Node> negation() {
    std::optional<Node> negated = accept_operator(Level::negation);
    if (!negated) return comparison();
    negated->add("of", TRY(nested(&FormParser::negation)));
    return *std::move(negated);
  }

  Result<Node> comparison() {
    Node left = TRY(expression());
    std::optional<Node> test = accept_operator(Level::comparison);
    if (!test) return left;
    test->place = left.place;
    test->add("field", std::move(left));
    if (is(*test, Kind::between)) {
      test->add("from", TRY(expression()));
      TRY(expect("and"));
      test->add("to", TRY(expression()));
    } else if (is(*test, Kind::in) && accept("(")) {
      TRY(add_arguments(*test, test->construct->parameters.back()));
      TRY(expect(")"));
    } else if (!is(*test, Kind::is_null)) {
      test->add("value", TRY(expression()));
    }
    return *std::move(test);
  }

  // ---- Expressions ----

  Result<Node> expression() {
    Node value = TRY(arithmetic(Level::sum));
    std::optional<Node> alias = accept_operator(Level::alias);
    if (!alias) return value;
    alias->add("of", std::move(value));
    alias->add("name", TRY(name()));
    return *std::move(alias);
  }

  Result<Node> arithmetic(Level level) {
    const auto operand = [&] { return level == Level::sum ? arithmetic(Level::product) : primary(); };
    const FormToken& first = peek();
    Node left = TRY(operand());
    for (std::size_t depth = 1;; ++depth) {
      std::optional<Node> result = accept_operator(level);
      if (!result) break;
      if (depth > max_form_depth) return too_deep();
      result->add("left", std::move(left));
      result->add("right", TRY(operand()));
      result->written = written_since(first);
      left = placed(*std::move(result), first.place);
    }
    return left;
  }

  [[nodiscard]] std::unexpected<Error> too_deep() const {
    return bad_input(cat("a form may be nested at most ", max_form_depth, " deep"), peek().place);
  }

  // Each level of a form needs at most two of brackets.
  Result<Node> nested(Result<Node> (FormParser::*read)()) {
    if (++depth_ > 2 * max_form_depth) return too_deep();
    Result<Node> node = (this->*read)();
    --depth_;
    return node;
  }

  Result<Node> primary() {
    const FormToken& token = peek();
    if (token.kind == Token::number || sees("-")) return number();
    if (token.kind == Token::text) return placed(literal_node(tokens_[at_++].text), token.place);
    if (sees("(")) return nested(&FormParser::bracketed);
    if (sees("{")) return nested(&FormParser::braced);
    if (sees("*")) return bad_input("name the table, as in count(table) or sum(table.column)", token.place);
    if (token.kind == Token::word && sees("(", 1)) return nested(&FormParser::call);
    if (accept("true")) return placed(literal_node(true), token.place);
    if (accept("false")) return placed(literal_node(false), token.place);
    if (accept("null")) return placed(literal_node(Null()), token.place);
    if (accept("today")) return placed(node_of(Kind::today), token.place);
    return name();
  }

  // "(revenue during '2025')" is figure(revenue during '2025').
  Result<Node> bracketed() {
    Node figure = placed(node_of(Kind::figure), tokens_[at_++].place);
    Node inner = joined(Kind::all, TRY(conditions()));
    if (accept(")")) return inner;
    figure.add("of", std::move(inner));
    TRY(add_clauses(figure));
    TRY(expect(")"));
    return figure;
  }

  Result<Node> braced() {
    ++at_;
    Node node = TRY(question(true));
    TRY(expect("}"));
    return node;
  }

  Result<Node> call() {
    const FormToken& word = peek();
    const Construct* construct = construct_named(word.text);
    if (construct == nullptr || !construct->is_call()) {
      std::vector<std::string> known;
      for (const Construct& other : constructs()) {
        if (other.is_call()) known.emplace_back(other.name());
      }
      return bad_input(cat("unknown function ", in_quotes(shortened(word.text, longest_echo))), word.place,
                       nearest(word.text, known));
    }
    at_ += 2;
    Node node = placed(node_of(construct->kind, construct->variant), word.place);
    TRY(add_by_position(node));
    TRY(add_clauses(node));
    if (accept(")")) return node;
    std::vector<std::string> choices;
    for (const Parameter& parameter : construct->parameters) {
      if (!parameter.keyword.empty()) choices.push_back(in_quotes(spellings_in(parameter.keyword).front()));
    }
    choices.push_back(in_quotes(")"));
    return expected(list_of(choices, "or"));
  }

  Result<Node> number() {
    const Place place = peek().place;
    const bool negative = accept("-");
    if (peek().kind != Token::number) return expected("a number");
    return placed(number_node(cat(negative ? "-" : "", tokens_[at_++].text)), place);
  }

  Result<Node> name() {
    Node node = placed(name_node({}), peek().place);
    do {
      const FormToken& first = peek();
      if (first.kind != Token::word && first.kind != Token::quoted_name) return expected("a name");
      node.name.push_back(tokens_[at_++].text);
      while (first.kind == Token::word && peek().kind == Token::word && !is_keyword(peek().text) && !sees("(", 1))
        node.name.back() += cat(' ', tokens_[at_++].text);
    } while (accept("."));
    return node;
  }

  std::string_view text_;
  std::vector<FormToken> tokens_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

Result<Question> parse_question(std::string_view text) {
  Node root = TRY(FormParser(text, TRY(form_tokens(text))).whole_question());
  TRY(check_shape(root));
  return Question{std::move(root)};
}

Result<Nodes> parse_arguments(std::string_view text, const Parameter& parameter) {
  return FormParser(text, TRY(form_tokens(text))).whole_arguments(parameter);
}

}  // namespace martlet::query
