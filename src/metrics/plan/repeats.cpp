// Tells a bridge, across which a row can be summed once for each group, from the lines of a document, which it cannot.
#include "metrics/plan/repeats.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

bool refers(mart::ColumnId column, const mart::Mart& mart) {
  return std::ranges::any_of(mart.joins, [&](const mart::Join& join) {
    return join.from == column.table && std::ranges::contains(join.from_columns, column.column);
  });
}

// Lines take their date from their parent or are numbered within it, and have amounts of their own. "Order total by
// product" has no right answer, since only a part of the total is each product's.
bool leads_to_lines(const Step& step, const mart::Mart& mart) {
  const mart::Join& join = mart.joins[step.join];
  const mart::Table& table = mart.tables[join.from];
  const auto in_key = [&](std::size_t column) { return std::ranges::contains(table.key, column); };
  const auto is_own_number = [&](std::size_t column) {
    return is_number(table.columns[column].type) && !refers({join.from, column}, mart);
  };
  const bool numbered = std::ranges::all_of(join.from_columns, in_key) && std::ranges::any_of(table.key, is_own_number);
  const auto is_amount = [&](std::size_t column) { return is_own_number(column) && !in_key(column); };
  return step.down && (numbered || (table.time && table.time->table == join.to)) &&
         std::ranges::any_of(first_indexes(table.columns.size()), is_amount);
}

// A catalogue's price rightly counts once for each row that refers to it.
bool is_list_price(const Field& field, const mart::Mart& mart) {
  const auto column = column_of(field, mart);
  if (!column ||
      mart.tables[column->table].time.transform([](mart::ColumnId time) { return time.table; }) == column->table)
    return false;
  const std::vector<std::string> words = name_words(mart.column(*column).name);
  constexpr std::array prices{"price", "cost", "fee", "rate"};
  return std::ranges::find_first_of(words, prices) != words.end() && !std::ranges::contains(words, "total");
}

// Whether every term of a value is the row's own, as a quantity times a parent's price is.
bool belongs_to(mart::TableId table, const Field& field, const mart::Mart& mart) {
  const std::vector<Field> operands = operands_of(field);
  const auto own = [&](const Field& operand) { return belongs_to(table, operand, mart); };
  const auto own_or_constant = [&](const Field& operand) { return own(operand) || leaves_of(operand).empty(); };
  if (!std::holds_alternative<Field::Derived>(field.target))
    return (table_of(field, mart) == table && !field.via) || is_list_price(field, mart);
  const auto* sum = derived_as<Derivation::Arithmetic>(field);
  const bool has_terms = sum && (sum->op == Operator::add || sum->op == Operator::subtract);
  return has_terms || leaves_of(field).empty() ? std::ranges::all_of(operands, own_or_constant)
                                               : std::ranges::any_of(operands, own);
}

}  // namespace

bool survives_repeats(const Figure& figure) {
  return figure.counts() || !figure.rate_of.empty() || figure.function == Function::minimum ||
         figure.function == Function::maximum;
}

void check_repeats(const Rows& rows, const Figure& figure, const std::vector<Group>& groups) {
  if (survives_repeats(figure)) return;
  Job& job = rows.job();
  const std::string& table = job.mart.tables[figure.table].name;
  const bool adds = figure.function.value_or(Function::sum) == Function::sum && !figure.paired_with;
  const sql::Call* call = figure.call && !figure.metric->percentile ? figure.call->as<sql::Call>() : nullptr;
  const bool has_plain_argument = !call || (figure.function && !call->function.starts_with("count"));
  const auto repeats = [&](const Field& field, bool grouped) {
    const auto location = rows.locate(field);
    if (!location || !repeats_rows(location->route)) return false;
    const auto splits = [&](const Step& step) {
      return job.mart.joins[step.join].to == figure.table && leads_to_lines(step, job.mart);
    };
    if ((adds && splits(location->route.front())) || (grouped && !has_plain_argument)) {
      job.refuse(cat(plain_words(figure.name), " cannot be split by ", display_name(field, job.mart),
                     ", since a row of ", table, " may go with several"));
    }
    return true;
  };
  for (const Group& group : groups) {
    if (!group.field || !repeats(*group.field, true) || !adds) continue;
    job.add_note(cat("A row of ", plain_words(table), " counts in full under each ",
                     display_name(*group.field, job.mart),
                     " that it goes with, so these figures do not add up to the total."));
  }
  for (const Filter& filter : figure.filters) {
    for (const Field& field : fields_of(filter, job.mart)) repeats(field, false);
  }
  const auto is_own = [&](const std::optional<Field>& field) {
    return field && belongs_to(figure.table, *field, job.mart);
  };
  const auto is_below = [&](const std::optional<Field>& field) {
    const auto location = field ? rows.locate(*field) : std::nullopt;
    return location && repeats_rows(location->route);
  };
  if (figure.field &&
      (is_below(figure.field) || is_below(figure.paired_with) || !(is_own(figure.field) || is_own(figure.paired_with))))
    job.refuse(cat(display_name(*figure.field, job.mart), " does not belong to each row of ", table,
                   ", and would be repeated"));
}

}  // namespace martlet::metrics
