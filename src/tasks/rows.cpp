// The steps of questions about one table's rows: counts, look-ups, lists, and rows with or without others.
#include <algorithm>

#include "base/text.h"
#include "tasks/drafter.h"
#include "tasks/figures.h"

namespace martlet::tasks {
namespace {

using enum Attribute::Kind;
using query::Filter;

constexpr int longest_list = 10;

}  // namespace

bool Drafter::take_rows(const Entity* entity) {
  if (entity == nullptr) return false;
  rows_ = entity;
  grain_ = {entity->table};
  slots_["row"] = pick_name(entity->nouns);
  slots_["rows"] = plural(slots_["row"]);
  return true;
}

bool Drafter::rows() {
  // Counting a table that takes its filter from another needs a join.
  return take_rows(pick_entity([&](const Entity& entity) {
    return !plain_ || !entity.filtered || mart_.tables[entity.table].filter.has_value();
  }));
}

// A `filter` says which rows count in metrics, and leaves open whether a list has the others.
bool Drafter::listing() {
  if (!take_rows(pick_entity([](const Entity& entity) { return !entity.filtered; }))) return false;
  query().listing = rows_->table;
  return true;
}

bool Drafter::count() {
  query().listing.reset();
  query().measures = {count_of(rows_->table)};
  return true;
}

bool Drafter::one_row() {
  const Attribute* key = pick_attribute([&](const Attribute& attribute) {
    return is_own(attribute) && attribute.kind == identifier && !attribute.values.empty();
  });
  const auto value = key != nullptr ? pick_value(*key) : std::nullopt;
  if (!value) return false;
  query().filters.push_back({Filter::OneOf{key->field, {*value}}});
  const Slots slots{{"row", slots_["row"]}, {"attribute", name_for(*key)}, {"value", value_words(*key, *value)}};
  slots_["the_row"] = say(key->is_label ? "row by label" : "row by key", slots, random_);
  draft_.one_row = true;
  return true;
}

bool Drafter::show(const Attribute* attribute) {
  if (attribute == nullptr) return false;
  query().columns.push_back({attribute->field});
  slots_["shown"] = name_for(*attribute);
  slots_["showns"] = plural(slots_["shown"]);
  slots_["columns"] += cat(query().columns.size() > 1 ? " and " : "", slots_["shown"]);
  return true;
}

bool Drafter::show_name() {
  used_.push_back(rows_->name);
  if (!show(rows_->name)) return false;
  slots_["columns"] = qualified(slots_["shown"], slots_["row"]);
  return true;
}

// The compiler shows a null label for a null, and a unit beside an amount; a plain query would show neither.
bool Drafter::show_attribute() {
  return show(pick_attribute([&](const Attribute& attribute) {
    const auto* column = std::get_if<mart::ColumnId>(&attribute.field.target);
    if (column == nullptr ? plain_ : mart_.column(*column).null_label.has_value()) return false;
    if (attribute.kind == other || attribute.kind == flag || attribute.in_several_units) return false;
    return is_own(attribute) || (!plain_ && (attribute.kind == category || attribute.is_label));
  }));
}

bool Drafter::show_values() {
  query().distinct = true;
  draft_.least_rows = 2;
  return show(pick_attribute([&](const Attribute& attribute) {
    return is_own(attribute) && attribute.kind == category && !attribute.has_nulls && !attribute.has_twins;
  }));
}

bool Drafter::different() {
  const Attribute* counted = pick_attribute([&](const Attribute& attribute) {
    return is_own(attribute) && attribute.kind == category && !attribute.has_nulls && !attribute.has_twins &&
           !attribute.in_filter && (!plain_ || std::holds_alternative<mart::ColumnId>(attribute.field.target));
  });
  if (counted == nullptr) return false;
  query().measures = {{query::Measure::Aggregate{query::Function::count_distinct, rows_->table, counted->field}}};
  slots_["showns"] = plural(name_for(*counted));
  return true;
}

bool Drafter::top_rows() {
  const Attribute* by = pick_attribute([&](const Attribute& attribute) {
    return is_own(attribute) && attribute.kind == amount && !attribute.has_nulls && !attribute.in_several_units;
  });
  const int count = random_.between(2, longest_list);
  if (!show(by) || !take_value(cat(count))) return false;
  const bool descending = random_.chance(70);
  slots_["count"] = cat(count);
  slots_["highest"] = descending ? "highest" : "lowest";
  query().order = {{{by->field}, descending}};
  query().limit = count;
  std::get<eval::ExpectAnswer>(draft_.expect).rules.ordered = true;
  return true;
}

// A table with one plain join straight to the rows asked about.
std::optional<Filter::Has> Drafter::pick_child() {
  const Entity* child = pick_entity([&](const Entity& entity) {
    const auto leads_here = [&](const mart::Join& join) {
      return join.from == entity.table && join.to == rows_->table;
    };
    return &entity != rows_ && entity.reach.contains(rows_->table) &&
           std::ranges::count_if(mart_.joins, leads_here) == 1;
  });
  if (child == nullptr) return std::nullopt;
  slots_["child"] = pick_name(child->nouns);
  slots_["children"] = plural(slots_["child"]);
  if (child->filtered) closing_.push_back(say("rows that count", slots_, random_));
  const auto time = mart_.tables[child->table].time;
  const Attribute* date = time && time->table != rows_->table ? survey_.attribute(*time) : nullptr;
  if (date != nullptr && date->kind == Attribute::Kind::date && date->visible()) clock_ = date;
  return Filter::Has{.of = rows_->table, .table = child->table};
}

bool Drafter::with_some() {
  auto has = pick_child();
  if (!has) return false;
  if (clock_ != nullptr && random_.chance(70)) {
    const auto period = pick_period(*clock_, any_grain());
    if (!period) return false;
    go_by(*clock_);
    has->period = period->days;
    slots_["period"] = period_words(*period);
  }
  query().filters.push_back({*has});
  return true;
}

bool Drafter::with_none() {
  if (!with_some()) return false;
  query().filters.back().negated = true;
  return true;
}

bool Drafter::lapsed() {
  auto has = pick_child();
  const auto periods = has && clock_ != nullptr ? pick_neighbours(*clock_) : std::nullopt;
  if (!periods) return false;
  go_by(*clock_);
  has->period = periods->first.days;
  query().filters.push_back({*has});
  has->period = periods->second.days;
  query().filters.push_back({*has, true});
  return true;
}

}  // namespace martlet::tasks
