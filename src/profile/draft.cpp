// Starts a draft from a schema, and finds things in it.
#include "profile/draft.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "policy/permissions.h"
#include "profile/probe.h"
#include "sql/printer.h"
#include "sql/rules/names.h"

namespace martlet::profile {

Standing guess(std::string note) { return {Standing::Kind::guess, std::move(note)}; }
Standing suggestion(std::string note) { return {Standing::Kind::suggestion, std::move(note)}; }

std::optional<double> ColumnSample::point(std::size_t row) const {
  if (codes[row] == 0 || points.empty()) return std::nullopt;
  return points[codes[row] - 1];
}

double ColumnSample::chance_of_agreeing() const {
  std::map<std::uint16_t, double> shares;
  for (const std::uint16_t code : codes) shares[code] += 1.0 / static_cast<double>(rows);
  double chance = 0;
  for (const auto& [code, share] : shares) chance += share * share;
  return chance;
}

bool DraftColumn::holds_codes() const {
  const auto is_code = [](const std::string& value) {
    const auto fits = [](char c) { return is_digit(c) || is_ascii_letter(c) || std::string_view("-_#/").contains(c); };
    return value.size() <= 20 && std::ranges::all_of(value, fits) && std::ranges::any_of(value, is_digit) &&
           (value[0] == '#' || std::ranges::any_of(value, is_ascii_letter));
  };
  return type == Type::text && sample.distinct > 0 && !has_a("period", reading.stem) &&
         std::ranges::all_of(sample.values, is_code);
}

void DraftTable::leave_out(const std::string& kept, const std::string& rows) {
  if (!filter) {
    filter = {{kept}, guess(cat("leaves out ", rows))};
    return;
  }
  filter->value.sql += cat(" AND ", kept);
  filter->standing.note += cat(", and ", rows);
}

std::optional<std::size_t> DraftTable::identity() const {
  if (validity && validity->value.is_joined_to) return validity->value.thing;
  return key && key->value.size() == 1 ? std::optional(key->value[0]) : std::nullopt;
}

std::optional<std::size_t> DraftTable::own_time() const { return time ? find_column(time->value) : std::nullopt; }

bool DraftTable::has_column(std::string_view word_class) const {
  return std::ranges::any_of(columns,
                             [&](const DraftColumn& column) { return has_a(word_class, column.reading.meaning); });
}

std::optional<std::size_t> DraftTable::find_column(std::string_view column) const {
  auto found = std::ranges::find(columns, column, &DraftColumn::name);
  if (found == columns.end()) {
    found = std::ranges::find_if(columns, [&](const DraftColumn& other) { return iequals(other.name, column); });
  }
  if (found == columns.end()) return std::nullopt;
  return found - columns.begin();
}

std::optional<Columns> DraftTable::find_columns(const std::vector<std::string>& names) const {
  Columns indexes;
  for (const std::string& column : names) {
    const auto index = find_column(column);
    if (!index) return std::nullopt;
    indexes.push_back(*index);
  }
  if (indexes.empty()) return std::nullopt;
  return indexes;
}

std::vector<std::string> DraftTable::names_of(const Columns& indexes) const {
  std::vector<std::string> names;
  for (const std::size_t index : indexes) names.push_back(columns[index].name);
  return names;
}

void DraftTable::rename(std::string new_name, Dialect dialect) {
  if (from.empty() && new_name != source.name) from = sql::identifier(source.name, dialect);
  name = std::move(new_name);
  subject = table_subject(name);
}

Columns DraftTable::key_columns() const { return key ? key->value : Columns(); }

void Draft::keep_tables(const std::vector<bool>& kept) {
  std::vector<DraftTable> remaining;
  std::vector<std::size_t> moved_to;
  for (std::size_t index = 0; index < tables.size(); ++index) {
    moved_to.push_back(remaining.size());
    if (kept[index]) remaining.push_back(std::move(tables[index]));
  }
  tables = std::move(remaining);
  std::erase_if(joins, [&](const DraftJoin& join) { return !kept[join.from] || !kept[join.to]; });
  for (DraftJoin& join : joins) {
    join.from = moved_to[join.from];
    join.to = moved_to[join.to];
  }
}

void Draft::add_join(DraftJoin join) {
  const auto known = std::ranges::find_if(joins, [&](const DraftJoin& other) {
    return other.from == join.from && other.to == join.to && other.from_columns == join.from_columns;
  });
  const bool to_itself = join.from == join.to && join.from_columns == join.to_columns;
  if (known != joins.end()) {
    known->usual = known->usual || join.usual;
  } else if (!to_itself) {
    joins.push_back(std::move(join));
  }
}

bool Draft::refers(std::size_t table, std::size_t column) const {
  return std::ranges::any_of(joins, [&](const DraftJoin& join) {
    return join.from == table && join.standing.active() && std::ranges::contains(join.from_columns, column);
  });
}

std::string Draft::sql_name(const DraftColumn& column) const { return sql::identifier(column.name, dialect); }

std::vector<std::size_t> Draft::reached_from(std::size_t table) const {
  std::vector<std::size_t> reached{table};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const DraftJoin& join : joins) {
      if (join.from == reached[next] && join.standing.active() && !std::ranges::contains(reached, join.to)) {
        reached.push_back(join.to);
      }
    }
  }
  return reached;
}

std::optional<std::size_t> Draft::find_source(std::string_view schema, std::string_view table) const {
  std::optional<std::size_t> found;
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const db::TableInfo& info = tables[index].source;
    if (!iequals(info.name, table) || (!schema.empty() && !iequals(info.schema, schema))) continue;
    if (!found || (info.name == table && tables[*found].source.name != table)) found = index;
  }
  return found;
}

DraftTable draft_table(const db::TableInfo& source, std::string name) {
  DraftTable table;
  table.subject = table_subject(source.name.empty() ? name : source.name);
  table.name = std::move(name);
  table.description = source.comment;
  table.source = source;
  std::vector<ColumnName> readings = column_names(source);
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const db::ColumnInfo& info = source.columns[index];
    table.columns.push_back({{info.name, info.comment}, info.type, std::move(readings[index])});
  }
  return table;
}

Draft draft_of(const db::Schema& schema, Dialect dialect) {
  Draft draft{.dialect = dialect};
  std::set<std::string> taken;
  // The default schema's tables go first, so that they keep their own names.
  for (const bool in_default : {true, false}) {
    for (const db::TableInfo& source : schema.tables) {
      if ((source.schema == schema.default_schema) != in_default) continue;
      if (source.is_partition || policy::is_made_by_grants(source)) continue;
      std::string name = source.name;

      while (!taken.insert(dialect->names.exact_case ? name : lower(name)).second) name = cat(source.schema, '_', name);
      DraftTable table = draft_table(source, name);
      table.relation = relation_of(source, dialect);
      if (!in_default || name != source.name) {
        table.from = cat(sql::identifier(source.schema, dialect), '.', sql::identifier(source.name, dialect));
      }
      draft.tables.push_back(std::move(table));
    }
  }
  return draft;
}

}  // namespace martlet::profile
