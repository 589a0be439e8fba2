// Visits the parts of a question, and lets the visitor change them.
#pragma once

#include <optional>
#include <vector>

#include "metrics/vocabulary.h"
#include "sql/walk.h"

namespace martlet::metrics {

// What the question, the measures around a measure and the measure itself say of its rows.
struct MeasureScope {
  std::optional<Period> period;
  std::optional<mart::ColumnId> time;
  std::vector<Filter> filters;
  std::vector<Group> groups;
};
using MeasureVisitor = sql::Callback<void(Measure&, const MeasureScope&)>;

// Parents come first, and their changes reach the scope of their parts. The metrics in a formula are not visited.
void for_each_measure(Measure& measure, MeasureScope around, MeasureVisitor visit);
void for_each_measure(BoundQuestion& question, MeasureVisitor visit);  // those of thresholds too

using QuestionVisitor = sql::Callback<void(BoundQuestion&)>;
// The question, and those that its conditions, figures and set operations rest on. A row's own figure is visited as a
// question that has nothing but that measure.
void for_each_question(BoundQuestion& question, QuestionVisitor visit);
void for_each_question_in(Field& field, QuestionVisitor visit);  // and none inside those
// Those of the question and of its measures, and the conditions that each is made of.
void for_each_filter(BoundQuestion& question, sql::Callback<void(Filter&)> visit);
// A question's own fields. Those that stand side by side come together: the two of a comparison, and all that are
// grouped by, shown or sorted by.
void for_each_field_set(BoundQuestion& question, sql::Callback<void(const std::vector<Field*>&)> visit);

// A metric and those that its formula names, each once.
std::vector<const mart::Metric*> metrics_in(const Measure& measure, const mart::Mart& mart);

// One table's rows, as a measure aggregates them.
struct MeasuredRows {
  mart::TableId table = 0;
  std::optional<mart::ColumnId> time;
  bool chosen = false;  // the question or the metric names that time
};
// None for a measure that is worked out from other measures.
std::vector<MeasuredRows> rows_measured(const Measure& measure, const MeasureScope& scope, const mart::Mart& mart);
std::vector<MeasuredRows> rows_measured(BoundQuestion& question, const mart::Mart& mart);  // a listing's too

}  // namespace martlet::metrics
