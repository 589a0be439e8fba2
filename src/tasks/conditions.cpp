// The steps that narrow a question to some rows.
#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "tasks/drafter.h"
#include "tasks/numbers.h"

namespace martlet::tasks {
namespace {

using enum Attribute::Kind;
using query::Comparison;
using query::Filter;

constexpr int number_tries = 12;
constexpr std::size_t longest_number = 12;

bool can_equal(const Attribute& attribute) {
  return attribute.kind == category && attribute.distinct > 1 && !attribute.values.empty() && !attribute.is_unit;
}

// A bare number would not say whether it is in minor units, or in which unit.
bool can_compare(const Attribute& attribute) {
  return attribute.kind == amount && attribute.distinct > 2 && !attribute.in_minor_units &&
         !attribute.in_several_units && !attribute.in_filter;
}

}  // namespace

std::optional<Drafter::Condition> Drafter::equality(const Attribute& attribute, bool one_value) {
  const auto value = pick_value(attribute);
  if (!value) return std::nullopt;
  Condition condition{{Filter::OneOf{attribute.field, {*value}}},
                      "equal",
                      {{"attribute", name_for(attribute)}, {"value", value_words(attribute, *value)}}};
  if (attribute.kind == identifier) {
    condition.form = "entity";
    condition.slots["row"] = pick_name(survey_.entities[attribute.table].nouns);
    return condition;
  }
  // "Not delivered" would leave open whether the rows that the table's filter leaves out come back.
  if (one_value || attribute.in_filter || attribute.distinct < 3 || random_.chance(70)) return condition;
  if (random_.chance(50) && always_there(attribute)) {
    condition.form = "not";
    condition.filter.negated = true;
    return condition;
  }
  const auto second = pick_value(attribute);
  if (!second || to_text(*second) < to_text(*value)) return std::nullopt;
  std::get<Filter::OneOf>(condition.filter.test).values.push_back(*second);
  condition.form = "either";
  condition.slots["other"] = value_words(attribute, *second);
  return condition;
}

std::optional<Decimal> Drafter::pick_number(const Attribute& attribute) {
  for (int i = 0; i < number_tries; ++i) {
    const auto number = attribute.values.empty() ? round_within(attribute.low, attribute.high, attribute.whole, random_)
                                                 : to_decimal(random_.pick(attribute.values));
    if (!number || number->trimmed().text.size() > longest_number) continue;
    const double size = *to_double(*number);
    if (size > attribute.low && size < attribute.high && take_value(number->trimmed().text)) return number->trimmed();
  }
  return std::nullopt;
}

std::optional<Drafter::Condition> Drafter::comparison(const Attribute& attribute) {
  const auto number = pick_number(attribute);
  if (!number) return std::nullopt;
  static constexpr std::pair<Comparison, std::string_view> bounds[] = {{Comparison::greater, "over"},
                                                                       {Comparison::less, "under"},
                                                                       {Comparison::greater_equal, "at least"},
                                                                       {Comparison::less_equal, "at most"}};
  const auto [op, section] = bounds[random_.below(plain_ ? 2 : std::size(bounds))];
  return Condition{{Filter::Compare{attribute.field, op, Value(*number)}},
                   section.starts_with("at ") ? "edge" : "bound",
                   {{"attribute", name_for(attribute)}, {"bound", say(section, {{"number", number->text}}, random_)}}};
}

std::optional<Drafter::Condition> Drafter::on_flag(const Attribute& attribute) {
  const bool truth = attribute.has_nulls || random_.chance(60);
  std::string name = attribute.names.front();
  const bool adjective = name.starts_with("is ") || name.ends_with("ed") || name.ends_with("en");
  if (name.starts_with("is ")) name.erase(0, 3);
  return Condition{{Filter::OneOf{attribute.field, {truth}}},
                   adjective ? "adjective" : "flag",
                   {{"attribute", name},
                    {"rows", plural(pick_name(survey_.entities[attribute.table].nouns))},
                    {"not", truth ? "" : "not"},
                    {"value", truth ? "true" : "false"}}};
}

std::optional<Drafter::Condition> Drafter::on_date(const Attribute& attribute) {
  const auto period = pick_period(attribute, any_grain());
  if (!period) return std::nullopt;
  return Condition{{Filter::During{attribute.field, period->days}},
                   "date",
                   {{"attribute", name_for(attribute)}, {"name", period->name}}};
}

std::optional<Drafter::Condition> Drafter::on_segment() {
  if (mart_.segments.empty()) return std::nullopt;
  const mart::SegmentId id = random_.below(mart_.segments.size());
  const mart::Segment& segment = mart_.segments[id];
  const auto reaches = [&](mart::TableId from) { return survey_.entities[from].reach.contains(segment.table); };
  if (!std::ranges::all_of(grain_, reaches)) return std::nullopt;
  for (const auto& reference : segment.where.references) {
    const Attribute* read = survey_.attribute(reference.column);
    if (read == nullptr || !read->visible() || read->in_filter) return std::nullopt;
    used_.push_back(read);
  }
  const std::string name = pick_name(nouns_.of(segment));
  return Condition{{Filter::InSegment{id}},
                   is_plural(name) ? "segment" : "segment adjective",
                   {{"segment", name}, {"rows", plural(survey_.entities[segment.table].nouns.front())}}};
}

std::optional<Drafter::Condition> Drafter::any_condition() {
  if (rows_ == nullptr && !mart_.segments.empty() && random_.chance(12)) return on_segment();
  const bool by_value = random_.chance(60);
  const Attribute* attribute = pick_attribute([&](const Attribute& candidate) {
    if (can_equal(candidate)) return true;
    if (candidate.kind == identifier) {
      return candidate.is_label && !is_own(candidate) && !candidate.values.empty() && candidate.distinct > 1 &&
             std::holds_alternative<std::string>(candidate.values.front());
    }
    if (by_value || candidate.in_filter) return false;
    return can_compare(candidate) || candidate.kind == flag ||
           (candidate.kind == date && rows_ != nullptr && is_own(candidate));
  });
  if (attribute == nullptr) return std::nullopt;
  if (attribute->has_nulls && !attribute->in_filter && rows_ != nullptr && is_own(*attribute) && random_.chance(25)) {
    return Condition{{Filter::IsNull{attribute->field}}, "missing", {{"attribute", name_for(*attribute)}}};
  }
  if (attribute->kind == amount) return comparison(*attribute);
  if (attribute->kind == date) return on_date(*attribute);
  if (attribute->kind != flag) return equality(*attribute, false);
  return rows_ == nullptr || is_own(*attribute) ? on_flag(*attribute) : std::nullopt;
}

bool Drafter::add_condition(std::optional<Condition> condition, std::string_view slot) {
  if (!condition) return false;
  query().filters.push_back(std::move(condition->filter));
  condition->slots["is"] = is_plural(condition->slots["attribute"]) ? "are" : "is";
  const std::string section = cat(slot, ' ', condition->form);
  // Two conditions read well together only in the first phrasing of each.
  conditions_.emplace_back(phrases(section).front(), condition->slots);
  Words parts;
  if (conditions_.size() == 1) {
    parts.push_back(say(section, condition->slots, random_));
  } else {
    for (const auto& [pattern, slots] : conditions_) parts.push_back(filled(pattern, slots, random_));
  }
  slots_[std::string(slot)] = join(parts, " and ");
  return true;
}

bool Drafter::equals() {
  const Attribute* attribute = pick_attribute([&](const Attribute& candidate) {
    return is_own(candidate) && can_equal(candidate) && std::holds_alternative<mart::ColumnId>(candidate.field.target);
  });
  return attribute != nullptr && add_condition(equality(*attribute, true), "whose");
}

bool Drafter::compares() {
  const Attribute* attribute =
      pick_attribute([&](const Attribute& candidate) { return is_own(candidate) && can_compare(candidate); });
  return attribute != nullptr && add_condition(comparison(*attribute), "whose");
}

bool Drafter::whose() { return add_condition(any_condition(), "whose"); }
bool Drafter::where() { return add_condition(any_condition(), "where"); }

}  // namespace martlet::tasks
