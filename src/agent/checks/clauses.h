// Prose cut into sentences and clauses, with the rows, columns and figures that each speaks of.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "agent/checks/claims.h"
#include "base/value.h"

namespace martlet::agent {

// Words that name some rows of a result: a label, a month, a year.
struct RowName {
  std::size_t at = 0;  // in its clause
  std::size_t column = 0;
  std::set<std::size_t> rows;
};

struct Clause {
  std::string text;   // as it was written
  std::string words;  // the same, with the names of rows blanked out
  std::vector<RowName> names;
  std::vector<StatedNumber> figures;
  std::set<std::size_t> columns;  // of figures, by a word of their names
};
using Sentence = std::vector<Clause>;

// `folded_prose` has been through fold().
std::vector<Sentence> sentences_in(std::string_view folded_prose, const ResultSet& result);

// The day that a cell stands for, if it is a date, a month such as 2026-03, or a year in a column named so.
std::optional<Date> day_in(const Value& cell, const std::string& column);
bool holds_figures(const ResultSet& result, std::size_t column);

}  // namespace martlet::agent
