// Looks for variants among the caller's own values, and merges them in SQL.
#include "metrics/variants.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "metrics/measure_walk.h"
#include "query/names.h"
#include "query/routes.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

constexpr std::size_t most_values_compared = 5000;

// Case tells identifiers apart.
bool may_have_variants(mart::ColumnId id, const mart::Mart& mart) {
  const mart::Column& column = mart.column(id);
  if (column.type != Type::text || column.date_form != mart::DateForm::date || is_unique(id, mart) ||
      join_from(id, mart))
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

std::vector<BoundQuestion::Variant> variants_in(mart::ColumnId column, meaning::Lookup& lookup) {
  std::map<std::string, std::vector<std::string>> spellings;
  for (std::string& value : lookup.values(column, most_values_compared).value_or(std::vector<std::string>{}))
    spellings[fold(trim(value))].push_back(std::move(value));
  std::vector<BoundQuestion::Variant> variants;
  for (const auto& [folded, texts] : spellings) {
    const std::string usual = std::ranges::min(texts, {}, awkwardness);
    for (const std::string& text : texts) {
      if (text != usual && !text.contains('\0')) variants.push_back({column, text, usual});
    }
  }
  return variants;
}

}  // namespace

std::vector<std::string> find_variants(BoundQuestion& question, const policy::Policy& policy, meaning::Lookup& lookup) {
  const mart::Mart& mart = policy.mart();
  std::vector<mart::ColumnId> columns;
  const auto add = [&](const std::optional<Field>& field) {
    const auto* column = field ? std::get_if<mart::ColumnId>(&field->target) : nullptr;
    if (column && !std::ranges::contains(columns, *column) && policy.column_access(*column) == bind::Access::visible &&
        may_have_variants(*column, mart))
      columns.push_back(*column);
  };
  for_each_question(question, [&](BoundQuestion& part) {
    for (const Group& group : part.groups) add(group.field);
    for (const Term& term : part.columns) {
      if (const auto* field = std::get_if<Field>(&term.of); field && part.distinct) add(*field);
    }
    for_each_measure(part, [&](Measure& measure, const MeasureScope& scope) {
      const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind);
      if (aggregate && aggregate->function == Function::count_distinct) add(aggregate->field);
      for (const Group& group : scope.groups) add(group.field);
    });
  });
  std::vector<std::string> notes;
  for (const mart::ColumnId column : columns) {
    const auto variants = variants_in(column, lookup);
    if (variants.empty()) continue;
    notes.push_back(cat("Values of ", plain_words(mart.column(column).name),
                        " that differ only in case, accents or spaces, such as ",
                        in_quotes(one_line(variants.front().usual)), " and ",
                        in_quotes(one_line(variants.front().text)), ", count as one."));
    question.variants.append_range(variants);
  }
  return notes;
}

Sql one_spelling(const Job& job, const Field& field, const Sql& value) {
  std::string cases;
  for (const BoundQuestion::Variant& variant : job.variants) {
    if (Field{field.target} == Field{variant.column})
      cases += cat(" WHEN ", quote_text(variant.text), " THEN ", quote_text(variant.usual));
  }
  if (cases.empty()) return value;
  return {cat("CASE ", value.text, cases, " ELSE ", value.text, " END"), Binding::atom, value.type, value.nullable};
}

}  // namespace martlet::metrics
