#include "query/quantity.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/walk.h"

namespace martlet::query {
namespace {

constexpr std::array<std::string_view, 8> duration_units{"seconds", "minutes", "hours",    "days",
                                                         "weeks",   "months",  "quarters", "years"};

class Quantities {
 public:
  explicit Quantities(const mart::Mart& mart) : mart_(mart) {}

  Quantity of(const Field& field) {
    if (const auto column = column_of(field, mart_)) return of(*column);
    if (const auto* worked_out = std::get_if<Field::Derived>(&field.target)) return of(*worked_out->how);
    if (const auto* computed = std::get_if<Field::Computed>(&field.target))
      return of(mart_.dimensions[computed->dimension].sql);
    return {text};
  }

  Quantity of(const Measure& measure) {
    if (measure.times_100) return {number, "%"};
    const auto of_aggregate = [&](const Measure::Aggregate& aggregate) {
      if (aggregate.field && aggregate.function > Function::count_distinct) return of(*aggregate.field);
      const bool of_rows = !aggregate.field || aggregate.function == Function::count;
      return Quantity{
          count, plural_words(of_rows ? mart_.tables[aggregate.table].name : display_name(*aggregate.field, mart_))};
    };
    const auto of_arithmetic = [&](const Measure::Arithmetic& sum) {
      if (sum.op == Measure::Arithmetic::Op::growth) return Quantity{rate};
      return combined(static_cast<Operator>(sum.op), of(*sum.left), of(*sum.right));
    };
    const auto of_steps = [&](const Measure::PerGroup& steps) {
      return steps.of && steps.function > Function::count_distinct ? of(*steps.of) : Quantity{count};
    };
    const auto of_rolling = [&](const Measure::Rolling& rolling) {
      return rolling.function.value_or(Function::sum) > Function::count_distinct ? of(*rolling.of) : Quantity{count};
    };
    return std::visit(Overloaded{[&](const Measure::Named& named) { return of_metric(named.metric); },
                                 [](const Measure::Rate&) { return Quantity{rate}; },
                                 [](const Measure::ShareOfTotal&) { return Quantity{rate}; },
                                 [](const Measure::Correlation&) { return Quantity{number}; },
                                 [](const Measure::Rank&) { return Quantity{number}; },
                                 [&](const Measure::Constant& constant) { return of(constant.value); },
                                 [&](const Measure::Rounded& rounded) { return of(*rounded.of); },
                                 [&](const Measure::Previous& previous) { return of(*previous.of); },
                                 [&](const Measure::RunningTotal& running) { return of(*running.of); },
                                 [&](const Measure::ToDate& so_far) { return of(*so_far.of); }, of_aggregate,
                                 of_arithmetic, of_steps, of_rolling},
                      measure.kind);
  }

  Quantity of(const Group& group) {
    if (!group.grain) return of(*group.field);
    return {group.grain == TimeGrain::hour_of_day ? number : group.grain == TimeGrain::day_of_week ? text : date};
  }

 private:
  using enum Quantity::Kind;
  using Known = sql::Callback<std::optional<Quantity>(const sql::Expr&)>;

  static bool has_unit(const Quantity& quantity) {
    return quantity.kind == money || quantity.minor_units != 0 || (quantity.kind != count && !quantity.unit.empty());
  }

  static Quantity in_unit(const std::string& unit, int minor_units) {
    if (unit.size() == 3 && unit == upper(unit)) return {money, unit, minor_units};
    const std::string plural = plural_words(unit);
    if (std::ranges::contains(duration_units, plural)) return {duration, plural, minor_units};
    return {number, unit, minor_units};
  }

  static Quantity combined(Operator op, const Quantity& left, const Quantity& right) {
    const Quantity& richer = has_unit(left) || !has_unit(right) ? left : right;
    if (op == Operator::add || op == Operator::subtract) {
      if (left.kind == date || right.kind == date) return {};
      return richer.kind == number && !has_unit(richer) && right.is_numeric() ? right : richer;
    }
    if (op == Operator::divide && has_unit(right)) return {number, "", left.minor_units - right.minor_units};
    // A length of time that is multiplied is most often being put into another unit.
    const Quantity& kept = left.kind == money || right.kind != money ? richer : right;
    return {kept.kind == money ? money : number, kept.kind == money ? kept.unit : "",
            left.minor_units + right.minor_units};
  }

  // How many places a literal such as 100 or 100.0 moves the point.
  static int places_moved(const Value& value) {
    const std::string digits = to_decimal(value).value_or(Decimal{"0"}).trimmed().text;
    const bool is_power = digits.starts_with('1') && digits.find_first_not_of('0', 1) == std::string::npos;
    return is_power ? static_cast<int>(digits.size()) - 1 : 0;
  }

  [[nodiscard]] Quantity of(mart::ColumnId id) const {
    const mart::Column& column = mart_.column(id);
    if (column.type == Type::boolean) return {truth};
    if (is_time(column.type)) return {date};
    if (const auto* unit = std::get_if<std::string>(&column.unit)) return in_unit(*unit, column.minor_units);
    if (const auto* unit = std::get_if<mart::ColumnId>(&column.unit)) {
      const bool is_money = column.minor_units != 0 || lower(mart_.column(*unit).name).contains("curr");
      return {is_money ? money : number, "", column.minor_units};
    }
    return {is_number(column.type) ? number : column.type == Type::text ? text : unknown, "", column.minor_units};
  }

  Quantity of(const Derivation& how) {
    const auto of_part = [](const Derivation::DatePart& part) {
      return Quantity{part.part == Derivation::DatePart::Part::weekend ? truth : number};
    };
    const auto of_scalar = [&](const Derivation::Scalar& scalar) {
      const std::vector<Quantity> columns = column_quantities(*scalar.question, mart_);
      return columns.empty() ? Quantity() : columns.front();
    };
    return std::visit(
        Overloaded{[](const Derivation::Literal& literal) { return quantity_of(literal.value); },
                   [](Derivation::Today) { return Quantity{date}; },
                   [&](const Derivation::StartOf& start) { return of(Group{.grain = start.grain}); },
                   [](const Derivation::Elapsed& span) {
                     return Quantity{duration, std::string(duration_units.at(std::to_underlying(span.unit)))};
                   },
                   [&](const Derivation::Arithmetic& sum) { return combined(sum.op, of(sum.left), of(sum.right)); },
                   [&](const Derivation::Bucket& bucket) { return of(bucket.of); },
                   [&](const Derivation::Rounded& rounded) { return of(rounded.of); },
                   [&](const Derivation::FigureOf& own) { return of(*own.figure); }, of_part, of_scalar},
        how.kind);
  }

  Quantity of(const mart::Expression& whole) {
    return of(whole.root(), [&](const sql::Expr& expr) {
      const auto* reference = whole.reference(expr);
      return reference ? std::optional(of(reference->column)) : std::nullopt;
    });
  }

  Quantity of(const sql::Binary& binary, Known known) {
    using enum sql::BinaryOp;
    if (sql::is_comparison(binary.op)) return {truth};
    if (binary.op == concat) return {text};
    const Quantity left = of(*binary.left, known);
    const Quantity right = of(*binary.right, known);
    if (binary.op == multiply) return combined(Operator::multiply, left, right);
    if (binary.op != divide) return combined(Operator::add, left, right);
    Quantity quantity = combined(Operator::divide, left, right);
    const auto* literal = binary.right->as<sql::Literal>();
    const auto divisor = literal ? Decimal::parse(literal->text) : std::nullopt;
    if (divisor && places_moved(*divisor) <= quantity.minor_units) quantity.minor_units -= places_moved(*divisor);
    return quantity;
  }

  // Of SQL, only a unit is followed through calls and cases; anything else that they give is unknown.
  Quantity of(const sql::Expr& expr, Known known) {
    if (auto quantity = known(expr)) return *std::move(quantity);
    if (const auto* binary = expr.as<sql::Binary>()) return of(*binary, known);
    if (expr.as<sql::Logical>() || expr.as<sql::In>()) return {truth};
    std::vector<const sql::Expr*> parts;
    if (const auto* choice = expr.as<sql::Case>()) {
      for (const sql::When& when : choice->whens) parts.push_back(when.result);
      if (choice->otherwise) parts.push_back(choice->otherwise);
      const auto* first = parts.front()->as<sql::Literal>();
      if (first && first->kind == sql::Literal::Kind::string) return {text};
    } else if (const auto* call = expr.as<sql::Call>()) {
      if (call->function == "count") return {count};
      for (const sql::Argument& argument : call->arguments) parts.push_back(argument.value);
      for (const sql::OrderItem& item : call->within_group) parts.push_back(item.expr);
    } else if (expr.as<sql::Unary>() || expr.as<sql::Cast>()) {
      sql::for_each_child(expr, [&](const sql::Expr& child) { parts.push_back(&child); });
    }
    for (const sql::Expr* part : parts) {
      if (Quantity quantity = of(*part, known); has_unit(quantity)) return quantity;
    }
    return {};
  }

  Quantity of_metric(mart::MetricId id) {
    if (const auto known = metrics_.find(id); known != metrics_.end()) return known->second;
    const mart::Metric& metric = mart_.metrics[id];
    Quantity quantity;
    if (const auto* formula = std::get_if<mart::Formula>(&metric.definition)) {
      quantity = of(*formula->tree.expression, [&](const sql::Expr& expr) {
        const auto operand = std::ranges::find(formula->operands, &expr, [](const auto& entry) { return entry.first; });
        return operand == formula->operands.end() ? std::nullopt : std::optional(of_metric(operand->second));
      });
    } else {
      quantity = of(std::get<mart::Aggregation>(metric.definition).sql);
    }
    if (const auto* conversion = std::get_if<mart::Conversion>(&metric.over_time))
      quantity = conversion->rate ? Quantity{rate} : of_metric(conversion->metric);
    if (const auto* retention = std::get_if<mart::Retention>(&metric.over_time))
      quantity = {retention->counts() ? count : rate};
    if (metric.minor_units) quantity.minor_units = *metric.minor_units;
    if (!metric.unit.empty()) quantity = in_unit(metric.unit, quantity.minor_units);
    if (metric.format == mart::Format::percent) quantity = {rate};
    if (metric.format == mart::Format::money && quantity.kind != money) quantity = {money, "", quantity.minor_units};
    return metrics_[id] = quantity;
  }

  const mart::Mart& mart_;
  std::map<mart::MetricId, Quantity> metrics_;  // formulas that each use the next one twice would double the work
};

}  // namespace

Quantity quantity_of(const Value& value) {
  using enum Quantity::Kind;
  if (to_double(value)) return {number};
  if (std::holds_alternative<Date>(value) || std::holds_alternative<Timestamp>(value)) return {date};
  return {std::holds_alternative<bool>(value) ? truth : std::holds_alternative<std::string>(value) ? text : unknown};
}

Quantity quantity_of(const Field& field, const mart::Mart& mart) { return Quantities(mart).of(field); }
Quantity quantity_of(const Measure& measure, const mart::Mart& mart) { return Quantities(mart).of(measure); }

std::vector<Quantity> column_quantities(const BoundQuestion& question, const mart::Mart& mart) {
  Quantities quantities(mart);
  std::vector<Quantity> columns;
  for (const Term& term : question.columns) {
    columns.push_back(
        std::visit(Overloaded{[&](Term::OfGroup of) { return quantities.of(question.groups[of.index]); },
                              [&](Term::OfMeasure of) { return quantities.of(question.measures[of.index]); },
                              [&](const Field& field) { return quantities.of(field); }},
                   term.of));
  }
  if (!columns.empty()) return columns;
  for (const Group& group : question.groups) columns.push_back(quantities.of(group));
  for (const Measure& measure : question.measures) columns.push_back(quantities.of(measure));
  return columns;
}

bool comparable(const Quantity& one, const Quantity& other) {
  using enum Quantity::Kind;
  if (one.kind > other.kind) return comparable(other, one);
  if (one.kind == unknown) return true;
  if (one.kind == text) return other.kind == text || other.kind == date;  // SQLite keeps dates as text
  if (one.kind == truth) return other.kind == truth || other.kind == number;
  if (one.kind == date) return other.kind == date;
  const auto is_plain = [](const Quantity& quantity) {
    return quantity.kind == number && quantity.unit.empty() && quantity.minor_units == 0;
  };
  if (is_plain(one) || is_plain(other)) return true;
  if (one.kind == count || other.kind == count)
    return one.kind == other.kind || (one.kind == number && one.minor_units == 0);
  const bool same_unit = one.unit.empty() || other.unit.empty() || iequals(one.unit, other.unit);
  return (one.kind == other.kind || (one.kind == number && one.unit.empty())) && same_unit &&
         one.minor_units == other.minor_units;
}

std::string in_words(const Quantity& quantity) {
  using enum Quantity::Kind;
  const std::string scale = quantity.minor_units > 0 ? "minor units" : "";
  const std::string unit = cat(scale, scale.empty() || quantity.unit.empty() ? "" : " of ", quantity.unit);
  const std::string in_unit = unit.empty() ? "" : " in " + unit;
  switch (quantity.kind) {
    case unknown: return "a value";
    case text: return "text";
    case truth: return "yes or no";
    case date: return "a date";
    case number: return "a number" + in_unit;
    case money: return "money" + in_unit;
    case count: return unit.empty() ? "a count" : "a count of " + unit;
    case duration: return "a length of time" + in_unit;
    case rate: return "a fraction";
  }
  std::unreachable();
}

std::string with_commas(const Decimal& number) {
  std::string text = number.text;
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  for (std::size_t at = std::min(text.find('.'), text.size()); at > first + 3; at -= 3) text.insert(at - 3, ",");
  return text;
}

std::string money_text(const Decimal& amount, std::string_view unit) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> signs{
      {{"USD", "$"}, {"EUR", "€"}, {"GBP", "£"}, {"JPY", "¥"}}};
  const std::string digits = with_commas(amount);
  const auto* sign = std::ranges::find(signs, unit, &std::pair<std::string_view, std::string_view>::first);
  if (sign == signs.end()) return unit.empty() ? digits : cat(digits, ' ', unit);
  return digits.starts_with('-') ? cat('-', sign->second, digits.substr(1)) : cat(sign->second, digits);
}

}  // namespace martlet::query
