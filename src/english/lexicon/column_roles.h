// What a table's columns are for, where the mart does not say: which one holds its money, and which name people.
// Hidden columns have no role.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "english/lexicon/schema.h"

namespace martlet::english {

// The amount that a row is worth, by the first word of a topic that one has. Several, if none is plainer than the rest.
// A tax, a refund or a unit price is never one.
std::vector<ColumnId> main_amounts(const Schema& schema, TableId table, std::string_view topic);
// A column called "count" or the like: each row stands for that many.
std::optional<ColumnId> tally_of(const Schema& schema, TableId table);
// Its rows are readings of some figures at a time, and no things that could be counted.
bool is_series(const Schema& schema, TableId table);
// The figure of a series that has just one, or the tally of any table.
std::optional<ColumnId> sole_figure_of(const Schema& schema, TableId table);
bool names_people(const Schema& schema, const Field& field);
std::vector<ColumnId> people_columns(const Schema& schema, TableId table);  // staff last
// The words of a column's name, with abbreviations written out.
std::vector<std::string> words_of_column(const Schema& schema, const Field& field);

}  // namespace martlet::english
