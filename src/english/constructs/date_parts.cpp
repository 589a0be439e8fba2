// Reads:    "revenue on weekends", "trips on Mondays", "orders after 6 pm".
// Must not: "revenue last Monday", which is one day.
#include <cstdint>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

using DatePart = Derivation::DatePart;

const Meanings<bool> weekends{{"weekend|weekends|week end|week ends", true},
                              {"weekday|weekdays|working days|workdays", false}};
const Meanings<Comparison> clock_bounds{
    {"after|from|since", Comparison::greater_equal}, {"before|until", Comparison::less}, {"at", Comparison::equal}};

// The date that the words are about: one named just before them, or that of a table near them.
void add_for_each_date(Chart& chart, std::size_t first, std::size_t last, DatePart::Part part, const auto& test) {
  const auto add = [&](const Field& date, Phrase phrase) {
    phrase.kind = Kind::condition;
    phrase.how = "date part";
    phrase.last = last;
    phrase.fields = {derived({DatePart{part, date}})};
    phrase.filter = shared(test(phrase.field()));
    chart.add(std::move(phrase));
  };
  for (const TableId table : chart.tables_near(first)) {
    const mart::Table& entry = chart.mart.tables[table];
    std::vector<ColumnId> dates = entry.time ? std::vector{*entry.time} : std::vector<ColumnId>();
    for (std::size_t index = 0; index < entry.columns.size() && !entry.time; ++index) dates.push_back({table, index});
    for (const ColumnId date : dates) {
      if (!is_date(chart, {date}) || chart.schema.access_of({date}) == bind::Access::hidden) continue;
      Phrase phrase{.first = first, .last = last, .table = date.table};
      chart.note_table(phrase, table, "date part");
      add({date}, std::move(phrase));
    }
  }
  for (const Phrase* date : chart.before(chart.word(first - 1) == "on" ? first - 1 : first, {Kind::attribute})) {
    if (is_date(chart, date->field())) add(date->field(), Chart::like(*date));
  }
}

// "6 pm", "18:00".
std::optional<std::pair<std::int64_t, std::size_t>> hour_at(const Chart& chart, std::size_t at) {
  if (chart.word(at) == "noon") return std::pair(12, at + 1);
  const auto number = at < chart.tokens.size() ? read_amount(std::span(chart.tokens).subspan(at, 1)) : std::nullopt;
  const auto hour = number ? number->amount.whole() : std::nullopt;
  const bool on_the_hour = chart.word(at + 1) == ":" && chart.word(at + 2) == "00";
  const std::size_t end = at + (on_the_hour ? 3 : 1);
  if (!hour || *hour > 23) return std::nullopt;
  if (chart.word(end) == "am" || chart.word(end) == "pm")
    return std::pair(*hour % 12 + (chart.word(end) == "pm" ? 12 : 0), end + 1);
  return on_the_hour ? std::optional(std::pair(*hour, end)) : std::nullopt;
}

}  // namespace

void add_date_parts(Chart& chart) {
  for (const Wording::Found& words : weekends.in(chart.tokens)) {
    add_for_each_date(chart, words.first, words.last, DatePart::Part::weekend,
                      [&](const Field& field) { return Filter{Filter::OneOf{field, {weekends[words]}}}; });
  }
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) {
    const std::string_view word = chart.word(at);
    const bool any_such_day = word.ends_with('s') || chart.word(at - 1) == "a" || chart.word(at - 1) == "every";
    const auto day = words::number_form("weekday", word.substr(0, word.size() - (word.ends_with('s') ? 1 : 0)));
    if (!day || !any_such_day) continue;
    add_for_each_date(chart, at, at + 1, DatePart::Part::weekday,
                      [&](const Field& field) { return Filter{Filter::OneOf{field, {std::int64_t{*day + 1}}}}; });
  }
  for (const Wording::Found& words : clock_bounds.in(chart.tokens)) {
    const auto hour = hour_at(chart, words.last);
    if (!hour) continue;
    add_for_each_date(chart, words.first, hour->second, DatePart::Part::hour, [&](const Field& field) {
      return Filter{Filter::Compare{field, clock_bounds[words], Value(hour->first)}};
    });
  }
}

}  // namespace martlet::english
