// Distances along joins, and the kinds of fields.
#include "rules/terrain.h"

#include <algorithm>

#include "base/text.h"
#include "query/default_measure.h"
#include "query/names.h"
#include "query/tables.h"

namespace martlet::rules {
namespace {

std::string spaced_stems(std::string_view name) {
  std::string stems = " ";
  for (const std::string& word : name_words(name)) {
    stems += english::noun_stem(english::form("short", word).value_or(word)) + ' ';
  }
  return stems;
}

// Those of the tables, numbered from 0, that have the least cost.
std::vector<TableId> cheapest(std::size_t count, const auto& cost_of) {
  std::vector<TableId> best;
  std::optional<int> least;
  for (TableId table = 0; table < count; ++table) {
    const std::optional<int> cost = cost_of(table);
    if (!cost || (least && *cost > *least)) continue;
    if (cost != least) best.clear();
    least = cost;
    best.push_back(table);
  }
  return best;
}

std::optional<int> sum_of(std::optional<int> one, std::optional<int> other) {
  return one && other ? std::optional(*one + *other) : std::nullopt;
}

}  // namespace

Tokens name_tokens(std::string_view name) { return tokenize(query::plain_words(name)); }

std::optional<ColumnId> column_of(const Field& field) {
  const auto* column = std::get_if<ColumnId>(&field.target);
  return column ? std::optional(*column) : std::nullopt;
}

bool is_called(const mart::Named& thing, std::string_view phrase) {
  const std::string sought = spaced_stems(phrase);
  const auto holds = [&](const std::string& name) { return spaced_stems(name).contains(sought); };
  return holds(thing.name) || std::ranges::any_of(thing.synonyms, holds);
}

Terrain::Terrain(const policy::Policy& policy) : policy_(policy) {
  const std::size_t count = mart().tables.size();
  std::vector<std::vector<TableId>> parents(count);
  for (const mart::Join& join : mart().joins) parents[join.from].push_back(join.to);
  for (TableId start = 0; start < count; ++start) {
    std::vector<int>& steps = distances_.emplace_back(count, -1);
    steps[start] = 0;
    std::vector<TableId> queue{start};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const TableId parent : parents[queue[next]]) {
        if (steps[parent] >= 0) continue;
        steps[parent] = steps[queue[next]] + 1;
        queue.push_back(parent);
      }
    }
  }
}

std::optional<int> Terrain::distance(TableId from, TableId to) const {
  return distances_[from][to] < 0 ? std::nullopt : std::optional(distances_[from][to]);
}

std::vector<TableId> Terrain::bridges(TableId one, TableId other) const {
  return cheapest(distances_.size(), [&](TableId table) {
    const bool exists = policy_.table_access(table) != bind::Access::hidden;
    return exists ? sum_of(distance(table, one), distance(table, other)) : std::nullopt;
  });
}

std::optional<TableId> Terrain::meeting(TableId one, TableId other) const {
  const auto found =
      cheapest(distances_.size(), [&](TableId table) { return sum_of(distance(one, table), distance(other, table)); });
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

std::optional<mart::JoinId> Terrain::join_from(ColumnId column) const {
  for (mart::JoinId id = 0; id < mart().joins.size(); ++id) {
    const mart::Join& join = mart().joins[id];
    if (join.from == column.table && join.from_columns.size() == 1 && join.from_columns[0] == column.column) return id;
  }
  return std::nullopt;
}

TableId Terrain::table_of(const Field& field) const { return query::table_of(field, mart()); }

TableId Terrain::table_of(const Measure& measure) const {
  const std::vector<TableId> tables = query::tables_of(measure, mart());
  return tables.empty() ? 0 : tables.front();
}

std::string Terrain::name_of(const Field& field) const {
  return std::visit(Overloaded{[&](ColumnId column) { return mart().column(column).name; },
                               [&](Field::Computed computed) { return mart().dimensions[computed.dimension].name; },
                               [&](Field::Entity entity) { return mart().tables[entity.table].name; },
                               [&](const Field::Derived&) { return query::display_name(field, mart()); }},
                    field.target);
}

Type Terrain::type_of(const Field& field) const {
  const auto column = column_of(field);
  if (column && mart().column(*column).date_form == mart::DateForm::year_month) return Type::date;
  return column ? mart().column(*column).type : Type::unknown;
}

bind::Access Terrain::access_of(const Field& field) const {
  const bind::Access own = std::visit(
      Overloaded{[&](ColumnId column) { return policy_.column_access(column); },
                 [&](Field::Computed computed) {
                   return policy_.expression_access(mart().dimensions[computed.dimension].sql);
                 },
                 [](const Field::Derived&) { return bind::Access::visible; },  // the compiler checks its operands
                 [&](Field::Entity entity) {
                   const auto& label = mart().tables[entity.table].label;
                   return label ? policy_.expression_access(*label) : bind::Access::visible;
                 }},
      field.target);
  return std::max(own, policy_.table_access(table_of(field)));
}

std::optional<Field> Terrain::key_of(TableId table) const {
  const auto& key = mart().tables[table].key;
  return key.size() == 1 ? std::optional(Field{ColumnId{table, key[0]}}) : std::nullopt;
}

Field Terrain::canonical(const Field& field) const {
  const auto column = column_of(field);
  if (!column) return field;
  if (const auto id = join_from(*column)) {
    const mart::Join& join = mart().joins[*id];
    return {Field::Entity{join.to}, join.name.empty() && join.from != join.to ? std::nullopt : id};
  }
  const auto& label = mart().tables[column->table].label;
  const bool stands_for_row = key_of(column->table) == Field{*column} || (label && label->only_column() == column);
  return stands_for_row ? Field{Field::Entity{column->table}, field.via} : field;
}

bool Terrain::is_key(ColumnId column) const {
  const Tokens words = name_tokens(mart().column(column).name);
  return join_from(column) || key_of(column.table) == Field{column} || (!words.empty() && words.back().text == "id");
}

bool Terrain::is_amount(const Field& field) const { return is_number(type_of(field)) && !is_key(*column_of(field)); }

bool Terrain::is_additive(const Field& field) const {
  if (!is_amount(field)) return false;
  if (const mart::Agg agg = mart().column(*column_of(field)).agg; agg != mart::Agg::unspecified)
    return agg != mart::Agg::average && agg != mart::Agg::none;
  const Tokens words = name_tokens(name_of(field));
  const auto says = [&](std::string_view word) { return std::ranges::contains(words, word, &Token::text); };
  if (says("total") || (words.size() > 1 && words[0].text == "number")) return true;
  return !says("per") && !says("unit") && std::ranges::none_of(english::topic("level"), says);
}

bool Terrain::is_known_to_add_up(const Field& field) const {
  return is_additive(field) && (query::default_agg(field, mart()) != mart::Agg::unspecified || truth_of(field));
}

bool Terrain::is_dated(const Field& field) const {
  return is_time(type_of(field)) ||
         (type_of(field) == Type::integer && std::ranges::contains(name_tokens(name_of(field)), "year", &Token::text));
}

std::optional<Value> Terrain::truth_of(const Field& field) const {
  const auto id = column_of(field);
  if (!id) return std::nullopt;
  const mart::Column& column = mart().column(*id);
  if (column.type == Type::boolean) return true;
  if (column.values.size() == 2) {
    for (const std::size_t yes : {0U, 1U}) {
      if (english::in_topic("yes", lower(column.values[yes].text)) &&
          english::in_topic("no", lower(column.values[1 - yes].text)) && column.type == Type::text) {
        return column.values[yes].text;
      }
    }
  }
  const bool lists_bits = column.values.size() == 2 && std::ranges::all_of(column.values, [](const auto& value) {
                            return value.text == "0" || value.text == "1";
                          });
  if (column.type == Type::integer && (lists_bits || has_word(field, "flag"))) return std::int64_t{1};
  return std::nullopt;
}

bool Terrain::is_people(TableId table) const {
  return !columns_about(table, "family_name").empty() || std::ranges::any_of(english::topic("people"), [&](auto word) {
    return is_called(mart().tables[table], word);
  });
}

bool Terrain::has_word(const Field& field, std::string_view topic) const {
  return std::ranges::any_of(name_words(name_of(field)),
                             [&](const auto& word) { return english::in_topic(topic, word); });
}

std::vector<ColumnId> Terrain::columns_about(TableId table, std::string_view topic) const {
  const auto& columns = mart().tables[table].columns;
  std::vector<std::string> stems;
  for (const mart::Column& column : columns) {
    stems.push_back(spaced_stems(column.name));
    for (const std::string& synonym : column.synonyms) stems.back() += spaced_stems(synonym);
  }
  std::vector<ColumnId> found;
  for (const std::string_view word : english::topic(topic)) {
    const std::string sought = spaced_stems(word);
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const ColumnId id{table, index};
      if (stems[index].contains(sought) && policy_.column_access(id) != bind::Access::hidden) found.push_back(id);
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace martlet::rules
