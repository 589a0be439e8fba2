// The tables and columns that the parts of a BoundQuestion rest on.
#pragma once

#include <optional>
#include <vector>

#include "query/bound_question.h"

namespace martlet::query {

// The fields that a derived one is worked out from, row by row. A FigureOf gives its Entity, and a Scalar nothing.
std::vector<Field> operands_of(const Field& field);
// The columns, computed fields and entities at the bottom of a field: itself, unless it is derived.
std::vector<Field> leaves_of(const Field& field);
// The table whose rows have a field. Of a derived one, that of the leaf that joins up to the others; a constant has no
// leaves, and gives the first table.
mart::TableId table_of(const Field& field, const mart::Mart& mart);
// The column that a field is nothing but: itself, or a computed one or a label that only names a column.
std::optional<mart::ColumnId> column_of(const Field& field, const mart::Mart& mart);
// What tells a table's rows apart: its key, else any unique key; empty if there is none. Of a history, what
// tells its things apart.
const std::vector<std::size_t>& key_of(const mart::Table& table);

// The fields that a filter tests. A Has or a segment gives its table's Entity, and nothing of what is inside it.
std::vector<Field> fields_of(const Filter& filter, const mart::Mart& mart);

// The tables whose rows a measure aggregates, through formulas: each once, in the order met.
std::vector<mart::TableId> tables_of(const Measure& measure, const mart::Mart& mart);
std::vector<mart::TableId> tables_of(mart::MetricId metric, const mart::Mart& mart);

// Whether many-to-one joins lead from one table up to the other. A table leads to itself.
bool leads_to(mart::TableId from, mart::TableId to, const mart::Mart& mart);

}  // namespace martlet::query
