// A mart file in the making. Imports fill it first, profiling adds what they left open, and render() writes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/date.h"
#include "db/file_settings.h"
#include "db/schema.h"
#include "mart/mart.h"
#include "profile/words.h"
#include "sql/dialect.h"

namespace martlet::profile {

using Columns = std::vector<std::size_t>;  // indexes into a table's columns

// How sure an entry is, which the file says in a comment beside it.
struct Standing {
  enum class Kind : std::uint8_t { fact, guess, suggestion };  // a suggestion is written commented out
  Kind kind = Kind::fact;
  std::string note;

  [[nodiscard]] bool active() const { return kind != Kind::suggestion; }
};
Standing guess(std::string note = "");
Standing suggestion(std::string note);

template <class T>
struct Claim {
  T value;
  Standing standing;
};

struct Described {
  std::string name;
  std::string description;
  std::vector<std::string> synonyms;
};

// A column in the first rows of its table. They can prove that it repeats or has many values, but not the opposite.
struct ColumnSample {
  std::size_t rows = 0;
  std::size_t nulls = 0;
  std::size_t distinct = 0;
  std::vector<std::string> values;  // the different ones: all if it is unique, else the first few

  std::vector<std::uint16_t> codes;  // for each row, a number that is the same for the same value; 0 for null
  std::vector<double> points;        // by code less one: a number, a truth as 0 or 1, or a time in days. None for text

  [[nodiscard]] bool unique() const { return distinct == rows; }
  [[nodiscard]] std::optional<double> point(std::size_t row) const;
  [[nodiscard]] double chance_of_agreeing() const;  // that two rows have the same value
};

// How a data file wrote a column's values, which their type does not keep.
struct Notation {
  bool percent = false;
  std::string currency;
  std::vector<Timestamp> offsets;  // times as written, a few for each offset from UTC
};

// The two values that a yes-or-no column stores, as SQL tests of it.
struct Flag {
  std::string yes;
  std::string no;
};

// A column that is one additive column over another, as a margin is.
struct Quotient {
  std::size_t above = 0;
  std::size_t below = 0;
  bool in_hundreds = false;
};

struct DraftColumn : Described {
  Type type = Type::unknown;
  ColumnName reading;
  ColumnSample sample;
  Notation notation;
  std::optional<Flag> flag;
  std::optional<Quotient> quotient;

  std::string taken_as;  // a `type:` for the file to say
  std::vector<std::string> values;
  std::string unit;
  std::string unit_column;
  int minor_units = 0;
  std::string stock;    // "start", "end" or empty
  bool hidden = false;  // since a sum of it would be wrong; the note says why
  mart::Agg agg = mart::Agg::unspecified;
  std::optional<std::vector<std::string>> window_groupings;
  bool has_totals = false;
  bool is_not_time = false;  // a date that an import says periods do not follow
  bool case_variants = false;
  std::string belongs_to;  // the entity that questions read it from
  std::vector<std::string> verbs;
  std::string status_column;  // with `statuses`, the state that this date is the start of
  std::vector<std::string> statuses;
  Standing standing;

  [[nodiscard]] bool is_identifier() const { return reading.ending != ColumnName::Ending::none; }
  [[nodiscard]] bool holds_codes() const;  // short text with a digit and no space, such as ML81000
  [[nodiscard]] bool is_measure() const { return is_number(type) && !is_identifier(); }
};

// A table with one row for each date and thing.
struct Series {
  std::size_t time = 0;
  Columns things;                   // none if there is only one
  std::optional<std::size_t> part;  // the month or week, where `time` is a year
  bool has_dates = true;  // `time` is the table's, and tells its periods apart, so that a level can be read on one
};

struct Validity {
  std::size_t from = 0;
  std::size_t to = 0;
  std::optional<std::size_t> thing;  // the id that the table holds versions of
  bool is_joined_to = false;         // no other table has one row for each of those
  bool inclusive = false;            // a row is still in force on its end date
  std::string open_end;              // a date that stands for no end
  std::string current;               // SQL
};

struct RowFilter {
  std::string sql;
  bool flows_down = false;
};

// Amounts that have no sign, beside a column that says which way each went.
struct Directions {
  std::size_t amount = 0;
  std::size_t column = 0;
  std::vector<std::string> out;
  std::vector<std::string> in;
  std::vector<std::string> unknown;  // kinds that may go either way
};

struct DraftTable : Described {
  db::TableInfo source;  // a derived table has only columns here
  std::string from;      // as the file says it; empty where the name is enough
  std::string sql;       // of a derived table
  db::ReadSettings file;
  std::vector<std::pair<std::string, std::string>> file_types;  // by column
  std::string relation;                                         // what follows FROM
  Words subject;
  std::vector<DraftColumn> columns;
  std::int64_t rows = 0;
  Standing standing;  // never a suggestion

  std::optional<Claim<Columns>> key;
  std::optional<Claim<std::string>> label;
  std::optional<Claim<std::string>> time;  // a column, a joined table's column, or "none"
  std::optional<Claim<std::string>> grain;
  std::optional<Claim<RowFilter>> filter;
  std::optional<Claim<Validity>> validity;
  std::optional<Series> series;
  std::optional<Directions> directions;
  std::string entity_of;  // the flat table that it is drawn from
  bool in_file = false;   // an update found it in the mart file

  // Adds a condition to the filter. `rows` says which it leaves out.
  void leave_out(const std::string& kept, const std::string& rows);
  [[nodiscard]] std::optional<std::size_t> own_time() const;
  // The one column that joins lead to: the key, or the id that a history holds versions of.
  [[nodiscard]] std::optional<std::size_t> identity() const;
  [[nodiscard]] bool has_column(std::string_view word_class) const;                     // with such a word in its name
  [[nodiscard]] std::optional<std::size_t> find_column(std::string_view column) const;  // exact, else any ASCII case
  [[nodiscard]] std::optional<Columns> find_columns(const std::vector<std::string>& names) const;
  [[nodiscard]] std::vector<std::string> names_of(const Columns& indexes) const;
  void rename(std::string new_name, Dialect dialect);  // and says in `from` where it is
  [[nodiscard]] Columns key_columns() const;           // empty without a key
};

struct DraftJoin {
  std::size_t from = 0;
  Columns from_columns;
  std::size_t to = 0;
  Columns to_columns;
  Standing standing;
  std::string name;
  std::string as_of;   // the date on which a history's version is chosen
  bool usual = false;  // imported definitions rely on its being the default way between its two tables
};

// A metric, or a computed dimension.
struct DraftDefinition : Described {
  std::string table;  // empty for a formula, which is then in `sql`
  std::string sql;
  std::string where;
  std::string time;
  std::string format;
  Standing standing;
  std::string about;                                      // of a drafted formula: the table whose metrics it is made of
  std::vector<std::pair<std::string, std::string>> keys;  // further ones, with their values as YAML
};

// Words that get a question back.
struct DraftAmbiguity : Described {
  std::vector<std::string> between;
  Standing standing;
};

struct Draft {
  Dialect dialect;
  std::string name;
  std::string description;
  std::string source;
  db::ReadSettings files;
  std::optional<Claim<std::string>> time_zone;
  std::optional<Claim<int>> fiscal_year_start;
  std::vector<DraftTable> tables;
  std::vector<DraftJoin> joins;
  std::vector<DraftDefinition> metrics;
  std::vector<DraftDefinition> dimensions;
  std::vector<DraftAmbiguity> ambiguous;
  std::vector<std::string> left_out;  // what an import or the source had and the file lacks, each with the reason

  // Removes the tables whose flag is false, and their joins. Indexes change.
  void keep_tables(const std::vector<bool>& kept);
  // A join of the same columns that is there already stays, and is not added again.
  void add_join(DraftJoin join);
  // Whether a column is on the many side of a join that is more than a suggestion.
  [[nodiscard]] bool refers(std::size_t table, std::size_t column) const;
  [[nodiscard]] std::string sql_name(const DraftColumn& column) const;
  // The table itself, then every table that its joins lead up to, the nearest first.
  [[nodiscard]] std::vector<std::size_t> reached_from(std::size_t table) const;
  // The table that is read from a physical one. An empty schema stands for any, the default one first.
  [[nodiscard]] std::optional<std::size_t> find_source(std::string_view schema, std::string_view table) const;
};

// A table with its columns, and the comments of both, before any row is read.
DraftTable draft_table(const db::TableInfo& source, std::string name);
// Every table of a source, each under a name of its own.
Draft draft_of(const db::Schema& schema, Dialect dialect);

}  // namespace martlet::profile
