// Reads:    "products with a price between 5 and 10", "older than 65", "customers with at least two orders".
// Must not: "top 5 products", "customers since 2020".
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"

namespace martlet::english {
namespace {

using enum Comparison;

const Meanings<Comparison> comparators{
    {">|over|above|(more|greater|higher|bigger|larger) than|exceed(|s|ed|ing)|in excess of|beyond|tops|"
     "surpass(|es|ed|ing)|strictly (more|greater) than|upwards of",
     greater},
    {">=|≥|at least|(no|not) (less|fewer|lower|smaller) than|(greater|more|higher|bigger|larger) (than |)or equal "
     "(to|than)|"
     "equal to or (greater|more|higher|bigger|larger) than|at or above|a minimum of|(at|of) minimum",
     greater_equal},
    {"<|under|below|(less|fewer|lower|smaller) than|strictly less than|beneath", less},
    {"<=|≤|at most|(no|not) (more|greater|higher|bigger) than|up to|(less|lower|smaller) (than |)or equal (to|than)|"
     "equal to or (less|lower|smaller) than|at or below|a maximum of|within",
     less_equal},
    {"exactly|precisely|only|just", equal},
    {"!=|<>|other than|different from", not_equal}};
const Meanings<Comparison> open_ends{
    {"(or|and) (more|higher|above|over|greater|up|longer|older|better|larger|bigger|later|newer|after)|+",
     greater_equal},
    {"(or|and) (less|fewer|lower|below|under|shorter|younger|worse|smaller|earlier|before)", less_equal}};
const Meanings<bool> degrees{{"more|higher|greater|bigger|larger|better", true},
                             {"less|fewer|lower|smaller|worse", false}};
const Meanings<Comparison> signs{{"positive", greater}, {"negative", less}};
const Wording ranges("between|in between|from|ranging from|(in|within) the range( of|)");
const Wording alternatives("or|,|and");
const Wording linking(
    "is|are|was|were|be|of|has|have|had|being|that|which|as|at|to|=|:|equal|equals|either|for|value|#|than|in|not|does|"
    "do|go|goes|went|gone|ran|run|runs|reach|reached|hit");
const Wording pickers("which|what|the|top|first|our|list|show|me|bottom");
const Wording before_a_rival("it|they|in|on|at");
const Wording age_bands("in their");
const Wording not_word("not");
const Wording and_word("and");
const Wording occasions("time|records|record|entries|rows|occurrences|instances|occasions");
const Wording qualifiers("different|distinct|unique|of|in|total|individual|corresponding|kinds|types|number");

Phrase bound_from(const Phrase& number, Comparison op, std::string_view how) {
  Phrase bound = Chart::like(number);
  bound.kind = Kind::bound;
  bound.op = op;
  bound.how = how;
  return bound;
}

void add_range(Chart& chart, const Phrase& low) {
  const std::size_t lead = chart.skip_back(low.first);
  const bool announced = ranges.ends_at(chart.tokens, lead);
  const bool dashed = low.last < chart.tokens.size() && chart.tokens[low.last].hyphened;
  const std::string_view joiner = chart.word(low.last);
  if (!dashed && joiner != "to" && joiner != "through" && !(announced && joiner == "and")) return;
  for (const Phrase* high : chart.after(low.last + (dashed ? 0 : 1), {Kind::number})) {
    Phrase bound = bound_from(*high, greater_equal, "range");
    bound.parts.push_back(&low);
    bound.amounts = {low.amounts[0], high->amounts[0]};
    if (!bound.unit) bound.unit = low.unit;
    for (std::size_t first = lead - std::min<std::size_t>(lead, 4); first < lead; ++first) {
      bound.first = first;
      if (std::ranges::contains(ranges.at(chart.tokens, first), lead, &Wording::Found::last)) chart.add(bound);
    }
    bound.first = low.first;
    if (joiner != "and") chart.add(std::move(bound));
  }
}

void add_list(Chart& chart, const Phrase& sofar) {
  constexpr std::size_t longest_list = 12;
  if (sofar.last == chart.tokens.size() || !alternatives.has(chart.tokens[sofar.last]) ||
      sofar.amounts.size() == longest_list)
    return;
  for (const Phrase* next : chart.after(sofar.last, {Kind::number}, &alternatives)) {
    Phrase longer = sofar;
    longer.how = "list";
    longer.last = next->last;
    longer.amounts.push_back(next->amounts[0]);
    longer.evidence.pay(chart.word(next->first - 1) == "or" ? 0 : 0.7, "numbers joined by",
                        chart.word(next->first - 1) == "or" ? "or" : "and");
    chart.add(longer);
    return add_list(chart, longer);
  }
}

void add_condition(Chart& chart, const Phrase& column, const Phrase& bound, std::string_view order, double cost,
                   bool reversed = false);

void add_bounds(Chart& chart) {
  for (const Phrase* number : chart.all(Kind::number)) {
    const Phrase alone = bound_from(*number, equal, "number");
    chart.add(alone);
    add_list(chart, alone);
    add_range(chart, *number);
    for (const Wording::Found& words : open_ends.at(chart.tokens, number->last)) {
      Phrase bound = bound_from(*number, open_ends[words], "compared");
      bound.last = words.last;
      if (words.text.ends_with("older") || words.text.ends_with("younger")) bound.topic = "age";
      if (chart.after(words.last, {Kind::number}).empty() && chart.word(words.last) != "than")
        chart.add(std::move(bound));
    }
    // "5 nights or longer".
    for (const Phrase* column : chart.after(number->last, {Kind::attribute})) {
      for (const Wording::Found& words : open_ends.at(chart.tokens, column->last)) {
        Phrase bound = bound_from(*number, open_ends[words], "compared");
        bound.last = words.last;
        if (column->first == number->last && chart.word(words.last) != "than")
          add_condition(chart, *column, *chart.keep(std::move(bound)), "column inside", 0);
      }
    }
  }
  for (const Comparator& words : comparators_in(chart)) {
    for (const Phrase* number : chart.after(words.last, {Kind::number})) {
      Phrase bound = bound_from(*number, words.op, "compared");
      bound.first = words.first;
      if (!words.topic.empty()) bound.topic = words.topic;
      chart.add(std::move(bound));
    }
  }
}

std::optional<std::vector<std::pair<Comparison, Value>>> limits_of(const Chart& chart, const Phrase& bound,
                                                                   const auto& subject) {
  std::vector<std::pair<Comparison, Value>> limits;
  for (std::size_t i = 0; i < bound.amounts.size(); ++i) {
    const auto value = stored(chart, bound, i, subject);
    if (!value) return std::nullopt;
    limits.emplace_back(bound.how == "range" && i == 1 ? less_equal : bound.op, *value);
  }
  return limits;
}

bool is_denied(const Chart& chart, const Phrase& subject, const Phrase& bound) {
  return chart.says(not_word, subject.last, bound.first);
}

void add_condition(Chart& chart, const Phrase& column, const Phrase& bound, std::string_view order, double cost,
                   bool reversed) {
  if (column.fields.size() > 1 || reversed) return;
  const Field& field = column.field();
  const auto limits = limits_of(chart, bound, field);
  if (!limits || (chart.schema.truth_of(field) && bound.op != equal && bound.op != not_equal)) return;
  Phrase phrase = Chart::like(column);
  if (order == "implied") phrase = column;
  phrase.kind = Kind::condition;
  phrase.how = "comparison";
  phrase.parts.push_back(&bound);
  std::vector<Filter> tests;
  Filter::OneOf any{field};
  for (const auto& [op, value] : *limits) {
    if (op == equal) any.values.push_back(value);
    if (op != equal) tests.push_back({Filter::Compare{field, op, value}});
  }
  phrase.filter = shared(tests.empty() ? Filter{std::move(any)} : all_of(std::move(tests)));
  if (is_denied(chart, column, bound)) phrase.filter = shared(negation_of(*phrase.filter));
  phrase.topic = bound.how == "list" && chart.says(and_word, bound.first, bound.last) ? "and" : "";
  const std::string_view type = type_name(chart, field);
  if (order != "implied" &&
      (bound.topic == "time" ? type != "year" && type != "text" : bound.topic == "age" && type == "year"))
    return;
  // Text is compared letter by letter, and so 9 would be more than 10.
  if (type == "text" && bound.op != equal && bound.op != not_equal && !chart.schema.has_word(field, "dated"))
    phrase.doubt = "column";
  if (order == "column after" && (type == "key" || type == "foreign key" || type == "label" || type == "id" ||
                                  (type == "text" && bound.op != equal)))
    return;
  // No value of a list of words is a number.
  const auto has_a_digit = [](const mart::ListedValue& value) { return std::ranges::any_of(value.text, is_digit); };
  if (const auto own = column_of(field);
      own && type == "text" &&
      ((!chart.mart.column(*own).values.empty() && std::ranges::none_of(chart.mart.column(*own).values, has_a_digit)) ||
       names_people(chart.schema, field)))
    return;
  const bool ordered = bound.op != equal && bound.op != not_equal;
  const bool odd = type == "label" || (ordered && (type == "key" || type == "foreign key" || type == "id"));
  phrase.evidence.pay(cost, "comparison", order, bound.how)
      .pay(odd ? 2.5 : 0, "compared", type, ordered ? "order" : "equality");
  if (column.verb) phrase.evidence.note("compared", "verb", bound.how);
  const auto year = bound.amounts[0].whole();
  if (type != "year" && type != "text" && bound.how == "number" && chart.word(bound.first - 1) == "in" && year > 1800 &&
      year < 2200)
    return;
  if (type == "text" && chart.word(bound.first - 1) == "in" && year > 1800 && year < 2200 && column.plural) return;
  if (type == "year" && year > 3000) return;
  if (type == "year" && (!year || *year < 1000 || *year > 2200))
    phrase.evidence.pay(1.5, "compared", "year", "no year");
  chart.add(std::move(phrase));
}

void add_threshold(Chart& chart, const Phrase& figure, const Phrase& bound, std::string_view order, double cost) {
  const auto limits = limits_of(chart, bound, *figure.measure);
  const bool asks = chart.word(figure.first) == "how" || chart.word(figure.first) == "count";
  const bool a_year = bound.how == "number" && !chart.after(bound.first, {Kind::number}).empty() &&
                      bound.amounts[0].whole().value_or(0) > 1900;
  if (!limits || bound.how == "list" || asks || a_year || is_denied(chart, figure, bound)) return;
  Phrase phrase = Chart::like(figure);
  phrase.kind = Kind::threshold;
  phrase.limits = *limits;
  phrase.parts.push_back(&bound);
  phrase.evidence.pay(cost + (bound.how == "number" ? 1.5 : 0), "threshold", order, bound.how)
      .note("threshold", order, figure.role());
  chart.add(std::move(phrase));
}

// "More than 3 phones", "over 1,000 followers".
void add_with_noun(Chart& chart, const Phrase& bound) {
  for (const Phrase* noun : chart.after(bound.last, {Kind::thing, Kind::attribute, Kind::figure}, &qualifiers)) {
    if (noun->verb || chart.skip_forward(bound.last) != bound.last) continue;
    // "Over 30 sales" and "50 inspections" count rows, though money and a score go by those words too.
    const auto names_rows = [&](const Phrase* other) {
      return other->kind == Kind::thing && other->last == noun->last && other->plural && other->evidence.cost < 2 &&
             other->table == noun->table;
    };
    const bool is_no_count = noun->kind == Kind::figure ? is_money(chart, *noun->measure)
                                                        : noun->kind == Kind::attribute &&
                                                              chart.schema.agg_of(noun->field()) == mart::Agg::average;
    if (is_no_count && !bound.amounts[0].currency && bound.how != "number" &&
        std::ranges::any_of(chart.starting_at(noun->first), names_rows))
      continue;
    if (noun->kind == Kind::figure) {
      if (noun->how != "bare count") add_threshold(chart, *noun, bound, "figure after", 0.8);
      continue;
    }
    const bool picks = bound.how == "number" && (bound.first == 0 || pickers.has(chart.tokens[bound.first - 1]));
    const bool hyphened = chart.tokens[noun->first].hyphened;
    if (noun->kind == Kind::attribute && (!picks || hyphened))
      add_condition(chart, *noun, bound, "column after", bound.how == "number" ? 1 : 0.3);
    const Phrase* counted = counted_rows(chart, *noun);
    if (counted != nullptr && bound.amounts[0].whole() && !picks)
      add_threshold(chart, *counted, bound, "noun after", 0);
  }
}

void add_without_subject(Chart& chart, const Phrase& bound) {
  const Amount& amount = bound.amounts[0];
  const bool of_rows = bound.last < chart.tokens.size() && occasions.has(chart.tokens[bound.last]);
  if (const auto limits = amount.times || of_rows ? limits_of(chart, bound, *count_of(0)) : std::nullopt) {
    Phrase phrase{.kind = Kind::threshold,
                  .first = bound.first,
                  .last = bound.last + (of_rows ? 1 : 0),
                  .how = "times",
                  .limits = *limits,
                  .parts = {&bound}};
    phrase.evidence.pay(bound.how == "number" ? 1.5 : 0, "threshold", "times", bound.how);
    return chart.add(std::move(phrase));
  }
  for (const Implied& implied : implied_by(chart, bound.topic, bound.first, bound.last)) {
    Phrase column = implied.phrase;
    if (implied.reversed && is_date(chart, column.field()))
      column.fields = {
          derived({Derivation::Elapsed{query::TimeUnit::year, column.field(), derived({Derivation::Today{}})}})};
    add_condition(chart, column, bound, "implied", 0, implied.reversed && !is_date(chart, implied.phrase.field()));
  }
  const bool noun_follows =
      !chart.after(bound.last, {Kind::thing, Kind::attribute}).empty() && chart.skip_forward(bound.last) == bound.last;
  const auto is_its_subject = [&](const Phrase* column) {
    return column->score > -2.5 && !column->verb && column->fields.size() == 1;
  };
  const bool has_subject =
      std::ranges::any_of(chart.before(bound.first, {Kind::attribute}, &linking), is_its_subject) && !bound.unit &&
      !amount.currency;
  if (!bound.topic.empty() || has_subject || ((bound.how == "number" || noun_follows) && !bound.unit)) return;
  for (const TableId table : chart.tables_near(bound.first)) {
    const mart::Table& entry = chart.mart.tables[table];
    const std::vector<ColumnId> main_amount = main_amounts(chart.schema, table, "worth");
    for (std::size_t index = 0; index < entry.columns.size(); ++index) {
      const Field field{ColumnId{table, index}};
      if (!chart.schema.is_amount(field) || chart.schema.access_of(field) != bind::Access::visible) continue;
      const auto unit = unit_of(chart, field);
      const bool fits = bound.unit ? unit && unit->family == bound.unit->family
                                   : amount.currency && (is_money(chart, field) ||
                                                         std::ranges::contains(main_amount, column_of(field)));
      const bool a_year = amount.whole() > 1800 && amount.whole() < 2200;
      if (!fits && (bound.unit || amount.currency || a_year)) continue;
      Phrase column{.first = bound.first, .last = bound.last, .table = table, .fields = {field}};
      const std::vector<Phrase> income = amount.currency ? figures_about(chart, "income") : std::vector<Phrase>();
      const bool has_worth = !income.empty() && income[0].table != table &&
                             chart.schema.reaches(*income[0].table, table) && !chart.schema.has_word(field, "worth");
      column.evidence.pay(!fits        ? 3.5
                          : bound.unit ? 0.5
                          : has_worth  ? 6
                                       : 2,
                          "no subject",
                          !fits        ? "any number"
                          : bound.unit ? "unit"
                                       : "money");
      const bool an_age = !fits && lower(entry.columns[index].name) == "age" && amount.whole() <= 120;
      const bool main =
          !bound.unit &&
          (main_amount == std::vector{*column_of(field)} || sole_figure_of(chart.schema, table) == column_of(field)) &&
          !has_worth;
      if (an_age || main) column.evidence.pay(-1.5, "no subject", an_age ? "age" : "main amount");
      if (!an_age && !main && !bound.unit && (!fits || !main_amount.empty())) column.doubt = "column";
      chart.note_table(column, table, "implied");
      add_condition(chart, column, bound, "implied", 0);
    }
    for (const Phrase& income : amount.currency ? figures_about(chart, "income") : std::vector<Phrase>()) {
      if (income.table == table || !main_amount.empty() || !chart.schema.reaches(*income.table, table)) continue;
      Phrase phrase = income;
      phrase.kind = Kind::threshold;
      phrase.parts = {&bound};
      phrase.limits = limits_of(chart, bound, *income.measure).value_or(phrase.limits);
      phrase.evidence.pay(1.5, "no subject", "income");
      if (!phrase.limits.empty()) chart.add(std::move(phrase));
    }
  }
}

// "Supplier 3", "order number 12".
void add_numbered(Chart& chart, const Phrase& thing, const Phrase& bound) {
  const auto key = chart.schema.key_of(*thing.table);
  if (!key || bound.op != equal || thing.verb || !bound.amounts[0].whole() || bound.unit) return;
  Phrase column = thing;
  column.evidence = {};
  column.parts = {&thing};
  column.fields = {{key->target, thing.via}};
  column.evidence.pay(thing.plural && bound.how != "list" ? 2.5 : 0.5, "numbered row", thing.plural ? "plural" : "");
  add_condition(chart, column, bound, "implied", 0);
}

void add_column_pair(Chart& chart, const Phrase& left, const Comparator& words) {
  for (const Phrase* right : chart.after(words.last, {Kind::attribute}, &before_a_rival)) {
    const bool dates = is_date(chart, left.field()) && is_date(chart, right->field());
    const bool numbers = is_numeric(chart, left.field()) && is_numeric(chart, right->field()) &&
                         chart.schema.is_dated(left.field()) == chart.schema.is_dated(right->field());
    if ((!dates && !numbers) || left.field() == right->field() || !chart.schema.reaches(*left.table, *right->table) ||
        chart.word(words.last) == "average")
      continue;
    Phrase phrase = Chart::like(left);
    phrase.kind = Kind::condition;
    phrase.how = "comparison";
    phrase.first = std::min(left.first, words.first);
    phrase.parts.push_back(right);
    phrase.filter = shared(Filter{Filter::Compare{left.field(), words.op, right->field()}});
    phrase.evidence.pay(0.5, "comparison", "two columns");
    chart.add(std::move(phrase));
  }
}

// "Closed higher than it opened", "more wins than losses", "better in writing than in reading".
void add_column_pairs(Chart& chart) {
  for (const Comparator& words : comparators_in(chart)) {
    for (const Phrase* left : chart.before(words.first, {Kind::attribute}, &linking))
      add_column_pair(chart, *left, words);
  }
  for (const Wording::Found& words : degrees.in(chart.tokens)) {
    for (const Phrase* left : chart.after(words.last, {Kind::attribute}, &before_a_rival)) {
      if (chart.word(left->last) == "than")
        add_column_pair(chart, *left, {words.first, left->last + 1, degrees[words] ? greater : less});
    }
  }
}

// "In their 20s".
void add_age_bands(Chart& chart) {
  for (const Wording::Found& words : age_bands.in(chart.tokens)) {
    const auto from = parse_integer(chart.word(words.last));
    if (!from || *from % 10 != 0 || *from > 90 || chart.word(words.last + 1) != "s") continue;
    chart.add({.kind = Kind::bound,
               .first = words.first,
               .last = words.last + 2,
               .how = "range",
               .op = greater_equal,
               .amounts = {{{cat(*from)}}, {{cat(*from + 9, ".99")}}},
               .topic = "age"});
  }
}

}  // namespace

std::vector<Comparator> comparators_in(const Chart& chart) {
  std::vector<Comparator> found;
  for (const Wording::Found& words : comparators.in(chart.tokens))
    found.push_back({words.first, words.last, comparators[words]});
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) {
    const std::string_view word = chart.word(at);
    const bool on_or = chart.word(at - 1) == "or" && chart.word(at - 2) == "on";
    if (word == "after") found.push_back({at - (on_or ? 2 : 0), at + 1, on_or ? greater_equal : greater, "time"});
    if (word == "before") found.push_back({at - (on_or ? 2 : 0), at + 1, on_or ? less_equal : less, "time"});
    if (chart.word(at + 1) != "than") continue;
    for (const Adjective& adjective : adjectives_at(chart, at, "er"))
      found.push_back({at, at + 2, adjective.more ? greater : less, adjective.topic});
    if (chart.word(at - 1) != "more" && chart.word(at - 1) != "less") continue;
    for (const Adjective& adjective : adjectives_at(chart, at, ""))
      found.push_back(
          {at - 1, at + 2, adjective.more == (chart.word(at - 1) == "more") ? greater : less, adjective.topic});
  }
  return found;
}

const Phrase* counted_rows(Chart& chart, const Phrase& noun) {
  if (noun.kind == Kind::attribute && noun.fields.size() == 1 && is_date(chart, noun.field()) && noun.evidence.cost > 1)
    return nullptr;
  if (noun.fields.size() > 1 || (noun.kind == Kind::attribute && chart.schema.is_amount(noun.field()))) return nullptr;
  Phrase phrase = Chart::like(noun);
  phrase.kind = Kind::figure;
  phrase.how = "count";
  phrase.measure = noun.kind == Kind::attribute
                       ? shared(Measure{Measure::Aggregate{Function::count_distinct, *noun.table, noun.field()}})
                   : noun.via                            ? count_of(chart.mart.joins[*noun.via].from)
                   : tally_of(chart.schema, *noun.table) ? how_many(chart, *noun.table)
                                                         : count_of(*noun.table);
  phrase.evidence.pay(noun.kind == Kind::attribute ? 1 : 0, "counted",
                      noun.kind == Kind::thing ? "thing" : type_name(chart, noun.field()));
  return chart.keep(std::move(phrase));
}

void add_comparisons(Chart& chart) {
  add_bounds(chart);
  add_age_bands(chart);
  for (const Phrase* bound : chart.all(Kind::bound)) {
    for (const Phrase* subject : chart.before(bound->first, {Kind::attribute, Kind::figure, Kind::thing}, &linking)) {
      const bool adjacent = subject->last == bound->first;
      const auto is_counted = [](const Phrase* noun) { return noun->plural && noun->score > -1; };
      if (chart.skip_forward(bound->last) == bound->last && !bound->unit &&
          std::ranges::any_of(chart.after(bound->last, {Kind::thing}), is_counted) && bound->how != "number")
        continue;
      if (subject->kind == Kind::attribute)
        add_condition(chart, *subject, *bound, adjacent ? "column before" : "column is", -0.5);
      if (subject->kind == Kind::figure && bound->topic.empty())
        add_threshold(chart, *subject, *bound, "figure before", subject->how == "bare count" ? 2.5 : 0);
      if (subject->kind == Kind::thing && (adjacent || chart.word(subject->last) == "#"))
        add_numbered(chart, *subject, *bound);
    }
    add_with_noun(chart, *bound);
    add_without_subject(chart, *bound);
  }
  // "More students than 100", "a higher price than 5".
  for (const Wording::Found& words : degrees.in(chart.tokens)) {
    for (const Phrase* column : chart.after(words.last, {Kind::attribute})) {
      for (const Phrase* number :
           chart.word(column->last) == "than" ? chart.after(column->last + 1, {Kind::number}) : Phrases()) {
        Phrase bound = bound_from(*number, degrees[words] ? greater : less, "compared");
        bound.first = words.first;
        add_condition(chart, *column, *chart.keep(std::move(bound)), "column inside", 0);
      }
    }
  }
  for (const Wording::Found& words : signs.in(chart.tokens)) {
    const Phrase* zero = chart.keep({.kind = Kind::bound,
                                     .first = words.first,
                                     .last = words.last,
                                     .how = "compared",
                                     .op = signs[words],
                                     .amounts = {{}}});
    Phrases subjects = chart.after(words.last, {Kind::attribute, Kind::figure});
    subjects.append_range(chart.before(words.first, {Kind::attribute, Kind::figure}, &linking));
    for (const Phrase* subject : subjects) {
      if (subject->kind == Kind::figure) add_threshold(chart, *subject, *zero, "sign", 0);
      if (subject->kind == Kind::attribute) add_condition(chart, *subject, *zero, "sign", 0);
    }
  }
  // "Third grade".
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) {
    const auto place = ordinal_at(chart, at);
    if (!place) continue;
    const Phrase* bound = chart.keep(
        {.kind = Kind::bound, .first = at, .last = place->second, .how = "number", .amounts = {{{cat(place->first)}}}});
    for (const Phrase* column : chart.after(place->second, {Kind::attribute})) {
      if (chart.schema.type_of(column->field()) == Type::integer) add_condition(chart, *column, *bound, "ordinal", 2);
    }
  }
  add_column_pairs(chart);
}

}  // namespace martlet::english
