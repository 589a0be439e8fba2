// The parts of a question are shared and immutable, so each is copied for the visitor, and the copy takes its place.
#include "metrics/measure_walk.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"

namespace martlet::metrics {
namespace {

using QuestionVisitor = sql::Callback<void(BoundQuestion&)>;

template <class Part>
void change_shared(std::shared_ptr<const Part>& pointer, const auto& change) {
  if (!pointer) return;
  Part copy = *pointer;
  change(copy);
  if (copy != *pointer) pointer = std::make_shared<const Part>(std::move(copy));
}

MeasureScope scope_inside(const Measure& measure, MeasureScope scope) {
  if (measure.period) scope.period = measure.period;
  if (measure.time) scope.time = measure.time;
  scope.filters.append_range(measure.filters);
  return scope;
}

void walk_pointer(MeasurePointer& pointer, const MeasureScope& scope, MeasureVisitor visit) {
  change_shared(pointer, [&](Measure& measure) { for_each_measure(measure, scope, visit); });
}

void walk_thresholds(std::vector<Threshold>& thresholds, const MeasureScope& scope, MeasureVisitor visit) {
  for (Threshold& threshold : thresholds) {
    walk_pointer(threshold.measure, scope, visit);
    if (auto* other = std::get_if<MeasurePointer>(&threshold.other)) walk_pointer(*other, scope, visit);
  }
}

void walk_subquestion(QuestionPointer& pointer, QuestionVisitor visit) {
  change_shared(pointer, [&](BoundQuestion& question) { for_each_question(question, visit); });
}

void walk_subquestions(Field& field, QuestionVisitor visit) {
  auto* derived = std::get_if<Field::Derived>(&field.target);
  if (!derived) return;
  change_shared(derived->how, [&](Derivation& how) {
    if (auto* scalar = std::get_if<Derivation::Scalar>(&how.kind)) walk_subquestion(scalar->question, visit);
    if (auto* arithmetic = std::get_if<Derivation::Arithmetic>(&how.kind)) {
      walk_subquestions(arithmetic->left, visit);
      walk_subquestions(arithmetic->right, visit);
    }
  });
}

void walk_subquestions(std::vector<Filter>& filters, QuestionVisitor visit) {
  for (Filter& filter : filters) {
    std::visit(
        Overloaded{[&](Filter::In& test) { walk_subquestion(test.question, visit); },
                   [&](Filter::Compare& test) {
                     if (auto* other = std::get_if<Field>(&test.other)) walk_subquestions(*other, visit);
                   },
                   [&](Filter::Has& test) { walk_subquestions(test.where, visit); },
                   [&](Filter::HasEvery& test) { walk_subquestions(test.has.where, visit); },
                   [&](Filter::AnyOf& test) { walk_subquestions(test.filters, visit); },
                   [&](Filter::AllOf& test) { walk_subquestions(test.filters, visit); }, [](Filter::OneOf&) {},
                   [](Filter::Text&) {}, [](Filter::IsNull&) {}, [](Filter::During&) {}, [](Filter::InSegment&) {}},
        filter.test);
  }
}

}  // namespace

void for_each_measure(Measure& measure, MeasureScope around, MeasureVisitor visit) {
  visit(measure, scope_inside(measure, around));
  MeasureScope scope = scope_inside(measure, std::move(around));
  std::visit(Overloaded{[&](Measure::Arithmetic& kind) {
                          walk_pointer(kind.left, scope, visit);
                          walk_pointer(kind.right, scope, visit);
                        },
                        [&](Measure::PerGroup& kind) {
                          scope.groups.append_range(kind.per);
                          walk_pointer(kind.of, scope, visit);
                          walk_thresholds(kind.having, scope, visit);
                        },
                        [](Measure::Named&) {}, [](Measure::Aggregate&) {}, [](Measure::Rate&) {},
                        [](Measure::Correlation&) {}, [](Measure::Constant&) {},
                        [&](auto& kind) { walk_pointer(kind.of, scope, visit); }},
             measure.kind);
}

void for_each_measure(BoundQuestion& question, MeasureVisitor visit) {
  const MeasureScope scope{question.period, question.time, question.filters, question.groups};
  for (Measure& measure : question.measures) for_each_measure(measure, scope, visit);
  walk_thresholds(question.having, scope, visit);
}

void for_each_question(BoundQuestion& question, QuestionVisitor visit) {
  visit(question);
  walk_subquestions(question.filters, visit);
  for_each_measure(question, [&](Measure& measure, const MeasureScope&) {
    walk_subquestions(measure.filters, visit);
    if (auto* constant = std::get_if<Measure::Constant>(&measure.kind)) walk_subquestions(constant->value, visit);
  });
  for (BoundQuestion::Combination& combination : question.combined) walk_subquestion(combination.with, visit);
}

std::vector<const mart::Metric*> metrics_in(const Measure& measure, const mart::Mart& mart) {
  const auto* named = std::get_if<Measure::Named>(&measure.kind);
  if (!named) return {};
  std::vector found{&mart.metrics[named->metric]};
  for (std::size_t next = 0; next < found.size(); ++next) {
    const auto* formula = std::get_if<mart::Formula>(&found[next]->definition);
    for (std::size_t i = 0; formula && i < formula->operands.size(); ++i) {
      const mart::Metric* operand = &mart.metrics[formula->operands[i].second];
      if (!std::ranges::contains(found, operand)) found.push_back(operand);
    }
  }
  return found;
}

std::vector<MeasuredRows> rows_measured(const Measure& measure, const MeasureScope& scope, const mart::Mart& mart) {
  std::vector<MeasuredRows> found;
  for (const mart::Metric* metric : metrics_in(measure, mart)) {
    if (const auto* aggregation = std::get_if<mart::Aggregation>(&metric->definition))
      found.push_back({aggregation->table, aggregation->time, aggregation->own_time});
  }
  std::visit(
      [&](const auto& kind) {
        if constexpr (requires { kind.table; }) found.push_back({kind.table, mart.tables[kind.table].time});
      },
      measure.kind);
  for (MeasuredRows& rows : found) {
    if (scope.time) rows = {rows.table, scope.time, true};
  }
  return found;
}

std::vector<MeasuredRows> rows_measured(BoundQuestion& question, const mart::Mart& mart) {
  if (question.listing)
    return rows_measured({Measure::Aggregate{.table = *question.listing}}, {.time = question.time}, mart);
  std::vector<MeasuredRows> found;
  for_each_measure(question, [&](Measure& measure, const MeasureScope& scope) {
    found.append_range(rows_measured(measure, scope, mart));
  });
  return found;
}

}  // namespace martlet::metrics
