// Type names and interval units, which the tree holds as text made of checked tokens.
#include "base/text.h"
#include "sql/parse/grammar.h"

namespace martlet::sql::grammar {
namespace {

using Kind = Token::Kind;

bool is_unit(const Cursor& in, const Token& token) {
  return token.kind == Kind::word && is_among(token.text, in.has.interval_units);
}

bool names_zone(const Token& token) { return (token.is("WITH") || token.is("WITHOUT")) && (&token)[1].is("TIME"); }

class TypeReader {
 public:
  explicit TypeReader(Cursor& in) : in_(in) {}

  std::string read() && {
    in_.has.types == Syntax::Types::any_words ? any_words() : type();
    return std::move(text_);
  }

 private:
  void copy(std::string_view before = "") {
    const Token& token = in_.take();
    text_ += before;
    text_ += token.kind == Kind::string        ? in_.dialect.quote_text(token.text)
             : token.kind == Kind::quoted_name ? in_.dialect.quote_name(token.text)
                                               : std::string(token.text);
  }
  void copy_expected(Term term, std::string_view before = "") { in_.at(term) ? copy(before) : in_.expect(term); }
  void copy_name(std::string_view before = "") {
    if (!Cursor::is_name(in_.peek())) in_.expected("a type");
    copy(before);
  }
  void in_brackets(const auto& read_item) {
    copy_expected("(");
    read_item();
    while (in_.accept_comma()) {
      text_ += ", ";
      read_item();
    }
    copy_expected(")");
  }
  void number() {
    if (in_.at("-")) copy();
    if (!in_.at(Kind::integer)) in_.expected("a number");
    copy();
  }

  // MySQL reserves most of them, as in CHAR(8) CHARACTER SET ascii.
  void any_words() {
    const auto at_word = [&] { return Cursor::is_name(in_.peek()) || (in_.has.reserved_labels && in_.at(Kind::word)); };
    if (!at_word()) in_.expected("a type");
    while (at_word()) {
      copy(text_.empty() ? "" : " ");
      if (in_.at("(")) in_brackets([&] { number(); });
    }
  }

  void type() {
    const Token& first = in_.peek();
    in_.has.types == Syntax::Types::nested_with_names && (in_.at("UNION", "(") || iequals(first.text, "BINARY"))
        ? copy()
        : copy_name();
    while (in_.has.types == Syntax::Types::sized && in_.at(".")) {
      copy();
      copy_name();
    }
    const bool may_vary = first.is("CHARACTER") || first.is("CHAR") || first.is("BIT");
    if ((first.is("DOUBLE") && in_.at("PRECISION")) || (may_vary && in_.at("VARYING"))) copy(" ");
    if (first.is("INTERVAL") && is_unit(in_, in_.peek())) text_ += cat(' ', interval_unit(in_));
    if (in_.at("(")) in_brackets([&] { modifier(first); });
    if ((first.is("TIME") || first.is("TIMESTAMP")) && names_zone(in_.peek())) {
      copy(" ");
      copy(" ");
      copy_expected("ZONE", " ");
    }
    if (in_.has.array_suffixes) array_bounds();
  }

  void modifier(const Token& owner) {
    if (in_.has.types == Syntax::Types::sized) return number();
    if (owner.is("ENUM") && in_.at(Kind::string)) return copy();
    if (owner.is("MAP") || owner.is("ARRAY")) return type();
    if (!owner.is("STRUCT") && !owner.is("ROW") && !owner.is("UNION")) return number();
    if (Cursor::is_name(in_.peek(1)) || in_.has.types == Syntax::Types::nested_with_names) {
      copy_name();
      text_ += ' ';
    }
    type();
  }

  void array_bounds() {
    if (in_.accept("ARRAY") && !in_.at("[")) text_ += "[]";
    while (in_.at("[")) {
      copy();
      if (in_.at(Kind::integer)) copy();
      copy_expected("]");
    }
  }

  Cursor& in_;
  std::string text_;
};

}  // namespace

TypeName type_name(Cursor& in) {
  const std::uint32_t begin = in.here();
  const std::string_view text = in.arena.keep(TypeReader(in).read());
  return {text, in.since(begin)};
}

bool at_typed_literal(const Cursor& in) {
  if (in.has.typed_literals == Syntax::TypedLiterals::none || in.peek().usage.not_name) return false;
  if (in.has.typed_literals == Syntax::TypedLiterals::times)
    return in.peek(1).kind == Kind::string && is_among(in.peek().text, "DATE TIME TIMESTAMP");
  const bool sized = in.peek(1).is("(") && in.peek(2).kind == Kind::integer;
  const Token& next = sized ? in.after(in.peek(1)) : in.peek(1);
  if (next.kind == Kind::string) return true;
  if (in.at("TIME") || in.at("TIMESTAMP")) return names_zone(next);
  return (in.at("DOUBLE", "PRECISION") || in.at("CHARACTER", "VARYING")) && in.peek(2).kind == Kind::string;
}

std::string_view interval_unit(Cursor& in) {
  if (!is_unit(in, in.peek())) return {};
  std::string unit = upper(in.take().text);
  if (in.at("TO") && is_unit(in, in.peek(1))) {
    in.take();
    unit += cat(" TO ", upper(in.take().text));
  }
  return in.arena.keep(unit);
}

}  // namespace martlet::sql::grammar
