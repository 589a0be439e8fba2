// Reads:    "the full name of each doctor's supervisor", "customer city", "how old is Ann", "where is the shop".
// Must not: "customer orders", as a column of customers.
#include <algorithm>
#include <array>
#include <utility>

#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "english/parse/name_links.h"

namespace martlet::english {
namespace {

const Wording name_words_("name|names|(full|whole|complete) (name|names)|label|labels");
const Wording key_words("id|number|numbers|code|codes|identifier|identifiers|(id|identification) (number|numbers)");
const Wording text_suffixes(
    "('s |whose "
    "|)(name|names)|type|types|code|codes|label|labels|group|groups|category|status|value|values|number|numbers");
const Wording date_suffixes("date|dates|year|years|time|day");
const Wording number_suffixes(
    "value|values|amount|amounts|level|size|score|rate|percentage|number|numbers|count|production|output|volume|toll|"
    "figure|"
    "figures|money");
const Wording text_prefixes("(name|names|type|types|kind|kinds) of");
const Wording all_word("all");

const Wording owning("'s");
const Wording belonging("of|all|each|every");
const Meanings<std::string_view> asking{
    {"how old", "age"},          {"how (long|far)", "length"}, {"how (tall|high)", "height"}, {"how heavy", "weight"},
    {"how (big|large)", "size"}, {"where", "place"},           {"how much", "price"}};

// The pairs of adjectives for one topic: more of it, and less.
struct Scale {
  std::string_view topic;
  std::string_view more;
  std::string_view less;
};
constexpr std::array scales{Scale{"age", "old", "young"},
                            Scale{"height", "tall", "short"},
                            Scale{"length", "long", "short"},
                            Scale{"height", "high", "low"},
                            Scale{"weight", "heavy", "light"},
                            Scale{"size", "big", "small"},
                            Scale{"size", "large", "tiny"},
                            Scale{"price", "pricey", "cheap"},
                            Scale{"price", "expensive", "inexpensive"},
                            Scale{"price", "costly", "cheap"},
                            Scale{"time", "late", "early"},
                            Scale{"time", "new", "old"},
                            Scale{"time", "recent", "early"},
                            Scale{"speed", "fast", "slow"},
                            Scale{"price", "pricy", ""},
                            Scale{"rainfall", "wet", "dry"},
                            Scale{"rainfall", "rainy", ""},
                            Scale{"magnitude", "strong", "weak"},
                            Scale{"deaths", "deadly", ""},
                            Scale{"wind", "windy", "calm"},
                            Scale{"speed", "quick", "slow"},
                            Scale{"depth", "deep", "shallow"},
                            Scale{"width", "wide", "narrow"},
                            Scale{"wealth", "rich", "poor"},
                            Scale{"temperature", "hot", "cold"},
                            Scale{"temperature", "warm", "cool"},
                            Scale{"rating", "good", "bad"},
                            Scale{"population", "populous", ""},
                            Scale{"distance", "far", "near"}};

Phrase attribute(std::size_t first, std::size_t last, TableId table, std::vector<Field> fields) {
  return {.kind = Kind::attribute, .first = first, .last = last, .table = table, .fields = std::move(fields)};
}

// "Name" is whatever names a row: its label, or a person's two names.
void add_names(Chart& chart, const Wording::Found& words) {
  for (const TableId table : chart.tables_near(words.first)) {
    const Names& names = chart.lexicon.names;
    const auto given = names.about(table, "given_name");
    const auto family = names.about(table, "family_name");
    const auto& label = chart.mart.tables[table].label;
    const auto add = [&](std::vector<Field> fields, double cost, std::string_view what) {
      Phrase phrase = attribute(words.first, words.last, table, std::move(fields));
      phrase.plural = words.text.ends_with('s');
      phrase.evidence.pay(cost + (words.last > words.first + 1 && what != "two names" ? 2 : 0), "name", what,
                          words.last > words.first + 1 ? "full" : "");
      chart.note_table(phrase, table, "field");
      chart.add(std::move(phrase));
    };
    if (given.size() == 1 && family.size() == 1) add({given[0], family[0]}, 0.2, "two names");
    if (label && label->only_column())
      add({Field{*label->only_column()}}, given.empty() ? 1.2 : -1, given.empty() ? "label" : "label of a person");
    if (label && !label->only_column() && given.empty()) add({Field{Field::Entity{table}}}, 1.2, "label");
  }
}

void add_keys(Chart& chart, const Wording::Found& words) {
  for (const TableId table : chart.tables_near(words.first)) {
    const auto key = chart.schema.key_of(table);
    if (!key) continue;
    Phrase phrase = attribute(words.first, words.last, table, {*key});
    const bool a_name = type_name(chart, *key) == "key" && chart.schema.has_word(*key, "name");
    phrase.evidence.pay((words.text.starts_with("id") ? 1 : 2.5) + (a_name ? 2 : 0), "key", words.text,
                        a_name ? "a name" : "");
    chart.note_table(phrase, table, "field");
    chart.add(std::move(phrase));
  }
}

// "The names of the states", "payment type", "founding year": a general noun beside a column's name adds nothing.
void add_with_general_noun(Chart& chart, const Phrase& column) {
  const std::string_view type = type_name(chart, column.field());
  const bool text = type == "text" || type == "label" || type == "foreign key" || type == "key" || type == "computed";
  const auto add = [&](std::size_t first, std::size_t last, std::string_view noun, std::string_view side) {
    Phrase phrase = Chart::like(column);
    phrase.first = first;
    phrase.last = last;
    phrase.verb = false;
    phrase.evidence.pay(1, "column with", noun, side).note("column with", side, type);
    chart.add(std::move(phrase));
  };
  const Wording& after = text ? text_suffixes : type == "date" || type == "year" ? date_suffixes : number_suffixes;
  for (const Wording::Found& words : after.at(chart.tokens, column.last)) {
    // A conversion rate is not the number of conversions.
    const bool makes_a_ratio = (words.text == "rate" || words.text == "percentage") &&
                               (chart.schema.agg_of(column.field()) == mart::Agg::sum ||
                                (chart.schema.type_of(column.field()) == Type::integer &&
                                 chart.schema.agg_of(column.field()) != mart::Agg::average));
    if (!makes_a_ratio && !chart.schema.truth_of(column.field())) add(column.first, words.last, words.text, "after");
  }
  // In a table of prices, each column is the price of what it is named for.
  if (type == "number" && chart.word(column.last).starts_with("price") &&
      chart.mart.tables[*column.table].name.contains("price") && !chart.schema.has_word(column.field(), "unit_price"))
    add(column.first, column.last + 1, "price", "after");
  const std::size_t lead = chart.skip_back(column.first, &all_word);
  for (std::size_t first = lead - std::min<std::size_t>(lead, 2); text && first < lead; ++first) {
    for (const Wording::Found& words : text_prefixes.at(chart.tokens, first)) {
      if (words.last == lead) add(first, column.last, words.text, "before");
    }
  }
}

// "Movie ratings" are ratings, and "bank branches" are branches.
void add_compounds(Chart& chart) {
  for (const Phrase* first : chart.all(Kind::thing)) {
    for (const Phrase* head :
         first->plural || first->verb || first->via ? Phrases() : chart.after(first->last, {Kind::thing}, &owning)) {
      const auto up = chart.schema.distance(*head->table, *first->table);
      if ((head->first != first->last && !head->via) || head->verb || first->evidence.cost > 2) continue;
      if (!up && !chart.schema.reaches(*first->table, *head->table) &&
          chart.schema.bridges(*first->table, *head->table).empty())
        continue;
      if (!head->via && head->table != first->table && chart.schema.is_people(*head->table) &&
          chart.schema.is_people(*first->table))
        continue;
      Phrase phrase = Chart::like(*head);
      phrase.parts.push_back(first);
      phrase.evidence.pay(up && *up <= 1 ? 0.3 : 1.2, "compound", up ? small_number(*up, 2) : "other");
      chart.add(std::move(phrase));
    }
  }
}

void add_owned(Chart& chart, const Phrase& owner, const Phrase& owned, std::string_view how) {
  const auto distance = chart.schema.distance(*owner.table, *owned.table);
  if (!distance || *distance > 1 || owner.verb || owned.names_table) return;
  Phrase phrase = Chart::like(owned);
  phrase.parts.push_back(&owner);
  phrase.names_table = *distance == 0;
  phrase.via = owner.via;
  for (Field& field : phrase.fields) field.via = owner.via;
  phrase.evidence.pay(*distance == 0 ? -0.2 : 1.5, "owner", how, small_number(*distance));
  chart.add(std::move(phrase));
}

// "When was Ann last in" is about her visits, and "how long does a filling take" about the appointments for one.
void add_implied_below(const Chart& chart, std::string_view topic, std::size_t first, std::size_t last,
                       std::vector<Implied>& found) {
  if (topic != "time" && (topic != "length" || !found.empty())) return;
  const std::vector<TableId> near = chart.tables_near(first);
  for (const Chart::Mention& mention : chart.mentions) {
    if (mention.by != Chart::Mention::By::value || (topic == "time" && !chart.schema.is_people(mention.table)))
      continue;
    for (const Step step : chart.lexicon.paths.steps_from(mention.table)) {
      const TableId child = step.destination(chart.mart);
      const auto time = chart.mart.tables[child].time;
      if (!step.down || !time || time->table != child || std::ranges::contains(near, child)) continue;
      for (const Field& field :
           topic == "time" ? std::vector{Field{*time}} : chart.lexicon.names.about(child, "duration")) {
        if (chart.schema.access_of(field) != bind::Access::visible) continue;
        Phrase phrase = attribute(first, last, child, {field});
        phrase.evidence.pay(2.5, "implied", topic, "below");
        found.push_back({std::move(phrase)});
      }
    }
  }
}

}  // namespace

void add_attributes(Chart& chart) {
  for (const Wording::Found& words : name_words_.in(chart.tokens)) add_names(chart, words);

  for (const Wording::Found& words : key_words.in(chart.tokens)) add_keys(chart, words);
  for (const Wording::Found& words : asking.in(chart.tokens)) {
    if (words.text == "where" && words.first > 1) continue;
    for (Implied& implied : implied_by(chart, asking[words], words.first, words.last)) {
      implied.phrase.evidence.pay(words.text == "how much" ? 2.5 : 0, "asks", words.text);
      implied.phrase.topic = "asked";
      if (!implied.reversed) chart.add(std::move(implied.phrase));
    }
  }
  for (const Phrase* column : chart.all(Kind::attribute)) add_with_general_noun(chart, *column);
  add_compounds(chart);
  for (const Phrase* owner : chart.all(Kind::thing)) {
    for (const Phrase* owned : chart.after(owner->last, {Kind::attribute}, &owning)) {
      if (owned->first == owner->last || chart.word(owner->last) == "'s") add_owned(chart, *owner, *owned, "before");
    }
    if (!owner->via || chart.word(chart.skip_back(owner->first, &belonging)) != "of") continue;
    for (const Phrase* owned : chart.before(owner->first, {Kind::attribute}, &belonging))
      add_owned(chart, *owner, *owned, "of");
  }
}

std::vector<Implied> implied_by(const Chart& chart, std::string_view topic, std::size_t first, std::size_t last) {
  std::vector<Implied> found;
  for (const TableId table : chart.tables_near(first)) {
    const auto add = [&](const Field& field, bool reversed, double cost, std::string_view how) {
      if (topic != "place" && !column_of(field)) return;
      if (topic != "place" && !is_numeric(chart, field) && !is_date(chart, field)) {
        if (chart.schema.has_word(field, "never_a_number") || topic == "deaths") return;
        cost += 1.5;
      }
      const auto main =
          topic == "price" || topic == "size" ? main_amounts(chart.schema, table, "worth") : std::vector<ColumnId>();
      if (!main.empty() && !std::ranges::contains(main, column_of(field)) && is_money(chart, field) &&
          !chart.schema.has_word(field, "unit_price"))
        cost += 1.2;
      if (const auto column = column_of(field); topic != "place" && column && chart.schema.is_key(*column)) return;
      Phrase phrase = attribute(first, last, table, {field});
      phrase.denied = !policy::usable(chart.schema.access_of(field));
      phrase.evidence.pay(cost, "implied", topic, how);
      chart.note_table(phrase, table, "implied");
      found.push_back({std::move(phrase), reversed});
    };
    const Names& names = chart.lexicon.names;
    for (const Field& field : names.about(table, topic)) {
      // A graduation rate is no price.
      const bool a_share = topic == "price" && chart.schema.has_word(field, "rate_word") && !is_money(chart, field) &&
                           !chart.schema.has_word(field, "charged_by");
      if (!a_share) add(field, false, 0.5, "by name");
    }
    for (const ColumnId column :
         topic == "price" ? main_amounts(chart.schema, table, "worth") : std::vector<ColumnId>())
      add({column}, false, 1, "main amount");
    for (const Field& field : topic == "age" ? names.about(table, "birth") : std::vector<Field>())
      add(field, true, 0.9, "birth");
    for (const Field& field : topic == "speed" ? names.about(table, "duration") : std::vector<Field>())
      add(field, true, 1, "time");
    const mart::Table& entry = chart.mart.tables[table];
    for (std::size_t index = 0; index < entry.columns.size() && topic == "time"; ++index) {
      const ColumnId column{table, index};
      if (chart.schema.is_dated({column}) && chart.schema.access_of({column}) != bind::Access::hidden)
        add({column}, false, entry.time == column ? 0.5 : 2, entry.time == column ? "its time" : "a date");
    }
  }
  add_implied_below(chart, topic, first, last, found);
  return found;
}

std::vector<Adjective> adjectives_at(const Chart& chart, std::size_t at, std::string_view ending) {
  const std::string_view word = chart.word(at);
  std::string base = !word.ends_with(ending) ? ""
                     : ending.empty()        ? std::string(word.substr(0, word.size() - (word.ends_with("ly") ? 2 : 0)))
                                             : chart.lexicon.wordnet.lemma(word, WordClass::adjective);
  if (ending == "est" && (word == "farthest" || word == "furthest")) base = "far";
  if (ending.empty() && word == "costly") base = word;
  if (!ending.empty() && (word == "best" || word == "better")) base = "good";
  if (!ending.empty() && (word == "worst" || word == "worse")) base = "bad";
  std::vector<Adjective> found;
  for (const Scale& scale : scales) {
    if (base.empty() || (base == word && !ending.empty()) || (base != scale.more && base != scale.less)) continue;
    found.push_back({scale.topic, base == scale.more});
  }
  return found;
}

}  // namespace martlet::english
