// Guesses what names a table's rows.
#include <algorithm>

#include "base/text.h"
#include "profile/survey.h"
#include "sql/printer.h"
#include "sql/rules/spelling.h"

namespace martlet::profile {
namespace {

template <class Test>
const DraftColumn* first_text_column(const DraftTable& table, Test test) {
  const auto found = std::ranges::find_if(table.columns, [&](const DraftColumn& column) {
    // An event's `name` is its kind.
    const bool is_category = column.sample.rows >= 50 && column.sample.distinct * 10 < column.sample.rows &&
                             column.sample.distinct <= most_listed_values && ends_in_a("label", column.reading.words) &&
                             !is_a("given_name", join(column.reading.words, "")) &&
                             !is_a("family_name", join(column.reading.words, ""));
    return column.type == Type::text && column.sample.nulls * 2 <= column.sample.rows && !is_category && test(column);
  });
  return found == table.columns.end() ? nullptr : &*found;
}

// `name`, or `product_name` in products; not `supplier_name` there.
bool is_own_label(const DraftTable& table, const DraftColumn& column) {
  Words owner = column.reading.words;
  if (!ends_in_a("label", owner)) return false;
  owner.pop_back();
  if (owner.empty() || owner == Words{"full"} || owner == Words{"display"}) return true;
  return same_words(owner, table.subject) || ends_with_words(table.subject, owner) || abbreviates(owner, table.subject);
}

std::string person_label(const DraftTable& table, Dialect dialect) {
  const auto part = [&](std::string_view word_class) {
    return first_text_column(
        table, [&](const DraftColumn& column) { return is_a(word_class, join(column.reading.words, "")); });
  };
  const DraftColumn* given = part("given_name");
  const DraftColumn* family = part("family_name");
  if (family == nullptr) return "";
  if (given == nullptr || given->sample.nulls + family->sample.nulls > 0) return sql::identifier(family->name, dialect);
  return dialect->spelling
      .concatenated({sql::identifier(given->name, dialect), "' '", sql::identifier(family->name, dialect)})
      .text;
}

std::string label_of(const DraftTable& table, Dialect dialect) {
  const auto named = [&](auto test) {
    const DraftColumn* column = first_text_column(table, test);
    return column == nullptr ? "" : sql::identifier(column->name, dialect);
  };
  // A person's `title` is a job or a form of address, so their names go first.
  std::string label = person_label(table, dialect);
  if (label.empty()) {
    label = named([&](const DraftColumn& column) {
      return is_own_label(table, column) && column.reading.words.back() == "name";
    });
  }
  if (label.empty()) label = named([&](const DraftColumn& column) { return is_own_label(table, column); });
  if (label.empty()) {
    label = named([&](const DraftColumn& column) {
      return column.sample.unique() &&
             (same_words(column.reading.words, table.subject) || ends_with_words(table.subject, column.reading.words));
    });
  }
  if (label.empty() && table.columns.size() <= 3) {
    label = named([&](const DraftColumn& column) {
      return column.sample.unique() && ends_in_a("weak_label", column.reading.words);
    });
  }
  return label;
}

}  // namespace

void guess_labels(Draft& draft) {
  for (DraftTable& table : draft.tables) {
    if (!table.key || !table.key->standing.active()) continue;
    if (std::string label = label_of(table, draft.dialect); !label.empty()) table.label = {std::move(label), guess()};
  }
}

void label_by_codes(Draft& draft) {
  for (DraftTable& table : draft.tables) {
    if (table.label || table.key_columns().size() != 1 || !table.key->standing.active()) continue;
    const DraftColumn& key = table.columns[table.key->value[0]];
    if (key.holds_codes()) table.label = {draft.sql_name(key), guess()};
  }
}

}  // namespace martlet::profile
