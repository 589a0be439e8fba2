// Follows units through aggregates and formulas, and finds what fixes them.
#include "metrics/plan/units.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/currency.h"
#include "metrics/lower/subquestions.h"
#include "metrics/plan/amounts.h"
#include "metrics/time/entity_figures.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/walk.h"

namespace martlet::metrics {
namespace {

using Fixed = std::vector<std::pair<Field, Value>>;  // the value is null where it is not known here
using Op = Measure::Arithmetic::Op;

// ---- What fixes a unit ----

void add_fixed(const mart::Expression& where, Fixed& fixed) {
  const auto add = [&](const sql::Expr& column, const sql::Expr& value) {
    const auto* reference = where.reference(column);
    const auto* literal = value.as<sql::Literal>();
    if (!reference || (!literal && !value.as<sql::Parameter>())) return;
    fixed.emplace_back(Field{reference->column}, literal ? Value(std::string(literal->text)) : Value());
  };
  for (const sql::Expr* part : sql::conjuncts(&where.root())) {
    if (const auto* in = part->as<sql::In>(); in && !in->negated && in->list.size() == 1)
      add(*in->operand, *in->list[0]);
    if (const auto* binary = part->as<sql::Binary>(); binary && binary->op == sql::BinaryOp::equal) {
      add(*binary->left, *binary->right);
      add(*binary->right, *binary->left);
    }
  }
}

// A caller's tenant and row filters narrow the rows as a question's filters do.
void add_fixed(const policy::Policy& policy, Fixed& fixed) {
  const std::vector<mart::Table>& tables = policy.mart().tables;
  for (mart::TableId id = 0; id < tables.size() && policy.caller().tenant; ++id) {
    if (tables[id].tenancy.kind != mart::Tenancy::Kind::column || policy.scope(id).where.empty()) continue;
    fixed.emplace_back(Field{mart::ColumnId{id, tables[id].tenancy.column}}, Value());
  }
  if (!policy.role()) return;
  for (const mart::RowRule& rule : policy.role()->rows) {
    if (const auto* where = std::get_if<mart::Expression>(&rule.rule)) add_fixed(*where, fixed);
  }
}

bool holds_unit(mart::TableId table, mart::ColumnId unit, const mart::Mart& mart) {
  return leads_to(table, unit.table, mart) || counterpart({unit}, table, mart);
}

// The unit's own column, one of the same name on a table above, or what picks one row of a table that has it.
std::optional<Value> fixed_unit(const mart::Mart& mart, mart::TableId table, mart::ColumnId unit, const Fixed& fixed) {
  const auto& listed = mart.column(unit).values;
  std::optional<Value> found = listed.size() == 1 ? std::optional<Value>(listed.front().text) : std::nullopt;
  for (const auto& [asked, value] : fixed) {
    const Field field = as_seen_from(table, asked, mart);
    const mart::TableId holder = table_of(field, mart);
    // A named join leads to another row than the amount's own.
    if (!leads_to(table, holder, mart) || (field.via && !mart.joins[*field.via].name.empty())) continue;
    const auto column = column_of(field, mart);
    if (column && same_unit(*column, unit, mart) && !is_null(value)) return value;
    const bool is_label = column && column == column_of({Field::Entity{holder}}, mart) && !is_null(value);
    const auto anchor = is_label ? Anchor{holder} : anchor_of(field, mart);
    if ((column && same_unit(*column, unit, mart)) || (anchor && holds_unit(anchor->table, unit, mart)))
      found = Value();
  }
  return found;
}

Fixed fixed_for(const Job& job, const Plan& plan, const Figure& figure, const std::vector<std::size_t>& by) {
  Fixed fixed;
  if (const auto& filter = job.mart.tables[figure.table].filter) add_fixed(*filter, fixed);
  // Naming the column lifts the table's filter.
  std::erase_if(fixed, [&](const auto& entry) {
    const auto names_it = [&](const Filter& filter) {
      return std::ranges::contains(fields_of(filter, job.mart), entry.first);
    };
    return std::ranges::any_of(figure.filters, names_it) ||
           std::ranges::contains(plan.lifting, entry.first, &Group::field);
  });
  if (figure.metric && figure.metric->where) add_fixed(*figure.metric->where, fixed);
  fixed.insert_range(fixed.begin(), fixed_by(figure.filters, job.mart));
  add_fixed(job.policy, fixed);
  for (const std::size_t index : by) {
    const Group& group = plan.groups[index].group;
    if (group.field && !group.grain) fixed.emplace_back(*group.field, Value());
  }
  return fixed;
}

// ---- The unit of a result ----

bool is_currency_code(const std::string& unit) { return unit.size() == 3 && unit == upper(unit); }

Quantity stored_quantity(mart::ColumnId id, const mart::Mart& mart) {
  const mart::Column& column = mart.column(id);
  Quantity quantity{.minor_units = column.minor_units};
  if (const auto* unit = std::get_if<std::string>(&column.unit)) quantity.unit = *unit;
  if (const auto* unit = std::get_if<mart::ColumnId>(&column.unit)) quantity.unit_column = *unit;
  const bool currency_column = quantity.unit_column && lower(mart.column(*quantity.unit_column).name).contains("curr");
  if (is_currency_code(quantity.unit) || currency_column || (quantity.unit_column && quantity.minor_units != 0))
    quantity.format = mart::Format::money;
  return quantity;
}

bool are_different_currencies(const Quantity& left, const Quantity& right) {
  return left.format == mart::Format::money && right.format == mart::Format::money && !left.unit.empty() &&
         !right.unit.empty() && left.unit != right.unit;
}

Quantity converted_quantity(const Job& job, mart::ColumnId id) {
  if (!converted_from(job, id)) return stored_quantity(id, job.mart);
  return {job.mart.exchange_rates->to, {}, job.mart.column(id).minor_units, mart::Format::money};
}

Quantity combined(Job& job, Op op, const Quantity& left, const Quantity& right) {
  const bool both = left.has_unit() && right.has_unit();
  const bool alike =
      left.minor_units == right.minor_units && (left.unit == right.unit || left.unit.empty() || right.unit.empty());
  if (both && !alike && (op == Op::add || op == Op::subtract || op == Op::growth)) {
    job.refuse("amounts in different units cannot be added or subtracted");
  }
  if (op == Op::divide && are_different_currencies(left, right))
    job.refuse(cat("an amount in ", left.unit, " cannot be compared with one in ", right.unit));
  if (op == Op::growth) return {.format = mart::Format::percent};
  if (op == Op::divide && right.has_unit()) return {.minor_units = left.minor_units - right.minor_units};
  if (op == Op::multiply && both) {
    Quantity product = left.format == mart::Format::money ? left : right;
    product.minor_units = left.minor_units + right.minor_units;
    return product;
  }
  return left.has_unit() || !right.has_unit() ? left : right;
}

// How many places a literal such as 100 or 100.0 moves the point.
int places_of(const sql::Expr& expr) {
  const auto* literal = expr.as<sql::Literal>();
  const auto number = literal ? Decimal::parse(literal->text) : std::nullopt;
  const std::string digits = number ? number->trimmed().text : "";
  return digits.starts_with('1') && digits.find_first_not_of('0', 1) == std::string::npos
             ? static_cast<int>(digits.size()) - 1
             : 0;
}

using Known = sql::Callback<std::optional<Quantity>(const sql::Expr&)>;

Quantity written_quantity(Job& job, const sql::Expr& expr, Known known) {
  if (auto quantity = known(expr)) return *std::move(quantity);
  const auto of = [&](const sql::Expr* part) { return written_quantity(job, *part, known); };
  std::vector<const sql::Expr*> parts;
  if (const auto* binary = expr.as<sql::Binary>()) {
    if (binary->op == sql::BinaryOp::multiply) return combined(job, Op::multiply, of(binary->left), of(binary->right));
    if (binary->op == sql::BinaryOp::divide) {
      Quantity quantity = combined(job, Op::divide, of(binary->left), of(binary->right));
      if (const int places = places_of(*binary->right); places <= quantity.minor_units) quantity.minor_units -= places;
      return quantity;
    }
    if (!sql::is_comparison(binary->op)) parts = {binary->left, binary->right};
  } else if (const auto* choice = expr.as<sql::Case>()) {
    for (const sql::When& when : choice->whens) parts.push_back(when.result);
    if (choice->otherwise) parts.push_back(choice->otherwise);
  } else if (const auto* call = expr.as<sql::Call>()) {
    for (const sql::Argument& argument : call->arguments) parts.push_back(argument.value);
    for (const sql::OrderItem& item : call->within_group) parts.push_back(item.expr);
  } else if (expr.as<sql::Unary>() || expr.as<sql::Cast>()) {
    sql::for_each_child(expr, [&](const sql::Expr& child) { parts.push_back(&child); });
  }
  Quantity first;
  for (const sql::Expr* part : parts) {
    if (Quantity quantity = of(part); !first.has_unit()) first = std::move(quantity);
  }
  return first;
}

Quantity row_quantity(Job& job, const mart::Expression& whole, const sql::Expr& part) {
  return written_quantity(job, part, [&](const sql::Expr& expr) -> std::optional<Quantity> {
    const auto* reference = whole.reference(expr);
    if (!reference) return std::nullopt;
    return std::ranges::contains(converted_in(job, whole, part), &expr) ? converted_quantity(job, reference->column)
                                                                        : stored_quantity(reference->column, job.mart);
  });
}

Op op_of(Operator op) {
  switch (op) {
    case Operator::add: return Op::add;
    case Operator::subtract: return Op::subtract;
    case Operator::multiply: return Op::multiply;
    case Operator::divide: return Op::divide;
  }
  std::unreachable();
}

Quantity derived_quantity(Job& job, const Derivation& how) {
  return std::visit(
      Overloaded{[&](const Derivation::Arithmetic& sum) {
                   return combined(job, op_of(sum.op), field_quantity(job, sum.left), field_quantity(job, sum.right));
                 },
                 [&](const Derivation::Bucket& bucket) { return field_quantity(job, bucket.of); },
                 [&](const Derivation::Rounded& rounded) { return field_quantity(job, rounded.of); },
                 [&](const Derivation::Scalar& scalar) { return scalar_of(job, scalar).outputs.front().quantity; },
                 [&](const Derivation::FigureOf& figure) { return figures_of(job, figure).outputs.back().quantity; },
                 [](const Derivation::Literal&) { return Quantity{}; }, [](Derivation::Today) { return Quantity{}; },
                 [](const Derivation::DatePart&) { return Quantity{}; },
                 [](const Derivation::StartOf&) { return Quantity{}; },
                 [](const Derivation::Elapsed&) { return Quantity{}; }},
      how.kind);
}

// `within` are the groups that stay apart, once everything around the figure has been added up.
class Units {
 public:
  Units(Job& job, const Plan& plan, std::vector<std::size_t> within, std::string_view verb = "combined")
      : job_(job), plan_(plan), within_(std::move(within)), verb_(verb) {}

  Quantity of(const Calculation& calculation) {
    const std::vector<Calculation>& operands = calculation.operands;
    const auto of_share = [&](const Calculation::Share& share) {
      std::vector<std::size_t> apart = within_;
      std::erase_if(apart, [&](std::size_t group) { return !std::ranges::contains(share.within, group); });
      Units(job_, plan_, std::move(apart)).of(operands.front());
      return Quantity{.format = mart::Format::percent};
    };
    return std::visit(
        Overloaded{
            [&](Calculation::Read read) { return of(plan_.figures[read.figure]); },
            [&](const Calculation::Written& written) { return of(written, operands); },
            [&](Op op) { return of(op, operands[0], operands[1]); }, of_share,
            [&](Calculation::Running) { return of(operands.front()); },
            [&](Calculation::Rounded) { return of(operands.front()); },
            [&](const Calculation::Constant& constant) { return field_quantity(job_, constant.field); },
            [&](const Calculation::Rank& rank) {
              of_share(
                  {rank.within});  // amounts that are ranked together must have one unit, as those in one total must
              return Quantity{};
            },
            [&](Calculation::TimesHundred) {
              of(operands.front());
              return Quantity{.format = mart::Format::number};
            }},
        calculation.kind);
  }

 private:
  void check_operands(Op op, const Quantity& left, const Quantity& right) {
    if (op != Op::multiply && (op != Op::divide || (is_money(left, job_.mart) && is_money(right, job_.mart))))
      require_one_unit(job_, left, right, "combined");
  }

  Quantity of(Op op, const Calculation& left, const Calculation& right) {
    const Quantity first = of(left);
    const Quantity second = of(right);
    check_operands(op, first, second);
    return combined(job_, op, first, second);
  }

  // The same for the sums and quotients in a formula.
  void check_formula(const sql::Expr& root, Known known) {
    sql::walk(root, [&](const sql::Expr& expr) {
      const auto* binary = expr.as<sql::Binary>();
      const bool adds = binary && (binary->op == sql::BinaryOp::add || binary->op == sql::BinaryOp::subtract);
      if (adds || (binary && binary->op == sql::BinaryOp::divide))
        check_operands(adds ? Op::add : Op::divide, written_quantity(job_, *binary->left, known),
                       written_quantity(job_, *binary->right, known));
      return true;
    });
  }

  Quantity of(const Calculation::Written& written, const std::vector<Calculation>& operands) {
    std::vector<Quantity> quantities;
    for (const Calculation& operand : operands) quantities.push_back(of(operand));
    const auto known = [&](const sql::Expr& expr) -> std::optional<Quantity> {
      const auto place = std::ranges::find(written.places, &expr);
      return place == written.places.end() ? std::nullopt : std::optional(quantities[place - written.places.begin()]);
    };
    if (operands.size() > 1) check_formula(*written.root, known);
    Quantity quantity = written_quantity(job_, *written.root, known);
    const bool converted = job_.converts && quantity.unit == job_.mart.exchange_rates->to;
    if (written.metric && !written.metric->unit.empty() && !(converted && is_currency_code(written.metric->unit))) {
      const bool is_money = is_currency_code(written.metric->unit);
      quantity = {
          written.metric->unit, {}, quantity.minor_units, is_money ? mart::Format::money : mart::Format::unspecified};
    }
    if (written.metric) quantity.minor_units = written.metric->minor_units.value_or(quantity.minor_units);
    if (written.format != mart::Format::unspecified) quantity.format = written.format;
    return quantity;
  }

  Quantity of(const Figure& figure) {
    if (figure.following) return figure.following->quantity;
    if (figure.inner) return of_inner(figure);
    if (figure.counts()) return {};
    if (!figure.rate_of.empty()) return {.format = mart::Format::percent};
    Quantity quantity;
    if (figure.call) quantity = row_quantity(job_, figure.metric->sql, *figure.call);
    if (figure.field) quantity = field_quantity(job_, *figure.field);
    std::vector<const mart::ColumnId*> units;
    for (const mart::ColumnId amount : amounts_in(figure, job_.mart))
      units.push_back(std::get_if<mart::ColumnId>(&job_.mart.column(amount).unit));
    // Each row's own figure is in one unit, but the rows may differ.
    const std::optional<mart::ColumnId> own = quantity.unit.empty() ? quantity.unit_column : std::nullopt;
    if (own) units.push_back(&*own);
    for (const mart::ColumnId* unit : units) {
      if (!unit) continue;
      if (figure.metric && converts_itself(figure.metric->sql, *unit, job_.mart)) {
        quantity.unit_column.reset();
      } else if (const auto value = unit_fixed_in(job_, plan_, figure, within_, *unit)) {
        if (quantity.unit_column == *unit && !is_null(*value)) quantity.unit = to_text(*value);
      } else {
        lack_unit(job_, *unit, verb_);
      }
    }
    return figure.paired_with ? Quantity{} : quantity;
  }

  Quantity of_inner(const Figure& figure) {
    const Plan& inner = *figure.inner;
    for (const Calculation& calculation : inner.calculations) quantity_of(job_, inner, calculation);
    check_threshold_units(job_, inner);
    if (figure.counts()) return {};
    std::vector<std::size_t> apart;
    for (std::size_t i = 0; i < figure.by.size(); ++i) {
      if (std::ranges::contains(within_, figure.by[i])) apart.push_back(i);
    }
    return Units(job_, inner, std::move(apart)).of(inner.calculations.front());
  }

  Job& job_;
  const Plan& plan_;
  std::vector<std::size_t> within_;
  std::string_view verb_;  // for what cannot be done with amounts of several units
};

}  // namespace

std::optional<Value> unit_fixed_in(const Job& job, const Plan& plan, const Figure& figure,
                                   const std::vector<std::size_t>& by, mart::ColumnId unit) {
  return fixed_unit(job.mart, figure.table, unit, fixed_for(job, plan, figure, by));
}

void lack_unit(Job& job, mart::ColumnId unit, std::string_view verb) {
  if (job.converts && has_rates(unit, job.mart)) return;
  job.obstruct({Obstacle::Kind::missing_unit,
                cat("amounts of more than one ", plain_words(job.mart.column(unit).name), " cannot be ", verb), unit});
}

void require_one_unit(Job& job, const Quantity& left, const Quantity& right, std::string_view verb) {
  const auto varying = [](const Quantity& one) { return one.unit.empty() ? one.unit_column : std::nullopt; };
  if (varying(left) && varying(right) && same_unit(*left.unit_column, *right.unit_column, job.mart)) return;
  if (varying(left) && (right.unit_column || !right.unit.empty())) lack_unit(job, *left.unit_column, verb);
  if (varying(right) && (left.unit_column || !left.unit.empty())) lack_unit(job, *right.unit_column, verb);
}

bool is_money(const Quantity& quantity, const mart::Mart& mart) {
  if (quantity.format == mart::Format::money) return true;
  if (!quantity.unit_column) return false;
  const std::vector<std::string> words = name_words(mart.column(*quantity.unit_column).name);
  return std::ranges::contains(words, "cur") || std::ranges::contains(words, "ccy");
}

Quantity field_quantity(Job& job, const Field& field) {
  if (const auto column = column_of(field, job.mart)) return converted_quantity(job, *column);
  if (const auto* worked_out = std::get_if<Field::Derived>(&field.target))
    return derived_quantity(job, *worked_out->how);
  const auto* computed = std::get_if<Field::Computed>(&field.target);
  if (!computed) return {};
  const mart::Expression& written = job.mart.dimensions[computed->dimension].sql;
  return row_quantity(job, written, written.root());
}

int stored_places(Job& job, int places, const Quantity& quantity) {
  constexpr int most = 18;
  if (places < -most || places > most) job.refuse(cat("a number can be rounded to at most ", most, " places"));
  return std::clamp(places, -most, most) - quantity.minor_units;
}

Quantity quantity_of(Job& job, const Plan& plan, const Calculation& calculation) {
  return Units(job, plan, first_indexes(plan.groups.size())).of(calculation);
}

void check_ranking_units(Job& job, const Plan& plan, const BoundQuestion& question) {
  if (job.obstructed()) return;
  std::vector<std::size_t> apart = question.limit ? question.limit_per : std::vector<std::size_t>{};
  for (const Order& order : question.order) {
    if (const auto* group = std::get_if<Term::OfGroup>(&order.term.of)) apart.push_back(group->index);
    const auto* measure = std::get_if<Term::OfMeasure>(&order.term.of);
    if (!measure) continue;
    // A ratio of two amounts has no unit, and may be ranked.
    const Calculation& calculation = plan.calculations[measure->index];
    if (quantity_of(job, plan, calculation).unit_column) Units(job, plan, apart, "ranked together").of(calculation);
    break;  // the rest only settle ties
  }
}

void check_threshold_units(Job& job, const Plan& plan) {
  if (job.obstructed()) return;
  for (const Plan::Limit& limit : plan.thresholds) {
    const Calculation& tested = plan.calculations[limit.left];
    const Quantity left = quantity_of(job, plan, tested);
    const auto* other = std::get_if<std::size_t>(&limit.right);
    const auto* constant = other ? std::get_if<Calculation::Constant>(&plan.calculations[*other].kind) : nullptr;
    const auto* written = constant ? derived_as<Derivation::Literal>(constant->field) : nullptr;
    const Value* value = written ? &written->value : std::get_if<Value>(&limit.right);
    // One bound for all the groups needs one unit for them all. Zero is the same in any.
    if (left.unit_column && (value ? to_double(*value).value_or(0) != 0 : constant != nullptr))
      Units(job, plan, {}, "compared with one amount").of(tested);
    if (!other) continue;
    const Quantity right = quantity_of(job, plan, plan.calculations[*other]);
    require_one_unit(job, left, right, "compared");
    combined(job, Op::divide, left, right);
  }
}

void check_sort_unit(Job& job, mart::TableId table, const Field& field, const BoundQuestion& listing) {
  const Quantity quantity = field_quantity(job, field);
  const auto unit = quantity.unit_column;
  if (!unit || !quantity.unit.empty()) return;
  Fixed fixed = fixed_for(job, {}, {.table = table, .filters = listing.filters}, {});
  for (const Field& parent : listing.rows_per) fixed.emplace_back(parent, Value());
  if (!fixed_unit(job.mart, table, *unit, fixed)) lack_unit(job, *unit, "ranked together");
}

Quantity quantity_of(Job& job, const Plan& plan, const Calculation& calculation, std::vector<std::size_t> apart) {
  return Units(job, plan, std::move(apart)).of(calculation);
}

Quantity quantity_of(Job& job, mart::TableId table, const Field& field, const std::vector<Filter>& filters) {
  const auto column = column_of(field, job.mart);
  Quantity quantity = column ? stored_quantity(*column, job.mart) : field_quantity(job, field);
  if (!quantity.unit_column) return quantity;
  const auto value = fixed_unit(job.mart, table, *quantity.unit_column, fixed_by(filters, job.mart));
  if (value && !is_null(*value)) quantity.unit = to_text(*value);
  return quantity;
}

Fixed fixed_by(const std::vector<Filter>& filters, const mart::Mart& mart) {
  Fixed fixed;
  for (const Filter& filter : filters) {
    if (filter.negated) continue;
    const auto* one_of = std::get_if<Filter::OneOf>(&filter.test);
    const auto* compare = std::get_if<Filter::Compare>(&filter.test);
    const auto* value = compare && compare->op == Comparison::equal ? std::get_if<Value>(&compare->other) : nullptr;
    if (one_of && one_of->values.size() == 1) fixed.emplace_back(one_of->field, one_of->values.front());
    if (value) fixed.emplace_back(compare->field, *value);
    if (const auto* all = std::get_if<Filter::AllOf>(&filter.test)) fixed.append_range(fixed_by(all->filters, mart));
    if (const auto* in = std::get_if<Filter::InSegment>(&filter.test))
      add_fixed(mart.segments[in->segment].where, fixed);
  }
  return fixed;
}

ResultColumn result_column(std::string name, const Quantity& quantity, const std::vector<std::optional<Field>>& shown,
                           const mart::Mart& mart) {
  ResultColumn column{
      .name = std::move(name), .format = quantity.format, .minor_units = quantity.minor_units, .unit = quantity.unit};
  for (std::size_t i = 0; i < shown.size() && quantity.unit_column && quantity.unit.empty(); ++i) {
    const auto other = shown[i] ? column_of(*shown[i], mart) : std::nullopt;
    if (other && same_unit(*other, *quantity.unit_column, mart)) column.unit_column = i;
  }
  return column;
}

}  // namespace martlet::metrics
