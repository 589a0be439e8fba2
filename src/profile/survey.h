// The passes that fill a draft from the data. A table's first rows raise each guess, and a query confirms it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "profile/draft.h"
#include "profile/probe.h"

namespace martlet::profile {

inline constexpr std::size_t sample_rows = 5'000;
inline constexpr std::size_t most_listed_values = 40;

struct Survey {
  Probe probe;
  std::int64_t checked_rows = 0;  // a larger table's key and foreign keys are confirmed on this many rows alone

  [[nodiscard]] static Slice whole(const DraftTable& table, const Columns& columns);
  [[nodiscard]] static Slice first(std::int64_t rows, const DraftTable& table, const Columns& columns);
  [[nodiscard]] Slice checked(const DraftTable& table, const Columns& columns) const;
};

// For each column, a number for each sampled row that is the same for the same value; 0 for null.
using Codes = std::vector<std::vector<std::uint32_t>>;

// Takes a year or a version out of what a table holds, and gives that as a synonym. It goes before the rest.
void see_past_editions(Draft& draft);
// Counts a table's rows, and fills each column's sample.
Result<Codes> sample_table(DraftTable& table, const Survey& survey);
// Checks a key that an import gave; otherwise takes the declared one, or looks for one.
Status find_key(Draft& draft, std::size_t table, const Codes& codes, const Survey& survey);
// Checks imported and declared joins, then looks for others. It needs every table's sample and key.
Status find_joins(Draft& draft, const Survey& survey);
// Names each join that plays a role, and each second path between two tables.
void name_joins(Draft& draft);
// The rest need the joins.
Status find_values(Draft& draft, std::size_t table, const Survey& survey);
void guess_labels(Draft& draft);
void guess_synonyms_from_keys(Draft& draft);
void guess_times(Draft& draft);
void guess_units_and_stocks(Draft& draft);  // needs values and times
// Hides numbers that belong to an order, say, and are repeated on each of its lines.
Status hide_repeated_amounts(DraftTable& table, const Survey& survey);
void draft_metrics(Draft& draft);  // needs units and stocks

}  // namespace martlet::profile
