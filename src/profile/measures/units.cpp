// Guesses the units of a table's numbers.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

// The table's one text column whose name ends in a word of this class.
const DraftColumn* only_column(const DraftTable& table, std::string_view word_class) {
  const DraftColumn* found = nullptr;
  for (const DraftColumn& column : table.columns) {
    if (column.type != Type::text || column.sample.distinct == 0 || !ends_in_a(word_class, column.reading.stem))
      continue;
    if (found != nullptr) return nullptr;
    found = &column;
  }
  return found;
}

void take_unit_from(const DraftColumn& holder, std::string reference, DraftColumn& column) {
  if (holder.values.size() == 1) {
    column.unit = holder.values[0];
  } else {
    column.unit_column = std::move(reference);
  }
}

void guess_currency(const Draft& draft, std::size_t index, DraftColumn& column) {
  if (const DraftColumn* own = only_column(draft.tables[index], "currency")) {
    take_unit_from(*own, own->name, column);
    return;
  }
  for (const DraftJoin& join : draft.joins) {
    if (join.from != index || join.to == index || !join.standing.active() || !join.name.empty()) continue;
    if (const DraftColumn* parents = only_column(draft.tables[join.to], "currency")) {
      take_unit_from(*parents, cat(draft.tables[join.to].name, '.', parents->name), column);
      return;
    }
  }
}

void guess_unit(const Draft& draft, std::size_t index, DraftColumn& column) {
  const Words& words = column.reading.words;
  const auto code = std::ranges::find_if(words, [](const std::string& word) { return is_a("currency_code", word); });
  const auto named = std::ranges::find_if(words, [](const std::string& word) { return is_a("currency_name", word); });
  const std::string& sign = column.notation.currency;
  const bool money = is_money(draft.tables[index], column);
  if (!sign.empty()) {
    column.unit = is_a("currency_name", sign) ? paired_with("currency_name", sign) : sign;
  } else if (named != words.end() && money) {
    column.unit = paired_with("currency_name", *named);
  } else if (code != words.end()) {
    if (money) column.unit = upper(*code);
  } else if (words.size() > 1 && ends_in_a("measure_unit", words) && !column.name.contains('/') &&
             !std::ranges::contains(words, "per")) {
    column.unit = name_words(column.name).back();
  } else if (money) {
    guess_currency(draft, index, column);
    if (column.unit.empty() && column.unit_column.empty() && column.name.contains('$')) column.unit = "$";
  } else if (const DraftColumn* holder = only_column(draft.tables[index], "unit_column");
             holder != nullptr && ends_in_a("measured", words)) {
    take_unit_from(*holder, holder->name, column);
  }
  if (column.type == Type::integer && ends_in_a("minor_unit", words) && words.size() > 1) column.minor_units = 2;
  if (!column.unit.empty() || !column.unit_column.empty() || column.minor_units > 0) column.standing = guess();
}

// "Total" may be of votes as well. It is money in "order total", and alone where it has cents or the table is about
// money.
bool is_total_of_money(const DraftTable& table, const DraftColumn& column) {
  const Words rest = without("generic_amount", column.reading.meaning);
  if (!column.reading.says("total")) return false;
  if (!rest.empty()) return has_a("priced", rest) && !column.reading.plural;
  return column.type != Type::integer || has_a("main_dealing", table.subject) || table.has_column("main_dealing") ||
         table.has_column("currency") || table.has_column("tariff");
}

}  // namespace

bool is_money(const DraftTable& table, const DraftColumn& column) {
  const Words& words = column.reading.meaning;
  const bool counts = has_a("quantity", words) && !has_a("tariff", words);
  const bool is_ratio = column.notation.percent || ends_in_a("rate", words) || column.reading.says("rate") ||
                        column.reading.says("percent") || ends_in_a("numbering", words) || column.reading.says("count");
  const auto means_money = [](const std::string& word) { return word != "total" && is_a("money", word); };
  const bool named = std::ranges::any_of(words, means_money) || is_total_of_money(table, column) ||
                     has_a("currency_code", words) || has_a("currency_name", words) || column.name.contains('$');
  return column.is_measure() && (!column.notation.currency.empty() || (named && !counts && !is_ratio));
}

void guess_units(Draft& draft) {
  for (std::size_t index = 0; index < draft.tables.size(); ++index) {
    for (DraftColumn& column : draft.tables[index].columns) {
      if (column.is_measure() && !column.flag) guess_unit(draft, index, column);
    }
  }
}

}  // namespace martlet::profile
