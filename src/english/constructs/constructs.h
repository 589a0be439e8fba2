// The constructs of English that the reader knows. Each file opens with a question that it reads and a look-alike that
// it must not. A construct adds phrases to the chart, takes pieces from a draft, or both; parse/grammar.cpp has the
// order.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "english/parse/draft.h"

namespace martlet::english {

void add_glue(Chart& chart);
void check_glue(Draft& draft, std::span<const Phrase* const> cover);
void check_expectations(Draft& draft, std::span<const Phrase* const> cover);
void add_numbers(Chart& chart);
void add_persons(Chart& chart);
void add_flags(Chart& chart);
void add_states(Chart& chart);
void add_worth(Chart& chart);
void add_attributes(Chart& chart);
void add_date_parts(Chart& chart);
void add_durations(Chart& chart);
void add_calculations(Chart& chart);
void add_counts(Chart& chart);
void add_aggregates(Chart& chart);
void add_bare_figures(Chart& chart);
void add_trade_verbs(Chart& chart);
void add_ratios(Chart& chart);
void add_comparisons(Chart& chart);
void add_matches(Chart& chart);
void add_text_matches(Chart& chart);
void add_presence(Chart& chart);
void add_periods(Chart& chart);
void add_subquestions(Chart& chart);
void add_quantifiers(Chart& chart);
void add_groupings(Chart& chart);
void add_inclusions(Chart& chart);
void add_sorts(Chart& chart);
void add_extremes(Chart& chart);
void add_shares(Chart& chart);
void add_changes(Chart& chart);
void add_windows(Chart& chart);
void add_outputs(Chart& chart);

bool take_subquestions(Draft& draft);
bool take_output_clause(Draft& draft);
bool take_opening_period(Draft& draft);
bool take_date_choice(Draft& draft);
bool take_spans(Draft& draft);
bool take_functions(Draft& draft);
bool take_wanted(Draft& draft);
bool take_set_operations(Draft& draft);
bool take_inclusions(Draft& draft);
bool take_groupings(Draft& draft);
bool take_extremes(Draft& draft);
bool take_sorts(Draft& draft);
bool take_thresholds(Draft& draft);
bool take_tallies(Draft& draft);
bool take_implied_figure(Draft& draft);
bool take_contrasts(Draft& draft);
bool take_differences(Draft& draft);
bool build_listing(Draft& draft);
bool build_summary(Draft& draft);
bool take_shares(Draft& draft);
bool take_changes(Draft& draft);
bool take_windows(Draft& draft);
bool take_recency(Draft& draft);
bool take_periods(Draft& draft);
bool take_conditions(Draft& draft);
bool take_things(Draft& draft);
bool take_columns(Draft& draft);

// What several constructs need of one another.

Phrase marker(const Wording::Found& words, Mark mark, std::string_view how);
void add_markers(Chart& chart, const Wording& wording, Mark mark, std::string_view how, double cost = 0);
// A number as the field or the figure stores it: $50 is 5000 in cents. Nothing if their units do not agree.
std::optional<Value> stored(const Chart& chart, const Phrase& number, std::size_t which, const Field& field);
std::optional<Value> stored(const Chart& chart, const Phrase& number, std::size_t which, const Measure& measure);
std::optional<Unit> unit_of(const Chart& chart, const Field& field);
bool is_numeric(const Chart& chart, const Field& field);
bool is_date(const Chart& chart, const Field& field);
bool is_money(const Chart& chart, const Field& field);
bool is_money(const Chart& chart, const Measure& measure);           // a metric that is shown as money
std::string_view type_name(const Chart& chart, const Field& field);  // for features
// The columns that an adjective's topic may mean near a place in the question, as phrases of no words. `reversed` is
// set for a date of birth that stands for an age.
struct Implied {
  Phrase phrase;
  bool reversed = false;
};
std::vector<Implied> implied_by(const Chart& chart, std::string_view topic, std::size_t first, std::size_t last);
std::vector<Implied> implied_by_size(const Chart& chart, std::size_t first, std::size_t last);  // "the biggest order"
// What an adjective such as "taller" or "cheapest" measures, and whether it means more of it.
struct Adjective {
  std::string_view topic;
  bool more = true;
};
std::vector<Adjective> adjectives_at(const Chart& chart, std::size_t at, std::string_view ending);
struct Comparator {
  std::size_t first = 0;
  std::size_t last = 0;
  Comparison op = Comparison::equal;
  std::string_view topic;  // "age" for "older than"
};
std::vector<Comparator> comparators_in(const Chart& chart);
// The figure that a noun stands for after "the most" or "at least two"; null for an amount.
const Phrase* counted_rows(Chart& chart, const Phrase& noun);
bool is_dated_word(std::string_view superlative);  // "latest", "oldest"
// "Third", "3rd": the number, and where its words end.
std::optional<std::pair<int, std::size_t>> ordinal_at(const Chart& chart, std::size_t at);
bool is_filtered_by(const mart::Mart& mart, const Field& field);  // its table's own filter tests it
// The dates of what happens to the people of a table: their orders, their visits.
std::vector<ColumnId> dates_below(const Draft& draft, TableId table);
std::optional<Filter> during(const Chart& chart, const Field& field, const Period& period);
// Conditions, things, periods and negations, as filters on the rows of a table. The pieces are then used.
std::optional<std::vector<Filter>> filters_for(Draft& draft, TableId table, std::span<Piece* const> pieces);
std::vector<Piece*> restricting_pieces(Draft& draft, std::size_t from, std::size_t to);
bool is_negated(const Draft& draft, const Piece& piece);  // it stands in the scope of a negation
// The table of the thing or figure that stands last before a piece.
std::optional<TableId> subject_before(const Draft& draft, const Piece& piece);
// A figure over the rows that belong to each row of a table, counted the way that the wording favours.
MeasurePointer for_each_row_of(Draft& draft, TableId table, MeasurePointer measure);
// What is counted where a question says only "most often" or "twice": the rows that tie together what it names.
MeasurePointer implied_count(Draft& draft, const Piece& word);
// The one figure that a table holds, which a question need not name; null for most tables.
MeasurePointer implied_figure(const Chart& chart, TableId table);
MeasurePointer how_many(const Chart& chart, TableId table);     // that, or else the count of its rows
MeasurePointer money_moved(const Chart& chart, TableId table);  // null, unless its rows are payments or the like
// What is counted over time for a table that has no dates: "fillings last month" are the visits that had one.
TableId dated_rows_of(Draft& draft, TableId table);
bool is_averaged(const mart::Mart& mart, const Measure& measure);  // it is an average or a rate already
bool take_who(Draft& draft, Piece& who);
// The row that a column of ids stands for, if the words did not ask for ids: "manufacturer" is shown by its name too.
std::optional<Field> row_behind(const Draft& draft, const Piece& piece);
// Shows a figure that was made from those of the question in their place, and sorts by it.
void put_in_place_of_figures(Draft& draft, const Piece& word, const Measure& measure, bool keep_figures);
// The figures that a table's rows are most likely ranked or judged by.
std::vector<MeasurePointer> likely_figures(const Chart& chart, TableId table);
// The metric or the column that general words such as "revenue" or "units" stand for.
std::vector<Phrase> figures_about(const Chart& chart, std::string_view topic);

}  // namespace martlet::english
