// Holds the question's remarks on the answer's form against the query.
#include <algorithm>

#include "base/text.h"
#include "query/names.h"
#include "rules/measures.h"
#include "rules/output.h"

namespace martlet::rules {
namespace {

using query::Term;

// What the answer shows that has a size, each as a measure.
std::vector<Measure> figures_shown(const Scene& scene, const query::BoundQuestion& query) {
  std::vector<Measure> shown = query.measures;
  for (const Term& term : query.columns) {
    const auto* field = std::get_if<Field>(&term.of);
    if (field && scene.terrain.is_amount(*field))
      shown.push_back({Measure::Aggregate{query::Function::sum, scene.terrain.table_of(*field), *field}});
  }
  return shown;
}

bool is_in_currency(const Scene& scene, const Notes& notes, const Measure& measure) {
  const std::string_view code = notes.currency->cue.argument;
  if (notes.currency_of_output && code.empty() && minor_units(measure, scene.mart()) > 0) return false;
  return std::ranges::all_of(columns_read(measure, scene.mart()), [&](ColumnId id) {
    const mart::Column& column = scene.mart().column(id);
    if (const auto* fixed = std::get_if<std::string>(&column.unit))
      return code.empty() ? fixed->ends_with('D') : iequals(*fixed, code);
    // The compiler asks which, where there are several. Without any unit, only the mart's words can vouch for one.
    if (code.empty() || column.unit.index() != 0) return code.empty();
    return scene.mart().description.contains(code) || is_called(column, code) ||
           std::ranges::any_of(columns_read(measure, scene.mart()),
                               [&](ColumnId other) { return scene.mart().column(other).unit.index() == 1; });
  });
}

Done check_units(const Scene& scene, const Notes& notes, const std::vector<Measure>& shown) {
  const auto mismatch = [&](const Phrase& words) {
    return refuse("unsupported",
                  cat("The figures are not kept in ", scene.said(words), ", and I do not convert them."));
  };
  const auto in_minor_units = [&](const Measure& measure) {
    return minor_units(measure, scene.mart()) > 0 ||
           std::ranges::any_of(columns_read(measure, scene.mart()), [&](ColumnId id) {
             return is_called(scene.mart().column(id), scene.text(*notes.minor_units));
           });
  };
  if (notes.minor_units && !shown.empty() && std::ranges::none_of(shown, in_minor_units))
    return mismatch(*notes.minor_units);
  if (notes.unit && std::ranges::none_of(shown, [&](const Measure& measure) {
        return unit_of(measure, scene.mart()) == notes.unit->unit;
      }))
    return mismatch(*notes.unit);
  if (notes.currency && (shown.empty() || !std::ranges::all_of(shown, [&](const Measure& measure) {
                           return is_in_currency(scene, notes, measure);
                         })))
    return mismatch(*notes.currency);
  return {};
}

// "Only for those with orders" must be no more than the rule that groups without rows are left out.
Done check_activity(const Scene& scene, const Notes& notes, const query::BoundQuestion& query) {
  const auto is_a_group = [&](const query::Group& group) {
    if (group.grain) return notes.active->is(Cue::grain);
    return !notes.active->is(Phrase::Kind::name) || std::ranges::any_of(notes.active->senses, [&](const Sense& sense) {
      return scene.terrain.canonical(*group.field) == (sense.kind == Sense::Kind::table
                                                           ? Field{Field::Entity{sense.table}}
                                                           : scene.terrain.canonical(sense.field));
    });
  };
  if (query.include_empty || std::ranges::none_of(query.groups, is_a_group)) return scene.unplaced(*notes.active);
  const auto is_behind_figures = [&](const Sense& sense) {
    return std::ranges::all_of(query.measures, [&](const Measure& measure) {
      return scene.terrain.reaches(scene.terrain.table_of(measure), sense.table);
    });
  };
  return !notes.active_by || std::ranges::any_of(notes.active_by->senses, is_behind_figures)
             ? Done{}
             : scene.unplaced(*notes.active_by);
}

// "Count each visit once" must be what the figure does anyway.
Done check_counting(const Scene& scene, const Phrase& counted, const Plan& plan) {
  const std::string root = scene.tokens[counted.first].root;
  const bool named = std::ranges::any_of(plan.measures, [&](const Plan::Column& column) {
    return (column.words.counted ||
            (column.words.measure && std::holds_alternative<Measure::Named>(column.words.measure->kind))) &&
           std::ranges::contains(scene.tokens_of(column.words), root, &Token::root);
  });
  return named ? Done{} : scene.unplaced(counted);
}

}  // namespace

Done apply_notes(const Scene& scene, const Notes& notes, Plan& plan) {
  query::BoundQuestion& query = plan.query;
  TRY(check_units(scene, notes, figures_shown(scene, query)));
  if (notes.active) TRY(check_activity(scene, notes, query));
  const bool takes_in_nulls = std::ranges::any_of(query.filters, &Filter::negated);
  const auto in_two_steps = [](const Measure& measure) {
    return std::holds_alternative<Measure::PerGroup>(measure.kind);
  };
  if (notes.include_empty && query.groups.empty() && !takes_in_nulls && !query.listing &&
      std::ranges::none_of(query.measures, in_two_steps)) {
    return refuse("unsupported", "That asks to include those with none, but there are no groups for them to be among.");
  }
  if (notes.counted) TRY(check_counting(scene, *notes.counted, plan));
  if (notes.times_100) {
    const auto is_scalable = [&](const Measure& measure) { return is_fraction(measure, scene.mart()); };
    if (std::ranges::none_of(query.measures, is_scalable) && *notes.times_100)
      return refuse("unsupported",
                    "Nothing in the answer is known to be a fraction, so I cannot give it from 0 to 100.");
    for (Measure& measure : query.measures) measure.times_100 = *notes.times_100 && is_scalable(measure);
  }
  if (notes.one_figure && !notes.lists_columns && !query.groups.empty()) {
    if (query.limit != 1 || !query.limit_per.empty())
      return refuse("unsupported", "That asks for one figure, and also for one for each group.");
    query.columns = {query.order.back().term};
  }
  return {};
}

}  // namespace martlet::rules
