// Reads:    "names and cities of customers, oldest first", "the cheapest product in each category".
// Must not: "customers and their revenue", which has a figure.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

// The table whose rows hold all the fields: one of theirs, or one that lies below them all.
std::optional<TableId> lowest_table(Draft& draft, const std::vector<Field>& fields) {
  std::vector<TableId> tables;
  for (const Field& field : fields) {
    const TableId table = field.via ? draft.mart.joins[*field.via].from : draft.table_of(field);
    if (!std::ranges::contains(tables, table)) tables.push_back(table);
  }
  TableId lowest = tables[0];
  for (const TableId table : tables) {
    const auto route = draft.route(lowest, table);
    if (!route) return std::nullopt;
    for (const Step step : *route) {
      if (step.down && draft.schema.reaches(step.destination(draft.mart), lowest))
        lowest = step.destination(draft.mart);
    }
  }
  if (tables.size() > 1) draft.evidence.pay(0.3, "listing", "tables", small_number(tables.size()));
  return lowest;
}

std::vector<Wanted> columns_of(const Draft& draft, const Piece& word, TableId table) {
  std::vector<Wanted> columns;
  for (std::size_t index = 0; index < draft.mart.tables[table].columns.size(); ++index) {
    const Field field{ColumnId{table, index}};
    if (draft.schema.access_of(field) == bind::Access::visible) columns.push_back({&word, field});
  }
  return columns;
}

bool add_all_columns(Draft& draft, const Piece& word) {
  const auto thing = std::ranges::find_if(draft.pieces, [](const Piece& piece) { return piece->table.has_value(); });
  if (thing == draft.pieces.end()) return false;
  if (std::ranges::any_of(draft.shown, [](const Wanted& wanted) { return wanted.piece->is(Kind::attribute); }))
    draft.evidence.pay(3, "all columns", "with some named");
  const TableId table = *(*thing)->table;
  std::erase_if(draft.shown, [&](const Wanted& wanted) { return wanted.field == Field{Field::Entity{table}}; });
  draft.shown.append_range(columns_of(draft, word, table));
  return true;
}

}  // namespace

bool build_listing(Draft& draft) {
  BoundQuestion& question = draft.question;
  if (const Piece* word = draft.take(Mark::all_columns); word != nullptr && !add_all_columns(draft, *word))
    return false;
  if (draft.shown.empty()) {
    const auto about = std::ranges::find_if(
        draft.pieces, [](const Piece& piece) { return piece->table.has_value() && !piece.is(Kind::grouping); });
    if (about == draft.pieces.end() || !draft.groupings.empty()) return false;
    draft.shown.push_back({&*about, Field{Field::Entity{*(*about)->table}}});
    draft.evidence.pay(2, "listing", "of nothing named", (*about)->role());
  }
  // "Show me receipt 17" asks for more than its number.
  if (draft.shown.size() == 1 && draft.groupings.empty() && draft.pieces.size() <= 2 &&
      !draft.shown[0].piece->is(Kind::attribute) && draft.shown[0].field) {
    const Piece& last = draft.pieces.back();
    const Field row = *draft.shown[0].field;
    if (last.is(Kind::condition) && (last->how == "value" || last->how == "match") && !last->count && !row.via &&
        !last->filter->negated && draft.schema.canonical(last->field()) == row &&
        draft.table_of(last->field()) == draft.table_of(row) && draft.mart.tables[draft.table_of(row)].display.empty())
      draft.shown = columns_of(draft, *draft.shown[0].piece, draft.table_of(row));
  }
  std::vector<Wanted> columns;
  for (const Wanted& group : draft.groupings) {
    if (!group.field || group.grain) return false;
    const auto shows_it = [&](const Wanted& wanted) {
      return wanted.field && draft.table_of(*wanted.field) == draft.table_of(*group.field) &&
             (!draft.mart.tables[draft.table_of(*group.field)].label || !is_numeric(draft.chart, *wanted.field));
    };
    const bool stands_for_row =
        std::holds_alternative<Field::Entity>(group.field->target) && std::ranges::any_of(draft.shown, shows_it);
    if (!draft.ranked && (*group.piece)->how == "by") draft.attempt.doubt = "metric_definition";
    if (!stands_for_row) columns.push_back(group);
    if (draft.ranked) question.rows_per.push_back(*group.field);
    draft.evidence.pay(draft.ranked || (*group.piece)->how != "by" ? 0 : 3, "listing", "with a grouping",
                       (*group.piece)->how);
  }
  columns.append_range(draft.shown);
  // What the rows were ranked by is shown beside them.
  const bool only_things =
      std::ranges::all_of(draft.shown, [](const Wanted& wanted) { return !wanted.piece->is(Kind::attribute); });
  const bool top_by_key =
      draft.ranked && (*draft.order[0].key.piece)->how == "by" && std::ranges::none_of(draft.pieces, &Piece::in_output);
  if (!draft.order.empty() && (only_things || top_by_key) &&
      (draft.ranked || (*draft.order[0].key.piece)->how != "sort") && draft.order[0].key.field)
    columns.push_back(draft.order[0].key);

  // A row with neither a label nor a key is shown by its columns.
  for (std::size_t at = 0; at < columns.size() && columns.size() > 1; ++at) {
    const auto* row = columns[at].field ? std::get_if<Field::Entity>(&columns[at].field->target) : nullptr;
    if (row == nullptr || draft.mart.tables[row->table].label || !draft.mart.tables[row->table].key.empty()) continue;
    const std::vector<Wanted> all = columns_of(draft, *columns[at].piece, row->table);
    columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(at));
    columns.insert_range(columns.begin() + static_cast<std::ptrdiff_t>(at), all);
  }
  // "Weekend trips last month" is how many.
  const auto only_picks = [&](const Piece& piece) {
    return piece.is(Kind::period) || (piece.is(Kind::thing) && piece->plural && !piece->verb) ||
           (piece.is(Kind::condition) && piece.glues == 0 && piece->how != "comparison");
  };
  if (draft.pieces[0].glues == 0 && draft.pieces[0]->first == 0 && draft.pieces.back().is(Kind::period) &&
      std::ranges::all_of(draft.pieces, only_picks))
    return false;
  if (draft.pieces[0]->first == 0 && draft.pieces.back().is(Kind::period) &&
      std::ranges::all_of(draft.pieces, [&](const Piece& piece) { return only_picks(piece) || piece->how == "value"; }))
    draft.evidence.pay(2, "listing", "a fragment with a period");

  std::vector<Field> fields;
  for (Wanted& column : columns) {
    if (!column.field) {
      const auto time = draft.pieces.size() > 1 && subject_before(draft, draft.pieces.back())
                            ? draft.mart.tables[*subject_before(draft, draft.pieces.back())].time
                            : std::nullopt;
      if (!time || !is_date(draft.chart, {*time})) return false;
      column.field =
          column.grain == TimeGrain::day ? Field{*time} : derived({Derivation::StartOf{*column.grain, {*time}}});
      draft.evidence.pay(1.5, "listing", "a step of time");
    }
    fields.push_back(*column.field);
  }
  for (const Ranking& ranking : draft.order) {
    if (!ranking.key.field) return false;
    fields.push_back(*ranking.key.field);
  }
  const auto base = lowest_table(draft, fields);
  if (!base) return false;
  question.listing = draft.base = *base;
  question.include_empty = false;
  for (const Wanted& column : columns) {
    const auto field = draft.reach(*base, *column.field);
    if (!field) return false;
    draft.terms.emplace_back(column.piece, query::Term{*field});
  }
  for (const Ranking& ranking : draft.order) {
    const auto field = draft.reach(*base, *ranking.key.field);
    if (!field) return false;
    question.order.push_back({{*field}, ranking.descending});
  }
  const auto identifies = [&](const Field& field) {
    return draft.schema.canonical(field) == Field{Field::Entity{*base}};
  };
  if (draft.ranked) {
    constexpr std::array aggs{"", "adds up", "is averaged", "is a level", "is a running total", "is no amount"};
    const mart::Agg agg = draft.chart.schema.agg_of(*draft.order[0].key.field);
    const bool of_rows = draft.names(*base) ||
                         std::ranges::any_of(columns, identifies, [](const Wanted& column) { return *column.field; });
    draft.evidence.pay(of_rows || agg == mart::Agg::none ? 0
                       : agg == mart::Agg::unspecified   ? 1
                                                         : 3,
                       "ranked rows", aggs.at(std::to_underlying(agg)), of_rows ? "named" : "");
  }
  // One named row has no first or last, and "how do people pay" is about them all.
  const auto names_the_row = [&](const Piece& piece) {
    return piece->how == "value" && piece->table == base && !piece->count && identifies(piece->field());
  };
  const bool restricted = std::ranges::any_of(
      draft.pieces, [](const Piece& piece) { return piece.is(Kind::condition) && piece->how != "happened"; });
  if ((draft.ranked && std::ranges::any_of(draft.pieces, names_the_row)) ||
      (draft.chart.word(0) == "how" && !restricted && !draft.ranked && draft.groupings.empty() &&
       draft.chart.word(1) != "about")) {
    draft.evidence.pay(3, "listing", "not asked for");
    draft.attempt.doubt = "reading";
  }
  const bool asked = draft.take(Mark::distinct) != nullptr;
  const bool sorted_by_shown = std::ranges::all_of(draft.order, [&](const Ranking& ranking) {
    return std::ranges::contains(columns, ranking.key.field, &Wanted::field);
  });
  question.distinct =
      !draft.ranked && std::ranges::none_of(fields, identifies) && (asked || (!draft.names(*base) && sorted_by_shown));
  if (asked && !draft.ranked && sorted_by_shown && !only_things) question.distinct = true;
  const auto is_an_amount = [&](const Wanted& column) {
    return draft.chart.schema.agg_of(*column.field) == mart::Agg::sum;
  };
  if (!draft.ranked && !draft.names(*base) && std::ranges::all_of(columns, is_an_amount))
    draft.evidence.pay(2, "listing", "only amounts");
  draft.evidence.note("listing", draft.names(*base) ? "of a named table" : "of an unnamed table");
  return true;
}

}  // namespace martlet::english
