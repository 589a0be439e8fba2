// Walks the filters and fields of a set of rows, knowing which units those filters fix.
#include "metrics/plan/row_units.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/currency.h"
#include "metrics/plan/units.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

// Zero is the same in every unit.
bool is_amount(const Value& value) { return to_double(value).value_or(0) != 0; }

class RowUnits {
 public:
  RowUnits(Job& job, const Plan& plan, Figure rows) : job_(job), plan_(plan), rows_(std::move(rows)) {}

  void check(const std::vector<Filter>& filters) {
    for (const Filter& filter : filters) {
      std::visit(Overloaded{[&](const Filter::OneOf& test) {
                              if (std::ranges::any_of(test.values, is_amount)) check_against_number(test.field);
                            },
                            [&](const Filter::Compare& test) { check(test); },
                            [&](const Filter::Has& test) { narrowed(test.table, test.where).check(test.where); },
                            [&](const Filter::HasEvery& test) { check(std::vector<Filter>{{test.has}}); },
                            [&](const Filter::AllOf& test) { narrowed(rows_.table, test.filters).check(test.filters); },
                            [&](const Filter::AnyOf& test) { check(test.filters); }, [](const Filter::Text&) {},
                            [](const Filter::IsNull&) {}, [](const Filter::During&) {}, [](const Filter::InSegment&) {},
                            [](const Filter::In&) {}},
                 filter.test);
    }
  }

  void check(const Field& field) {
    for (const Field& operand : operands_of(field)) check(operand);
    const auto* sum = derived_as<Derivation::Arithmetic>(field);
    if (!sum || sum->op == Operator::multiply) return;
    const auto is_an_amount = [&](const Field& side) { return is_money(quantity(side), job_.mart); };
    if (sum->op != Operator::divide || (is_an_amount(sum->left) && is_an_amount(sum->right)))
      check_pair(sum->left, sum->right, "combined");
  }

  void check_group(const Field& field) {
    check(field);
    if (!derived_as<Derivation::Bucket>(field)) return;
    if (const auto unit = loose_unit(field, rows_.by)) lack_unit(job_, *unit, "put in the same ranges");
  }

 private:
  [[nodiscard]] RowUnits narrowed(mart::TableId table, const std::vector<Filter>& filters) const {
    Figure rows = rows_;
    rows.table = table;
    rows.filters.append_range(filters);
    return {job_, plan_, std::move(rows)};
  }

  // With the unit that the filters give it. Another question's figure is past their reach.
  Quantity quantity(const Field& field) {
    Quantity found = field_quantity(job_, field);
    if (!found.unit_column || !found.unit.empty() || leaves_of(field).empty()) return found;
    const auto value = unit_fixed_in(job_, plan_, rows_, {}, *found.unit_column);
    if (value && !is_null(*value)) found.unit = to_text(*value);
    return found;
  }

  // The column that holds a field's unit, if that may differ between rows that agree on these groups.
  std::optional<mart::ColumnId> loose_unit(const Field& field, const std::vector<std::size_t>& by = {}) {
    const Quantity found = field_quantity(job_, field);
    const bool varies = found.unit_column && found.unit.empty() && !leaves_of(field).empty();
    return varies && !unit_fixed_in(job_, plan_, rows_, by, *found.unit_column) ? found.unit_column : std::nullopt;
  }

  void check(const Filter::Compare& test) {
    check(test.field);
    const auto* other = std::get_if<Field>(&test.other);
    const auto* written = other ? derived_as<Derivation::Literal>(*other) : nullptr;
    if (other && !written) {
      check(*other);
      check_pair(test.field, *other, "compared");
    } else if (is_amount(written ? written->value : std::get<Value>(test.other))) {
      check_against_number(test.field);
    }
  }

  void check_against_number(const Field& field) {
    const auto unit = loose_unit(field);
    if (!unit) return;
    if (has_rates(*unit, job_.mart)) return lack_unit(job_, *unit, "compared with one amount");
    job_.add_note(cat("The condition on ", display_name(field, job_.mart), " takes each amount in its own ",
                      plain_words(job_.mart.column(*unit).name), ", with no conversion."));
  }

  void check_pair(const Field& left, const Field& right, std::string_view verb) {
    const Quantity first = quantity(left);
    const Quantity second = quantity(right);
    require_one_unit(job_, first, second, verb);
    if (is_money(first, job_.mart) && is_money(second, job_.mart) && !first.unit.empty() && !second.unit.empty() &&
        !iequals(first.unit, second.unit))
      job_.refuse(cat("an amount in ", first.unit, " cannot be ", verb, " with one in ", second.unit));
    // Another question's figure is one amount for all the rows.
    const auto check_against = [&](const Field& own, const Field& single, const Quantity& amount) {
      const auto unit = leaves_of(single).empty() && amount.has_unit() ? loose_unit(own) : std::nullopt;
      if (unit) lack_unit(job_, *unit, verb);
    };
    check_against(left, right, second);
    check_against(right, left, first);
  }

  Job& job_;
  const Plan& plan_;
  Figure rows_;
};

}  // namespace

void check_row_units(Job& job, const Plan& plan, const Figure& figure) {
  RowUnits units(job, plan, figure);
  units.check(figure.filters);
  units.check(figure.rate_of);
  if (figure.field) units.check(*figure.field);
  for (const Group& group : plan.groups_of(figure)) {
    if (group.field) units.check_group(*group.field);
  }
}

void check_row_units(Job& job, const BoundQuestion& listing) {
  const Plan no_groups;
  RowUnits units(job, no_groups, {.table = *listing.listing, .filters = listing.filters});
  const auto check = [&](const Term& term) {
    if (const auto* field = std::get_if<Field>(&term.of)) units.check(*field);
  };
  units.check(listing.filters);
  std::ranges::for_each(listing.columns, check);
  std::ranges::for_each(listing.order, check, &Order::term);
}

}  // namespace martlet::metrics
