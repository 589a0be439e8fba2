// Measures that a question implies without naming them, and what can be told of any measure.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "rules/phrase.h"

namespace martlet::rules {

query::MeasurePointer shared(Measure measure);
Phrase figure_from(const Phrase& place, Measure measure, const Terrain& terrain);

// The figures that a noun stands for. A count of a table's rows is the mart's own metric, where it has one.
Phrase count_of(const Scene& scene, const Phrase& noun);
Phrase aggregate_of(const Scene& scene, query::Function function, const Phrase& place, const Field& field);
// "Orders" is their count, "payments" their amount, and a number's column its sum.
OrDoubt<Phrase> figure_of(const Scene& scene, const Phrase& noun);

// The column of numbers that a metric's or a table's word also names.
std::optional<Phrase> as_column(const Terrain& terrain, const Phrase& noun);

// The one column of a table that is about a topic of vocabulary.txt.
std::optional<Field> amount_about(const Terrain& terrain, TableId table, std::string_view topic);
std::optional<Field> money_of(const Terrain& terrain, TableId table);
// The mart's figure for "quantity" or "income".
std::optional<Phrase> figure_about(const Scene& scene, const Phrase& place, std::string_view topic);
// The table of what is bought and sold, below this one.
std::optional<TableId> dealings_of(const Scene& scene, TableId table);

// Whom "who" is about: the table of people that is nearest to the anchor.
std::optional<TableId> people_near(const Scene& scene);

std::vector<ColumnId> columns_read(const Measure& measure, const mart::Mart& mart);  // the amounts that it is made of
bool is_count(const Measure& measure, const mart::Mart& mart);
bool adds_up(const Measure& measure, const mart::Mart& mart);  // across groups, as a sum or a plain count does
bool is_fraction(const Measure& measure, const mart::Mart& mart);
bool is_level(const Measure& measure, const mart::Mart& mart);  // it reads a stock
int minor_units(const Measure& measure, const mart::Mart& mart);
// The unit of measure that its name, or its column's, ends in.
std::optional<Unit> unit_of(const mart::Named& thing);
std::optional<Unit> unit_of(const Measure& measure, const mart::Mart& mart);

}  // namespace martlet::rules
