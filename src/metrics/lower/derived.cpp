// Writes each kind of Derivation.
#include "metrics/lower/derived.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/subquestions.h"
#include "metrics/plan/units.h"
#include "metrics/text/formulas.h"
#include "metrics/text/spelling.h"
#include "metrics/time/grains.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

Type type_held(const Value& value) {
  return std::visit(Overloaded{[](bool) { return Type::boolean; }, [](std::int64_t) { return Type::integer; },
                               [](const Decimal&) { return Type::decimal; }, [](double) { return Type::decimal; },
                               [](const std::string&) { return Type::text; }, [](Date) { return Type::date; },
                               [](const Timestamp&) { return Type::timestamp; }, [](Null) { return Type::unknown; },
                               [](const Nested&) { return Type::other; }},
                    value);
}

class Deriver {
 public:
  // Without rows, only what rests on no table can be worked out.
  Deriver(Job& job, Rows* rows, Node from) : job_(job), rows_(rows), from_(from) {}

  std::vector<Node> needs;  // every derivation is null where one of its operands is

  Sql value(const Field& field) {
    if (const auto* worked_out = std::get_if<Field::Derived>(&field.target))
      return std::visit([&](const auto& kind) { return derive(kind, field); }, worked_out->how->kind);
    const auto location = place_of(field);
    if (!location) return {"NULL"};
    const Rows::Reached reached = rows_->value(*location, from_);
    if (column_of(field, job_.mart)) needs.push_back(reached.node);
    return reached.value;
  }

 private:
  std::optional<Location> place_of(const Field& field) {
    if (rows_) return from_ == 0 ? rows_->locate(field) : locate(job_, rows_->table(from_), field);
    job_.refuse(cat(display_name(field, job_.mart), " differs from row to row, so it is not a constant"));
    return std::nullopt;
  }

  Sql number_of(const Field& field, std::size_t index = 0) {
    const Field operand = operands_of(field)[index];
    const Sql sql = value(operand);
    if (!is_number(sql.type) && sql.type != Type::unknown)
      job_.refuse(cat(display_name(operand, job_.mart), " is not a number"));
    return sql;
  }

  Sql time_of(const Field& field, std::size_t index = 0, bool with_hours = false) {
    const Field operand = operands_of(field)[index];
    const Sql sql = first_day_of(value(operand), job_.dialect);
    if (is_number(sql.type) || sql.type == Type::boolean)
      job_.refuse(cat(display_name(operand, job_.mart), " is not a date"));
    if (with_hours && sql.type == Type::date) job_.refuse(cat(display_name(operand, job_.mart), " has no time of day"));
    return sql;
  }

  Sql written(const Value& constant, Type type) {
    if (auto sql = literal(constant, type, job_.dialect)) return *std::move(sql);
    job_.refuse(cat(in_quotes(one_line(to_text(constant))), " cannot be used here"));
    return {"NULL"};
  }

  Sql derive(const Derivation::Literal& kind, const Field& /*field*/) {
    return written(kind.value, type_held(kind.value));
  }
  Sql derive(Derivation::Today /*kind*/, const Field& /*field*/) { return date_literal(job_.today, job_.dialect); }

  Sql derive(const Derivation::DatePart& kind, const Field& field) {
    return date_part(time_of(field, 0, kind.part == Derivation::DatePart::Part::hour), kind.part, job_.mart);
  }

  Sql derive(const Derivation::StartOf& kind, const Field& field) {
    if (is_cyclic(kind.grain)) job_.refuse(cat("a ", name_of(kind.grain), " has no first day"));
    return truncated(time_of(field), kind.grain, job_.mart);
  }

  Sql derive(const Derivation::Elapsed& kind, const Field& field) {
    const Sql start = time_of(field, 0);
    return elapsed(start, time_of(field, 1), kind.unit, job_.mart);
  }

  Sql derive(const Derivation::Arithmetic& kind, const Field& field) {
    field_quantity(job_, field);  // refuses a sum of amounts in different units
    const Sql left = number_of(field, 0);
    return operated(kind.op, left, number_of(field, 1), job_.dialect);
  }

  Sql derive(const Derivation::Rounded& kind, const Field& field) {
    return rounded(number_of(field), stored_places(job_, kind.places, field_quantity(job_, kind.of)), job_.dialect);
  }

  Sql derive(const Derivation::Bucket& kind, const Field& field) {
    if (const auto* given = std::get_if<Value>(&kind.width_or_edges)) {
      const auto width = to_decimal(*given);
      if (width && to_double(*given) > 0) return lower_multiple(number_of(field), *width, job_.dialect);
      job_.refuse("the width of a range must be a number above zero");
      return {"NULL"};
    }
    const Sql sql = value(operands_of(field).front());
    std::vector<Value> values = std::get<std::vector<Value>>(kind.width_or_edges);
    std::ranges::sort(values, std::ranges::greater(),
                      [](const Value& edge) { return std::pair(to_double(edge), to_text(edge)); });
    std::vector<Sql> edges;
    for (const Value& edge : values) edges.push_back(written(edge, sql.type));
    if (!edges.empty()) return lower_edge(is_time(sql.type) ? against_dates(sql, job_.dialect) : sql, edges);
    job_.refuse("ranges need a width or edges");
    return {"NULL"};
  }

  Sql derive(const Derivation::Scalar& kind, const Field& /*field*/) {
    const Statement& one = scalar_of(job_, kind);
    Sql sql = one.select.items.front().value;
    const std::string& cte = one.select.from.front();
    // Engines differ on whether a subquery can be grouped by, so rows are joined to it.
    if (rows_) rows_->attach(0, cte, {});
    if (!rows_) sql.text = cat("(SELECT ", sql.text, " FROM ", cte, ')');
    return sql;
  }

  Sql derive(const Derivation::FigureOf& kind, const Field& field) {
    const auto owner = place_of(operands_of(field).front());
    if (!owner) return {"NULL"};
    const Statement& figures = figures_of(job_, kind);
    const std::vector<Rows::Reached> key = rows_->key_at(*owner, from_);
    const std::vector<Sql>& theirs = figures.outputs.front().keys;
    if (key.empty() || key.size() != theirs.size()) return {"NULL"};  // an obstacle has said why
    std::vector<std::pair<Sql, Sql>> matches;
    for (std::size_t i = 0; i < key.size(); ++i) matches.emplace_back(theirs[i], key[i].value);
    const Node node = rows_->attach(key.front().node, figures.select.from.front(), matches);
    Sql sql = rows_->attached(node, figures.select.items.back().value);
    if (!figures.outputs.back().zero_if_empty) {
      needs.push_back(node);
      return sql;
    }
    // A row with no such parent has no figure, as against one of zero.
    if (owner->route.empty() && from_ == 0) return zero_for_null(sql);
    return only_where(null_test(key.front().value, false), zero_for_null(sql));
  }

  Job& job_;
  Rows* rows_;
  Node from_;
};

}  // namespace

Rows::Reached derived_value(Rows& rows, const Field& field, Node from) {
  Deriver deriver(rows.job(), &rows, from);
  Sql value = deriver.value(field);
  return {std::move(value), from, std::move(deriver.needs)};
}

bool is_literal(const Field& field) {
  return std::holds_alternative<Field::Derived>(field.target) && !derived_as<Derivation::Scalar>(field) &&
         std::ranges::all_of(operands_of(field), is_literal);
}

Sql constant_value(Job& job, const Field& field) { return Deriver(job, nullptr, 0).value(field); }

}  // namespace martlet::metrics
