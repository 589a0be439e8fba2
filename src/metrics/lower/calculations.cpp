// Writes formulas, ratios, shares and running totals.
#include "metrics/lower/calculations.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/text/formulas.h"
#include "metrics/text/spelling.h"
#include "sql/printer.h"

namespace martlet::metrics {
namespace {

// As a divisor, null does as well as zero, and reads better.
Sql divisor(const Calculation& calculation, const Operands& operands) {
  const auto figure = only_figure(calculation);
  return figure ? operands.figures[*figure] : calculated(calculation, operands);
}

// Prints an expression of the mart file's with operands in their places, and with true division.
class Substitution : public sql::Rewriter {
 public:
  Substitution(const Calculation& calculation, const Operands& operands)
      : calculation_(calculation), written_(std::get<Calculation::Written>(calculation.kind)), operands_(operands) {}

  Sql of(const sql::Expr& expr) {
    if (const Calculation* operand = operand_at(expr)) return calculated(*operand, operands_);
    return {sql::print(expr, operands_.dialect, this), precedence_of(expr)};
  }

  bool expression(const sql::Expr& expr, sql::Printer& printer) override {
    if (operand_at(expr)) {
      printer.write(of(expr).at(expr.parenthesized ? Precedence::disjunction : Precedence::atom));
      return true;
    }
    const auto* binary = expr.as<sql::Binary>();
    if (!binary || binary->op != sql::BinaryOp::divide) return false;
    const Calculation* below = operand_at(*binary->right);
    printer.write(
        quotient(of(*binary->left), below ? divisor(*below, operands_) : of(*binary->right), operands_.dialect).text);
    return true;
  }

 private:
  [[nodiscard]] const Calculation* operand_at(const sql::Expr& expr) const {
    const auto place = std::ranges::find(written_.places, &expr);
    return place == written_.places.end() ? nullptr : &calculation_.operands[place - written_.places.begin()];
  }

  const Calculation& calculation_;
  const Calculation::Written& written_;
  const Operands& operands_;
};

Sql arithmetic(Measure::Arithmetic::Op op, const std::vector<Calculation>& sides, const Operands& operands) {
  const Sql left = calculated(sides[0], operands);
  const Sql right = calculated(sides[1], operands);
  const auto by = [&](Operator plain) {
    Sql result = operated(plain, left, right, operands.dialect);
    result.type = Type::unknown;
    return result;
  };
  using enum Measure::Arithmetic::Op;
  switch (op) {
    case add: return by(Operator::add);
    case subtract: return by(Operator::subtract);
    case multiply: return by(Operator::multiply);
    case divide: return quotient(left, divisor(sides[1], operands), operands.dialect);
    case growth: return quotient(by(Operator::subtract), divisor(sides[1], operands), operands.dialect);
  }
  std::unreachable();
}

Sql summed_over(const Sql& value, const std::vector<Sql>& partition, const std::vector<std::string>& order) {
  return {over(cat("sum(", value.text, ')'), partition, order).text, Precedence::atom, value.type, value.nullable};
}

// A group with no figure has no place, and nor has the null group, which is not one of the things ranked.
Sql ranked(const Calculation::Rank& rank, Sql value, const Operands& operands) {
  std::vector<Sql> named;
  for (std::size_t group = 0; group < operands.groups.size(); ++group) {
    const Sql& shown = operands.groups[group][operands.plan.groups[group].shown()];
    if (shown.nullable && !std::ranges::contains(rank.within, group)) named.push_back(null_test(shown, false));
  }
  if (!named.empty()) value = only_where(all_of(named), value);
  const Sql place = over("rank()", keys_of(operands.plan, operands.groups, rank.within),
                         {ordering(value, !rank.ascending, operands.dialect)});
  return value.nullable ? only_where(null_test(value, false), place) : place;
}

bool is_window(const Calculation& calculation) {
  return std::holds_alternative<Calculation::Running>(calculation.kind) ||
         std::holds_alternative<Calculation::Rank>(calculation.kind) ||
         (std::holds_alternative<Calculation::Share>(calculation.kind) && calculation.operands.size() == 1);
}

// Gives whether the calculation has a window that is not ready.
bool find_inner_windows(const Calculation& calculation, bool beneath, const Ready& ready,
                        std::vector<const Calculation*>& found) {
  if (std::ranges::contains(ready, &calculation, &Ready::value_type::first)) return false;
  bool has_one = false;
  for (const Calculation& operand : calculation.operands)
    has_one |= find_inner_windows(operand, beneath || is_window(calculation), ready, found);
  if (is_window(calculation) && beneath && !has_one) found.push_back(&calculation);
  return has_one || is_window(calculation);
}

}  // namespace

Sql calculated(const Calculation& calculation, const Operands& operands) {
  if (const auto known = std::ranges::find(operands.ready, &calculation, &Ready::value_type::first);
      known != operands.ready.end())
    return known->second;
  const std::vector<Calculation>& parts = calculation.operands;
  const auto of_read = [&](Calculation::Read read) {
    const Sql& value = operands.figures[read.figure];
    const Figure& figure = operands.plan.figures[read.figure];
    return figure.zero_if_empty() && !figure.unknown_if_empty ? zero_for_null(value) : value;
  };
  const auto of_share = [&](const Calculation::Share& share) {
    const Sql total = parts.size() == 2 ? divisor(parts[1], operands)
                                        : summed_over(divisor(parts[0], operands),
                                                      keys_of(operands.plan, operands.groups, share.within), {});
    return quotient(calculated(parts[0], operands), total, operands.dialect);
  };
  const auto of_running = [&](Calculation::Running running) {
    std::vector<std::size_t> others = first_indexes(operands.groups.size());
    std::erase(others, running.along);
    return summed_over(calculated(parts[0], operands), keys_of(operands.plan, operands.groups, others),
                       {ordering(operands.groups[running.along].front(), false, operands.dialect)});
  };
  const auto of_percent = [&](Calculation::TimesHundred) {
    const Sql fraction = calculated(parts[0], operands);
    return Sql{"100 * " + fraction.at(Precedence::product), Precedence::product, fraction.type, fraction.nullable};
  };
  return std::visit(
      Overloaded{
          of_read, of_share, of_running, of_percent,
          [](const Calculation::Constant& constant) { return constant.value; },
          [&](Calculation::Rounded kind) {
            return rounded(calculated(parts[0], operands), kind.places, operands.dialect);
          },
          [&](const Calculation::Rank& rank) { return ranked(rank, calculated(parts[0], operands), operands); },
          [&](const Calculation::Written& written) { return Substitution(calculation, operands).of(*written.root); },
          [&](Measure::Arithmetic::Op op) { return arithmetic(op, parts, operands); }},
      calculation.kind);
}

std::optional<std::size_t> only_figure(const Calculation& calculation) {
  const auto* written = std::get_if<Calculation::Written>(&calculation.kind);
  if (written && written->places == std::vector{written->root}) return only_figure(calculation.operands.front());
  const auto* read = std::get_if<Calculation::Read>(&calculation.kind);
  return read ? std::optional(read->figure) : std::nullopt;
}

bool uses_window(const Calculation& calculation) {
  return is_window(calculation) || std::ranges::any_of(calculation.operands, uses_window);
}

std::vector<const Calculation*> inner_windows(const Plan& plan, const Ready& ready) {
  std::vector<const Calculation*> found;
  for (const Calculation& calculation : plan.calculations) find_inner_windows(calculation, false, ready, found);
  return found;
}

std::vector<Sql> keys_of(const Plan& plan, const std::vector<std::vector<Sql>>& groups,
                         const std::vector<std::size_t>& which) {
  std::vector<Sql> keys;
  for (const std::size_t group : which) {
    keys.insert(keys.end(), groups[group].begin(), groups[group].begin() + plan.groups[group].key_count);
  }
  return keys;
}

}  // namespace martlet::metrics
