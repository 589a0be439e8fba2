// SQLite's `.import` makes every column TEXT, where '97.5' sorts above '100'. Such a table is read through casts.
#include <algorithm>

#include "base/text.h"
#include "profile/survey.h"
#include "sql/rules/semantics.h"

namespace martlet::profile {
namespace {

bool is_plain_number(const std::string& value) {
  const bool has_leading_zero = value.size() > 1 && value[0] == '0' && value[1] != '.';
  return value.empty() || (!has_leading_zero && value.size() <= 18 && value[0] != '+' && parse_double(value));
}

// Where someone declared a key or another type, text is meant, and their SQL may rely on it.
bool was_imported(const DraftTable& table) {
  const auto is_text = [](const db::ColumnInfo& declared) { return declared.type == Type::text; };
  return table.source.primary_key.empty() && table.source.foreign_keys.empty() &&
         std::ranges::all_of(table.source.columns, is_text);
}

bool may_be_figure(const DraftColumn& column) {
  return !column.is_identifier() && !has_a("coordinate", column.reading.meaning) &&
         std::ranges::any_of(column.sample.values, [](const std::string& value) { return !value.empty(); }) &&
         std::ranges::all_of(column.sample.values, is_plain_number);
}

}  // namespace

Status cast_text_numbers(Draft& draft, std::size_t index, const Survey& survey) {
  DraftTable& table = draft.tables[index];
  if (!draft.dialect->semantics.dynamic_types || !table.sql.empty() || table.in_file || !draft.metrics.empty())
    return {};
  if (!was_imported(table)) return {};
  std::vector<std::string> items;
  bool casts = false;
  for (std::size_t position = 0; position < table.columns.size(); ++position) {
    DraftColumn& column = table.columns[position];
    const std::string name = items.emplace_back(draft.sql_name(column));
    if (!may_be_figure(column)) continue;
    // Comparing with a cast makes a number of the text, but only if all of it is one.
    const std::vector<std::int64_t> rows =
        TRY(survey.probe.totals({rows_where(cat(name, " <> '' AND ", name, " <> CAST(", name, " AS REAL)")),
                                 rows_where(cat("CAST(", name, " AS REAL) <> CAST(", name, " AS INTEGER)"))},
                                cat(table.relation, " t")));
    if (rows[0] > 0) {
      column.standing = guess(cat("it is text, and sorts as text; ", counted(rows[0], "row"), " with no number"));
      continue;
    }
    column.type = table.source.columns[position].type = rows[1] > 0 ? Type::real : Type::integer;
    column.taken_as = name_of(column.type);
    items.back() = cat("CAST(nullif(", name, ", '') AS ", rows[1] > 0 ? "REAL" : "INTEGER", ") AS ", name);
    casts = true;
  }
  if (!casts) return {};
  table.sql = cat("SELECT ", join(items, ", "), " FROM ", table.relation);
  table.relation = relation_of_query(table.sql);
  table.from.clear();
  for (DraftColumn& column : table.columns) column.sample = {};
  TRY(sample_table(table, survey));
  table.standing = guess("its numbers are stored as text");
  return {};
}

}  // namespace martlet::profile
