// Units: that no figure adds up amounts of several, and which one each column of the result is in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metrics/plan/plan.h"

namespace martlet::metrics {

struct Quantity {
  std::string unit;                           // where the mart or a filter fixes it
  std::optional<mart::ColumnId> unit_column;  // where it is read from a column
  int minor_units = 0;
  mart::Format format = mart::Format::unspecified;

  [[nodiscard]] bool has_unit() const { return !unit.empty() || unit_column || minor_units != 0; }
};

// Notes a missing_unit obstacle wherever the calculation would mix units.
Quantity quantity_of(Job& job, const Plan& plan, const Calculation& calculation);
// The same where its values are added up over all groups but those of `apart`.
Quantity quantity_of(Job& job, const Plan& plan, const Calculation& calculation, std::vector<std::size_t> apart);
Quantity field_quantity(Job& job, const Field& field);
// Places of a number as it is shown, in its stored units: dollars to 1 place are cents to -1.
int stored_places(Job& job, int places, const Quantity& quantity);
// Of a field as it is stored, in rows of `table` that pass these filters.
Quantity quantity_of(Job& job, mart::TableId table, const Field& field, const std::vector<Filter>& filters);

// The value that a figure's rows have in a unit column, in each of the groups `by`. It is null where they have one
// that is not known here, and there is nothing where they may have several.
std::optional<Value> unit_fixed_in(const Job& job, const Plan& plan, const Figure& figure,
                                   const std::vector<std::size_t>& by, mart::ColumnId unit);
// Notes the obstacle, unless the amounts are being converted. `verb` is what cannot be done with them.
void lack_unit(Job& job, mart::ColumnId unit, std::string_view verb);
// Notes an obstacle if two amounts that are added or compared may be in different units.
void require_one_unit(Job& job, const Quantity& left, const Quantity& right, std::string_view verb);
bool is_money(const Quantity& quantity, const mart::Mart& mart);

// Note a missing_unit obstacle where a question would sort amounts of several units, or hold them to one threshold.
void check_ranking_units(Job& job, const Plan& plan, const BoundQuestion& question);
void check_threshold_units(Job& job, const Plan& plan);
void check_sort_unit(Job& job, mart::TableId table, const Field& field, const BoundQuestion& listing);

// The fields that filters allow one value of, with that value.
std::vector<std::pair<Field, Value>> fixed_by(const std::vector<Filter>& filters, const mart::Mart& mart);

// `shown` has the field of each of the result's columns, where it is one.
ResultColumn result_column(std::string name, const Quantity& quantity, const std::vector<std::optional<Field>>& shown,
                           const mart::Mart& mart);

}  // namespace martlet::metrics
