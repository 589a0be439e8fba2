// Filters to SQL.
#include "metrics/lower/conditions.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/comparisons.h"
#include "metrics/lower/subquestions.h"
#include "metrics/plan/table_filters.h"
#include "metrics/text/spelling.h"
#include "metrics/time/grains.h"
#include "metrics/time/stocks.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/walk.h"

namespace martlet::metrics {
namespace {

Condition condition(Rows& rows, const Filter& filter);

// ---- Rows below ----

// The way from a table that the rows hold to one of which each has many.
struct Descent {
  Node from = 0;
  Route route;
};

// The part of a route that would repeat the rows, up to its last step down; nothing if they hold all of that already.
std::optional<Descent> descent_along(Rows& rows, Route route) {
  while (!route.empty() && !route.back().down) route.pop_back();
  Node node = 0;
  for (auto step = route.begin(); step != route.end(); ++step) {
    if (step->down && !rows.child(node, *step)) return Descent{node, Route(step, route.end())};
    node = rows.follow(node, {*step});
  }
  return std::nullopt;
}

bool is_junction(const Filter& filter) {
  return std::holds_alternative<Filter::AnyOf>(filter.test) || std::holds_alternative<Filter::AllOf>(filter.test);
}

std::optional<Descent> descent_for(Rows& rows, const Filter& filter) {
  if (is_junction(filter)) return std::nullopt;
  const mart::Mart& mart = rows.job().mart;
  std::vector<Field> leaves;
  for (const Field& field : fields_of(filter, mart)) leaves.append_range(leaves_of(field));
  std::optional<Descent> longest;
  for (const Field& leaf : leaves) {
    const auto location = rows.locate(leaf);
    auto descent = location ? descent_along(rows, location->route) : std::nullopt;
    if (descent && (!longest || descent->route.size() > longest->route.size())) longest = std::move(descent);
  }
  const auto within_reach = [&](const Field& leaf) {
    return std::ranges::any_of(
        longest->route, [&](const Step& step) { return leads_to(step.destination(mart), table_of(leaf, mart), mart); });
  };
  if (!longest || leaves.size() == 1 || std::ranges::all_of(leaves, within_reach)) return longest;
  rows.job().refuse(cat(display_name(leaves.front(), mart), " and ", display_name(leaves.back(), mart),
                        " cannot be compared, since no row has one of each"));
  return std::nullopt;
}

// The subquery starts at the far end and joins back towards the outer row, which its last join is matched with.
Condition exists(Rows& outer, const Descent& descent, const std::vector<Filter>& filters) {
  Job& job = outer.job();
  const Step first = descent.route.front();
  Route back(descent.route.rbegin(), descent.route.rend() - 1);
  for (Step& step : back) step.down = !step.down;

  Rows rows(job, descent.route.back().destination(job.mart), outer.alias(descent.from), descent.route);
  const Node nearest = rows.follow(0, back);
  rows.require(nearest);
  const mart::Join& join = job.mart.joins[first.join];
  std::vector<Sql> inside;
  std::vector<Sql> outside;
  for (std::size_t i = 0; i < join.from_columns.size() - (join.range ? 1 : 0); ++i) {
    inside.push_back(rows.column(nearest, (first.down ? join.from_columns : join.to_columns)[i]));
    outside.push_back(outer.column(descent.from, (first.down ? join.to_columns : join.from_columns)[i]));
  }

  TableFilters table_filters(rows, filters, {});
  for (Node node = 0; node <= nearest; ++node) table_filters.add_with_parents(node, first.join);
  std::vector<Condition> conditions{{join_condition(inside, outside)}};
  const JoinEnd inner_end{rows, nearest};
  const JoinEnd outer_end{outer, descent.from};
  for (Sql& bound : join_bounds(first, first.down ? inner_end : outer_end, first.down ? outer_end : inner_end))
    conditions.push_back({std::move(bound)});
  conditions.append_range(filter_conditions(rows, filters));
  conditions.append_range(table_filters.conditions());
  conditions.append_range(stock_condition(rows, stock_tested(rows, filters), filters, {}, {}));

  Select select{.items = {{{"1"}}}, .where = impose(rows, conditions)};
  rows.fill(select);
  return {{"EXISTS " + bracketed(text_of(select, job.dialect)), Precedence::atom, Type::boolean, false}};
}

std::optional<Route> route_below(Job& job, const Filter::Has& has) {
  if (has.of != has.table) return choose_route(job, has.of, has.table, has.via);
  for (mart::JoinId id = 0; id < job.mart.joins.size(); ++id) {
    const mart::Join& join = job.mart.joins[id];
    if (join.from == has.of && join.to == has.of && has.via.value_or(id) == id) return Route{{id, true}};
  }
  if (has.via) return choose_route(job, has.of, has.table, has.via);  // across a bridge
  job.refuse(cat("no join leads from ", job.mart.tables[has.of].name, " to itself"));
  return std::nullopt;
}

Condition has_condition(Rows& rows, const Filter::Has& has) {
  Job& job = rows.job();
  const auto owner = rows.locate({Field::Entity{has.of}});
  const auto route = route_below(job, has);
  if (!owner || !route) return {};
  const auto during =
      has.period ? period_filter(job, has.table, job.mart.tables[has.table].time, *has.period) : std::nullopt;
  const auto any = [&](std::vector<Filter> filters) {
    if (during) filters.push_back(*during);
    return exists(rows, {rows.follow(0, owner->route), *route}, filters);
  };
  Condition some = any(has.where);
  if (!has.only || has.where.empty()) return some;
  return all_together({some, {complement(any({{Filter::AllOf{has.where}, true}}).sql)}});
}

// ---- Whole filters ----

Condition segment_condition(Rows& rows, const mart::Segment& segment) {
  const auto location = rows.locate({Field::Entity{segment.table}});
  if (!location) return {};
  Route route = location->route;
  if (!route.empty()) route.back().current = false;
  const Node node = rows.follow(0, route);
  Condition inside = all_together(written_conditions(rows, node, segment.where));
  // A row with no parent is in none of the parent's segments, not even one that tests for null.
  if (rows.optional(node) && !std::ranges::contains(inside.needs, node)) {
    return all_together({{rows.present(node), {node}}, inside});
  }
  return inside;
}

Condition any_condition(Rows& rows, const std::vector<Filter>& filters) {
  if (filters.size() == 1) return condition(rows, filters.front());
  std::vector<Condition> parts;
  for (const Filter& filter : filters) parts.push_back(condition(rows, filter));
  return any_one_of(parts);
}

Condition condition(Rows& rows, const Filter& filter) {
  const auto as_asked = [&](const Condition& test) { return filter.negated ? Condition{complement(test.sql)} : test; };
  if (const auto* all = std::get_if<Filter::AllOf>(&filter.test); all && all->filters.size() == 1)
    return condition(rows, {all->filters.front().test, all->filters.front().negated != filter.negated});
  if (const auto descent = descent_for(rows, filter)) return as_asked(exists(rows, *descent, {Filter{filter.test}}));
  return std::visit(
      Overloaded{
          [&](const Filter::OneOf& test) { return FieldTest(rows, test.field).one_of(test.values, filter.negated); },
          [&](const Filter::Compare& test) {
            FieldTest subject(rows, test.field);
            return as_asked(std::visit([&](const auto& other) { return subject.compare(test.op, other); }, test.other));
          },
          [&](const Filter::Text& test) { return as_asked(FieldTest(rows, test.field).text(test)); },
          [&](const Filter::IsNull& test) { return FieldTest(rows, test.field).missing(filter.negated); },
          [&](const Filter::During& test) {
            if (test.in_force) return in_force_condition(rows, test);
            check_grain(rows.job(), test);
            return as_asked(FieldTest(rows, test.field).during(test.period));
          },
          [&](const Filter::InSegment& test) {
            return as_asked(segment_condition(rows, rows.job().mart.segments[test.segment]));
          },
          [&](const Filter::Has& test) { return as_asked(has_condition(rows, test)); },
          [&](const Filter::HasEvery& test) { return as_asked(condition(rows, as_counts(test, rows.job().mart))); },
          [&](const Filter::In& test) { return membership(rows, test, filter.negated); },
          [&](const Filter::AnyOf& test) { return as_asked(any_condition(rows, test.filters)); },
          [&](const Filter::AllOf& test) { return as_asked(all_together(filter_conditions(rows, test.filters))); }},
      filter.test);
}

// Filters on the rows below that one such row must meet together.
struct Joint {
  Descent descent;
  std::vector<Filter> filters;

  bool absorb(const Descent& other, const Filter& filter, const mart::Mart& mart) {
    const auto [mine, theirs] = std::ranges::mismatch(descent.route, other.route);
    if (descent.from != other.from || (mine != descent.route.end() && theirs != other.route.end())) return false;
    // No one row has two values of a field, so each of them asks for a row of its own.
    const auto rivals = [&](const Filter& earlier) {
      return std::holds_alternative<Filter::OneOf>(earlier.test) &&
             std::holds_alternative<Filter::OneOf>(filter.test) && fields_of(earlier, mart) == fields_of(filter, mart);
    };
    if (std::ranges::any_of(filters, rivals)) return false;
    if (theirs != other.route.end()) descent = other;
    filters.push_back(filter);
    return true;
  }
};

// The operands whose null makes a condition fail.
std::vector<const sql::Expr*> strict_operands(const sql::Expr& test) {
  if (const auto* binary = test.as<sql::Binary>()) {
    if (binary->op < sql::BinaryOp::equal || binary->op > sql::BinaryOp::greater_equal) return {};
    return {binary->left, binary->right};
  }
  if (const auto* in = test.as<sql::In>(); in && !in->list.empty()) return {in->operand};
  if (const auto* like = test.as<sql::Like>()) return {like->operand};
  if (const auto* between = test.as<sql::Between>()) return {between->operand};
  if (const auto* unary = test.as<sql::Unary>()) return {unary->operand};
  if (const auto* is = test.as<sql::Is>(); is && is->negated == (is->test == sql::Is::Test::null)) {
    if (is->test != sql::Is::Test::unknown) return {is->operand};
  }
  return {&test};
}

}  // namespace

Condition all_together(const std::vector<Condition>& parts) {
  std::vector<Sql> tests;
  std::vector<Node> needs;
  for (const Condition& part : parts) {
    tests.push_back(part.sql);
    needs.append_range(part.needs);
  }
  return {all_of(tests), std::move(needs)};
}

Condition any_one_of(const std::vector<Condition>& parts) {
  std::vector<Sql> tests;
  std::vector<Node> needs = parts.empty() ? std::vector<Node>{} : parts.front().needs;
  for (const Condition& part : parts) {
    std::erase_if(needs, [&](Node node) { return !std::ranges::contains(part.needs, node); });
    if (!std::ranges::contains(tests, part.sql)) tests.push_back(part.sql);
  }
  return {any_of(tests), std::move(needs)};
}

std::vector<Sql> impose(Rows& rows, const std::vector<Condition>& conditions) {
  std::vector<Sql> tests;
  for (const Condition& one : conditions) {
    for (const Node node : one.needs) rows.require(node);
    if (!std::ranges::contains(tests, one.sql)) tests.push_back(one.sql);
  }
  return tests;
}

std::vector<Condition> filter_conditions(Rows& rows, const std::vector<Filter>& filters) {
  std::vector<Condition> conditions;
  std::vector<Joint> joints;
  for (const Filter& filter : filters) {
    const auto* during = filter.negated ? nullptr : std::get_if<Filter::During>(&filter.test);
    if (const auto descent = filter.negated ? std::nullopt : descent_for(rows, filter)) {
      const auto absorbs = [&](Joint& joint) { return joint.absorb(*descent, filter, rows.job().mart); };
      if (std::ranges::none_of(joints, absorbs)) joints.push_back({*descent, {filter}});
    } else if (during && !during->in_force) {
      check_grain(rows.job(), *during);
      FieldTest test(rows, during->field);
      for (Sql& bound : test.bounds(during->period)) conditions.push_back({std::move(bound), test.needs()});
    } else {
      conditions.push_back(condition(rows, filter));
    }
  }
  for (const Joint& joint : joints) conditions.push_back(exists(rows, joint.descent, joint.filters));
  return conditions;
}

std::vector<Condition> written_conditions(Rows& rows, Node node, const mart::Expression& where) {
  std::vector<Condition> conditions;
  for (const sql::Expr* part : sql::conjuncts(&where.root())) {
    conditions.push_back({rows.expression(node, where, part)});
    for (const sql::Expr* operand : strict_operands(*part)) {
      const auto* reference = where.reference(*operand);
      if (reference) conditions.back().needs.push_back(rows.follow(node, upward(reference->path)));
    }
  }
  return conditions;
}

std::optional<Filter> period_filter(Job& job, mart::TableId table, std::optional<mart::ColumnId> time,
                                    const Period& period, bool chosen) {
  if (period.start && period.end && *period.start >= *period.end) job.refuse("the period ends before it starts");
  if (!chosen && starts_validity(time, job.mart)) return in_force_filter(job, *time, period);
  if (!period.start && !period.end) return std::nullopt;
  if (time) return Filter{Filter::During{{*time}, period}};
  job.refuse(cat(job.mart.tables[table].name, " has no time column, so it cannot be limited to a period"));
  return std::nullopt;
}

bool would_repeat(Rows& rows, const Field& field) { return descent_for(rows, {Filter::IsNull{field}}).has_value(); }

bool crosses_to_many(const Rows& rows, const Filter& filter) {
  return std::ranges::any_of(fields_of(filter, rows.job().mart), [&](const Field& field) {
    const auto location = rows.locate(field);
    return location && repeats_rows(location->route);
  });
}

}  // namespace martlet::metrics
