// Finds the amounts in a figure, and says how it may be added up.
#include "metrics/plan/amounts.h"

#include <algorithm>

#include "base/text.h"
#include "metrics/time/stocks.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/walk.h"

namespace martlet::metrics {
namespace {

void add_references(const mart::Expression& whole, const sql::Expr& expr,
                    std::vector<const mart::Expression::Reference*>& found) {
  const auto add = [&](const sql::Expr& child) { add_references(whole, child, found); };
  const auto* binary = expr.as<sql::Binary>();
  if (const auto* reference = whole.reference(expr)) {
    found.push_back(reference);
  } else if (const auto* choice = expr.as<sql::Case>()) {
    for (const sql::When& when : choice->whens) add(*when.result);
    if (choice->otherwise) add(*choice->otherwise);
  } else if (const auto* call = expr.as<sql::Call>()) {
    for (const sql::Argument& argument : call->arguments) add(*argument.value);
    for (const sql::OrderItem& item : call->within_group) add(*item.expr);
  } else if ((binary && !sql::is_comparison(binary->op)) || expr.as<sql::Unary>() || expr.as<sql::Cast>()) {
    sql::for_each_child(expr, add);
  }
}

void add_amounts(const mart::Expression& whole, const sql::Expr& expr, std::vector<mart::ColumnId>& found) {
  for (const mart::Expression::Reference* reference : amounts_of(whole, expr)) found.push_back(reference->column);
}

void add_amounts(const Field& field, const mart::Mart& mart, std::vector<mart::ColumnId>& found) {
  if (const auto* column = std::get_if<mart::ColumnId>(&field.target)) found.push_back(*column);
  if (const auto* computed = std::get_if<Field::Computed>(&field.target)) {
    const mart::Expression& written = mart.dimensions[computed->dimension].sql;
    add_amounts(written, written.root(), found);
  }
  for (const Field& operand : operands_of(field)) add_amounts(operand, mart, found);
}

// Whether each group holds one thing's rows on its several dates.
bool one_series_each(const Figure& figure, const std::vector<Group>& groups, const mart::Mart& mart) {
  const mart::Table& table = mart.tables[figure.table];
  const auto fixed = [&](std::size_t index) {
    const mart::ColumnId column{figure.table, index};
    const auto join = join_from(column, mart);
    return column == table.time || std::ranges::any_of(groups, [&](const Group& group) {
             if (!group.field || group.grain) return false;
             const auto anchor = anchor_of(*group.field, mart);
             return group.field == Field{column} || (join && anchor && anchor->table == mart.joins[*join].to);
           });
  };
  return !key_of(table).empty() && std::ranges::all_of(key_of(table), fixed);
}

// An average of levels might be across things on one date, or across dates, and those differ.
mart::Stock averaged_stock(Job& job, const Plan& plan, const Figure& figure, mart::Stock stock) {
  if (figure.metric) return mart::Stock::none;  // the mart's own definition says which
  const std::vector<Group> groups = plan.groups_of(figure);
  const auto temporal = [&](const Field& field) { return follows_time(field, figure.table, job.mart); };
  const auto in_filter = [&](const Filter& filter) {
    return std::ranges::any_of(fields_of(filter, job.mart), temporal);
  };
  const auto in_group = [&](const Group& group) { return group.field && temporal(*group.field); };
  if (one_series_each(figure, groups, job.mart)) return mart::Stock::none;
  const bool dated = std::ranges::any_of(figure.filters, in_filter) || std::ranges::any_of(groups, in_group);
  if (dated && !on_one_date(figure.table, figure.filters, groups, job.mart)) {
    job.refuse(cat("the ", plain_words(figure.name),
                   " over several dates could mean several things: ask for one date, ",
                   "or for the average of the daily totals"));
  }
  return stock;
}

bool is_level_across(Job& job, const Plan& plan, const Figure& figure, const std::vector<std::size_t>& within) {
  if (figure.inner || (!in_force_test(figure) && stock_of(job, plan, figure) == mart::Stock::none)) return false;
  const std::vector<Group> groups = plan.groups_of(figure);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!groups[i].field || std::ranges::contains(within, figure.by[i])) continue;
    if (follows_time(*groups[i].field, figure.table, job.mart) || groups[i].field == Field{Field::Entity{figure.table}})
      return true;
  }
  return false;
}

Adding adding_of(Job& job, const Plan& plan, const Figure& figure, const std::vector<std::size_t>& within) {
  if (!figure.zero_if_empty() || is_level_across(job, plan, figure, within)) return Adding::never;
  if (figure.window && !std::ranges::contains(within, figure.window->along)) return Adding::never;
  if (figure.inner || figure.function == Function::count_distinct || figure.back != Duration{}) return Adding::overlaps;
  const auto repeats = [&](const Group& group) {
    const auto location = group.field ? locate(job, figure.table, *group.field) : std::nullopt;
    return location && repeats_rows(location->route);
  };
  return std::ranges::any_of(plan.groups_of(figure), repeats) ? Adding::overlaps : Adding::exactly;
}

// Whether an expression is a weighted sum of the operands at its places.
bool is_linear(const sql::Expr& expr, const std::vector<const sql::Expr*>& places) {
  if (std::ranges::contains(places, &expr)) return true;
  const auto linear = [&](const sql::Expr* part) { return is_linear(*part, places); };
  if (const auto* cast = expr.as<sql::Cast>()) return linear(cast->operand);
  if (const auto* unary = expr.as<sql::Unary>()) return linear(unary->operand);
  if (const auto* call = expr.as<sql::Call>()) {
    return (call->function == "coalesce" || call->function == "round") && !call->arguments.empty() &&
           linear(call->arguments.front().value);
  }
  const auto* binary = expr.as<sql::Binary>();
  if (!binary) return false;
  using enum sql::BinaryOp;
  if (binary->op == add || binary->op == subtract) return linear(binary->left) && linear(binary->right);
  if (binary->op == multiply && binary->left->as<sql::Literal>()) return linear(binary->right);
  return (binary->op == multiply || binary->op == divide) && binary->right->as<sql::Literal>() && linear(binary->left);
}

}  // namespace

std::vector<const mart::Expression::Reference*> amounts_of(const mart::Expression& whole, const sql::Expr& part) {
  std::vector<const mart::Expression::Reference*> found;
  add_references(whole, part, found);
  return found;
}

std::vector<mart::ColumnId> amounts_in(const Figure& figure, const mart::Mart& mart) {
  std::vector<mart::ColumnId> found;
  if (figure.counts()) return found;
  if (figure.call) add_amounts(figure.metric->sql, *figure.call, found);
  if (figure.field) add_amounts(*figure.field, mart, found);
  if (figure.paired_with) add_amounts(*figure.paired_with, mart, found);
  return found;
}

mart::Stock stock_of(Job& job, const Plan& plan, const Figure& figure) {
  if (figure.metric && figure.metric->stock != mart::Stock::none) return figure.metric->stock;
  mart::Stock stock = mart::Stock::none;
  for (const mart::ColumnId column : amounts_in(figure, job.mart)) {
    const mart::Stock own = job.mart.column(column).stock;
    if (own == mart::Stock::none) continue;
    const mart::Table& table = job.mart.tables[column.table];
    if (table.validity && column.table == figure.table) continue;  // its range says when a row holds
    const auto dated = [&](std::size_t index) { return is_time(table.columns[index].type); };
    const bool undated = !table.time && (figure.time || std::ranges::any_of(key_of(table), dated));
    if (column.table != figure.table && !table.time) continue;
    if (column.table != figure.table || undated)
      job.refuse(cat("no date says when to read ", job.mart.full_name(column)));
    if (stock != mart::Stock::none && stock != own &&
        !on_one_date(figure.table, figure.filters, plan.groups_of(figure), job.mart)) {
      job.refuse(cat(plain_words(figure.name), " mixes opening and closing levels in one aggregate"));
    }
    stock = own;
  }
  const bool averages = figure.function == Function::average || figure.function == Function::median ||
                        figure.function == Function::percentile || figure.function == Function::standard_deviation;
  return stock != mart::Stock::none && averages ? averaged_stock(job, plan, figure, stock) : stock;
}

bool holds_levels_across(Job& job, const Plan& plan, const std::vector<std::size_t>& within) {
  return std::ranges::any_of(plan.figures,
                             [&](const Figure& figure) { return is_level_across(job, plan, figure, within); });
}

bool reads_levels_across(Job& job, const Plan& plan, const Calculation& calculation,
                         const std::vector<std::size_t>& within) {
  if (const auto* read = std::get_if<Calculation::Read>(&calculation.kind))
    return is_level_across(job, plan, plan.figures[read->figure], within);
  return std::ranges::any_of(calculation.operands, [&](const Calculation& operand) {
    return reads_levels_across(job, plan, operand, within);
  });
}

bool is_zero_without_rows(const Plan& plan, const Calculation& calculation) {
  if (const auto* read = std::get_if<Calculation::Read>(&calculation.kind))
    return plan.figures[read->figure].zero_if_empty();
  using Op = Measure::Arithmetic::Op;
  const auto* written = std::get_if<Calculation::Written>(&calculation.kind);
  const auto* op = std::get_if<Op>(&calculation.kind);
  const bool keeps_zero = (written && is_linear(*written->root, written->places)) ||
                          (op && *op != Op::divide && *op != Op::growth) ||
                          std::holds_alternative<Calculation::TimesHundred>(calculation.kind) ||
                          std::holds_alternative<Calculation::Rounded>(calculation.kind);
  return keeps_zero && std::ranges::all_of(calculation.operands, [&](const Calculation& operand) {
           return is_zero_without_rows(plan, operand);
         });
}

Adding adding_of(Job& job, const Plan& plan, const Calculation& calculation, const std::vector<std::size_t>& within) {
  const auto if_linear = [&](bool linear) {
    Adding worst = linear ? Adding::exactly : Adding::never;
    for (const Calculation& operand : calculation.operands)
      worst = std::max(worst, adding_of(job, plan, operand, within));
    return worst;
  };
  using Op = Measure::Arithmetic::Op;
  return std::visit(
      Overloaded{
          [&](Calculation::Read read) { return adding_of(job, plan, plan.figures[read.figure], within); },
          [&](const Calculation::Written& written) { return if_linear(is_linear(*written.root, written.places)); },
          [&](Op op) { return if_linear(op == Op::add || op == Op::subtract); },
          [](const Calculation::Share&) { return Adding::never; }, [](Calculation::Running) { return Adding::never; },
          [](const Calculation::Constant&) { return Adding::never; },
          [](Calculation::Rounded) { return Adding::never; }, [](const Calculation::Rank&) { return Adding::never; },
          [&](Calculation::TimesHundred) { return if_linear(true); }},
      calculation.kind);
}

}  // namespace martlet::metrics
