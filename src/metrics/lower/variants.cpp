// Looks for variants among the caller's own values, and merges them in SQL.
#include "metrics/lower/variants.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "metrics/plan/measure_walk.h"
#include "query/describe/names.h"
#include "query/routes.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

constexpr std::size_t most_values_compared = 5000;

// Case tells identifiers apart.
bool may_have_variants(mart::ColumnId id, const mart::Mart& mart) {
  const mart::Column& column = mart.column(id);
  if (column.type != Type::text || column.date_form != DateForm::date || is_unique(id, mart) || join_from(id, mart))
    return false;
  const std::vector<std::string> words = name_words(column.name);
  constexpr std::string_view identifiers[] = {"id", "uuid", "key", "hash", "token", "symbol", "unit", "url"};
  if (!words.empty() && std::ranges::contains(identifiers, words.back())) return false;
  // A closed list says, without a look at the data, that there are none.
  std::vector<std::string> listed;
  for (const mart::ListedValue& value : column.values) listed.push_back(fold(trim(value.text)));
  std::ranges::sort(listed);
  return listed.empty() || std::ranges::adjacent_find(listed) != listed.end();
}

// "Wild" is shown rather than "wild", and that rather than "WILD".
auto awkwardness(const std::string& text) {
  const auto is_stray_capital = [](char before, char letter) {
    return is_ascii_letter(before) && letter >= 'A' && letter <= 'Z';
  };
  const bool has_stray_capital = std::ranges::adjacent_find(text, is_stray_capital) != text.end();
  return std::tuple(trim(text) != text, text == upper(text), text == lower(text), has_stray_capital, text);
}

using Columns = std::vector<mart::ColumnId>;

// An entity is told apart by its key, whatever its label.
std::optional<mart::ColumnId> column_spelled(const Field& field, const mart::Mart& mart) {
  return std::holds_alternative<Field::Entity>(field.target) ? std::nullopt : column_of(field, mart);
}

std::vector<BoundQuestion::Variant> variants_in(const Columns& columns, meaning::Lookup& lookup) {
  std::map<std::string, std::vector<BoundQuestion::Variant>> spellings;
  for (const mart::ColumnId column : columns) {
    for (const std::string& value : lookup.values(column, most_values_compared).value_or(std::vector<std::string>{})) {
      if (!value.contains('\0')) spellings[fold(trim(value))].push_back({column, value});
    }
  }
  std::vector<BoundQuestion::Variant> variants;
  for (const auto& [folded, alike] : spellings) {
    const std::string usual = std::ranges::min(alike, {}, [](const auto& one) { return awkwardness(one.text); }).text;
    for (const BoundQuestion::Variant& one : alike) {
      if (one.text != usual) variants.push_back({one.column, one.text, usual});
    }
  }
  return variants;
}

// The field of a column of a question's rows, if it is one.
std::optional<Field> field_shown(const BoundQuestion& question, std::size_t index) {
  if (question.columns.empty()) return index < question.groups.size() ? question.groups[index].field : std::nullopt;
  if (index >= question.columns.size()) return std::nullopt;
  const auto& term = question.columns[index].of;
  if (const auto* group = std::get_if<Term::OfGroup>(&term)) return question.groups[group->index].field;
  const auto* field = std::get_if<Field>(&term);
  return field ? std::optional(*field) : std::nullopt;
}

// The columns to look at, in sets whose values are matched with one another and so need the same spellings.
std::vector<Columns> columns_matched(BoundQuestion& question, const policy::Policy& policy) {
  std::vector<Columns> sets;
  const auto add = [&](std::initializer_list<std::optional<Field>> fields) {
    Columns merged;
    for (const std::optional<Field>& field : fields) {
      const auto column = field ? column_spelled(*field, policy.mart()) : std::nullopt;
      if (!column || std::ranges::contains(merged, *column) || policy.column_access(*column) != bind::Access::visible ||
          !may_have_variants(*column, policy.mart()))
        continue;
      const auto known =
          std::ranges::find_if(sets, [&](const Columns& set) { return std::ranges::contains(set, *column); });
      merged.append_range(known == sets.end() ? Columns{*column} : std::exchange(*known, {}));
    }
    if (!merged.empty()) sets.push_back(std::move(merged));
  };
  for_each_question(question, [&](BoundQuestion& part) {
    for (const Group& group : part.groups) add({group.field});
    for (const Field& field : part.rows_per) add({field});
    for (std::size_t index = 0; index < std::max(part.columns.size(), part.groups.size()); ++index) {
      if (part.distinct) add({field_shown(part, index)});
      for (const auto& other : part.combined) add({field_shown(part, index), field_shown(*other.with, index)});
    }
    for_each_filter(part, [&](Filter& filter) {
      if (const auto* in = std::get_if<Filter::In>(&filter.test)) add({in->field, field_shown(*in->question, 0)});
      if (const auto* every = std::get_if<Filter::HasEvery>(&filter.test)) add({every->each});
    });
    for_each_measure(part, [&](Measure& measure, const MeasureScope& scope) {
      const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind);
      if (aggregate && aggregate->function == Function::count_distinct) add({aggregate->field});
      for (const Group& group : scope.groups) add({group.field});
    });
  });
  return sets;
}

}  // namespace

std::vector<std::string> find_variants(BoundQuestion& question, const policy::Policy& policy, meaning::Lookup& lookup) {
  std::vector<std::string> notes;
  for (const Columns& columns : columns_matched(question, policy)) {
    const auto variants = variants_in(columns, lookup);
    if (variants.empty()) continue;
    notes.push_back(cat("Values of ", plain_words(policy.mart().column(variants.front().column).name),
                        " that differ only in case, accents or spaces, such as ",
                        in_quotes(one_line(variants.front().usual)), " and ",
                        in_quotes(one_line(variants.front().text)), ", count as one."));
    question.variants.append_range(variants);
  }
  return notes;
}

// Every side goes through the same changes, so values that were equal stay so.
Sql shared_spelling(const Job& job, const std::vector<Field>& fields, Sql value) {
  for (auto field = fields.begin(); field != fields.end(); ++field) {
    if (std::ranges::find(fields, field->target, &Field::target) == field) value = one_spelling(job, *field, value);
  }
  return value;
}

Sql one_spelling(const Job& job, const Field& field, const Sql& value) {
  std::string cases;
  for (const BoundQuestion::Variant& variant : job.variants) {
    if (column_spelled(field, job.mart) == variant.column)
      cases += cat(" WHEN ", job.dialect.quote_text(variant.text), " THEN ", job.dialect.quote_text(variant.usual));
  }
  if (cases.empty()) return value;
  return {cat("CASE ", value.text, cases, " ELSE ", value.text, " END"), Precedence::atom, value.type, value.nullable};
}

}  // namespace martlet::metrics
