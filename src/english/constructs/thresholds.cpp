// Reads:    "categories with revenue over 100", "how many customers had 3 or more orders", "who tweeted more than
// once". Must not: "orders with a quantity over 3", which tests each row.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

// The thing's own figure, with what follows it in the clause: "more than 2 cancelled orders in 2025".
bool test_each_thing(Draft& draft, Piece& piece, TableId subject, MeasurePointer measure) {
  Measure figure = *for_each_row_of(draft, subject, std::move(measure));
  const TableId rows = draft.schema.table_of(figure);
  if (rows == subject) return false;
  std::vector<Piece*> inside =
      restricting_pieces(draft, draft.index_of(piece) + 1, draft.clause_end(draft.index_of(piece)));
  std::erase_if(inside, [&](const Piece* other) {
    return other->after(Glue::and_) || other->after(Glue::or_) ||
           ((*other)->table ? draft.schema.reaches(subject, *(*other)->table) : !other->is(Kind::period));
  });
  const auto filters = filters_for(draft, rows, inside);
  if (!filters || !draft.route(rows, subject)) return false;
  figure.filters.append_range(*filters);
  const Field field = derived({Derivation::FigureOf{subject, shared(std::move(figure))}});
  std::vector<Filter> tests;
  for (const auto& [op, value] : piece->limits) tests.push_back({Filter::Compare{field, op, value}});
  draft.replace(piece, {.kind = Kind::condition,
                        .how = "comparison",
                        .table = subject,
                        .fields = {field},
                        .filter = shared(all_of(std::move(tests)))});
  return true;
}

// "How many drivers have more than 60 trips", where drivers are only a column.
bool count_values(Draft& draft, const Piece& piece, const MeasurePointer& measure) {
  const auto* values =
      draft.figures.size() == 1 ? std::get_if<Measure::Aggregate>(&draft.figures[0].measure->kind) : nullptr;
  if (values == nullptr || values->function != Function::count_distinct) return false;
  Measure::PerGroup groups{Function::count, nullptr, {{values->field}}};
  for (const auto& [op, value] : piece->limits) groups.having.push_back({measure, op, value});
  draft.figures[0].measure = shared(Measure{std::move(groups)});
  return true;
}

}  // namespace

MeasurePointer for_each_row_of(Draft& draft, TableId table, MeasurePointer measure) {
  const auto* aggregate = std::get_if<Measure::Aggregate>(&measure->kind);
  if (aggregate == nullptr || draft.schema.reaches(aggregate->table, table)) return measure;
  const auto route = draft.route(aggregate->table, table);
  if (!route) return measure;
  // The lowest table on the way ties the two together, and each of its rows is one time that they met.
  const auto last_down = std::find_if(route->rbegin(), route->rend(), [](Step step) { return step.down; });
  if (last_down == route->rend()) return measure;
  const TableId between = last_down->destination(draft.mart);
  if (!draft.schema.reaches(between, aggregate->table)) return measure;
  const auto own = draft.reach(between, aggregate->field.value_or(Field{Field::Entity{aggregate->table}}));
  if (!own) return measure;
  const bool counts = is_row_count(*measure);
  // An order is counted once, however many of its lines there are.
  const auto time = draft.mart.tables[aggregate->table].time;
  const bool has_lines = time && time == draft.mart.tables[between].time;
  if (counts && (has_lines || !draft.either()))
    return shared(Measure{Measure::Aggregate{Function::count_distinct, between, own}});
  if (!counts && aggregate->function != Function::count_distinct && (between == table || !draft.either()))
    return measure;
  draft.evidence.pay(1, "figure", "for each time they met", counts ? "count" : "other");
  return counts ? count_of(between)
                : shared(Measure{Measure::Aggregate{aggregate->function, between, own, aggregate->percent}});
}

MeasurePointer implied_count(Draft& draft, const Piece& word) {
  for (const Wanted& figure : draft.figures) {
    if (is_row_count(*figure.measure)) return figure.measure;
  }
  const std::vector<Wanted>& subjects = draft.shown.empty() ? draft.groupings : draft.shown;
  const auto before = subject_before(draft, word);
  if (!before && (subjects.empty() || !subjects[0].field)) return nullptr;
  const TableId subject = !subjects.empty() && subjects[0].field ? draft.table_of(*subjects[0].field) : *before;
  const bool one_row_each =
      subjects.empty() || !subjects[0].field || std::ranges::any_of(subjects, [&](const Wanted& wanted) {
        const std::string_view type = wanted.field ? type_name(draft.chart, *wanted.field) : "";
        return type == "entity" || type == "key" || type == "label";
      });
  std::vector<std::pair<TableId, std::string_view>> tables;
  const auto consider = [&](TableId table, std::string_view why) {
    if (!std::ranges::contains(tables, table, &std::pair<TableId, std::string_view>::first))
      tables.emplace_back(table, why);
  };
  for (const Piece& piece : draft.pieces) {
    if (!piece->table || *piece->table == subject || draft.schema.reaches(subject, *piece->table)) continue;
    for (const TableId between : draft.schema.bridges(subject, *piece->table)) consider(between, "named");
  }
  if (!one_row_each) consider(subject, "its own");
  for (const Step step : draft.chart.lexicon.paths.steps_from(subject)) {
    if (step.down) consider(step.destination(draft.mart), "a child");
  }
  consider(subject, "its own, of one row each");
  const std::size_t pick = draft.choose(std::min<std::size_t>(tables.size(), 3));
  const std::string_view why = tables[pick].second;
  draft.evidence.pay(why == "named"            ? 0
                     : why == tables[0].second ? 0.5
                                               : 2,
                     "implied count", why, why == tables[0].second ? "first" : "");
  return how_many(draft.chart, tables[pick].first);
}

bool take_thresholds(Draft& draft) {
  for (Piece* piece : draft.unused(Kind::threshold)) {
    piece->used = true;
    const MeasurePointer measure = (*piece)->measure ? (*piece)->measure : implied_count(draft, *piece);
    if (!measure) return false;
    const auto subject = subject_before(draft, *piece);
    const bool has_groups = !draft.shown.empty() || !draft.groupings.empty();
    const auto is_subject = [&](const Wanted& wanted) {
      return wanted.field && draft.table_of(*wanted.field) == subject;
    };
    const bool subject_is_group =
        std::ranges::any_of(draft.shown, is_subject) || std::ranges::any_of(draft.groupings, is_subject);
    const bool must_be_condition =
        is_negated(draft, *piece) || piece->after(Glue::or_) ||
        std::ranges::any_of(draft.pieces,
                            [&](const Piece& other) {
                              return &other > piece && (other.after(Glue::or_) || other.is(Mark::negation));
                            }) ||
        (draft.ranked && !draft.order[0].key.measure);
    const bool of_each_thing = subject && subject != draft.schema.table_of(*measure) &&
                               (!has_groups || must_be_condition || (!subject_is_group && !draft.either()));
    draft.evidence.note("threshold", of_each_thing ? "of each thing" : "of the groups",
                        subject_is_group ? "subject is shown" : "");
    if (of_each_thing) {
      if (!test_each_thing(draft, *piece, *subject, measure)) return false;
    } else if (has_groups && !is_negated(draft, *piece)) {
      draft.thresholds.emplace_back(piece, measure);
    } else if (!count_values(draft, *piece, measure)) {
      return false;
    }
  }
  return true;
}

}  // namespace martlet::english
