// A mart file in the making. Imports fill it first, profiling adds what they left open, and render() writes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/dialect.h"
#include "db/file_settings.h"
#include "db/schema.h"
#include "profile/words.h"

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

  [[nodiscard]] bool unique() const { return distinct == rows; }
};

struct DraftColumn : Described {
  Type type = Type::unknown;
  ColumnName reading;
  ColumnSample sample;

  std::string taken_as;  // a `type:` for the file to say
  std::vector<std::string> values;
  std::string unit;
  std::string unit_column;
  int minor_units = 0;
  std::string stock;    // "start", "end" or empty
  bool hidden = false;  // since a sum of it would be wrong; the note says why
  Standing standing;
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
};

struct Draft {
  Dialect dialect = Dialect::duckdb;
  std::string name;
  std::string description;
  std::string source;
  db::ReadSettings files;
  std::vector<DraftTable> tables;
  std::vector<DraftJoin> joins;
  std::vector<DraftDefinition> metrics;
  std::vector<DraftDefinition> dimensions;
  std::vector<std::string> left_out;  // what an import or the source had and the file lacks, each with the reason

  // Removes the tables whose flag is false, and their joins. Indexes change.
  void keep_tables(const std::vector<bool>& kept);
  // A join of the same columns that is there already stays, and is not added again.
  void add_join(DraftJoin join);
  // Whether a column is on the many side of a join that is more than a suggestion.
  [[nodiscard]] bool refers(std::size_t table, std::size_t column) const;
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
