// The parts of resolve(), for the files that share the work.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "query/form/constructs.h"
#include "query/quantity.h"
#include "query/resolve/resolve.h"

namespace martlet::query {

class Resolver {
 public:
  Resolver(const policy::Policy& policy, Date today, StoredValues* stored)
      : mart_(policy.mart()), names_(policy), today_(today), stored_(stored) {}

  [[nodiscard]] Resolved<BoundQuestion> question(const Node& node) const;

 private:
  using Kind = Construct::Kind;

  // What surrounds a part of a question.
  struct Scope {
    Home home;
    bool lists_rows = false;            // of `home`, so that a figure over a table below it is each row's own
    bool has_time = false;              // the question chose a date column
    std::span<const Group> groups;      // that `within` may name
    std::span<const Measure> measures;  // that a threshold may name by their `as`
  };

  // resolve.cpp
  [[nodiscard]] Home subject_of(const Node& node, bool as_figure) const;
  [[nodiscard]] Resolved<void> add_conditions(const Node& node, const Scope& scope, BoundQuestion& question) const;
  [[nodiscard]] Resolved<void> add_slice(const Node& node, const Scope& scope, BoundQuestion& question) const;
  [[nodiscard]] Resolved<Term> term(const Node& node, const Scope& scope, BoundQuestion& question) const;
  [[nodiscard]] Resolved<mart::TableId> table(const Node& name) const;
  [[nodiscard]] Resolved<std::optional<mart::JoinId>> join_in(const Node& node, Home home) const;
  [[nodiscard]] Resolved<std::optional<Period>> period_in(const Node& node) const;
  [[nodiscard]] Resolved<std::optional<mart::ColumnId>> time_in(const Node& node, Home home) const;
  static Result<int> whole_number(const Node* node, int least, int most, int otherwise);

  // resolve_values.cpp
  [[nodiscard]] Resolved<Field> field(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Field> named_field(const Node& node, Home home) const;
  [[nodiscard]] Resolved<Field> worked_out(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Field> field_beside(const Node& node, const Quantity& other, const Scope& scope) const;
  [[nodiscard]] Resolved<Field> arithmetic(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Field> bucket(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Field> own_figure(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Group> group(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<std::size_t> group_index(const Node& node, const Scope& scope) const;
  static bool is_constant(const Node& node);
  // A constant as it is stored in, or compared with, a value of this quantity.
  static Result<Value> constant(const Node& node, const Quantity& quantity);

  // resolve_figures.cpp
  static const Measure* measure_called(const Node& name, const Scope& scope);
  [[nodiscard]] bool is_figure(const Node& node, Home home) const;
  [[nodiscard]] Resolved<Measure> measure(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Measure> bare_measure(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Measure> named_measure(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Measure> aggregate(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Measure> per_group(const Node& node, Function function, const Scope& scope) const;
  [[nodiscard]] Resolved<Measure> combined_measures(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Measure> window(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<std::vector<Threshold>> thresholds(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Threshold> threshold(const Node& left, Comparison op, const Node& right,
                                              const Scope& scope) const;
  [[nodiscard]] mart::TableId table_under(const Field& field, Home home) const;

  // resolve_conditions.cpp
  [[nodiscard]] Resolved<std::vector<Filter>> filters(const Nodes& nodes, const Scope& scope) const;
  [[nodiscard]] Resolved<Filter> filter(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Filter> segment_or_flag(const Node& node, const Scope& scope) const;
  [[nodiscard]] Resolved<Filter> comparison(const Node& left, Comparison op, const Node& right,
                                            const Scope& scope) const;
  [[nodiscard]] Resolved<Filter> one_of(Field field, std::span<const Node> values, bool negated) const;
  [[nodiscard]] Resolved<Filter::Has> has(const Node& node, const Scope& scope) const;
  [[nodiscard]] Result<Value> stored(const Node& node, const Field& field) const;
  [[nodiscard]] std::vector<Value> spellings_of(Value value, const Field& field) const;

  const mart::Mart& mart_;
  Names names_;
  Date today_;
  StoredValues* stored_;
};

Comparison comparison_in(const Node& node);
Comparison mirrored(Comparison op);  // with its sides swapped

// An error that has no place yet gets this node's.
template <class T, class E>
Resolved<T> at_node(const Node& node, std::expected<T, E> result) {
  Resolved<T> placed(std::move(result));
  if (!placed && placed.error().error.place.file.empty() && placed.error().error.place.line == 0)
    placed.error().error.place = node.place;
  return placed;
}

}  // namespace martlet::query
