// Reads:    "insured patients", "uninsured", "failure rate", "escalations by month", "with and without a pool", "late
//           deliveries", "the most cancelled orders".
// Must not: "failure rate", as some other rate among the failures.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

const Wording rates("rate|rates|ratio");
const Wording percentages("percentage|percent|%");
const Wording either_way("with (and|vs|versus|or|against) without( a| an|)");
const Wording and_the_rest("(vs|versus|and|or|against) (not|without|the rest|non)");
const Wording counting_words("most|fewest|least|more|fewer");
const Meanings<bool> punctual{{"late", false}, {"on time", true}};

void add_flag(Chart& chart, const Phrase& column, const Value& yes) {
  Phrase phrase = Chart::like(column);
  phrase.kind = Kind::condition;
  phrase.how = "flag";
  phrase.filter = shared(Filter{Filter::OneOf{column.field(), {yes}}});
  phrase.evidence.pay(-0.3, "flag", column.verb ? "verb" : "");
  chart.add(phrase);
  if (!column.plural || column.verb) return;
  const Phrase* flag = chart.keep(std::move(phrase));
  chart.add({.kind = Kind::thing,
             .table = column.table,
             .restricted_by = flag,
             .plural = true,
             .names_table = true,
             .evidence = Evidence().pay(1, "flag", "as a noun"),
             .parts = {flag}});
}

// "Uninsured" and "inactive" by their prefix, and "died" as the opposite of "survived".
void add_opposites(Chart& chart, std::size_t at) {
  const auto opposite = words::opposite_of(chart.word(at));
  if (!opposite) return;
  Token other;
  other.spell(*opposite);
  for (const WordHit& hit : chart.lexicon.names.hits(other, false)) {
    const Referent& named = chart.lexicon.names.referent(chart.lexicon.names.name(hit.name));
    if (named.kind != Referent::Kind::field) continue;
    const auto yes = chart.schema.truth_of(named.field);
    // "Unshipped" has no date of shipping, and "unassigned" no assignee.
    if (!yes && (other.form != Form::past || !chart.word(at).starts_with("un") || chart.schema.is_amount(named.field)))
      continue;
    Phrase phrase{.kind = Kind::condition,
                  .first = at,
                  .last = at + 1,
                  .how = "flag",
                  .table = named.table,
                  .fields = {named.field}};
    phrase.filter =
        shared(yes ? Filter{Filter::OneOf{named.field, {*yes}}, true} : Filter{Filter::IsNull{named.field}});
    phrase.denied = !policy::usable(named.access);
    phrase.evidence.pay(yes ? 0.5 : 1.5, "flag", "opposite", yes ? "" : "missing");
    chart.note_table(phrase, named.table, "field");
    chart.add(std::move(phrase));
  }
}

// A table that has a date by which something is due, and one other on which it was done, says what "late" is.
void add_punctuality(Chart& chart, const Wording::Found& words) {
  if (std::ranges::contains(chart.starting_at(words.first), "segment", &Phrase::how)) return;
  for (const TableId table : chart.tables_near(words.first)) {
    std::vector<Field> due;
    std::vector<Field> done;
    const mart::Table& entry = chart.mart.tables[table];
    for (std::size_t index = 0; index < entry.columns.size(); ++index) {
      const Field field{ColumnId{table, index}};
      if (is_date(chart, field) && entry.time != column_of(field) &&
          chart.schema.access_of(field) == bind::Access::visible)
        (chart.schema.has_word(field, "due") ? due : done).push_back(field);
    }
    if (due.size() != 1 || done.size() != 1 || chart.schema.type_of(due[0]) != chart.schema.type_of(done[0])) continue;
    Phrase phrase{.kind = Kind::condition, .first = words.first, .last = words.last, .how = "timing", .table = table};
    phrase.filter = shared(
        Filter{Filter::Compare{done[0], punctual[words] ? Comparison::less_equal : Comparison::greater, due[0]}});
    phrase.fields = done;
    phrase.evidence.pay(1.2, "punctuality");
    chart.note_table(phrase, table, "implied");
    chart.add(std::move(phrase));
  }
}

void add_rate(Chart& chart, const Phrase& condition) {
  if (condition.last == chart.tokens.size()) return;
  const Token& next = chart.tokens[condition.last];
  if (!rates.has(next) && (condition.how != "flag" || !percentages.has(next))) return;
  Phrase phrase = Chart::like(condition);
  phrase.kind = Kind::figure;
  phrase.how = "metric";
  phrase.verb = false;
  phrase.last = condition.last + 1;
  phrase.measure = shared(Measure{Measure::Rate{*condition.table, {*std::exchange(phrase.filter, nullptr)}}});
  if (condition.how != "flag") phrase.evidence.pay(0.5, "rate of", condition.how);
  // Those that are not yet won, lost or done may or may not count.
  if (condition.how == "timing" || !condition.remark.empty()) phrase.doubt = "metric_definition";
  chart.add(std::move(phrase));
}

void add_both_ways(Chart& chart, const Phrase& flag) {
  const auto add = [&](std::size_t first, std::size_t last) {
    Phrase phrase = Chart::like(flag);
    phrase.kind = Kind::grouping;
    phrase.how = "by";
    phrase.filter = nullptr;
    phrase.verb = false;
    phrase.first = first;
    phrase.last = last;
    phrase.evidence.pay(-2, "group", "both ways");
    chart.add(std::move(phrase));
  };
  for (const Wording::Found& words : either_way.in(chart.tokens)) {
    if (words.last == flag.first) add(words.first, flag.last);
  }
  for (const Wording::Found& words : and_the_rest.at(chart.tokens, flag.last)) {
    const auto again = chart.after(words.last, {Kind::condition});
    const auto same = std::ranges::find(again, flag.fields, &Phrase::fields);
    if (same != again.end() || !words.text.ends_with("non"))
      add(flag.first, same != again.end() ? (*same)->last : words.last);
  }
}

// After "most" or a number, a noun and what describes it are counted together.
void add_described_nouns(Chart& chart, const Phrase& condition) {
  const std::size_t before = condition.first - 1;
  if (condition.first == 0 ||
      (!counting_words.has(chart.tokens[before]) && chart.before(condition.first, {Kind::number}).empty()))
    return;
  for (const Phrase* noun : chart.after(condition.last, {Kind::thing})) {
    if (!noun->plural || noun->verb || noun->restricted_by != nullptr || noun->first != condition.last ||
        !chart.schema.reaches(*noun->table, *condition.table))
      continue;
    Phrase phrase = Chart::like(*noun);
    phrase.parts.push_back(&condition);
    phrase.restricted_by = &condition;
    phrase.evidence.note("described noun");
    chart.add(std::move(phrase));
  }
}

}  // namespace

void add_flags(Chart& chart) {
  for (const Phrase* column : chart.all(Kind::attribute)) {
    if (const auto yes = column->fields.size() == 1 ? chart.schema.truth_of(column->field()) : std::nullopt)
      add_flag(chart, *column, *yes);
  }
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) add_opposites(chart, at);
  for (const Wording::Found& words : punctual.in(chart.tokens)) add_punctuality(chart, words);
  for (const Phrase* condition : chart.all(Kind::condition)) {
    add_rate(chart, *condition);
    add_described_nouns(chart, *condition);
    if (condition->how == "flag") add_both_ways(chart, *condition);
  }
}

}  // namespace martlet::english
