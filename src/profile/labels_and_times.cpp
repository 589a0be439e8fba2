// Guesses what else a table is called, what names its rows, and which date its periods follow.
#include <algorithm>

#include "base/text.h"
#include "profile/survey.h"
#include "sql/printer.h"

namespace martlet::profile {
namespace {

template <class Test>
const DraftColumn* first_text_column(const DraftTable& table, Test test) {
  const auto found = std::ranges::find_if(table.columns, [&](const DraftColumn& column) {
    return column.type == Type::text && column.sample.nulls * 2 <= column.sample.rows && test(column);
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
  return cat(sql::identifier(given->name, dialect), " || ' ' || ", sql::identifier(family->name, dialect));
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

// `date`, or `order_date` and `ordered_at` in orders.
bool is_tables_own_date(const DraftTable& table, const DraftColumn& column) {
  Words event = column.reading.words;
  std::erase_if(event, [](const std::string& word) { return is_a("plain_date", word); });
  if (event.empty()) return true;
  return event.size() == 1 && std::ranges::any_of(table.subject, [&](const std::string& word) {
           return event[0] == word || event[0] == word + "ed" || event[0] == word + "d";
         });
}

std::optional<Claim<std::string>> own_time(const DraftTable& table) {
  std::vector<const DraftColumn*> events;
  std::vector<const DraftColumn*> own;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const DraftColumn& column = table.columns[index];
    if (!is_time(column.type) || has_a("side_date", column.reading.words)) continue;
    events.push_back(&column);
    if (is_tables_own_date(table, column) || std::ranges::contains(table.key_columns(), index)) own.push_back(&column);
  }
  if (events.empty()) return std::nullopt;
  if (events.size() == 1) return Claim{events[0]->name, guess()};
  if (own.size() == 1) return Claim{own[0]->name, guess()};
  std::vector<std::string> names;
  for (const DraftColumn* column : events) names.push_back(column->name);
  return Claim<std::string>{"none", guess(cat("choose ", list_of(names, "or")))};
}

// Whether the join's many side is a part of its one side, as the lines of an order are, and so shares its date.
bool is_part_of(const Draft& draft, const DraftJoin& join) {
  const Words& child = draft.tables[join.from].subject;
  const Words& parent = draft.tables[join.to].subject;
  if (!join.standing.active() || !join.name.empty() || !ends_in_a("detail_table", child)) return false;
  if (child.size() == 1 || child[0] == "line") return has_a("sales_table", parent);
  return same_words({child.begin(), child.end() - 1}, parent);
}

bool has_own_time(const DraftTable& table) { return table.time && table.find_column(table.time->value); }

// Left unsaid, a table takes the time of whatever it joins to, and a customer would be dated by their rep's first day.
std::optional<Claim<std::string>> borrowed_time(const Draft& draft, std::size_t index) {
  for (const DraftJoin& join : draft.joins) {
    const DraftTable& parent = draft.tables[join.to];
    if (join.from != index || !has_own_time(parent)) continue;
    const bool by_date = join.standing.active() && join.name.empty() && parent.subject.size() == 1 &&
                         (is_a("plain_date", parent.subject[0]) || parent.subject[0] == "calendar");
    if (by_date || is_part_of(draft, join)) return Claim{cat(parent.name, '.', parent.time->value), guess()};
  }
  for (const std::size_t other : draft.reached_from(index)) {
    if (has_own_time(draft.tables[other])) return Claim<std::string>{"none", guess()};
  }
  return std::nullopt;
}

// "2026", "q3", "v2".
bool marks_edition(const std::string& word) {
  const std::size_t digit = word.find_first_of("0123456789");
  return digit != std::string::npos && is_digit(word.back()) && (digit == 0 || is_a("edition", word.substr(0, digit)));
}

Words without_edition(const DraftTable& table) {
  Words words = table.subject;
  std::erase_if(words, marks_edition);
  return words;
}

// What a key such as `order_id` says that each row is.
Words thing_keyed(const DraftTable& table) {
  if (!table.key || !table.key->standing.active() || table.key->value.size() != 1) return {};
  const ColumnName& key = table.columns[table.key->value[0]].reading;
  return key.ending == ColumnName::Ending::none ? Words() : key.stem;
}

}  // namespace

void see_past_editions(Draft& draft) {
  std::vector<Words> plain;
  for (const DraftTable& table : draft.tables) plain.push_back(without_edition(table));
  for (std::size_t index = 0; index < plain.size(); ++index) {
    DraftTable& table = draft.tables[index];
    // Of two years' tables, neither holds all that the word means.
    if (plain[index].empty() || plain[index] == table.subject || std::ranges::count(plain, plain[index]) > 1) continue;
    table.subject = plain[index];
    if (table.synonyms.empty()) table.synonyms = {join(table.subject, " ")};
  }
}

void guess_synonyms_from_keys(Draft& draft) {
  for (DraftTable& table : draft.tables) {
    const Words thing = thing_keyed(table);
    if (thing.empty() || !table.synonyms.empty() || join(thing, "").size() < 3 || abbreviates(thing, table.subject)) {
      continue;
    }
    const auto is_so_named = [&](const DraftColumn& column) { return same_words(column.reading.words, thing); };
    const auto has_claim = [&](const DraftTable& other) {
      return same_words(without_edition(other), thing) || (&other != &table && thing_keyed(other) == thing) ||
             std::ranges::any_of(other.columns, is_so_named);
    };
    if (std::ranges::none_of(draft.tables, has_claim)) table.synonyms = {join(thing, " ")};
  }
}

void guess_labels(Draft& draft) {
  for (DraftTable& table : draft.tables) {
    if (!table.key || !table.key->standing.active()) continue;
    if (std::string label = label_of(table, draft.dialect); !label.empty()) table.label = {std::move(label), guess()};
  }
}

void guess_times(Draft& draft) {
  for (DraftTable& table : draft.tables) {
    if (!table.time) table.time = own_time(table);
  }
  for (std::size_t index = 0; index < draft.tables.size(); ++index) {
    if (!draft.tables[index].time) draft.tables[index].time = borrowed_time(draft, index);
  }
}

}  // namespace martlet::profile
