// The parser's place in the tokens. It reads keywords and names, holds the limits, and words the refusals.
#pragma once

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "sql/parse/lexer.h"
#include "sql/parser.h"

namespace martlet::sql {

// A fault is thrown as a Refusal, which parse_query and parse_expression catch.
class Cursor {
 public:
  Cursor(std::string_view text, Dialect dialect, ParseOptions options, Arena& arena);

  const Dialect dialect;
  const Syntax& has;
  const ParseOptions options;
  Arena& arena;

  [[nodiscard]] const Token& peek() const { return *next_; }
  [[nodiscard]] const Token& peek(std::ptrdiff_t ahead) const { return next_[std::min(ahead, last_ - next_)]; }
  // The token after the bracket that closes this one.
  [[nodiscard]] const Token& after(const Token& opener) const { return *std::min(&tokens_[opener.closer] + 1, last_); }
  const Token& take() { return next_ == last_ ? *next_ : *next_++; }

  [[nodiscard]] bool at(Term term) const { return next_->is(term); }
  [[nodiscard]] bool at(Term first, Term second) const { return at(first) && peek(1).is(second); }
  [[nodiscard]] bool at(Token::Kind kind) const { return next_->kind == kind; }
  bool accept(Term term) { return at(term) && (++next_, true); }
  bool accept(Term first, Term second) { return at(first, second) && (next_ += 2, true); }
  // The text of whichever term is next, or nothing.
  std::string_view accept_any(std::initializer_list<Term> terms);
  void expect(Term term) {
    if (!accept(term)) missing(term);
  }
  // A comma with a further item after it. DuckDB lets a list end in a comma.
  bool accept_comma();

  [[nodiscard]] std::uint32_t here() const { return next_->span.begin; }
  [[nodiscard]] Span since(std::uint32_t begin) const { return {begin, next_[-1].span.end}; }

  [[nodiscard]] static bool is_name(const Token& token) {
    return token.kind == Token::Kind::quoted_name || (token.kind == Token::Kind::word && !token.usage.not_name);
  }
  // After a dot or AS, where DuckDB and PostgreSQL take reserved words too.
  [[nodiscard]] bool is_label(const Token& token) const;
  [[nodiscard]] bool is_name_or_string(const Token& token) const;
  [[nodiscard]] bool starts_query(const Token& token) const;
  // At a clause that opens with a word that could also be an alias.
  [[nodiscard]] bool at_unreserved_clause() const;
  Name take_name();
  Name name(std::string_view what);  // a string will do where the dialect lets it
  Name label(std::string_view what);
  List<Name> dotted_name(std::string_view what);
  List<Name> names(std::string_view what);  // a, b
  List<Name> bracketed_names();             // (a, b)

  template <class Read>
  auto comma_list(const Read& read) {
    ListBuilder<decltype(read())> items(arena);
    do {
      items.add(read());
    } while (accept_comma());
    return items.list();
  }

  [[noreturn]] void expected(std::string_view what) const;
  [[noreturn]] void unsupported(std::string_view construct) const;
  [[noreturn]] void refuse(Reason reason, std::string message) const;  // at the next token
  void refuse_other_statement() const;                                 // if one is next

  // Counts the height of what is parsed while it lasts, and bounds the parser's own recursion. Each node that is
  // finished inside it stands above all that were finished there before.
  class Subtree {
   public:
    explicit Subtree(Cursor& cursor) : cursor_(cursor), siblings_height_(std::exchange(cursor.height_, 0)) {
      if (++cursor.open_subtrees_ > subtrees_per_level * cursor.height_limit_) cursor.too_tall();
    }
    Subtree(const Subtree&) = delete;
    ~Subtree() {
      cursor_.height_ = std::max(cursor_.height_, siblings_height_);
      --cursor_.open_subtrees_;
    }

   private:
    static constexpr int subtrees_per_level = 2;  // not every subtree that is opened yields a node
    Cursor& cursor_;
    int siblings_height_;
  };
  int finish_node() {
    if (++height_ > height_limit_) too_tall();
    return height_;
  }
  Expr* make(std::uint32_t begin, const auto& node) {
    const auto height = static_cast<std::uint16_t>(finish_node());
    return new (arena.allocate<Expr>(1)) Expr{node, since(begin), expression_count_++, height};
  }
  [[nodiscard]] std::uint32_t expression_count() const { return expression_count_; }

  // A level of nesting that has no bracket: a CASE or a prefix operator.
  class Nested {
   public:
    explicit Nested(Cursor& cursor) : cursor_(cursor) {
      if (++cursor.unbracketed_nesting_ + cursor.peek().depth > cursor.nesting_limit_) cursor.too_deep(cursor.peek());
    }
    Nested(const Nested&) = delete;
    ~Nested() { --cursor_.unbracketed_nesting_; }

   private:
    Cursor& cursor_;
  };

 private:
  void read_tokens();
  void close_bracket(std::uint32_t opener, std::uint32_t closer);
  void refuse_known_construct() const;
  [[noreturn]] void missing(Term term) const;
  [[noreturn]] void too_tall() const;
  [[noreturn]] void too_deep(const Token& token) const;

  std::string_view text_;
  std::vector<Token> tokens_;
  const Token* next_ = nullptr;
  const Token* last_ = nullptr;  // the end token
  int nesting_limit_;
  int height_limit_;
  int unbracketed_nesting_ = 0;
  int open_subtrees_ = 0;
  int height_ = 0;
  std::uint32_t expression_count_ = 0;
};

}  // namespace martlet::sql
