// The FROM clause: tables, subqueries, table functions and joins.
#include <array>
#include <optional>

#include "sql/parse/grammar.h"

namespace martlet::sql::grammar {
namespace {

using Kind = Token::Kind;

TableRef* joined_tables(Cursor& in);

TableRef* make_table(Cursor& in, std::uint32_t begin, const auto& node) {
  in.finish_node();
  auto* table = in.arena.make<TableRef>();
  table->node = node;
  table->span = in.since(begin);
  return table;
}

void read_alias(Cursor& in, TableRef& table) {
  const Token& next = in.peek();
  const bool bare = (Cursor::is_name(next) ||
                     (in.has.strings_as_names == Syntax::StringNames::anywhere && next.kind == Kind::string)) &&
                    !next.usage.not_table_alias && !in.at_unreserved_clause();
  if (!bare && !in.accept("AS")) return;
  if (in.at("(")) in.unsupported("a column list with types");
  table.alias = in.name("an alias");
  table.column_aliases = in.has.column_aliases && in.at("(") ? in.bracketed_names() : List<Name>{};
}

TableRef* table_function(Cursor& in, std::uint32_t begin, List<Name> name, bool lateral) {
  Call call = call_named(in, name);
  call_arguments(in, call);
  TableFunction function{in.make(name.front().span.begin, call), lateral};
  function.with_ordinality = in.has.arrays && in.accept("WITH", "ORDINALITY");
  return make_table(in, begin, function);
}

TableRef* table_or_function(Cursor& in, std::uint32_t begin, bool lateral) {
  if (in.at("ONLY") && in.peek().usage.not_name) in.unsupported("ONLY before a table");
  if (in.at("ROWS", "FROM")) in.unsupported("ROWS FROM");
  if (in.at("TABLE", "(")) in.refuse(Reason::forbidden_function, "TABLE(…) functions are not allowed");
  if (in.at(Kind::word) && !in.peek().usage.not_function && in.peek(1).is("(")) {
    const Name name = in.take_name();
    return table_function(in, begin, {&name, 1}, lateral);
  }
  const List<Name> parts = in.dotted_name("a table");
  if (in.at("(") || lateral) return table_function(in, begin, parts, lateral);
  return make_table(in, begin, NamedTable{parts});
}

// Brackets mean something only around a join. Around anything else they are dropped.
TableRef* bracketed_tables(Cursor& in) {
  in.expect("(");
  TableRef* inner = joined_tables(in);
  in.expect(")");
  inner->parenthesized = inner->as<Join>() != nullptr;
  return inner;
}

TableRef* table_without_alias(Cursor& in) {
  const std::uint32_t begin = in.here();
  const bool lateral = in.has.lateral != Syntax::Lateral::none &&
                       (in.has.lateral == Syntax::Lateral::functions_too || in.peek(1).is("(")) && in.accept("LATERAL");
  if (in.peek().opens_query || (lateral && in.at("(")))
    return make_table(in, begin, DerivedTable{bracketed_query(in), lateral});
  if (in.has.bare_values && !lateral && in.at("VALUES", "("))
    return make_table(in, begin, DerivedTable{values_query(in)});
  return in.at("(") ? bracketed_tables(in) : table_or_function(in, begin, lateral);
}

// TABLESAMPLE system(100%), which keeps every row. The guard uses it as an optimiser barrier.
void skip_whole_sample(Cursor& in) {
  if (!in.at("TABLESAMPLE")) return;
  constexpr std::array<std::string_view, 5> rest{"system", "(", "100", "%", ")"};
  for (std::size_t i = 0; i < rest.size(); ++i) {
    if (in.peek(static_cast<std::ptrdiff_t>(i) + 1).text != rest.at(i)) return;
  }
  for (std::size_t i = 0; i <= rest.size(); ++i) in.take();
}

// They change no result, and a scope has no indexes to name.
void skip_index_hints(Cursor& in) {
  while ((in.at("USE") || in.at("FORCE") || in.at("IGNORE")) && (in.peek(1).is("INDEX") || in.peek(1).is("KEY"))) {
    in.take();
    in.take();
    in.expect("(");
    if (!in.at(")")) in.comma_list([&] { return in.label("an index"); });
    in.expect(")");
  }
}

TableRef* single_table(Cursor& in) {
  const Cursor::Subtree subtree(in);
  const std::uint32_t begin = in.here();
  Name prefix_alias;
  if (in.has.prefix_aliases && in.peek(1).is(":")) {
    prefix_alias = in.name("an alias");
    in.take();
  }
  TableRef* table = table_without_alias(in);
  if (prefix_alias.absent()) {
    read_alias(in, *table);
  } else {
    table->alias = prefix_alias;
  }
  if (in.has.not_indexed) in.accept("NOT", "INDEXED");
  if (in.has.index_hints) skip_index_hints(in);
  if (in.has.whole_sample) skip_whole_sample(in);
  table->span = in.since(begin);
  return table;
}

std::optional<Join::Kind> join_kind(Cursor& in) {
  using enum Join::Kind;
  const auto outer = [&](Join::Kind kind) {
    in.accept("OUTER");
    return kind;
  };
  if (in.accept("LEFT")) return outer(left);
  if (in.accept("RIGHT")) return outer(right);
  if (in.accept("FULL")) return outer(full);
  if (in.accept("CROSS")) return cross;
  if (in.accept("INNER") || in.at("JOIN")) return inner;
  if (!in.has.more_joins) return std::nullopt;
  if (in.accept("SEMI")) return semi;
  if (in.accept("ANTI")) return anti;
  if (in.accept("POSITIONAL")) return positional;
  return std::nullopt;
}

// The words up to and including JOIN. In SQLite a comma is one more kind of join.
std::optional<Join> join_operator(Cursor& in) {
  if (in.has.comma_is_join && in.accept(",")) return Join{Join::Kind::comma};
  Join join;
  join.natural = in.accept("NATURAL");
  join.asof = !join.natural && in.has.more_joins && in.accept("ASOF");
  const std::optional<Join::Kind> kind = join_kind(in);
  if (!kind && !join.natural && !join.asof) return std::nullopt;
  if (in.has.comma_is_join && in.accept("NATURAL")) join.natural = true;
  in.expect("JOIN");
  join.kind = kind.value_or(Join::Kind::inner);
  return join;
}

void read_right_side(Cursor& in, Join& join) {
  const bool is_inner = join.kind == Join::Kind::inner || join.kind == Join::Kind::cross;
  const bool is_optional = in.has.optional_join_conditions && (is_inner || in.has.comma_is_join);
  const bool needs_condition =
      !is_optional && !join.natural && join.kind != Join::Kind::cross && join.kind != Join::Kind::positional;
  // In `a JOIN b JOIN c ON x ON y`, the second join is the right side of the first.
  join.right = needs_condition ? joined_tables(in) : single_table(in);
  if (!needs_condition && !is_optional) return;
  if (in.accept("ON")) {
    join.on = expression(in);
  } else if (in.at("USING", "(") && in.accept("USING")) {
    join.using_columns = in.bracketed_names();
  } else if (needs_condition) {
    in.expected("ON or USING");
  }
}

TableRef* joined_tables(Cursor& in) {
  const Cursor::Subtree subtree(in);
  const std::uint32_t begin = in.here();
  TableRef* left = single_table(in);
  while (std::optional<Join> join = join_operator(in)) {
    join->left = left;
    read_right_side(in, *join);
    left = make_table(in, begin, *join);
  }
  return left;
}

}  // namespace

const TableRef* from_clause(Cursor& in) {
  const Cursor::Subtree subtree(in);
  const TableRef* left = joined_tables(in);
  while (in.accept_comma()) {
    left = make_table(in, left->span.begin, Join{.kind = Join::Kind::comma, .left = left, .right = joined_tables(in)});
  }
  return left;
}

const TableRef* named_table(Cursor& in) {
  const std::uint32_t begin = in.here();
  return make_table(in, begin, NamedTable{in.dotted_name("a table")});
}

}  // namespace martlet::sql::grammar
