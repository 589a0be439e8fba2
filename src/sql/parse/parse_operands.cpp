// What operators work on: literals, names, brackets, CASE, CAST and collections, with the casts and subscripts after
// them.
#include "base/text.h"
#include "sql/parse/grammar.h"

namespace martlet::sql::grammar {
namespace {

using Kind = Token::Kind;

Expr* subquery(Cursor& in, std::uint32_t begin, Subquery::Kind kind) {
  return in.make(begin, Subquery{kind, bracketed_query(in)});
}

Expr* in_brackets(Cursor& in) {
  const std::uint32_t begin = in.here();
  if (in.peek().opens_query) return subquery(in, begin, Subquery::Kind::scalar);
  in.expect("(");
  Expr* first = expression(in);
  if (in.accept(")")) {
    first->parenthesized = true;
    first->span = in.since(begin);
    return first;
  }
  if (!in.at(",")) in.expect(")");
  ListBuilder<const Expr*> items(in.arena);
  items.add(first);
  while (in.accept_comma()) items.add(expression(in));
  in.expect(")");
  return in.make(begin, Collection{Collection::Kind::tuple, items.list()});
}

Expr* case_expression(Cursor& in) {
  const Cursor::Nested nested(in);
  const std::uint32_t begin = in.take().span.begin;
  Case node;
  if (!in.at("WHEN")) node.operand = expression(in);
  ListBuilder<When> whens(in.arena);
  in.expect("WHEN");
  do {
    const Expr* condition = expression(in);
    in.expect("THEN");
    whens.add({condition, expression(in)});
  } while (in.accept("WHEN"));
  node.whens = whens.list();
  if (in.accept("ELSE")) node.otherwise = expression(in);
  in.expect("END");
  return in.make(begin, node);
}

Expr* cast(Cursor& in, Cast::Form form) {
  const std::uint32_t begin = in.take().span.begin;
  in.expect("(");
  Cast node{form, expression(in)};
  in.expect("AS");
  node.type = type_name(in);
  in.expect(")");
  return in.make(begin, node);
}

// CONVERT(x, type) and CONVERT(x USING charset) are casts.
Expr* conversion(Cursor& in) {
  const std::uint32_t begin = in.take().span.begin;
  in.expect("(");
  Cast node{Cast::Form::cast, expression(in)};
  const bool charset = in.accept("USING");
  if (!charset) in.expect(",");
  node.type = type_name(in);
  if (charset) node.type.text = in.arena.keep(cat("CHAR CHARACTER SET ", node.type.text));
  in.expect(")");
  return in.make(begin, node);
}

bool at_interval(const Cursor& in) {
  using enum Syntax::Intervals;
  if (!in.at("INTERVAL") || in.has.intervals == none) return false;
  if (in.has.intervals == expression) return true;
  const Token& value = in.peek(1);
  if (in.has.intervals == signed_string && (value.is("-") || value.is("+"))) return in.peek(2).kind == Kind::string;
  if (in.has.intervals == string_or_number &&
      (value.kind == Kind::integer || value.kind == Kind::decimal || value.is("(")))
    return true;
  return value.kind == Kind::string;
}

Expr* interval(Cursor& in) {
  const std::uint32_t begin = in.take().span.begin;
  Interval node;
  if (in.has.intervals == Syntax::Intervals::expression) {
    const Cursor::Nested nested(in);
    node.value = expression(in);
  } else if (in.at("-") || in.at("+")) {
    const Token& sign = in.take();
    node.value = in.make(sign.span.begin, Unary{sign.is("-") ? Unary::Op::minus : Unary::Op::plus, literal(in)});
  } else {
    node.value = in.at("(") ? in_brackets(in) : literal(in);
  }
  node.unit = interval_unit(in);
  const bool needs_unit =
      in.has.intervals == Syntax::Intervals::signed_string || in.has.intervals == Syntax::Intervals::expression;
  if (needs_unit && node.unit.empty()) in.expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND");
  return in.make(begin, node);
}

Expr* typed_literal(Cursor& in) {
  const TypeName type = type_name(in);
  if (!in.at(Kind::string)) in.expected("a string after the type");
  return in.make(type.span.begin, TypedLiteral{type, in.take().text});
}

Expr* comprehension(Cursor& in, std::uint32_t begin, const Expr* element) {
  Comprehension node{element, in.names("a name")};
  in.expect("IN");
  node.source = expression(in);
  if (in.accept("IF")) node.condition = expression(in);
  in.expect("]");
  return in.make(begin, node);
}

Expr* list(Cursor& in, std::uint32_t begin, Collection::Kind kind) {
  in.expect("[");
  ListBuilder<const Expr*> items(in.arena);
  for (bool more = !in.at("]"); more; more = in.accept_comma()) {
    const Cursor::Subtree subtree(in);
    const bool inner_dimension = in.has.nested_array_brackets && in.at("[");
    const Expr* item = inner_dimension ? list(in, in.here(), Collection::Kind::list) : expression(in);
    const bool may_comprehend = in.has.collection_literals && kind == Collection::Kind::list && items.list().empty();
    if (may_comprehend && in.accept("FOR")) return comprehension(in, begin, item);
    items.add(item);
  }
  in.expect("]");
  return in.make(begin, Collection{kind, items.list()});
}

Expr* in_braces(Cursor& in, std::uint32_t begin, Collection::Kind kind) {
  in.expect("{");
  ListBuilder<const Expr*> items(in.arena);
  ListBuilder<Name> keys(in.arena);
  for (bool more = !in.at("}"); more; more = in.accept_comma()) {
    kind == Collection::Kind::map ? items.add(expression(in)) : keys.add(in.name("a field's name"));
    in.expect(":");
    items.add(expression(in));
  }
  in.expect("}");
  return in.make(begin, Collection{kind, items.list(), keys.list()});
}

Expr* parameter(Cursor& in) {
  if (in.peek(1).kind != Kind::word || in.peek(1).span.begin != in.peek().span.end) in.expected("an expression");
  if (!in.options.parameters) in.refuse(Reason::syntax, "bind parameters are not supported; write the value itself");
  const std::uint32_t begin = in.take().span.begin;
  return in.make(begin, Parameter{in.take_name()});
}

Expr* finish_call(Cursor& in, std::uint32_t begin, Call& call) {
  call_arguments(in, call);
  call_clauses(in, call);
  return in.make(begin, call);
}

Expr* column_or_call(Cursor& in) {
  const Token& first = in.peek();
  const bool called = in.peek(1).is("(");
  const bool bare = first.usage.bare_call && !called && !in.peek(1).is(".");
  if (!bare && (called ? first.usage.not_function : first.usage.not_name)) in.expected("an expression");
  ListBuilder<Name> parts(in.arena);
  parts.add(in.take_name());
  while (in.accept(".")) parts.add(in.label("a name after the dot"));
  if (!bare && !in.at("(")) return in.make(first.span.begin, ColumnRef{parts.list()});
  Call call = call_named(in, parts.list());
  call.bare = bare;
  return bare ? in.make(first.span.begin, call) : finish_call(in, first.span.begin, call);
}

Expr* keyword_literal(Cursor& in, Literal::Kind kind) {
  const Token& token = in.take();
  return in.make(token.span.begin, Literal{kind, kind == Literal::Kind::null ? "" : token.usage.term.text()});
}

// An expression that opens with a keyword, or null if this word is only a name here.
Expr* keyword_expression(Cursor& in) {
  const std::uint32_t begin = in.here();
  if (in.at("NULL")) return keyword_literal(in, Literal::Kind::null);
  if ((in.at("TRUE") || in.at("FALSE")) && !(in.has.keywords_as_names && in.peek(1).is("."))) {
    return keyword_literal(in, Literal::Kind::boolean);
  }
  if (in.at("CASE")) return case_expression(in);
  if (in.at("CAST")) return cast(in, Cast::Form::cast);
  if (in.at("EXISTS", "(") && in.accept("EXISTS")) return subquery(in, begin, Subquery::Kind::exists);
  if (in.has.convert && in.at("CONVERT", "(")) return conversion(in);
  if (in.at("TRY_CAST", "(") && in.has.try_cast) return cast(in, Cast::Form::try_cast);
  if (at_interval(in)) return interval(in);
  if (in.has.row_constructors && in.accept("ROW", "("))
    return in.make(begin, Collection{Collection::Kind::row, expressions_until(in, ")")});
  if (in.at("ARRAY", "[") && in.has.arrays && in.accept("ARRAY")) return list(in, begin, Collection::Kind::array);
  if (in.at("ARRAY", "(") && in.has.array_subqueries && in.accept("ARRAY"))
    return subquery(in, begin, Subquery::Kind::array);
  if (!in.has.collection_literals) return nullptr;
  if (in.at("MAP", "{") && in.accept("MAP")) return in_braces(in, begin, Collection::Kind::map);
  if (in.at("COLUMNS", "(") || in.at("UNPACK", "(")) in.unsupported(cat(in.peek().usage.term.text(), "(…)"));
  return nullptr;
}

Expr* primary(Cursor& in) {
  switch (in.peek().kind) {
    case Kind::word:
      if (Expr* expr = in.at(Term{}) ? nullptr : keyword_expression(in)) return expr;
      return at_typed_literal(in) ? typed_literal(in) : column_or_call(in);
    case Kind::quoted_name: return column_or_call(in);
    case Kind::string: return in.has.keywords_as_names && in.peek(1).is(".") ? column_or_call(in) : literal(in);
    case Kind::blob:
    case Kind::integer:
    case Kind::decimal: return literal(in);
    case Kind::symbol:
    case Kind::end:
    case Kind::invalid: break;
  }
  if (in.at("(")) return in_brackets(in);
  if (in.at(":")) return parameter(in);
  if (in.has.collection_literals && in.at("[")) return list(in, in.here(), Collection::Kind::list);
  if (in.has.collection_literals && in.at("{")) return in_braces(in, in.here(), Collection::Kind::structure);
  in.expected("an expression");
}

Expr* subscript(Cursor& in, const Expr* operand) {
  const auto bound = [&] { return in.at(":") || in.at("]") ? nullptr : expression(in); };
  Subscript node{operand};
  const bool slices = in.has.slices != Syntax::Slices::none;
  const bool steps = in.has.slices == Syntax::Slices::stepped;
  if (!slices || !in.at(":")) node.begin = expression(in);
  node.slice = slices && in.accept(":");
  if (node.slice) {
    // DuckDB writes a missing end before a step as a lone minus sign.
    if (steps && in.at("-", ":")) in.take();
    node.end = bound();
    if (steps && in.accept(":")) node.step = bound();
  }
  in.expect("]");
  return in.make(operand->span.begin, node);
}

Expr* field_or_method(Cursor& in, const Expr* operand) {
  if (in.at("*")) in.unsupported("(expression).*");
  if (in.has.fields_may_call) {
    in.refuse(Reason::forbidden_function, "(expression).name is not allowed, since PostgreSQL may read it as a call");
  }

  const Name name = in.label("a name after the dot");
  if (!in.has.method_calls || !in.at("(")) return in.make(operand->span.begin, Field{operand, name});
  Call call = call_named(in, {&name, 1});
  call.receiver = operand;
  call_arguments(in, call);
  return in.make(operand->span.begin, call);
}

// EXCLUDE, REPLACE and RENAME take a list in brackets, or one item without.
template <class Read>
auto star_option(Cursor& in, const Read& read) {
  if (in.accept("(")) {
    const auto items = in.comma_list(read);
    in.expect(")");
    return items;
  }
  ListBuilder<decltype(read())> one(in.arena);
  one.add(read());
  return one.list();
}

void star_options(Cursor& in, Star& node) {
  const bool except = in.at("EXCEPT", "(") && !in.peek(1).opens_query;
  if (except || in.at("EXCLUDE")) {
    in.take();
    node.exclude = star_option(in, [&] { return ColumnRef{in.dotted_name("a column")}; });
  }
  if (in.accept("REPLACE")) {
    node.replace = star_option(in, [&] {
      const Expr* value = expression(in);
      in.expect("AS");
      return StarReplacement{value, in.name("a column")};
    });
  }
  if (in.accept("RENAME")) {
    node.rename = star_option(in, [&] {
      const Name from = in.name("a column");
      in.expect("AS");
      return StarRename{from, in.name("a name")};
    });
  }
  if (in.peek().usage.level == Level::membership || in.at("NOT"))
    in.unsupported("choosing columns by a pattern after *");
}

}  // namespace

Expr* literal(Cursor& in) {
  const Token& token = in.take();
  const Literal::Kind kind = token.kind == Kind::integer   ? Literal::Kind::integer
                             : token.kind == Kind::decimal ? Literal::Kind::decimal
                             : token.kind == Kind::blob    ? Literal::Kind::blob
                                                           : Literal::Kind::string;
  return in.make(token.span.begin, Literal{kind, token.text});
}

bool at_colon_cast(const Cursor& in) { return in.at("::") && in.has.colon_casts; }

Expr* colon_cast(Cursor& in, const Expr* operand) {
  in.take();
  return in.make(operand->span.begin, Cast{Cast::Form::colons, operand, type_name(in)});
}

Expr* operand(Cursor& in) {
  Expr* expr = primary(in);
  while (in.has.arrays) {
    if (at_colon_cast(in)) {
      expr = colon_cast(in, expr);
    } else if (in.accept("[")) {
      expr = subscript(in, expr);
    } else if (in.accept(".")) {
      expr = field_or_method(in, expr);
    } else {
      break;
    }
  }
  return expr;
}

bool at_star(const Cursor& in) {
  if (in.peek().usage.not_name) return false;
  int ahead = 0;
  while (in.peek(ahead + 1).is(".") && in.is_label(in.peek(ahead))) ahead += 2;
  return in.peek(ahead).is("*");
}

Expr* star(Cursor& in) {
  const Cursor::Subtree subtree(in);
  const std::uint32_t begin = in.here();
  ListBuilder<Name> qualifier(in.arena);
  while (!in.accept("*")) {
    qualifier.add(in.take_name());
    in.expect(".");
  }
  Star node{qualifier.list()};
  if (in.has.star_options && in.at("COLUMNS", "(")) in.unsupported("*COLUMNS(…)");
  if (in.has.star_options) star_options(in, node);
  return in.make(begin, node);
}

}  // namespace martlet::sql::grammar
