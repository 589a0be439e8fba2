// The tables and columns that the parts of a MetricQuery rest on.
#pragma once

#include <optional>
#include <vector>

#include "metrics/query.h"

namespace martlet::metrics {

mart::TableId table_of(const Field& field, const mart::Mart& mart);
// The column that a field is nothing but: itself, or a computed one or a label that only names a column.
std::optional<mart::ColumnId> column_of(const Field& field, const mart::Mart& mart);
// What tells a table's rows apart: its key, else any unique key; empty if there is none.
const std::vector<std::size_t>& key_of(const mart::Table& table);

// The fields that a filter tests. A Has or a segment gives its table's Entity, and nothing of what is inside it.
std::vector<Field> fields_of(const Filter& filter, const mart::Mart& mart);

// The tables whose rows a measure aggregates, through formulas: each once, in the order met.
std::vector<mart::TableId> tables_of(const Measure& measure, const mart::Mart& mart);
std::vector<mart::TableId> tables_of(mart::MetricId metric, const mart::Mart& mart);

// Whether many-to-one joins lead from one table up to the other. A table leads to itself.
bool leads_to(mart::TableId from, mart::TableId to, const mart::Mart& mart);

}  // namespace martlet::metrics
