// Finds amounts that have no sign, beside a column that says whether each is a debit or a credit.
#include <algorithm>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

bool is_way(std::string_view word_class, const std::string& value) {
  const Words words = singular_words(value);
  if (words == Words{"d"} || words == Words{"c"}) return word_class == (words[0] == "d" ? "money_out" : "money_in");
  // "Debit card" and "credit card" are ways to pay.
  return has_a(word_class, words) && only_of("direction_noise", without(word_class, words));
}

std::optional<Directions> directions_in(const std::vector<std::string>& values) {
  Directions directions;
  std::vector<std::string> charges;
  for (const std::string& value : values) {
    if (is_way("money_out", value)) {
      directions.out.push_back(value);
    } else if (is_way("money_in", value)) {
      directions.in.push_back(value);
    } else if (is_a("charged", singular(lower(value)))) {
      charges.push_back(value);
    } else if (!is_a("neither_way", lower(value))) {
      directions.unknown.push_back(value);
    }
  }
  // C and D beside A are grades, and debit and credit beside cash are cards.
  const auto denies = [](const std::string& value) {
    return value.size() < 2 || has_a("means_of_payment", singular_words(value));
  };
  if (directions.out.empty() || directions.in.empty() || std::ranges::any_of(directions.unknown, denies))
    return std::nullopt;
  directions.out.append_range(charges);
  return directions;
}

}  // namespace

Status find_directions(Draft& draft, std::size_t index, const Survey& survey) {
  DraftTable& table = draft.tables[index];
  const auto amount = std::ranges::find_if(table.columns, [](const DraftColumn& column) {
    return column.is_measure() && (column.agg == mart::Agg::sum || column.agg == mart::Agg::unspecified) &&
           (has_a("generic_amount", column.reading.meaning) || only_of("plain_value", column.reading.meaning));
  });
  if (amount == table.columns.end()) return {};
  for (std::size_t position = 0; position < table.columns.size(); ++position) {
    DraftColumn& column = table.columns[position];
    const auto tells = [](const std::string& value) { return is_way("money_out", value) || is_way("money_in", value); };
    if (column.type != Type::text || column.sample.distinct > 12 || has_a("way_to_pay", column.reading.meaning) ||
        std::ranges::none_of(column.sample.values, tells)) {
      continue;
    }
    std::vector<std::string> values;
    for (Frequency& found : TRY(survey.probe.frequencies(Survey::whole(table, {position}), most_listed_values))) {
      values.push_back(std::move(found.value));
    }
    auto directions = directions_in(values);
    if (!directions || directions->unknown.size() > directions->in.size() + directions->out.size()) continue;
    // A few reversals aside.
    const std::int64_t negative =
        TRY(survey.probe.count(cat(table.relation, " t WHERE ", survey.probe.qualified(amount->name), " < 0")));
    if (negative * 20 > table.rows) return {};
    directions->amount = amount - table.columns.begin();
    directions->column = position;
    const std::string unknown =
        directions->unknown.empty() ? "" : cat("; its metrics leave out ", list_of(directions->unknown, "and"));
    table.directions = std::move(directions);
    column.values = std::move(values);
    amount->agg = mart::Agg::none;
    amount->standing = guess(cat("it has no sign, and ", column.name, " says which way it went", unknown));
    break;
  }
  return {};
}

}  // namespace martlet::profile
