// Queries: WITH, SELECT and its clauses, VALUES, set operations, ORDER BY and LIMIT.
#include "sql/parse/grammar.h"

namespace martlet::sql::grammar {
namespace {

using Kind = Token::Kind;

Query* make_query(Cursor& in, std::uint32_t begin, const auto& body) {
  in.finish_node();
  auto* node = in.arena.make<Query>();
  node->body = body;
  node->span = in.since(begin);
  return node;
}

Name item_alias(Cursor& in) {
  if (in.has.strings_as_names == Syntax::StringNames::item_aliases &&
      in.peek(in.at("AS") ? 1 : 0).kind == Kind::string) {
    in.accept("AS");
    if (in.peek().text.empty()) in.refuse(Reason::syntax, "an alias cannot be empty");
    const Name alias = in.take_name();
    return {alias.text, in.dialect.quote_name("").starts_with('`') ? Quote::backtick : Quote::double_quote, alias.span};
  }
  if (in.accept("AS")) return in.is_name_or_string(in.peek()) ? in.take_name() : in.label("an alias");
  const Token& next = in.peek();
  if (next.kind == Kind::quoted_name ||
      (next.kind == Kind::string && in.has.strings_as_names == Syntax::StringNames::anywhere))
    return in.take_name();
  if (next.kind != Kind::word || next.usage.not_item_alias || in.at_unreserved_clause()) return {};
  return in.take_name();
}

SelectItem select_item(Cursor& in) {
  if (at_star(in)) return {star(in)};
  if (in.has.prefix_aliases && in.is_name_or_string(in.peek()) && in.peek(1).is(":")) {
    const Name alias = in.take_name();
    in.take();
    return {expression(in), alias};
  }
  const Expr* expr = expression(in);
  return {expr, item_alias(in)};
}

// For the forms that have no select list, and mean *.
List<SelectItem> implied_star(Cursor& in, std::uint32_t begin) {
  const Cursor::Subtree subtree(in);
  return {&(*in.arena.make<SelectItem>() = {in.make(begin, Star{})}), 1};
}

// The ALL that is the default, and is not printed. A name "all" after it would then be taken for it.
void skip_all(Cursor& in) {
  if (in.accept("ALL") && in.at("ALL")) in.refuse(Reason::syntax, "a name ALL needs quotes here");
}

void select_list(Cursor& in, Select& select) {
  select.distinct = in.accept("DISTINCT");
  if (!select.distinct) skip_all(in);
  if (select.distinct && in.has.distinct_on && in.accept("ON", "(")) {
    select.distinct_on = expressions(in);
    in.expect(")");
  }
  const bool empty = in.has.empty_select_lists && in.at("FROM") && in.peek().depth > 0;  // EXISTS (SELECT FROM t)
  if (!empty) select.items = in.comma_list([&] { return select_item(in); });
}

const Expr* grouping_item(Cursor& in);

const Expr* grouping_collection(Cursor& in, std::uint32_t begin, Collection::Kind kind) {
  const List<const Expr*> items = in.comma_list([&] { return grouping_item(in); });
  in.expect(")");
  return in.make(begin, Collection{kind, items});
}

const Expr* grouping_item(Cursor& in) {
  if (!in.has.grouping_sets) return expression(in);
  const Cursor::Subtree subtree(in);
  const std::uint32_t begin = in.here();
  if (in.accept("(", ")")) return in.make(begin, Collection{Collection::Kind::tuple});
  if (in.accept("ROLLUP", "(")) return grouping_collection(in, begin, Collection::Kind::rollup);
  if (in.accept("CUBE", "(")) return grouping_collection(in, begin, Collection::Kind::cube);
  if (!in.accept("GROUPING", "SETS")) return expression(in);
  in.expect("(");
  return grouping_collection(in, begin, Collection::Kind::grouping_sets);
}

void group_by(Cursor& in, Select& select) {
  in.expect("BY");
  if (in.has.by_all && (in.accept("ALL") || in.accept("*"))) {
    select.group_by_all = true;
    return;
  }
  if (in.has.group_quantifiers) select.group_by_distinct = in.accept("DISTINCT");
  if (in.has.group_quantifiers && !select.group_by_distinct) skip_all(in);
  const Cursor::Subtree subtree(in);
  const std::uint32_t begin = in.here();
  select.group_by = in.comma_list([&] { return grouping_item(in); });
  if (in.has.with_rollup && in.accept("WITH", "ROLLUP")) {
    const Expr* rollup = in.make(begin, Collection{Collection::Kind::rollup, select.group_by});
    select.group_by = {&(*in.arena.make<const Expr*>() = rollup), 1};
  }
}

NamedWindow named_window(Cursor& in) {
  const Name name = in.name("a window's name");
  in.expect("AS");
  return {name, window(in)};
}

Query* select_query(Cursor& in) {
  const std::uint32_t begin = in.here();
  Select select;
  if (in.accept("SELECT")) {
    select_list(in, select);
    if (in.accept("FROM") && !(in.has.dual && in.accept("DUAL"))) select.from = from_clause(in);
  } else {
    in.expect("FROM");
    select.from = from_clause(in);
    in.accept("SELECT") ? select_list(in, select) : void(select.items = implied_star(in, begin));
  }
  if (in.accept("WHERE")) select.where = expression(in);
  if (in.accept("GROUP")) group_by(in, select);
  if (in.accept("HAVING")) select.having = expression(in);
  if (in.accept("WINDOW")) select.windows = in.comma_list([&] { return named_window(in); });
  if (in.has.qualify && in.accept("QUALIFY")) select.qualify = expression(in);
  return make_query(in, begin, select);
}

// In Trino a row is any expression, and one that is not itself a row is a single column.
List<const Expr*> row_of_any_expression(Cursor& in) {
  Expr* row = expression(in);
  const auto* columns = row->as<Collection>();
  if (columns != nullptr && columns->kind != Collection::Kind::array && !columns->items.empty()) return columns->items;
  row->parenthesized = false;
  return {&(*in.arena.make<const Expr*>() = row), 1};
}

List<const Expr*> values_row(Cursor& in) {
  if (in.has.values_rows == Syntax::ValuesRows::any_expression) return row_of_any_expression(in);
  in.expect("(");
  const List<const Expr*> row = expressions(in);
  in.expect(")");
  return row;
}

Query* simple_query(Cursor& in) {
  const Cursor::Subtree subtree(in);
  const std::uint32_t begin = in.here();
  if (in.at("SELECT") || (in.has.from_first && in.at("FROM"))) return select_query(in);
  if (in.at("VALUES")) return values_query(in);
  if (in.has.bracketed_queries && in.at("(")) return make_query(in, begin, Bracketed{bracketed_query(in)});
  if (in.has.bracketed_queries && in.accept("TABLE")) {
    const TableRef* table = named_table(in);
    return make_query(in, begin, Select{.items = implied_star(in, begin), .from = table});
  }
  in.refuse_other_statement();
  in.expected("SELECT");
}

// INTERSECT binds tighter than UNION and EXCEPT, except in SQLite.
Query* set_operation(Cursor& in, bool intersections_only) {
  const Cursor::Subtree subtree(in);
  const auto branch = [&] {
    return intersections_only || !in.has.standard_set_operations ? simple_query(in) : set_operation(in, true);
  };
  Query* first = branch();
  ListBuilder<SetStep> steps(in.arena);
  while (in.at("INTERSECT") || (!intersections_only && (in.at("UNION") || in.at("EXCEPT")))) {
    SetStep step{in.at("UNION")    ? SetStep::Op::set_union
                 : in.at("EXCEPT") ? SetStep::Op::except
                                   : SetStep::Op::intersect};
    in.take();
    const bool quantifiable = in.has.standard_set_operations || (step.op == SetStep::Op::set_union && in.at("ALL"));
    step.all = quantifiable && in.accept_any({"ALL", "DISTINCT"}) == "ALL";
    step.by_name = in.has.union_by_name && in.accept("BY", "NAME");
    step.query = branch();
    steps.add(step);
  }
  return steps.list().empty() ? first : make_query(in, first->span.begin, SetOperation{first, steps.list()});
}

Cte cte(Cursor& in) {
  Cte node{in.name("a name for the CTE")};
  if (in.at("(")) node.columns = in.bracketed_names();
  in.expect("AS");
  if (in.has.materialized_ctes && in.accept("MATERIALIZED")) {
    node.materialized = "MATERIALIZED";
  } else if (in.has.materialized_ctes && in.accept("NOT", "MATERIALIZED")) {
    node.materialized = "NOT MATERIALIZED";
  }
  node.query = bracketed_query(in);
  return node;
}

OrderItem order_item(Cursor& in, bool all) {
  OrderItem item{all ? nullptr : expression(in)};
  if (in.accept("ASC") || (in.has.long_directions && in.accept("ASCENDING"))) {
    item.direction = OrderItem::Direction::ascending;
  } else if (in.accept("DESC") || (in.has.long_directions && in.accept("DESCENDING"))) {
    item.direction = OrderItem::Direction::descending;
  }
  if (in.at("USING")) in.unsupported("ORDER BY … USING");
  if (in.accept("NULLS", "FIRST")) {
    item.nulls = OrderItem::Nulls::first;
  } else if (in.accept("NULLS", "LAST")) {
    item.nulls = OrderItem::Nulls::last;
  }
  return item;
}

Limit offset_and_count(Cursor& in) {
  if (!in.accept("LIMIT")) return {};
  const Expr* first = expression(in);
  if (in.accept(",")) return {.count = expression(in), .offset = first};
  return {.count = first, .offset = in.accept("OFFSET") ? expression(in) : nullptr};
}

const Expr* row_count(Cursor& in) {
  if (in.has.limits != Syntax::Limits::offset_first) return expression(in);
  if (!in.at(Kind::integer)) in.expected("a whole number");
  const Cursor::Subtree subtree(in);
  return literal(in);
}

void fetch_clause(Cursor& in, Limit& limit) {
  const Cursor::Subtree subtree(in);
  const std::uint32_t begin = in.here();
  if (in.accept_any({"FIRST", "NEXT"}).empty()) in.expected("FIRST or NEXT");
  limit.count = in.at("ROW") || in.at("ROWS") ? in.make(begin, Literal{Literal::Kind::integer, "1"}) : row_count(in);
  if (in.accept_any({"ROW", "ROWS"}).empty()) in.expected("ROWS");
  limit.with_ties = in.has.with_ties && in.accept("WITH", "TIES");
  if (!limit.with_ties) in.expect("ONLY");
}

Limit limit_clauses(Cursor& in) {
  if (in.has.limits == Syntax::Limits::offset_and_count) return offset_and_count(in);
  Limit limit;
  const auto read_offset = [&] {
    if (limit.offset != nullptr || !in.accept("OFFSET")) return;
    limit.offset = row_count(in);
    in.accept_any({"ROW", "ROWS"});
  };
  read_offset();
  if (in.accept("FETCH")) {
    fetch_clause(in, limit);
  } else if (in.accept("LIMIT") && !in.accept("ALL")) {
    limit.count = row_count(in);
    limit.percent = in.has.percent_limits && (in.accept("%") || in.accept("PERCENT"));
  }
  if (in.has.limits == Syntax::Limits::either_order) read_offset();
  return limit;
}

}  // namespace

Query* values_query(Cursor& in) {
  if (in.has.values_rows == Syntax::ValuesRows::none)
    in.refuse(Reason::syntax, "VALUES is not supported; use SELECT with UNION ALL");
  const std::uint32_t begin = in.take().span.begin;
  return make_query(in, begin, Values{in.comma_list([&] { return values_row(in); })});
}

List<OrderItem> order_by(Cursor& in) {
  if (!in.accept("ORDER")) return {};
  in.expect("BY");
  if (in.has.by_all && (in.accept("ALL") || in.accept("*")))
    return {&(*in.arena.make<OrderItem>() = order_item(in, true)), 1};
  return in.comma_list([&] { return order_item(in, false); });
}

Query* query(Cursor& in) {
  const Cursor::Subtree subtree(in);
  const std::uint32_t begin = in.here();
  const bool with = in.accept("WITH");
  const bool recursive = with && in.accept("RECURSIVE");
  const List<Cte> ctes = with ? in.comma_list([&] { return cte(in); }) : List<Cte>{};
  Query* node = set_operation(in, false);
  node->recursive = recursive;
  node->ctes = ctes;
  node->order_by = order_by(in);
  node->limit = limit_clauses(in);
  node->span = in.since(begin);
  // These hang from the query too, and may be taller than its body.
  if (with || !node->order_by.empty() || node->limit.count != nullptr || node->limit.offset != nullptr)
    in.finish_node();
  return node;
}

const Query* bracketed_query(Cursor& in) {
  in.expect("(");
  const Query* inner = query(in);
  in.expect(")");
  return inner;
}

}  // namespace martlet::sql::grammar
