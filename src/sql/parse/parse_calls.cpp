// Function calls: their arguments, the forms that use keywords for commas, and windows.
#include "base/text.h"
#include "sql/parse/grammar.h"
#include "sql/rules/grammar.h"

namespace martlet::sql::grammar {
namespace {

using Kind = Token::Kind;
using Arguments = ListBuilder<Argument>;

bool at_arrow_lambda(const Cursor& in, const Call& call, std::size_t position) {
  const bool arrow_follows =
      in.at("(") ? in.after(in.peek()).is("->") : Cursor::is_name(in.peek()) && in.peek(1).is("->");
  if (!arrow_follows || in.has.lambdas != Syntax::Lambdas::keyword)
    return arrow_follows && in.has.lambdas == Syntax::Lambdas::arrow;
  const bool method = call.receiver != nullptr || !call.qualifier.empty();
  return position == (method ? 0 : 1) && is_among(call.function, in.has.arrow_lambda_functions);
}

Expr* lambda(Cursor& in) {
  const Cursor::Subtree subtree(in);
  const std::uint32_t begin = in.here();
  // DuckDB always gets the keyword form, which it cannot take for a JSON lookup on a column.
  Lambda node{.keyword_form = in.has.lambdas == Syntax::Lambdas::keyword};
  const bool keyword = node.keyword_form && in.accept("LAMBDA");
  node.parameters = !keyword && in.at("(") ? in.bracketed_names() : in.names("a name");
  keyword ? in.expect(":") : in.expect("->");
  node.body = expression(in);
  return in.make(begin, node);
}

Argument argument(Cursor& in, const Call& call, std::size_t position) {
  Argument result;
  if (!in.has.named_arguments.empty() && in.is_label(in.peek()) && (in.peek(1).is(":=") || in.peek(1).is("=>"))) {
    result.name = in.take_name();
    in.take();
  }
  if (at_star(in)) {
    result.value = star(in);
  } else if ((in.has.lambdas == Syntax::Lambdas::keyword && in.at("LAMBDA")) || at_arrow_lambda(in, call, position)) {
    result.value = lambda(in);
  } else {
    result.value = expression(in);
  }
  return result;
}

void keyword_arguments(Cursor& in, Arguments& arguments, std::initializer_list<Term> keywords) {
  for (auto keyword = in.accept_any(keywords); !keyword.empty(); keyword = in.accept_any(keywords)) {
    arguments.add({.value = expression(in), .keyword = keyword});
  }
}

void extract_arguments(Cursor& in, Call& call, Arguments& arguments) {
  // The field is printed bare, so a quoted one must be a plain word.
  const Token& field = in.peek();
  const bool textual = field.kind == Kind::word || field.kind == Kind::string || field.kind == Kind::quoted_name;
  const auto plain = [](char letter) { return is_ascii_letter(letter) || letter == '_'; };
  if (!textual || field.text.empty() || !std::ranges::all_of(field.text, plain) ||
      (in.dialect->lexis.vocabulary().find(field.text).not_name && !is_among(field.text, in.has.interval_units))) {
    in.expected("a field such as YEAR");
  }
  call.lead = in.take().text;
  in.expect("FROM");
  arguments.add({.value = expression(in), .keyword = "FROM"});
}

void trim_arguments(Cursor& in, Call& call, Arguments& arguments) {
  call.lead = in.accept_any({"BOTH", "LEADING", "TRAILING"});
  if (!in.at("FROM")) arguments.add({expression(in)});
  keyword_arguments(in, arguments, {"FROM"});
}

void json_object_arguments(Cursor& in, Arguments& arguments) {
  do {
    if (in.peek(1).kind == Kind::string) in.accept("KEY");
    arguments.add({expression(in)});
    if (in.accept("VALUE") || in.accept(":")) arguments.add({.value = expression(in), .keyword = "VALUE"});
  } while (in.accept(","));
}

// Reads the first arguments of a call that has a syntax of its own, if this is one.
bool special_arguments(Cursor& in, Call& call, Arguments& arguments) {
  if (!in.has.keyword_arguments || call.receiver != nullptr || !call.qualifier.empty() ||
      call.name.quote != Quote::none)
    return false;
  if (call.function == "extract") {
    extract_arguments(in, call, arguments);
  } else if (call.function == "trim") {
    trim_arguments(in, call, arguments);
  } else if (call.function == "position") {
    arguments.add({expression(in, Level::other)});
    keyword_arguments(in, arguments, {"IN"});
  } else if (call.function == "substring" || call.function == "overlay") {
    arguments.add(argument(in, call, 0));
    keyword_arguments(in, arguments, {"PLACING", "FROM", "FOR", "SIMILAR", "ESCAPE"});
  } else if (call.function == "json_object" && in.has.json_object_keywords && !in.at(")")) {
    json_object_arguments(in, arguments);
  } else if (is_among(call.function, in.has.unit_functions)) {
    if (!in.at(Kind::word)) in.expected("a unit such as DAY");
    call.lead = in.arena.keep(cat(in.take().text, ','));
    in.expect(",");
    arguments.add({expression(in)});
  } else {
    return false;
  }
  return true;
}

std::string_view null_treatment(Cursor& in) {
  if (in.accept("IGNORE", "NULLS")) return "IGNORE NULLS";
  return in.accept("RESPECT", "NULLS") ? "RESPECT NULLS" : "";
}

FrameBound frame_bound(Cursor& in) {
  using enum FrameBound::Kind;
  if (in.accept("UNBOUNDED", "PRECEDING")) return {unbounded_preceding};
  if (in.accept("UNBOUNDED", "FOLLOWING")) return {unbounded_following};
  if (in.accept("CURRENT", "ROW")) return {current_row};
  const Expr* offset = expression(in);
  if (in.accept("PRECEDING")) return {preceding, offset};
  if (!in.accept("FOLLOWING")) in.expected("PRECEDING or FOLLOWING");
  return {following, offset};
}

std::string_view frame_exclusion(Cursor& in) {
  if (in.accept("CURRENT", "ROW")) return "CURRENT ROW";
  if (in.accept("NO", "OTHERS")) return "NO OTHERS";
  if (!in.at("GROUP") && !in.at("TIES")) in.expected("CURRENT ROW, GROUP, TIES or NO OTHERS");
  return in.take().usage.term.text();
}

void frame(Cursor& in, Window& node) {
  const bool between = in.accept("BETWEEN");
  node.start = frame_bound(in);
  if (between) {
    in.expect("AND");
    node.end = &(*in.arena.make<FrameBound>() = frame_bound(in));
  }
  if (in.accept("EXCLUDE")) node.exclude = frame_exclusion(in);
}

}  // namespace

Call call_named(Cursor& in, List<Name> parts) {
  Call call{.name = parts.back(), .function = parts.back().text};
  if (parts.size() > 1) call.qualifier = parts.first(parts.size() - 1);
  const bool capitals = std::ranges::any_of(call.function, [](char letter) { return ascii_lower(letter) != letter; });
  // In quotes, "SUM" in PostgreSQL and `sum` in MySQL would be somebody's own function under an allowed name.
  using enum Syntax::QuotedFunctions;
  if (call.name.quote != Quote::none &&
      (in.has.quoted_functions == refused || (in.has.quoted_functions == in_lower_case && capitals))) {
    throw Refusal{Reason::forbidden_function, cat("the function ", in_quotes(call.function), " is not allowed"),
                  call.name.span};
  }
  if (capitals) call.function = in.arena.keep(lower(call.function));
  return call;
}

void call_arguments(Cursor& in, Call& call) {
  in.expect("(");
  Arguments arguments(in.arena);
  if (!special_arguments(in, call, arguments)) {
    call.distinct = in.accept("DISTINCT");
    if (!call.distinct && in.peek().usage.not_name) in.accept("ALL");
    if (!in.at(")") && !in.at("ORDER")) arguments.add(argument(in, call, 0));
  }
  while (!arguments.list().empty() && in.accept_comma()) arguments.add(argument(in, call, arguments.list().size()));
  call.arguments = arguments.list();
  call.order_by = order_by(in);
  if (in.has.separators && in.accept("SEPARATOR")) {
    if (!in.at(Kind::string)) in.expected("a string");
    call.separator = &(*in.arena.make<Literal>() = {Literal::Kind::string, in.take().text});
  }
  if (in.has.null_treatment == Syntax::NullTreatment::inside_brackets) call.null_treatment = null_treatment(in);
  // ERROR is what LISTAGG does unless told otherwise.
  if (in.has.on_overflow && in.accept("ON", "OVERFLOW") && !in.accept("ERROR")) in.unsupported("ON OVERFLOW TRUNCATE");
  in.expect(")");
}

void call_clauses(Cursor& in, Call& call) {
  if (in.has.within_group && in.peek(2).is("(") && in.accept("WITHIN", "GROUP")) {
    in.expect("(");
    if (!in.at("ORDER")) in.expected("ORDER BY");
    call.within_group = order_by(in);
    in.expect(")");
  }
  if (in.accept("FILTER", "(")) {
    if (!in.has.filter_without_where || in.at("WHERE")) in.expect("WHERE");
    call.filter = expression(in);
    in.expect(")");
  }
  if (in.has.null_treatment == Syntax::NullTreatment::after_brackets) call.null_treatment = null_treatment(in);
  if (!in.at("OVER") || !(in.peek(1).is("(") || Cursor::is_name(in.peek(1)))) return;
  in.take();
  call.over = &(*in.arena.make<Window>() = in.at("(") ? window(in) : Window{.base = in.take_name(), .name_only = true});
}

Window window(Cursor& in) {
  in.expect("(");
  Window node;
  const bool at_clause = in.at("PARTITION") || in.at("ROWS") || in.at("RANGE") || in.at("GROUPS");
  if (!at_clause && Cursor::is_name(in.peek())) node.base = in.take_name();
  if (in.accept("PARTITION", "BY")) node.partition_by = expressions(in);
  node.order_by = order_by(in);
  node.frame_unit = in.accept_any({"ROWS", "RANGE", "GROUPS"});
  if (!node.frame_unit.empty()) frame(in, node);
  in.expect(")");
  return node;
}

}  // namespace martlet::sql::grammar
