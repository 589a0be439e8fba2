// Operators, by precedence climbing over the levels of the dialect's vocabulary.
#include "sql/parse/grammar.h"

namespace martlet::sql::grammar {
namespace {

bool is_quantifier(const Token& token) { return token.is("ANY") || token.is("SOME") || token.is("ALL"); }
bool quantifier_at(const Cursor& in, int ahead) {
  return in.has.quantifiers != Syntax::Quantifiers::none && is_quantifier(in.peek(ahead)) && in.peek(ahead + 1).is("(");
}

bool takes_not(const Token& token) {
  return token.is("IN") || token.is("BETWEEN") || token.is("LIKE") || token.is("ILIKE") || token.is("SIMILAR") ||
         token.is("GLOB") || token.is("REGEXP") || token.is("RLIKE");
}

// The level of the operator that is next, or none. `after_test` says that this chain has had an IS NULL or the like.
Level next_level(const Cursor& in, bool after_test) {
  const Token& token = in.peek();
  if (token.is("NOT")) {
    if (in.peek(1).is("NULL")) return in.has.not_null;
    return takes_not(in.peek(1)) ? in.peek(1).usage.level : Level::none;
  }
  if (token.usage.level == Level::none) return Level::none;
  if (token.is("AT") && !in.peek(1).is("TIME")) return Level::none;
  const Token& second = in.peek(1);
  const bool ends_item = second.is(",") || second.is("FROM");
  if (ends_item && in.has.operators_as_aliases && token.kind == Token::Kind::word && !token.usage.not_item_alias)
    return Level::none;  // an alias
  if (!in.has.operator_fallback) return token.usage.level;
  if (token.is("IS") && (second.is("DISTINCT") || in.peek(2).is("DISTINCT"))) return Level::is_distinct;
  const bool ends_limit = second.kind == Token::Kind::end || second.is(")") || second.is(";") || second.is("OFFSET");
  if (token.is("%") && ends_limit) return Level::none;  // LIMIT 10%
  if (token.kind != Token::Kind::symbol) return token.usage.level;
  // Where its arithmetic rules do not match, DuckDB's grammar falls back on the rule for any other operator.
  const bool falls_back =
      after_test ? token.usage.level > Level::other : token.usage.level > Level::bitwise && second.is("~");
  return falls_back || quantifier_at(in, 1) ? Level::other : token.usage.level;
}

Expr* unary(Cursor& in, Unary::Op op, Level level) {
  const Cursor::Nested nested(in);
  const std::uint32_t begin = in.take().span.begin;
  return in.make(begin, Unary{op, expression(in, level)});
}

Expr* prefixed_operand(Cursor& in) {
  if (in.at("NOT")) return unary(in, Unary::Op::logical_not, Level::negation);
  if (in.at("-") || in.at("+")) {
    const Level level = in.has.operator_fallback && in.peek(1).is("~") ? Level::other : Level::sign;
    return unary(in, in.at("-") ? Unary::Op::minus : Unary::Op::plus, level);
  }
  if (in.at("~") && in.has.bit_not != Level::none) return unary(in, Unary::Op::bit_not, in.has.bit_not);
  if (in.at("BINARY") && in.has.binary_prefix) {
    const Cursor::Nested nested(in);
    const Span word = in.take().span;
    return in.make(word.begin, Cast{Cast::Form::cast, expression(in, Level::collate), {"BINARY", word}});
  }
  return operand(in);
}

// Reads the operator that follows `left`, and whatever that operator takes.
class Infix {
 public:
  Infix(Cursor& in, Expr* left, Level level) : in_(in), left_(left), level_(level) {}

  Expr* read() {
    if (in_.peek().kind == Token::Kind::symbol) {
      const Token& symbol = in_.take();
      return binary_or_quantified(symbol.usage.op, symbol.text);
    }
    if (in_.at("AND")) return chain(Logical::Op::conjunction, "AND");
    if (in_.at("OR")) return chain(Logical::Op::disjunction, "OR");
    if (in_.accept("IS")) return is();
    if (in_.at("XOR") || in_.at("DIV") || in_.at("MOD")) {
      const Usage word = in_.take().usage;
      return binary(word.op, word.term.text());
    }
    if (in_.accept("ISNULL")) return make(Is{left_, Is::Test::null, false});
    if (in_.accept("NOTNULL") || in_.accept("NOT", "NULL")) return make(Is{left_, Is::Test::null, true});
    if (in_.accept("COLLATE")) return make(Collate{left_, in_.dotted_name("a collation")});
    if (in_.accept("OVERLAPS")) return binary(BinaryOp::other, "OVERLAPS");
    if (in_.accept("AT", "TIME")) {
      in_.expect("ZONE");
      return binary(BinaryOp::at_time_zone, "AT TIME ZONE");
    }
    const bool negated = in_.accept("NOT");
    if (in_.accept("IN")) return membership(negated);
    return in_.accept("BETWEEN") ? between(negated) : like(negated);
  }

 private:
  Expr* make(const auto& node) { return in_.make(left_->span.begin, node); }
  Expr* right() { return expression(in_, tighter_than(level_)); }
  Expr* bound() { return in_.has.between_takes_tests ? expression(in_, level_) : right(); }  // or a pattern
  Expr* binary(BinaryOp op, std::string_view spelling) { return make(Binary{op, spelling, left_, right()}); }

  Expr* binary_or_quantified(BinaryOp op, std::string_view spelling) {
    if (!quantifier_at(in_, 0)) return binary(op, spelling);
    Quantified node{.op = op, .spelling = spelling, .all = in_.take().is("ALL"), .left = left_};
    if (in_.peek().opens_query || in_.has.quantifiers == Syntax::Quantifiers::subqueries) {
      node.query = bracketed_query(in_);
    } else {
      in_.expect("(");
      node.collection = expression(in_);
      in_.expect(")");
    }
    return make(node);
  }

  Expr* chain(Logical::Op op, Term keyword) {
    ListBuilder<const Expr*> operands(in_.arena);
    operands.add(left_);
    while (in_.accept(keyword)) operands.add(right());
    return make(Logical{op, operands.list()});
  }

  Expr* is() {
    const bool negated = in_.accept("NOT");
    if (in_.accept("DISTINCT", "FROM")) {
      return negated ? binary(BinaryOp::not_distinct_from, "IS NOT DISTINCT FROM")
                     : binary(BinaryOp::distinct_from, "IS DISTINCT FROM");
    }
    // SQLite's IS takes any operand: in `a IS NULL + 1` it is NULL + 1.
    const bool whole_operand = !in_.has.is_any_operand || in_.peek(1).usage.level <= level_;
    if (whole_operand && in_.accept("NULL")) return make(Is{left_, Is::Test::null, negated});
    if (whole_operand && in_.has.truth_tests && !in_.peek(1).is(".") && !in_.peek(1).is("(")) {
      if (in_.accept("TRUE")) return make(Is{left_, Is::Test::true_value, negated});
      if (in_.accept("FALSE")) return make(Is{left_, Is::Test::false_value, negated});
      if (!in_.has.is_any_operand && in_.accept("UNKNOWN")) return make(Is{left_, Is::Test::unknown, negated});
    }
    if (!in_.has.is_any_operand)
      in_.expected(!in_.has.truth_tests ? "NULL or DISTINCT FROM" : "NULL, TRUE, FALSE or DISTINCT FROM");
    return negated ? binary(BinaryOp::distinct_from, "IS NOT") : binary(BinaryOp::not_distinct_from, "IS");
  }

  Expr* membership(bool negated) {
    In node{.operand = left_, .negated = negated};
    if (in_.peek().opens_query) {
      node.query = bracketed_query(in_);
    } else if (in_.has.in_collections && !in_.at("(")) {
      node.collection = right();
    } else {
      if (in_.has.empty_in_lists && Cursor::is_name(in_.peek()))
        in_.unsupported("IN with a table's name in place of a subquery");
      in_.expect("(");
      if (!in_.has.empty_in_lists || !in_.at(")")) node.list = expressions(in_);
      in_.expect(")");
    }
    return make(node);
  }

  Expr* between(bool negated) {
    Between node{.operand = left_, .negated = negated};
    node.symmetric = in_.has.symmetric_between && in_.accept("SYMMETRIC");
    if (in_.has.asymmetric_between && !node.symmetric) in_.accept("ASYMMETRIC");
    node.low = in_.has.loose_between ? expression(in_, Level::is) : bound();
    in_.expect("AND");
    node.high = bound();
    return make(node);
  }

  Expr* like(bool negated) {
    if (in_.has.like_any && quantifier_at(in_, 1)) {
      if (in_.accept("LIKE")) return binary_or_quantified(BinaryOp::other, negated ? "NOT LIKE" : "LIKE");
      if (in_.accept("ILIKE")) return binary_or_quantified(BinaryOp::other, negated ? "NOT ILIKE" : "ILIKE");
    }
    Like node{.keyword = in_.take().usage.term.text(), .operand = left_, .negated = negated};
    if (node.keyword == "SIMILAR") {
      in_.expect("TO");
      node.keyword = "SIMILAR TO";
    }
    node.pattern = bound();
    if (in_.accept("ESCAPE")) node.escape = bound();
    return make(node);
  }

  Cursor& in_;
  Expr* left_;
  Level level_;
};

// Whether this is a < b < c, in a dialect that does not read it.
bool chains_comparisons(const Cursor& in, const Expr& left, Level previous, Level next) {
  if (previous != Level::equality || next != Level::equality) return false;
  return in.has.comparison_chains == Syntax::Chains::refused ||
         (in.has.comparison_chains == Syntax::Chains::after_tests && left.as<Binary>() != nullptr);
}

}  // namespace

Expr* expression(Cursor& in, Level loosest) {
  const Cursor::Subtree subtree(in);
  const bool opens_like_a_query = in.has.keywords_as_names && in.at("WITH");
  Expr* left = prefixed_operand(in);
  Level previous = Level::none;
  bool after_test = false;
  for (Level level = next_level(in, false); level >= loosest;
       previous = std::exchange(level, next_level(in, after_test))) {
    if (chains_comparisons(in, *left, previous, level)) {
      in.refuse(Reason::syntax, "one comparison cannot follow another; add brackets or an AND");
    }
    // `a ISNULL + 1` is printed with IS NULL, which in SQLite would take the + 1 into its operand.
    if (in.has.is_any_operand && level > Level::equality && left->as<Is>() != nullptr) {
      if (opens_like_a_query) in.refuse(Reason::syntax, "a column called WITH needs quotes here");
      left->parenthesized = true;
    }
    // SIMILAR without TO belongs to SUBSTRING(a SIMILAR b ESCAPE c).
    if (in.at("SIMILAR") && !in.peek(1).is("TO")) break;
    left = Infix(in, left, level).read();
    after_test = after_test || level == Level::is;
    while (at_colon_cast(in)) left = colon_cast(in, left);  // a IS NULL::int
  }
  if (in.at("OPERATOR", "(")) in.unsupported("OPERATOR(…)");
  return left;
}

List<const Expr*> expressions(Cursor& in) {
  return in.comma_list([&]() -> const Expr* { return expression(in); });
}

List<const Expr*> expressions_until(Cursor& in, Term closer) {
  const List<const Expr*> items = in.at(closer) ? List<const Expr*>{} : expressions(in);
  in.expect(closer);
  return items;
}

}  // namespace martlet::sql::grammar
