// Guesses which date a table's periods follow.
#include <algorithm>

#include "base/text.h"
#include "profile/survey.h"

namespace martlet::profile {
namespace {

// `date`, or `order_date` and `ordered_at` in orders.
bool is_tables_own_date(const DraftTable& table, const DraftColumn& column) {
  const Words event = without("plain_date", column.reading.words);
  if (event.empty()) return true;
  const Words in_full = without("plain_date", column.reading.meaning);
  return event.size() == 1 && std::ranges::any_of(table.subject, [&](const std::string& word) {
           return in_full == Words{word} || event[0] == word || event[0] == word + "ed" || event[0] == word + "d";
         });
}

// Whether it is given, and no later than the other, on nearly every sampled row.
bool comes_before(const DraftColumn& one, const DraftColumn& other) {
  std::size_t later = one.sample.nulls;
  std::size_t earlier = 0;
  for (std::size_t row = 0; row < one.sample.rows; ++row) {
    const auto own = one.sample.point(row);
    const auto others = other.sample.point(row);
    if (own && others && *own > *others) ++later;
    if (own && (!others || *own < *others)) ++earlier;
  }
  return earlier > 0 && later * 20 <= one.sample.rows;
}

std::optional<Claim<std::string>> month_as_time(const DraftTable& table) {
  const auto found = std::ranges::find_if(table.columns, is_month);
  if (found == table.columns.end() || std::ranges::count_if(table.columns, is_month) > 1) return std::nullopt;
  return Claim{found->name, guess()};
}

std::optional<Claim<std::string>> year_as_time(const DraftTable& table) {
  const DraftColumn* found = nullptr;
  for (const DraftColumn& column : table.columns) {
    Words words = column.reading.meaning;
    std::erase_if(words, [&](const std::string& word) { return std::ranges::contains(table.subject, word); });
    if (!is_year(column) || !only_of("plain_year", words)) continue;
    if (found != nullptr) return std::nullopt;
    found = &column;
  }
  if (found == nullptr) return std::nullopt;
  return Claim{found->name, guess()};
}

// Of several dates: the one named after the table, else the one on which things begin, else the earliest, or the
// only one that is nearly always given.
std::optional<Claim<std::string>> main_time(const DraftTable& table) {
  if (table.validity) return Claim{table.columns[table.validity->value.from].name, guess()};
  std::vector<const DraftColumn*> events;
  for (const DraftColumn& column : table.columns) {
    if (is_time(column.type) && !column.is_not_time && !has_a("side_date", column.reading.words))
      events.push_back(&column);
  }
  if (events.empty()) return month_as_time(table).or_else([&] { return year_as_time(table); });
  if (events.size() == 1) return Claim{events[0]->name, guess()};
  const auto rank = [&](const DraftColumn* column) {
    const auto position = static_cast<std::size_t>(column - table.columns.data());
    if (column->sample.nulls * 2 > column->sample.rows) return 5;
    if (is_tables_own_date(table, *column) || std::ranges::contains(table.key_columns(), position)) return 0;
    const Words words = without("plain_date", column->reading.meaning);
    if (only_of("beginning", words)) return 1;
    if (has_a("creation", words)) return 2;
    const auto precedes = [&](const DraftColumn* other) { return other == column || comes_before(*column, *other); };
    const auto is_sparser = [&](const DraftColumn* other) {
      return other == column ||
             (other->sample.nulls * 5 > other->sample.rows && column->sample.nulls * 20 <= column->sample.rows);
    };
    return std::ranges::all_of(events, precedes) || std::ranges::all_of(events, is_sparser) ? 3 : 4;
  };
  const DraftColumn* best = *std::ranges::min_element(events, {}, rank);
  std::vector<std::string> others;
  for (const DraftColumn* column : events) {
    if (column != best || rank(best) > 3) others.push_back(column->name);
  }
  if (rank(best) > 3) return Claim<std::string>{"none", guess(cat("choose ", list_of(others, "or")))};
  return Claim{best->name, guess(rank(best) == 0 ? "" : cat("or ", list_of(others, "or")))};
}

// Whether the join's many side is a part of its one side, as the lines of an order are, and so shares its date.
bool is_part_of(const Draft& draft, const DraftJoin& join) {
  const Words& child = draft.tables[join.from].subject;
  const Words& parent = draft.tables[join.to].subject;
  if (!join.standing.active() || !join.name.empty() || !ends_in_a("detail_table", child)) return false;
  const Words whole = without("detail_table", child);
  return whole.empty() ? has_a("sales_table", parent) : same_words(whole, parent);
}

// Left unsaid, a table takes the time of whatever it joins to, and a customer would be dated by their rep's first day.
std::optional<Claim<std::string>> borrowed_time(const Draft& draft, std::size_t index) {
  for (const DraftJoin& join : draft.joins) {
    const DraftTable& parent = draft.tables[join.to];
    if (join.from != index || !parent.own_time()) continue;
    const bool by_date = join.standing.active() && join.name.empty() && parent.subject.size() == 1 &&
                         (is_a("plain_date", parent.subject[0]) || parent.subject[0] == "calendar");
    if (by_date || is_part_of(draft, join)) return Claim{cat(parent.name, '.', parent.time->value), guess()};
  }
  for (const std::size_t other : draft.reached_from(index)) {
    if (draft.tables[other].own_time()) return Claim<std::string>{"none", guess()};
  }
  return std::nullopt;
}

}  // namespace

bool is_year(const DraftColumn& column) {
  const auto could_be = [](double point) { return point >= 1000 && point <= 2200; };
  return column.type == Type::integer && column.reading.says("year") && !column.sample.points.empty() &&
         std::ranges::all_of(column.sample.points, could_be);
}

bool is_month(const DraftColumn& column) {
  const bool is_text = column.type == Type::text;
  const auto fits = [&](const std::string& value) {
    if (value.size() != (is_text ? 7U : 6U) || (!value.starts_with("19") && !value.starts_with("20"))) return false;
    return Date::parse(cat(is_text ? value : cat(value.substr(0, 4), '-', value.substr(4)), "-01")).has_value();
  };
  // 2010-11 is also a season.
  const Words& words = column.reading.meaning;
  return (is_text || column.type == Type::integer) && column.sample.distinct > 1 && !column.is_identifier() &&
         (has_a("month_word", words) || ends_in_a("plain_date", words)) && !has_a("side_date", words) &&
         !has_a("fiscal", words) && std::ranges::all_of(column.sample.values, fits);
}

void guess_times(Draft& draft) {
  for (DraftTable& table : draft.tables) {
    if (table.time) continue;
    table.time = main_time(table);
    if (table.own_time() && is_month(table.columns[*table.own_time()])) table.grain = {"month", guess()};
  }
  for (std::size_t index = 0; index < draft.tables.size(); ++index) {
    if (!draft.tables[index].time) draft.tables[index].time = borrowed_time(draft, index);
  }
  // An order belongs with the customer as they were then. A thing that lasts belongs with them as they are.
  for (DraftJoin& join : draft.joins) {
    const DraftTable& child = draft.tables[join.from];
    const auto& history = draft.tables[join.to].validity;
    const bool is_event =
        child.own_time() && !child.validity && !child.label && is_time(child.columns[*child.own_time()].type);
    if (history && history->value.thing && join.to_columns == Columns{*history->value.thing} && is_event) {
      join.as_of = child.time->value;
    }
  }
}

}  // namespace martlet::profile
