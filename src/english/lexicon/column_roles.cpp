#include "english/lexicon/column_roles.h"

#include <algorithm>
#include <string>

#include "base/text.h"
#include "english/lexicon/words.h"

namespace martlet::english {
namespace {

std::vector<ColumnId> columns_where(const Schema& schema, TableId table, const auto& test) {
  std::vector<ColumnId> found;
  const auto& columns = schema.mart().tables[table].columns;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const ColumnId column{table, index};
    if (!columns[index].belongs_to && test(Field{column}) && schema.access_of({column}) != bind::Access::hidden)
      found.push_back(column);
  }
  return found;
}

std::vector<ColumnId> figure_columns(const Schema& schema, TableId table) {
  return columns_where(schema, table, [&](const Field& field) {
    return schema.is_amount(field) && !schema.is_dated(field) && !schema.truth_of(field) &&
           !std::ranges::contains(schema.mart().tables[table].key, column_of(field)->column);
  });
}

bool has_time_of_day(Type type) { return is_time(type) && type != Type::date; }

}  // namespace

std::vector<std::string> words_of_column(const Schema& schema, const Field& field) {
  std::vector<std::string> said = name_words(schema.name_of(field));
  for (std::string& word : said) word = std::string(words::form("short", word).value_or(word));
  return said;
}

std::vector<ColumnId> main_amounts(const Schema& schema, TableId table, std::string_view topic) {
  std::vector<std::pair<ColumnId, std::vector<std::string>>> candidates;
  for (const ColumnId column : figure_columns(schema, table)) {
    const bool is_paid_out = topic == "takings" && schema.has_word({column}, "paid_out");
    const bool is_a_charge = schema.mart().tables.size() > 1 && schema.has_word({column}, "side_charge");
    if (is_paid_out || is_a_charge || schema.has_word({column}, "side_amount")) continue;
    std::vector<std::string> said = words_of_column(schema, {column});
    std::erase_if(said, [](const std::string& word) { return words::form("money", word).has_value(); });
    // "Total deaths" are no money.
    if (said.size() < 2 || said[0] != "total" || schema.has_word({column}, "money_noun"))
      candidates.emplace_back(column, std::move(said));
  }
  for (const std::string_view word : words::topic(topic)) {
    std::vector<ColumnId> some;
    for (const auto& [column, said] : candidates) {
      if (!std::ranges::contains(said, words::noun_stem(word), words::noun_stem)) continue;
      if (said.size() == 1) return {column};
      some.push_back(column);
    }
    if (!some.empty()) return some;
  }
  return {};
}

std::optional<ColumnId> tally_of(const Schema& schema, TableId table) {
  const auto found = columns_where(schema, table, [&](const Field& field) {
    return schema.type_of(field) == Type::integer && words::in_topic("tally", lower(schema.name_of(field))) &&
           schema.agg_of(field) == mart::Agg::sum;
  });
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

bool is_series(const Schema& schema, TableId table) {
  const mart::Table& entry = schema.mart().tables[table];
  const auto is_a_bare_value = [&](const std::vector<ColumnId>& figures) {
    return figures.size() == 1 && iequals(schema.mart().column(figures[0]).name, "value");
  };
  if (entry.time && entry.key.empty() && is_a_bare_value(figure_columns(schema, table))) return true;
  const bool keyed_by_time =
      entry.time && entry.time->table == table && std::ranges::contains(entry.key, entry.time->column);
  const std::size_t figures = keyed_by_time ? figure_columns(schema, table).size() : 0;
  // Rows with a time of day are events, and those with an age are people.
  return figures > 0 && (entry.grain || (schema.mart().tables.size() == 1 && entry.key.size() <= 3 &&
                                         schema.columns_about(table, "age").empty() &&
                                         !has_time_of_day(schema.mart().column(*entry.time).type)));
}

std::optional<ColumnId> sole_figure_of(const Schema& schema, TableId table) {
  if (const auto tally = tally_of(schema, table)) return tally;
  const auto figures = is_series(schema, table) ? figure_columns(schema, table) : std::vector<ColumnId>();
  return figures.size() == 1 ? std::optional(figures[0]) : std::nullopt;
}

bool names_people(const Schema& schema, const Field& field) {
  if (schema.type_of(field) != Type::text || schema.join_from(*column_of(field))) return false;
  std::vector<std::string> said = words_of_column(schema, field);
  if (said.size() > 1 && (said.back() == "by" || said.back() == "to")) return words::form_of(said[0]) != Form::plain;
  const bool a_name = !said.empty() && said.back() == "name";
  if (a_name) said.pop_back();
  if (said.empty()) return a_name && schema.mart().tables.size() == 1;
  return words::in_topic("people", said.back()) || words::in_topic("person_column", said.back()) ||
         (a_name && words::in_topic("before_a_name", said.back()));
}

std::vector<ColumnId> people_columns(const Schema& schema, TableId table) {
  auto found = columns_where(schema, table, [&](const Field& field) { return names_people(schema, field); });
  std::ranges::stable_partition(found, [&](ColumnId column) { return !schema.has_word({column}, "staff"); });
  return found;
}

}  // namespace martlet::english
