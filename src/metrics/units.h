// Units: that no figure adds up amounts of several, and which one each column of the result is in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metrics/plan.h"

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

// Note a missing_unit obstacle where a question would sort or compare amounts of several units.
void check_ranking_units(Job& job, const Plan& plan, const BoundQuestion& question);
void check_sort_unit(Job& job, mart::TableId table, const Field& field, const BoundQuestion& listing);

// The fields that filters allow one value of, with that value.
std::vector<std::pair<Field, Value>> fixed_by(const std::vector<Filter>& filters, const mart::Mart& mart);

// `shown` has the field of each of the result's columns, where it is one.
ResultColumn result_column(std::string name, const Quantity& quantity, const std::vector<std::optional<Field>>& shown,
                           const mart::Mart& mart);

}  // namespace martlet::metrics
