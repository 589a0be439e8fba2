// Reads:    "current employees", where those who left have a date; "open deals", beside "Closed Won" and "Closed Lost";
//           "out of stock", "below the reorder level"; "flights that left early", from a delay.
// Must not: "current employees", as everyone who was ever hired.
#include <algorithm>
#include <cstdint>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

const Wording still_there("current|currently|active|right now|at the moment|still (here|with us|employed|active)");
const Wording still_open("open|still open");
const Meanings<Comparison> stocked{{"out of stock|sold out", Comparison::less_equal},
                                   {"in stock", Comparison::greater}};
const Wording remaining("left|remaining|in stock");
const Wording reordering("(below|under) (the |their |its |)reorder (level|point)|(need|needs) (reordering|restocking)");
const Meanings<Comparison> timeliness{{"late|delayed", Comparison::greater}, {"early", Comparison::less}};

// The mart's own word for it comes first.
bool is_claimed(const Chart& chart, const Wording::Found& words) {
  return std::ranges::any_of(chart.starting_at(words.first), [&](const Phrase* other) {
    return other->last >= words.last && other->evidence.cost < 3 &&
           (other->kind == Kind::condition || other->kind == Kind::figure ||
            (other->kind == Kind::attribute && chart.schema.truth_of(other->field())));
  });
}

// Calls `add(table, fields)` for each table near the words that has visible columns about a topic.
void for_columns_about(const Chart& chart, const Wording::Found& words, std::string_view topic, const auto& add) {
  for (const TableId table : is_claimed(chart, words) ? std::vector<TableId>() : chart.tables_near(words.first)) {
    std::vector<Field> fields;
    for (const ColumnId column : chart.schema.columns_about(table, topic)) {
      if (chart.schema.access_of({column}) == bind::Access::visible) fields.push_back({column});
    }
    if (!fields.empty()) add(table, fields);
  }
}

void add_state(Chart& chart, const Wording::Found& words, const Field& field, Filter filter) {
  Phrase phrase{.kind = Kind::condition,
                .first = words.first,
                .last = words.last,
                .how = "flag",
                .table = chart.schema.table_of(field),
                .fields = {field},
                .filter = shared(std::move(filter))};
  phrase.evidence.pay(0.5, "state");
  chart.note_table(phrase, *phrase.table, "implied");
  chart.add(std::move(phrase));
}

void add_current(Chart& chart, const Wording::Found& words) {
  for_columns_about(chart, words, "leaving", [&](TableId table, std::vector<Field> fields) {
    std::erase_if(fields, [&](const Field& field) { return !is_date(chart, field); });
    if (fields.size() == 1 && chart.schema.is_people(table) && !chart.mart.tables[table].validity)
      add_state(chart, words, fields[0], {Filter::IsNull{fields[0]}});
  });
}

void add_open(Chart& chart, const Wording::Found& words) {
  for_columns_about(chart, words, "status", [&](TableId, const std::vector<Field>& fields) {
    Filter::OneOf closed{fields[0]};
    for (const mart::ListedValue& value : chart.mart.column(*column_of(fields[0])).values) {
      if (lower(value.text).starts_with("closed ")) closed.values.emplace_back(value.text);
    }
    if (!closed.values.empty()) add_state(chart, words, fields[0], {std::move(closed), true});
  });
}

void add_stock(Chart& chart) {
  const auto for_stock = [&](const Wording::Found& words, const auto& add) {
    for_columns_about(chart, words, "on_hand", [&](TableId table, const std::vector<Field>& fields) {
      if (fields.size() == 1 && chart.schema.is_amount(fields[0])) add(table, fields[0]);
    });
  };
  for (const Wording::Found& words : stocked.in(chart.tokens)) {
    for_stock(words, [&](TableId, const Field& held) {
      // "How many lamps are in stock" asks for the amount.
      if (words.text != "in stock" || chart.word(1) != "many" || !chart.after(2, {Kind::thing}).empty())
        add_state(chart, words, held, {Filter::Compare{held, stocked[words], Value(std::int64_t{0})}});
    });
  }
  for (const Wording::Found& words : reordering.in(chart.tokens)) {
    for_stock(words, [&](TableId table, const Field& held) {
      const auto levels = chart.lexicon.names.about(table, "reorder");
      if (levels.size() == 1 && chart.schema.access_of(levels[0]) == bind::Access::visible)
        add_state(chart, words, held, {Filter::Compare{held, Comparison::less, levels[0]}});
    });
  }
  for (const Wording::Found& words : remaining.in(chart.tokens)) {
    for_stock(words, [&](TableId table, const Field& held) {
      Phrase phrase{
          .kind = Kind::attribute, .first = words.first, .last = words.last, .table = table, .fields = {held}};
      phrase.verb = true;
      phrase.evidence.pay(1.5, "state", "what remains");
      chart.note_table(phrase, table, "implied");
      chart.add(std::move(phrase));
    });
  }
}

// The word before says which delay: "departed early".
void add_timeliness(Chart& chart, const Wording::Found& words) {
  for (const Phrase* delay : is_claimed(chart, words) ? Phrases() : chart.before(words.first, {Kind::attribute})) {
    if (!delay->verb || !chart.schema.has_word(delay->field(), "delay") || !is_numeric(chart, delay->field())) continue;
    Phrase phrase = Chart::like(*delay);
    phrase.kind = Kind::condition;
    phrase.how = "comparison";
    phrase.last = words.last;
    phrase.filter = shared(Filter{Filter::Compare{delay->field(), timeliness[words], Value(std::int64_t{0})}});
    phrase.evidence.pay(-1, "state", "a delay");
    chart.add(std::move(phrase));
  }
}

}  // namespace

void add_states(Chart& chart) {
  for (const Wording::Found& words : still_there.in(chart.tokens)) add_current(chart, words);
  for (const Wording::Found& words : still_open.in(chart.tokens)) add_open(chart, words);
  for (const Wording::Found& words : timeliness.in(chart.tokens)) add_timeliness(chart, words);
  add_stock(chart);
}

}  // namespace martlet::english
