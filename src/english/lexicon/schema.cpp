#include "english/lexicon/schema.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "english/lexicon/words.h"
#include "query/default_measure.h"
#include "query/tables.h"

namespace martlet::english {
namespace {

std::string spaced_stems(std::string_view name) {
  std::string stems = " ";
  const auto joined = words::form("joined", lower(name));
  for (const std::string& word : name_words(joined.value_or(name)))
    stems += words::noun_stem(words::form("short", word).value_or(word)) + ' ';
  return stems;
}

std::string all_stems(const mart::Named& thing) {
  std::string stems = spaced_stems(thing.name);
  for (const std::string& synonym : thing.synonyms) stems += spaced_stems(synonym);
  return stems;
}

// The stems of a topic's entries, worked out once.
const std::vector<std::string>& stems_of_topic(std::string_view topic) {
  static const auto by_topic = [] {
    std::map<std::string_view, std::vector<std::string>> found;
    for (const auto& [name, entries] : words::topics()) {
      for (const std::string_view entry : entries) found[name].push_back(spaced_stems(entry));
    }
    return found;
  }();
  static const std::vector<std::string> none;
  const auto found = by_topic.find(topic);
  return found == by_topic.end() ? none : found->second;
}

}  // namespace

std::optional<ColumnId> column_of(const Field& field) {
  const auto* column = std::get_if<ColumnId>(&field.target);
  return column != nullptr ? std::optional(*column) : std::nullopt;
}

Schema::Schema(const policy::Policy& policy) : policy_(policy) {
  const std::size_t count = mart().tables.size();
  std::vector<std::vector<TableId>> parents(count);
  for (const mart::Table& table : mart().tables) {
    std::vector<ColumnFacts>& columns = columns_.emplace_back();
    for (const mart::Column& column : table.columns)
      columns.push_back({cat(' ', join(name_words(column.name), " "), ' '), all_stems(column)});
  }
  for (JoinId id = mart().joins.size(); id-- > 0;) {
    const mart::Join& join = mart().joins[id];
    parents[join.from].push_back(join.to);
    if (join.from_columns.size() == 1 && !join.range) columns_[join.from][join.from_columns[0]].join = id;
  }
  std::vector<TableId> seen_from(count, count);
  for (TableId start = 0; start < count; ++start) {
    auto& reached = above_.emplace_back(1, std::pair(start, 0));
    seen_from[start] = start;
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const auto [table, steps] = reached[next];
      for (const TableId parent : parents[table]) {
        if (std::exchange(seen_from[parent], start) != start) reached.emplace_back(parent, steps + 1);
      }
    }
    std::ranges::sort(reached);
  }
}

std::optional<int> Schema::distance(TableId from, TableId to) const {
  const auto found = std::ranges::lower_bound(above_[from], to, {}, &std::pair<TableId, int>::first);
  return found != above_[from].end() && found->first == to ? std::optional(found->second) : std::nullopt;
}

std::vector<TableId> Schema::bridges(TableId one, TableId other) const {
  std::vector<TableId> best;
  int least = 0;
  for (TableId table = 0; table < above_.size(); ++table) {
    const auto first = distance(table, one);
    const auto second = first ? distance(table, other) : std::nullopt;
    if (!second || policy_.table_access(table) == bind::Access::hidden || (!best.empty() && *first + *second > least))
      continue;
    if (*first + *second != least) best.clear();
    least = *first + *second;
    best.push_back(table);
  }
  return best;
}

TableId Schema::table_of(const Field& field) const { return query::table_of(field, mart()); }

TableId Schema::table_of(const Measure& measure) const {
  const std::vector<TableId> tables = query::tables_of(measure, mart());
  return tables.empty() ? 0 : tables.front();
}

std::string Schema::name_of(const Field& field) const {
  return std::visit(Overloaded{[&](ColumnId column) { return mart().column(column).name; },
                               [&](Field::Computed computed) { return mart().dimensions[computed.dimension].name; },
                               [&](Field::Entity entity) { return mart().tables[entity.table].name; },
                               [&](const Field::Derived&) { return std::string(); }},
                    field.target);
}

Type Schema::type_of(const Field& field) const {
  const auto column = column_of(field);
  if (!column) return Type::unknown;
  return mart().column(*column).date_form == DateForm::year_month ? Type::date : mart().column(*column).type;
}

bind::Access Schema::access_of(const Field& field) const {
  const auto of_label = [&](Field::Entity entity) {
    const auto& label = mart().tables[entity.table].label;
    return label ? policy_.expression_access(*label) : bind::Access::visible;
  };
  const auto of_operands = [&](const Field::Derived&) {
    bind::Access access = bind::Access::visible;
    for (const Field& operand : query::operands_of(field)) access = std::max(access, access_of(operand));
    return access;
  };
  const bind::Access own =
      std::visit(Overloaded{[&](ColumnId column) { return policy_.column_access(column); },
                            [&](Field::Computed computed) {
                              return policy_.expression_access(mart().dimensions[computed.dimension].sql);
                            },
                            of_label, of_operands},
                 field.target);
  return std::max(own, policy_.table_access(table_of(field)));
}

std::optional<Field> Schema::key_of(TableId table) const {
  const auto& key = mart().tables[table].key;
  return key.size() == 1 ? std::optional(Field{ColumnId{table, key[0]}}) : std::nullopt;
}

Field Schema::canonical(const Field& field) const {
  const auto column = column_of(field);
  if (!column) return field;
  if (const auto id = join_from(*column)) {
    const mart::Join& join = mart().joins[*id];
    return {Field::Entity{join.to}, join.name.empty() && join.from != join.to ? std::nullopt : id};
  }
  const mart::Table& table = mart().tables[column->table];
  const bool stands_for_row = (table.key.size() == 1 && table.key[0] == column->column) ||
                              (table.label && table.label->only_column() == column);
  return stands_for_row ? Field{Field::Entity{column->table}, field.via} : field;
}

bool Schema::is_key(ColumnId column) const {
  return join_from(column) || key_of(column.table) == Field{column} || facts(column).words.ends_with(" id ");
}

bool Schema::is_amount(const Field& field) const { return is_number(type_of(field)) && !is_key(*column_of(field)); }

mart::Agg Schema::agg_of(const Field& field) const { return query::default_agg(field, mart()); }

bool Schema::is_dated(const Field& field) const {
  const auto column = column_of(field);
  if (!column) return false;
  const std::string& said = facts(*column).words;
  const bool a_year = said.contains(" year ") && !said.contains(" per ") && agg_of(field) != mart::Agg::sum;
  return is_time(type_of(field)) || mart().column(*column).date_form != DateForm::date ||
         (type_of(field) == Type::integer && a_year);
}

std::optional<Value> Schema::truth_of(const Field& field) const {
  const auto id = column_of(field);
  if (!id) return std::nullopt;
  const mart::Column& column = mart().column(*id);
  if (column.type == Type::boolean) return true;
  const auto listed = [&](std::string_view topic) {
    return std::ranges::find_if(column.values, [&](const mart::ListedValue& value) {
      return words::in_topic(topic, lower(words::without_number(value.text)));
    });
  };
  // "No internet service" is one more way to say no.
  const auto denials = std::ranges::count_if(
      column.values, [](const mart::ListedValue& value) { return lower(value.text).starts_with("no "); });
  const bool lists_both = std::ssize(column.values) - denials == 2 && listed("yes") != column.values.end() &&
                          listed("no") != column.values.end();
  if (lists_both && column.type == Type::text) return listed("yes")->text;
  if (column.type == Type::integer && (lists_both || has_word(field, "flag"))) return std::int64_t{1};
  return std::nullopt;
}

bool Schema::is_people(TableId table) const {
  const std::string stems = all_stems(mart().tables[table]);
  return !columns_about(table, "family_name").empty() ||
         std::ranges::any_of(stems_of_topic("people"), [&](const std::string& word) { return stems.contains(word); });
}

bool Schema::has_word(const Field& field, std::string_view topic) const {
  const auto column = column_of(field);
  const std::string stems = column ? facts(*column).stems : spaced_stems(name_of(field));
  return std::ranges::any_of(stems_of_topic(topic), [&](const std::string& word) { return stems.contains(word); });
}

std::vector<ColumnId> Schema::columns_about(TableId table, std::string_view topic) const {
  std::vector<ColumnId> found;
  for (const std::string& sought : stems_of_topic(topic)) {
    for (std::size_t index = 0; index < columns_[table].size(); ++index) {
      if (columns_[table][index].stems.contains(sought) &&
          policy_.column_access({table, index}) != bind::Access::hidden)
        found.push_back({table, index});
    }
    if (!found.empty()) break;
  }
  return found;
}

std::size_t Schema::bytes() const {
  std::size_t total = 0;
  for (const auto& reached : above_) total += reached.size() * sizeof(reached[0]);
  for (const auto& columns : columns_) total += columns.size() * 2 * sizeof(ColumnFacts);
  return total;
}

}  // namespace martlet::english
