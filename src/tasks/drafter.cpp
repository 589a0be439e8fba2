// Takes the steps, and picks and names things for them.
#include "tasks/drafter.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::tasks {
namespace {

constexpr int value_tries = 12;

// Without quotes, a value must not read as part of the sentence.
bool stands_bare(const std::string& text) {
  const auto is_letter = [](char c) { return is_ascii_letter(c) || c == ' '; };
  const Words words = split(text, ' ');
  const auto is_name = [](const std::string& word) { return word.size() > 2 && word[0] != ascii_lower(word[0]); };
  return std::ranges::all_of(text, is_letter) && words.size() <= 3 &&
         (std::ranges::all_of(words, is_name) || (words.size() == 1 && text.size() > 2)) &&
         !listed("needs quotes", lower(text));
}

}  // namespace

Drafter::Drafter(const Shape& shape, Split split, const Survey& survey, const Nouns& nouns, Random& random)
    : shape_(shape),
      split_(split),
      survey_(survey),
      mart_(survey.session->mart()),
      nouns_(nouns),
      random_(random),
      plain_(shape.difficulty == "easy"),
      draft_{.query = query::BoundQuestion()} {}

Drafter::Step Drafter::step_named(std::string_view name) {
#define STEP(step)        \
  {                       \
    #step, &Drafter::step \
  }
  // clang-format off
  static const std::map<std::string_view, Step> steps{
      STEP(rows), STEP(listing), STEP(count), STEP(one_row), STEP(show_name), STEP(show_attribute), STEP(show_values),
      STEP(different), STEP(top_rows), STEP(with_none), STEP(with_some), STEP(lapsed),
      STEP(equals), STEP(compares), STEP(whose), STEP(where),
      STEP(figure), STEP(sum), STEP(statistic), STEP(second_figure), STEP(group), STEP(top), STEP(highest),
      STEP(lowest), STEP(highest_in_each), STEP(threshold), STEP(count_groups), STEP(average_of_groups), STEP(shares),
      STEP(share_of_one), STEP(running),
      STEP(period), STEP(series), STEP(two_periods), STEP(rise), STEP(drop), STEP(growth), STEP(fell), STEP(step_drop),
      STEP(unsaid_period), STEP(timed_figure), STEP(without_period), STEP(without_unit), STEP(ambiguous_figure),
      STEP(undefined_term), STEP(undefined_ranking), STEP(denied_figure), STEP(denied_attribute), STEP(write),
      STEP(unsupported), STEP(elsewhere)};
  // clang-format on
#undef STEP
  return steps.at(name);
}

bool Drafter::take_steps() {
  for (std::string_view name : shape_.steps) {
    if (name.ends_with('?')) {
      name.remove_suffix(1);
      const bool required = name == "period" && figure_ != nullptr && figure_->needs_period;
      if (!required && random_.chance(50)) continue;
    }
    if (!(this->*step_named(name))()) return false;
  }
  // A table of many groups would most likely be too long, which is cheaper to guess than to find out.
  return !draft_.query || query().groups.empty() || query().limit || !query().having.empty() ||
         cells_ <= most_answer_rows;
}

std::string Drafter::question() {
  slots_["scope"] = filled("{unit} {period} {where}", slots_, random_);
  const bool several = is_plural(slots_[slots_.contains("figure") ? "figure" : "shown"]);
  slots_["is"] = dated_ ? (several ? "were" : "was") : (several ? "are" : "is");
  slots_["it_is"] = dated_ ? "was" : "is";
  slots_["has"] = dated_ ? "had" : "has";
  slots_["have"] = dated_ ? "had" : "have";
  std::string text = filled(random_.pick(shape_.phrasings), slots_, random_);
  text.replace(0, 1, upper(text.substr(0, 1)));
  for (const std::string& sentence : closing_) text += ' ' + sentence;
  return text;
}

bool Drafter::is_own(const Attribute& attribute) const { return grain_ == std::vector{attribute.table}; }

bool Drafter::always_there(const Attribute& attribute) const {
  return !attribute.has_nulls && std::ranges::all_of(grain_, [&](mart::TableId table) {
    return survey_.entities[table].reach.at(attribute.table);
  });
}

const Attribute* Drafter::pick_attribute(const Test<Attribute>& fits) {
  std::vector<const Attribute*> fitting;
  for (const auto& [table, complete] : survey_.entities[grain_.front()].reach) {
    const auto reaches = [&](mart::TableId from) { return survey_.entities[from].reach.contains(table); };
    if (!std::ranges::all_of(grain_, reaches)) continue;
    for (const Attribute* attribute : survey_.entities[table].attributes) {
      if (attribute->visible() && !std::ranges::contains(used_, attribute) && fits(*attribute)) {
        fitting.push_back(attribute);
      }
    }
  }
  const Attribute* picked = any_of(fitting);
  if (picked != nullptr) used_.push_back(picked);
  return picked;
}

const Entity* Drafter::pick_entity(const Test<Entity>& fits) {
  std::vector<const Entity*> fitting;
  for (const Entity& entity : survey_.entities) {
    if (entity.visible && entity.rows > 1 && fits(entity)) fitting.push_back(&entity);
  }
  return any_of(fitting);
}

std::string Drafter::pick_name(const Words& names) {
  return plain_ || random_.chance(50) ? names.front() : random_.pick(names);
}

std::string Drafter::name_for(const Attribute& attribute) {
  if (rows_ == nullptr) return pick_name(attribute.full_names);
  const std::string name = pick_name(attribute.names);
  return is_own(attribute) ? name : qualified(name, survey_.entities[attribute.table].nouns.front());
}

bool Drafter::take_value(const std::string& text) {
  if (split_of_value(text) != split_ || std::ranges::contains(draft_.values, text)) return false;
  draft_.values.push_back(text);
  return true;
}

std::optional<Value> Drafter::pick_value(const Attribute& attribute) {
  for (int i = 0; i < value_tries && !attribute.values.empty(); ++i) {
    Value value = random_.pick(attribute.values);
    if (take_value(to_text(value))) return value;
  }
  return std::nullopt;
}

std::string Drafter::value_words(const Attribute& attribute, const Value& value) {
  std::string text = to_text(value);
  if (!std::holds_alternative<std::string>(value)) return text;
  if (const auto* column = std::get_if<mart::ColumnId>(&attribute.field.target); column != nullptr && !plain_) {
    const auto& listed = mart_.column(*column).values;
    const auto entry = std::ranges::find(listed, text, &mart::ListedValue::text);
    if (entry != listed.end() && !entry->synonyms.empty() && random_.chance(25)) return random_.pick(entry->synonyms);
  }
  return stands_bare(text) ? text : cat('"', text, '"');
}

}  // namespace martlet::tasks
