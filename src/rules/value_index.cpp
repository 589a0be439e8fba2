// Values by their keys.
#include <algorithm>

#include "base/text.h"
#include "rules/values.h"

namespace martlet::rules {
namespace {

// No value's own key starts with this sign.
std::string inflected_key(std::span<const Token> words) {
  std::string key = "~";
  for (const Token& word : words) key += word.kind == Token::Kind::sign ? word.key : word.root;
  return key;
}

Filter filter_for(const ValueSource& source, const Value& stored) {
  if (is_null(stored)) return {Filter::IsNull{source.field}};
  if (!source.family_name) return {Filter::OneOf{source.field, {stored}}};
  const std::vector<std::string> parts = split(std::get<std::string>(stored), '\t');
  return {Filter::AllOf{
      {{Filter::OneOf{source.field, {parts.front()}}}, {Filter::OneOf{*source.family_name, {parts.back()}}}}}};
}

Value typed(const std::string& text, Type type) {
  if (const auto number = Decimal::parse(text); number && is_number(type)) return *number;
  return type == Type::boolean ? Value(iequals(text, "true")) : Value(text);
}

}  // namespace

ValueIndex ValueIndex::listed(const Terrain& terrain) {
  ValueIndex index;
  for (TableId table = 0; table < terrain.mart().tables.size(); ++table) {
    const auto& columns = terrain.mart().tables[table].columns;
    for (std::size_t number = 0; number < columns.size(); ++number) {
      const mart::Column& column = columns[number];
      const Field field{ColumnId{table, number}};
      if ((column.values.empty() && !column.null_label) || terrain.access_of(field) == bind::Access::hidden) continue;
      const bool label = terrain.canonical(field) == Field{Field::Entity{table}};
      index.add({.field = field, .names_a_row = label, .categorical = true}, table, {});
      index.senses_.back().access = terrain.access_of(field);
      if (column.null_label) index.add_spelling(*column.null_label, Null{});
      for (const mart::ListedValue& value : column.values) {
        const Value stored = typed(value.text, column.type);
        index.add_spelling(value.text, stored);
        for (const std::string& synonym : value.synonyms) index.add_spelling(synonym, stored);
      }
    }
  }
  return index;
}

void ValueIndex::add(ValueSource source, TableId table, const std::vector<std::string>& values) {
  senses_.push_back({.kind = Sense::Kind::value,
                     .table = table,
                     .field = source.family_name ? Field{Field::Entity{table}} : source.field,
                     .names_a_row = source.names_a_row,
                     .categorical = source.categorical});
  sources_.push_back(source);
  const bool by_parts = source.names_a_row && !source.family_name && values.size() <= Values::short_list;
  for (const std::string& value : values) {
    add_spelling(value, value);
    if (!by_parts || !value.contains(' ')) continue;
    // Under "^" and its first or last word, a name can be offered to someone who gave only that.
    for (const std::string& word : {value.substr(0, value.find(' ')), value.substr(value.rfind(' '))})
      entries_.emplace('^' + value_key(word), Entry{static_cast<std::uint32_t>(sources_.size() - 1), value});
  }
}

void ValueIndex::add_spelling(std::string_view spelling, const Value& stored) {
  const Entry entry{static_cast<std::uint32_t>(sources_.size() - 1), stored};
  std::string key = value_key(spelling);
  if (key.empty()) return;
  entries_.emplace(std::move(key), entry);
  if (sources_.back().categorical && !sources_.back().family_name)
    entries_.emplace(inflected_key(tokenize(spelling)), entry);
}

void ValueIndex::find(const std::string& key, Senses& senses) const {
  const auto [first, last] = entries_.equal_range(key);
  std::vector<const Entry*> found;
  for (auto entry = first; entry != last; ++entry) found.push_back(&entry->second);
  std::ranges::sort(found, {}, [](const Entry* entry) { return std::pair(entry->source, to_text(entry->stored)); });
  for (std::size_t i = 0; i < found.size(); ++i) {
    const bool same_source = i > 0 && found[i]->source == found[i - 1]->source;
    if (same_source && found[i]->stored == found[i - 1]->stored) continue;
    Sense sense = senses_[found[i]->source];
    sense.filter = filter_for(sources_[found[i]->source], found[i]->stored);
    sense.spelling = replace_all(to_text(found[i]->stored), "\t", " ");
    // Spellings that differ only in case or accents are one name. Others stay apart, and are asked about.
    if (same_source && fold(trim(sense.spelling)) == fold(trim(senses.back().spelling))) {
      senses.back().filter = Filter{Filter::AnyOf{{*senses.back().filter, *sense.filter}}};
    } else {
      senses.push_back(std::move(sense));
    }
  }
}

void ValueIndex::find_inflected(std::span<const Token> words, Senses& senses) const {
  const std::size_t known = senses.size();
  find(inflected_key(words), senses);
  for (Sense& sense : std::span(senses).subspan(known)) sense.fit = Fit::derived;
}

}  // namespace martlet::rules
