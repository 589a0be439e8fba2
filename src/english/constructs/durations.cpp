// Reads:    "average days between order date and ship date", "tickets open for more than 7 days", "age" from a birth
// date. Must not: "orders in the last 7 days", which is a period.
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

using query::TimeUnit;

const Meanings<TimeUnit> spans{
    {"(number of |)seconds", TimeUnit::second}, {"(number of |)minutes", TimeUnit::minute},
    {"(number of |)hours", TimeUnit::hour},     {"(number of |)days|time|duration|gap|delay|how long", TimeUnit::day},
    {"(number of |)weeks", TimeUnit::week},     {"(number of |)months", TimeUnit::month},
    {"(number of |)years", TimeUnit::year}};
const Wording age_words("age|ages|aged|how old");
const Wording lasting_words("duration|durations|length|how long");

Field elapsed(TimeUnit unit, const Field& from, const Field& to) {
  return derived({Derivation::Elapsed{unit, from, to}});
}
Field today() { return derived({Derivation::Today{}}); }

Phrases dates_after(const Chart& chart, std::size_t at) {
  Phrases found = chart.after(at, {Kind::attribute});
  std::erase_if(found, [&](const Phrase* phrase) { return !is_date(chart, phrase->field()); });
  return found;
}

void add_span(Chart& chart, const Wording::Found& words) {
  const std::string_view link = chart.word(words.last);
  const auto add = [&](Phrase phrase, Field field, std::string_view how) {
    phrase.first = words.first;
    phrase.fields = {std::move(field)};
    phrase.verb = phrase.names_table = false;
    phrase.evidence.pay(how == "to" ? 1.5 : 0, "duration", how);
    chart.add(std::move(phrase));
  };
  for (const Phrase* date : dates_after(chart, words.last + 1)) {
    if (link == "since") add(Chart::like(*date), elapsed(spans[words], date->field(), today()), "since");
    const auto time = chart.mart.tables[*date->table].time;
    if ((link == "to" || link == "until") && time && Field{*time} != date->field())
      add(Chart::like(*date), elapsed(spans[words], {*time}, date->field()), "to");
    const std::string_view second = chart.word(date->last);
    if (!(link == "between" && second == "and") && !(link == "from" && (second == "to" || second == "until"))) continue;
    for (const Phrase* end : dates_after(chart, date->last + 1)) {
      Phrase phrase = Chart::like(*end);
      phrase.parts.push_back(date);
      if (chart.schema.reaches(*date->table, *end->table)) phrase.table = date->table;
      if (end->field() != date->field())
        add(std::move(phrase), elapsed(spans[words], date->field(), end->field()), "between");
    }
  }
}

// "Open for more than 7 days", "more than 30 days old": the time since a row's own date.
void add_times_since(Chart& chart) {
  for (const Phrase* number : chart.all(Kind::number)) {
    if (!number->unit || (number->unit->family != "time" && number->unit->family != "months")) continue;
    std::size_t first = number->first;
    while (first > 0 && number->first - first < 3 && chart.word(first) != "for") --first;
    if (chart.word(first) != "for") continue;
    for (const TableId table : chart.tables_near(first)) {
      const auto time = chart.mart.tables[table].time;
      if (!time || time->table != table || !is_date(chart, {*time})) continue;
      Phrase phrase{.kind = Kind::attribute, .first = first, .last = first + 1, .table = table};
      phrase.fields = {elapsed(number->unit->family == "time" ? TimeUnit::day : TimeUnit::month, {*time}, today())};
      phrase.evidence.pay(2, "duration", "for");
      chart.note_table(phrase, table, "implied");
      chart.add(std::move(phrase));
    }
  }
}

}  // namespace

void add_durations(Chart& chart) {
  for (const Wording::Found& words : spans.in(chart.tokens)) add_span(chart, words);
  for (const Wording::Found& words : age_words.in(chart.tokens)) {
    for (auto& [phrase, is_birth] : implied_by(chart, "age", words.first, words.last)) {
      if (!is_birth || !is_date(chart, phrase.field())) continue;
      phrase.fields = {elapsed(TimeUnit::year, phrase.field(), today())};
      chart.add(std::move(phrase));
    }
  }
  for (const Wording::Found& words : lasting_words.in(chart.tokens)) {
    for (const TableId table : chart.tables_near(words.first)) {
      const auto starts = chart.lexicon.names.about(table, "start");
      const auto ends = chart.lexicon.names.about(table, "end");
      if (starts.size() != 1 || ends.size() != 1 || !is_date(chart, starts[0]) || !is_date(chart, ends[0])) continue;
      Phrase phrase{.kind = Kind::attribute, .first = words.first, .last = words.last, .table = table};
      phrase.fields = {elapsed(TimeUnit::day, starts[0], ends[0])};
      phrase.evidence.pay(2, "duration", "start to end");
      chart.note_table(phrase, table, "implied");
      chart.add(std::move(phrase));
    }
  }
  add_times_since(chart);
}

}  // namespace martlet::english
