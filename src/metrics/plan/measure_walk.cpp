// The parts of a question are shared and immutable, so each is copied for the visitor, and the copy takes its place.
#include "metrics/plan/measure_walk.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"

namespace martlet::metrics {
namespace {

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

void walk_filters(std::vector<Filter>& filters, sql::Callback<void(Filter&)> visit) {
  for (Filter& filter : filters) {
    visit(filter);
    std::visit(Overloaded{[&](Filter::Has& test) { walk_filters(test.where, visit); },
                          [&](Filter::HasEvery& test) {
                            walk_filters(test.has.where, visit);
                            walk_filters(test.among, visit);
                          },
                          [&](Filter::AnyOf& test) { walk_filters(test.filters, visit); },
                          [&](Filter::AllOf& test) { walk_filters(test.filters, visit); }, [](Filter::In&) {},
                          [](Filter::Compare&) {}, [](Filter::OneOf&) {}, [](Filter::Text&) {}, [](Filter::IsNull&) {},
                          [](Filter::During&) {}, [](Filter::InSegment&) {}},
               filter.test);
  }
}

void add_fields(std::vector<Group>& groups, std::vector<Field*>& fields) {
  for (Group& group : groups) {
    if (group.field) fields.push_back(&*group.field);
  }
}

std::vector<Field*> fields_in(Filter& filter) {
  std::vector<Field*> fields;
  std::visit(
      [&](auto& test) {
        if constexpr (requires { test.field; }) fields.push_back(&test.field);
      },
      filter.test);
  auto* compare = std::get_if<Filter::Compare>(&filter.test);
  if (auto* other = compare ? std::get_if<Field>(&compare->other) : nullptr) fields.push_back(other);
  return fields;
}

std::vector<Field*> fields_in(Measure& measure) {
  std::vector<Field*> fields;
  auto* aggregate = std::get_if<Measure::Aggregate>(&measure.kind);
  if (aggregate && aggregate->field) fields = {&*aggregate->field};
  if (auto* pair = std::get_if<Measure::Correlation>(&measure.kind)) fields = {&pair->left, &pair->right};
  if (auto* constant = std::get_if<Measure::Constant>(&measure.kind)) fields = {&constant->value};
  if (auto* steps = std::get_if<Measure::PerGroup>(&measure.kind)) add_fields(steps->per, fields);
  return fields;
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
  const auto descend = [&](BoundQuestion& inner) { for_each_question(inner, visit); };
  for_each_filter(question, [&](Filter& filter) {
    if (auto* in = std::get_if<Filter::In>(&filter.test)) change_shared(in->question, descend);
  });
  for_each_field_set(question, [&](const std::vector<Field*>& fields) {
    for (Field* field : fields) for_each_question_in(*field, descend);
  });
  for (BoundQuestion::Combination& combination : question.combined) change_shared(combination.with, descend);
}

void for_each_question_in(Field& field, QuestionVisitor visit) {
  auto* derived = std::get_if<Field::Derived>(&field.target);
  if (!derived) return;
  const auto as_question = [&](Measure& figure) {
    BoundQuestion question{.measures = {figure}};
    visit(question);
    figure = std::move(question.measures.front());
  };
  change_shared(derived->how, [&](Derivation& how) {
    std::visit(Overloaded{[&](Derivation::Scalar& kind) { change_shared(kind.question, visit); },
                          [&](Derivation::FigureOf& kind) { change_shared(kind.figure, as_question); },
                          [&](Derivation::Arithmetic& kind) {
                            for_each_question_in(kind.left, visit);
                            for_each_question_in(kind.right, visit);
                          },
                          [&](Derivation::Elapsed& kind) {
                            for_each_question_in(kind.from, visit);
                            for_each_question_in(kind.to, visit);
                          },
                          [](Derivation::Literal&) {}, [](Derivation::Today&) {},
                          [&](auto& kind) { for_each_question_in(kind.of, visit); }},
               how.kind);
  });
}

void for_each_filter(BoundQuestion& question, sql::Callback<void(Filter&)> visit) {
  walk_filters(question.filters, visit);
  for_each_measure(question, [&](Measure& measure, const MeasureScope&) {
    walk_filters(measure.filters, visit);
    if (auto* rate = std::get_if<Measure::Rate>(&measure.kind)) walk_filters(rate->where, visit);
  });
}

void for_each_field_set(BoundQuestion& question, sql::Callback<void(const std::vector<Field*>&)> visit) {
  std::vector<Field*> shown;
  const auto add = [&](Term& term) {
    if (auto* field = std::get_if<Field>(&term.of)) shown.push_back(field);
  };
  add_fields(question.groups, shown);
  std::ranges::for_each(question.columns, add);
  for (Order& order : question.order) add(order.term);
  for (Field& field : question.rows_per) shown.push_back(&field);
  visit(shown);
  for_each_filter(question, [&](Filter& filter) { visit(fields_in(filter)); });
  for_each_measure(question, [&](Measure& measure, const MeasureScope&) { visit(fields_in(measure)); });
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
