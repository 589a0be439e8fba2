// Reads:    "how much has Ann paid", only as a number; "who runs the shop", as a person; "when did Ann join", as a
// date. Must not: "total value of open orders", as a list of them.
#include <algorithm>

#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"

namespace martlet::english {
namespace {

const Meanings<std::string_view> openings{
    {"how many|number of|count", "how many"},
    {"how much", "how much"},
    {"how", "how"},
    {"who|whom|whose", "who"},
    {"when", "when"},
    {"where", "where"},
    {"which", "which"},
    {"what are", "what are"},
    {"what", "what"},
    {"list|show|give|find|return|display|get|tell|select|name|sort|order", "list"},
    {"is|are|was|were|do|does|did|has|have|any", "whether"},
    {"for|in|on|of|among|from|during", "setting"}};
const Wording asks_for_a_number("how much|how (big|large|high)|value|total|amount|figure|figures|numbers|altogether");
const Wording of_readings("readings|measurements|observations|rows|records");
const Wording of_today("headcount|right now|currently|at the moment");
const Wording holding("(did|do|does) (we|i|you|they) have|were there|had we");

std::string_view opening_of(const Chart& chart) {
  const auto found = openings.at(chart.tokens, 0);
  return found.empty() ? "fragment" : openings[std::ranges::max(found, {}, &Wording::Found::last)];
}

// What the columns of an answer hold.
struct Shown {
  bool number = false;
  bool date = false;
  bool person = false;
  bool row = false;
  bool only_amounts = true;
  bool only_listed = true;  // columns with few values

  explicit Shown(const Draft& draft) {
    for (const auto& [piece, term] : draft.terms) {
      const auto* group = std::get_if<query::Term::OfGroup>(&term.of);
      const auto* own = std::get_if<Field>(&term.of);
      if (own != nullptr) add(draft.chart, *own);
      if (group != nullptr && draft.question.groups[group->index].field)
        add(draft.chart, *draft.question.groups[group->index].field);
      date |= group != nullptr && draft.question.groups[group->index].grain.has_value();
    }
    for (const Measure& measure : draft.question.measures) {
      const auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind);
      const bool of_dates = aggregate != nullptr && aggregate->function > Function::sum &&
                            (is_date(draft.chart, *aggregate->field) || draft.schema.is_dated(*aggregate->field));
      (of_dates ? date : number) = true;
    }
  }

 private:
  void add(const Chart& chart, const Field& field) {
    const std::string_view type = type_name(chart, field);
    const auto column = column_of(field);
    const bool amount = type == "number" || (type == "computed" && is_numeric(chart, field));
    number |= amount;
    date |= is_date(chart, field) || chart.schema.is_dated(field) || chart.schema.has_word(field, "dated");
    row |= type == "entity";
    person |= names_people(chart.schema, field) ||
              chart.schema.is_people(chart.schema.table_of(chart.schema.canonical(field)));
    only_amounts &= amount;
    only_listed &= column && !chart.mart.column(*column).values.empty();
  }
};

std::string_view shape_of(const Draft& draft, const Shown& shown) {
  if (!draft.question.listing) return draft.question.groups.empty() ? "one row" : draft.ranked ? "ranked" : "groups";
  if (draft.ranked) return shown.only_listed ? "first categories" : "first rows";
  return shown.row ? "rows" : shown.only_amounts ? "amounts" : "columns";
}

// A word that was passed over, though it says what kind of answer is wanted.
bool is_let_down(const Draft& draft, const Phrase& word, const Shown& shown) {
  const Chart& chart = draft.chart;
  if (word.kind != Kind::glue) return false;
  if (std::ranges::contains(asks_for_a_number.at(chart.tokens, word.first), word.last, &Wording::Found::last))
    return !shown.number && (word.glue == Glue::request || shown.row || word.first == 0);
  if (word.first != 0) return false;
  const bool sets_the_scene =
      std::ranges::any_of(draft.pieces, [](const Piece& one) { return one.after(Glue::comma); });
  const std::string_view opening = opening_of(chart);
  if (opening == "when") return !shown.date && !sets_the_scene;
  if (opening == "where") return shown.row && !sets_the_scene;
  return opening == "who" && chart.word(0) != "whose" && !shown.person && chart.word(1) != "is" &&
         chart.word(1) != "are";
}

}  // namespace

void check_expectations(Draft& draft, std::span<const Phrase* const> cover) {
  const Chart& chart = draft.chart;
  const BoundQuestion& question = draft.question;
  const Shown shown(draft);
  const std::string_view shape = shape_of(draft, shown);
  const bool timed = std::ranges::any_of(draft.pieces, [](const Piece& piece) { return piece.is(Kind::period); });
  draft.evidence.note("mart", name_of(kind_of(chart.mart)))
      .note("shape", opening_of(chart), shape)
      .note("shape", name_of(kind_of(chart.mart)), shape)
      .note("shape", timed ? "with a period" : "", shape);
  const auto doubt = [&](double cost, std::string_view why, std::string_view missing) {
    draft.evidence.pay(cost, "unexpected", why);
    draft.attempt.doubt = missing;
  };
  for (const Phrase* word : cover) {
    if (!is_let_down(draft, *word, shown)) continue;
    draft.evidence.pay(4, "unexpected", "kind of answer");
    draft.attempt.unexplained.push_back(word);
  }
  const auto has = [&](const auto& test) { return std::ranges::any_of(draft.pieces, test); };
  const auto sums_up = [](const Piece& piece) { return piece.is(Mark::versus) || piece.is(Mark::combined); };
  if (shape == "amounts" && ((timed && !draft.names(draft.base)) || has(sums_up)))
    doubt(2, "a list of amounts", "metric_definition");
  // "How much did we write off" is not about all the money.
  if (has([](const Piece& piece) { return piece->topic == "how much"; }) &&
      std::ranges::contains(cover, Glue::verb, &Phrase::glue))
    doubt(0, "how much of a verb", "metric_definition");
  const auto* steps = question.measures.empty() ? nullptr : std::get_if<Measure::PerGroup>(&question.measures[0].kind);
  const bool counts =
      !question.measures.empty() && is_row_count(steps != nullptr && steps->of ? *steps->of : question.measures[0]);
  if (counts && is_series(chart.schema, draft.base) && !chart.says(of_readings) &&
      !has([](const Piece& piece) { return piece->how == "comparison"; }))
    doubt(2, "a count of readings", "metric_definition");
  // A headcount, or anything "right now", is not of those who have left.
  const auto is_untested = [&](ColumnId column) {
    return is_date(chart, {column}) && !has([&](const Piece& piece) {
             return piece.is(Kind::condition) && !piece->fields.empty() &&
                    (piece->field() == Field{column} || chart.schema.has_word(piece->field(), "status"));
           });
  };
  if (chart.says(of_today) && chart.schema.is_people(draft.base) && !chart.mart.tables[draft.base].validity &&
      !chart.mart.tables[draft.base].filter && kind_of(chart.mart) != MartKind::written &&
      std::ranges::any_of(chart.schema.columns_about(draft.base, "leaving"), is_untested))
    doubt(2, "those who left", "reading");
  // "How many customers did we have on 1 May" is not about those who came that day.
  const mart::Table& table = chart.mart.tables[draft.base];
  const bool one_day = question.period && question.period->start && question.period->end &&
                       question.period->start->plus_days(1) == *question.period->end;
  if (counts && one_day && !table.validity && chart.schema.is_people(draft.base) && chart.says(holding))
    doubt(1, "a stock on a day", "reading");
}

}  // namespace martlet::english
