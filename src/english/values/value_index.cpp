// Values by their keys.
#include <algorithm>
#include <functional>
#include <utility>

#include "base/text.h"
#include "english/values/values.h"
#include "tools/documentation/visible.h"

namespace martlet::english {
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

ValueIndex ValueIndex::listed(const Schema& schema, tools::Session& session) {
  ValueIndex index;
  index.session_ = &session;
  for (TableId table = 0; table < schema.mart().tables.size(); ++table) {
    const auto& columns = schema.mart().tables[table].columns;
    for (std::size_t number = 0; number < columns.size(); ++number) {
      const mart::Column& column = columns[number];
      const Field field{ColumnId{table, number}};
      if ((column.values.empty() && !column.null_label) || schema.access_of(field) == bind::Access::hidden) continue;
      const bool label = schema.canonical(field) == Field{Field::Entity{table}};
      index.add({.field = field, .names_a_row = label, .categorical = true}, table, {});
      index.senses_.back().access = schema.access_of(field);
      if (column.null_label) index.add_spelling(*column.null_label, Null{});
      for (const mart::ListedValue& value : column.values) {
        const Value stored = typed(value.text, column.type);
        index.add_spelling(value.text, stored);
        if (const auto plain = words::without_number(value.text); plain != value.text)
          index.add_spelling(plain, stored);
        for (const std::string& synonym : value.synonyms) index.add_spelling(synonym, stored);
      }
    }
  }
  return index;
}

void ValueIndex::add(ValueSource source, TableId table, const std::vector<std::string>& values) {
  senses_.push_back({.table = table,
                     .field = source.family_name ? Field{Field::Entity{table}} : source.field,
                     .names_a_row = source.names_a_row,
                     .categorical = source.categorical});
  const bool by_parts = !source.family_name && values.size() <= Values::short_list;
  sources_.push_back(std::move(source));
  for (const std::string& value : values) {
    add_spelling(value, value);
    if (!by_parts || !value.contains(' ')) continue;
    // Under "^" and its first or last word, a name can be offered to someone who gave only that.
    for (const std::string& word : {value.substr(0, value.find(' ')), value.substr(value.rfind(' '))})
      add_key('^' + value_key(word));
  }
}

void ValueIndex::add_spelling(std::string_view spelling, const Value& stored) {
  constexpr std::size_t within_a_string = 15;
  constexpr std::size_t allocation_bytes = 16;
  stored_.push_back({static_cast<std::uint32_t>(sources_.size() - 1), stored});
  if (spelling.size() > within_a_string) text_bytes_ += spelling.size() + allocation_bytes;
  const std::string key = value_key(spelling);
  if (key.empty()) return;
  add_key(key);
  if (!sources_.back().categorical || sources_.back().family_name) return;
  const Tokens words = tokenize(spelling);
  add_key(inflected_key(words));
  // Under "*" and each of its words, a short value can be found by that word alone.
  const bool denies =
      std::ranges::any_of(words, [](const Token& word) { return word.text.starts_with("no") && word.text.size() < 4; });
  for (const Token& word :
       std::span(words).first(words.size() > 1 && words.size() <= 3 && !denies ? words.size() : 0)) {
    if (word.kind == Token::Kind::word && word.text.size() > 2) add_key('*' + word.root);
  }
}

void ValueIndex::add_key(std::string_view key) {
  const auto narrow = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
  entries_.push_back({narrow(keys_.size()), narrow(key.size()), narrow(stored_.size() - 1)});
  keys_ += key;
  if (entries_.size() <= buckets_.size()) return link(narrow(entries_.size() - 1));
  buckets_.assign(2 * entries_.size(), no_entry);
  for (std::uint32_t entry = 0; entry < entries_.size(); ++entry) link(entry);
}

void ValueIndex::link(std::uint32_t entry) {
  const std::string_view key = std::string_view(keys_).substr(entries_[entry].key_start, entries_[entry].key_size);
  entries_[entry].next = std::exchange(buckets_[bucket_of(key)], entry);
}

std::size_t ValueIndex::bucket_of(std::string_view key) const {
  return std::hash<std::string_view>()(key) % buckets_.size();
}

std::vector<const ValueIndex::Stored*> ValueIndex::entries_with(std::string_view key) const {
  std::vector<const Stored*> found;
  for (auto at = buckets_.empty() ? no_entry : buckets_[bucket_of(key)]; at != no_entry; at = entries_[at].next) {
    const Entry& entry = entries_[at];
    if (std::string_view(keys_).substr(entry.key_start, entry.key_size) == key &&
        is_visible(stored_[entry.stored], key))
      found.push_back(&stored_[entry.stored]);
  }
  return found;
}

bool ValueIndex::is_visible(const Stored& stored, std::string_view key) const {
  if (session_ == nullptr || is_null(stored.value)) return true;
  const std::string text = to_text(stored.value);
  return tools::is_visible(*session_, std::get<ColumnId>(sources_[stored.source].field.target), text)
      .value_or(key == value_key(text));
}

std::vector<std::string> ValueIndex::values() const {
  std::vector<std::string> texts;
  for (const Stored& stored : stored_) texts.push_back(to_text(stored.value));
  return texts;
}

std::size_t ValueIndex::bytes() const {
  const auto size_of = [](const auto& items) { return items.capacity() * sizeof(items.front()); };
  return sizeof(ValueIndex) + size_of(senses_) + size_of(sources_) + size_of(stored_) + size_of(keys_) +
         size_of(entries_) + size_of(buckets_) + text_bytes_;
}

void ValueIndex::find(const std::string& key, Senses& senses) const {
  std::vector<const Stored*> found = entries_with(key);
  std::ranges::sort(found, {}, [](const Stored* entry) { return std::pair(entry->source, to_text(entry->value)); });
  for (std::size_t i = 0; i < found.size(); ++i) {
    const bool same_source = i > 0 && found[i]->source == found[i - 1]->source;
    if (same_source && found[i]->value == found[i - 1]->value) continue;
    Sense sense = senses_[found[i]->source];
    sense.filter = filter_for(sources_[found[i]->source], found[i]->value);
    sense.spelling = replace_all(to_text(found[i]->value), "\t", " ");
    // Spellings that differ only in case or accents are one name. Others stay apart, and are asked about.
    if (same_source && fold(trim(sense.spelling)) == fold(trim(senses.back().spelling))) {
      senses.back().filter = Filter{Filter::AnyOf{{*senses.back().filter, *sense.filter}}};
    } else {
      senses.push_back(std::move(sense));
    }
  }
}

void ValueIndex::find_inflected(std::span<const Token> words, Senses& senses) const {
  find(inflected_key(words), senses);
}

}  // namespace martlet::english
