// Reads:    "who spent the most", "who owns deal 7", "how many people worked on it", where people are a table or only
//           a column; "how many students", of a file with a row for each person.
// Must not: "how many smokers", as all of that file's rows.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"
#include "english/lexicon/column_roles.h"
#include "english/parse/name_links.h"

namespace martlet::english {
namespace {

const Wording persons("people|person");
// They say why someone is in a file, and so pick no part of it.
const Wording parts_played(
    "(customer|client|user|member|respondent|participant|patient|student|passenger|employee|applicant|guest|resident|"
    "player|subscriber|individual|subject|borrower|candidate|worker)(|s)|staff");
const Wording row_words("(record|row|case|incident|event|observation|response|transaction)(|s)|entry|entries");
const Wording reading_words("(reading|measurement)(|s)");
const Wording managing(
    "(run|manage|handle|lead|head|oversee|cover|supervise|answer)(|s|d|ed)|ran|led|running|managing|handling|"
    "(look|looks) after|in charge");
const Wording working_words("worked|works|logged|sold|sells|closed|resolved|drove|taught|teaches");
const Wording buying_words(
    "spent|spend|spends|spending|spender|bought|buy|buys|ordered|orders|purchased|paid|owes|visits|visited");

void add_rows(Chart& chart, const Wording::Found& words, TableId table, Evidence evidence) {
  const bind::Access access = chart.schema.policy().table_access(table);
  if (access == bind::Access::hidden) return;
  chart.add({.kind = Kind::thing,
             .first = words.first,
             .last = words.last,
             .table = table,
             .plural = chart.tokens[words.first].form == Form::plural,
             .names_table = true,
             .denied = !policy::usable(access),
             .evidence = std::move(evidence)});
}

// A lone table with an age or an income on each row, and no column that says whose, has a row for each person.
bool describes_people(const Schema& schema) {
  return !schema.columns_about(0, "trait").empty() && people_columns(schema, 0).empty();
}

// "People" are those that the rest of the question is about.
void add_people(Chart& chart, const Wording::Found& words) {
  if (words.first > 0 && chart.tokens[words.first - 1].form == Form::plural &&
      !is_function_word(chart.tokens[words.first - 1]))
    return;  // "sales people"
  std::vector<TableId> tables;
  for (const TableId near : chart.tables_near(words.first)) {
    for (TableId table = 0; table < chart.mart.tables.size() && tables.size() < 3; ++table) {
      if (chart.schema.reaches(near, table) && !std::ranges::contains(tables, table) && chart.schema.is_people(table))
        tables.push_back(table);
    }
  }
  for (const TableId table : tables)
    add_rows(chart, words, table,
             Evidence().pay(table == tables[0] ? 1.2 : 2, "people", table == tables[0] ? "nearest" : ""));
  for (const TableId table : tables.empty() ? chart.tables_near(words.first) : std::vector<TableId>()) {
    const auto columns = people_columns(chart.schema, table);
    for (const ColumnId column : columns) {
      chart.add({.kind = Kind::attribute,
                 .first = words.first,
                 .last = words.last,
                 .table = table,
                 .fields = {Field{column}},
                 .plural = words.text == "people",
                 .denied = !policy::usable(chart.schema.access_of({column})),
                 .evidence = Evidence().pay(column == columns[0] ? 1.2 : 2, "people", "a column")});
    }
  }
}

std::vector<Field> people_for(const Draft& draft) {
  std::vector<Field> people;
  const auto is_named = [&](const Piece& piece) {
    const bool another_person = piece.is(Kind::condition) && !piece->via && !piece->fields.empty() &&
                                type_name(draft.chart, piece->field()) != "text";
    return piece->table && !another_person && !piece.is(Kind::figure) && draft.schema.is_people(*piece->table);
  };
  if (const auto named = std::ranges::find_if(draft.pieces, is_named); named != draft.pieces.end())
    return {{Field::Entity{(*named)->via ? draft.mart.joins[*(*named)->via].from : *(*named)->table}}};
  std::vector<Field> columns;
  for (TableId table = 0; table < draft.mart.tables.size(); ++table) {
    const auto above = [&](const Piece& piece) { return piece->table && draft.schema.reaches(*piece->table, table); };
    const auto below = [&](const Piece& piece) {
      return piece->table && draft.schema.distance(table, *piece->table) == 1;
    };
    const bool is_above = std::ranges::any_of(draft.pieces, above) || draft.mart.tables.size() == 1;
    if ((!is_above && std::ranges::none_of(draft.pieces, below)) ||
        draft.schema.policy().table_access(table) != bind::Access::visible)
      continue;
    if (draft.schema.is_people(table)) people.push_back({Field::Entity{table}});
    for (const ColumnId column : is_above ? people_columns(draft.schema, table) : std::vector<ColumnId>()) {
      const auto tests_it = [&](const Piece& piece) { return std::ranges::contains(piece->fields, Field{column}); };
      if (draft.schema.access_of({column}) == bind::Access::visible && std::ranges::none_of(draft.pieces, tests_it))
        columns.push_back({column});
    }
  }
  // A region is run by its manager, and not by its customers.
  if (draft.chart.says(managing, 1, 4)) {
    people.insert_range(people.begin(), columns);
    std::erase_if(people, [&](const Field& field) { return !draft.schema.has_word(field, "staff"); });
  } else if (people.empty()) {
    people = std::move(columns);
  }
  // Money is spent by customers, not by staff.
  std::ranges::stable_partition(people, [&](const Field& field) { return !draft.schema.has_word(field, "staff"); });
  return people;
}

}  // namespace

void add_persons(Chart& chart) {
  for (const Wording::Found& words : persons.in(chart.tokens)) add_people(chart, words);
  if (chart.mart.tables.size() != 1) return;
  const auto is_unclaimed = [&](const Wording::Found& words) {
    return std::ranges::none_of(chart.starting_at(words.first), [](const Phrase* other) {
      return other->evidence.cost < 2.5 && other->kind != Kind::figure;
    });
  };
  for (const Wording::Found& words : parts_played.in(chart.tokens)) {
    if ((chart.schema.is_people(0) || describes_people(chart.schema)) && is_unclaimed(words))
      add_rows(chart, words, 0, Evidence().pay(1.5, "rows called", "a part played"));
  }
  for (const Wording::Found& words : reading_words.in(chart.tokens)) {
    if (is_unclaimed(words) && chart.mart.tables[0].time)
      add_rows(chart, words, 0, Evidence().pay(1.5, "rows called", "readings"));
  }
  for (const Wording::Found& words : row_words.in(chart.tokens)) {
    if (!is_series(chart.schema, 0) && (is_unclaimed(words) || chart.tokens[words.first].form == Form::plural))
      add_rows(chart, words, 0, Evidence().pay(is_unclaimed(words) ? 1.5 : 2.5, "rows called", "a general noun"));
  }
}

bool take_who(Draft& draft, Piece& who) {
  who.used = true;
  if (!draft.groupings.empty() && draft.chart.word(who->first) == "whose")
    draft.evidence.pay(3, "who", "with a grouping");
  const auto says_which = std::ranges::find_if(draft.pieces, [&](const Piece& piece) {
    const bool did_it = &piece == &who + 1 && piece.glues == 0 && piece->verb && piece.is(Kind::attribute) &&
                        draft.schema.name_of(piece->field()).ends_with("er") &&
                        type_name(draft.chart, piece->field()) == "text";
    return !piece.used && piece.is(Kind::attribute) && (did_it || names_people(draft.schema, piece->field()));
  });
  if (says_which != draft.pieces.end() && !draft.either()) {
    says_which->used = true;
    draft.evidence.pay(-1.5, "who", "a column that is said");
    draft.shown.push_back({&*says_which, (*says_which)->field()});
    return true;
  }
  const std::vector<Field> people = people_for(draft);
  if (people.empty()) return false;
  const std::size_t pick = draft.choose(people.size());
  if (draft.chart.says(working_words) && draft.schema.has_word(people.back(), "staff")) {
    draft.evidence.pay(draft.schema.has_word(people[pick], "staff") ? -0.5 : 3, "who", "works");
    draft.shown.push_back({&who, people[pick]});
    return true;
  }
  const bool buys = draft.chart.says(buying_words) == draft.schema.has_word(people.back(), "staff");
  draft.evidence.pay(pick == 0 ? -0.5 : buys ? 3 : -0.5, "who", pick == 0 || !buys ? "first" : "other");
  if (column_of(people[pick])) draft.evidence.note("who", "a column", small_number(people.size(), 2));
  draft.shown.push_back({&who, people[pick]});
  return true;
}

}  // namespace martlet::english
