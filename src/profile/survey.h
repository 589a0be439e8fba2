// The passes that fill a draft from the data. A table's first rows raise each guess, and a query confirms it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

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

// A value as ColumnSample::points holds it. Nothing for text.
std::optional<double> point_of(const std::string& value, Type type);
// How many sampled rows agree with an earlier one on up to four columns. It stops counting at `most`.
std::size_t sampled_repeats(const DraftTable& table, const Columns& columns, std::size_t most);
// How many pairs of sampled rows would agree on all the columns, if these were independent.
double expected_repeats(const DraftTable& table, const Columns& columns);
bool is_money(const DraftTable& table, const DraftColumn& column);
bool is_year(const DraftColumn& column);   // a whole number that dates its row
bool is_month(const DraftColumn& column);  // '2026-03' or 202603

// The passes, in the order in which they run. Each may use what earlier ones found.

// Takes a year or a version out of what a table holds, and gives that as a synonym.
void see_past_editions(Draft& draft);
// Counts a table's rows, and fills each column's sample.
Status sample_table(DraftTable& table, const Survey& survey);
// Reads a SQLite table through casts, where its text columns hold numbers.
Status cast_text_numbers(Draft& draft, std::size_t table, const Survey& survey);
// Checks a key that an import gave; otherwise takes the declared one, or looks for one.
Status find_key(Draft& draft, std::size_t table, const Survey& survey);
// Type-2 history, and things that run from a start to an end.
Status find_validity(Draft& draft, std::size_t table, const Survey& survey);
// Checks imported and declared joins, then looks for others.
Status find_joins(Draft& draft, const Survey& survey);
// Names each join that plays a role, and each second path between two tables.
void name_joins(Draft& draft);
void guess_labels(Draft& draft);
void guess_times(Draft& draft);
Status find_values(Draft& draft, std::size_t table, const Survey& survey);
Status find_flags(Draft& draft, std::size_t table, const Survey& survey);
// Whether there is one row for each date and thing, and how far apart the dates are.
Status find_series(Draft& draft, std::size_t table, const Survey& survey);
void guess_units(Draft& draft);
// How each number aggregates.
Status find_aggregations(Draft& draft, std::size_t table, const Survey& survey);
// Debits and credits that have no sign.
Status find_directions(Draft& draft, std::size_t table, const Survey& survey);
// The verb of each date, and the status that it dates.
void guess_verbs(Draft& draft);
Status find_fiscal_year(Draft& draft, const Survey& survey);
void guess_time_zone(Draft& draft);
// Leaves out rows that are deleted, made for tests, or replaced by a later version.
Status find_dead_rows(Draft& draft, std::size_t table, const Survey& survey);
// Leaves out rows that are totals of other rows.
Status find_total_rows(Draft& draft, std::size_t table, const Survey& survey);
// Leaves out a statement's opening and closing balances.
Status find_balance_rows(Draft& draft, std::size_t table, const Survey& survey);
// Other words for columns, and for a table's rows.
void guess_synonyms(Draft& draft);
// Adds a table for each kind of thing that a flat table repeats on its rows, such as orders and customers.
Status find_entities(Draft& draft, std::size_t table, const Survey& survey);
void draft_metrics(Draft& draft);
// Adds a table of each day's last balance, where a statement has a balance after each row.
Status find_closing_balances(Draft& draft, std::size_t table, const Survey& survey);
// A code names the rows that have no name. It comes last, since other passes take a label for a sign of named things.
void label_by_codes(Draft& draft);

}  // namespace martlet::profile
