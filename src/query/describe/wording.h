// The parts of a question as English phrases, for describe() and paraphrase().
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "policy/policy.h"
#include "query/bound_question.h"
#include "query/quantity.h"

namespace martlet::query {

// The table that a question is about: the one that it lists, or that its first figure is over.
mart::TableId subject_table(const BoundQuestion& question, const mart::Mart& mart);
// The date columns that its period and its time groups follow.
std::vector<mart::ColumnId> times_of(const BoundQuestion& question, const mart::Mart& mart);
std::string metric_words(mart::MetricId metric, const mart::Mart& mart);

// Words for things as they are seen from the rows of one table, the subject.
class Wording {
 public:
  // How a condition is attached: "products whose price is over 5", or "where price is over 5".
  enum class Style : std::uint8_t { relative, statement };

  Wording(const policy::Policy& policy, mart::TableId subject)
      : policy_(policy), mart_(policy.mart()), subject_(subject) {}
  Wording(const policy::Policy& policy, const BoundQuestion& question);

  // wording.cpp
  [[nodiscard]] std::string field(const Field& field) const;
  [[nodiscard]] std::string group(const Group& group) const;
  [[nodiscard]] std::string groups(std::span<const Group> groups) const;
  [[nodiscard]] std::string conditions(std::span<const Filter> filters, Style style) const;
  [[nodiscard]] std::string join(mart::JoinId join) const;
  [[nodiscard]] std::string rows(mart::TableId table) const;  // "order items"
  [[nodiscard]] std::string row(mart::TableId table) const;   // "order item"

  // paraphrase.cpp
  [[nodiscard]] std::string measure(const Measure& measure) const;
  [[nodiscard]] std::string threshold(const Threshold& threshold) const;
  [[nodiscard]] std::string term(const Term& term, const BoundQuestion& question) const;
  [[nodiscard]] std::string ranking(const BoundQuestion& question) const;  // its order and slice; empty for none
  [[nodiscard]] std::string whole(const BoundQuestion& question) const;

 private:
  // A phrase, and the table whose rows it ends with, if it does: "average price of products".
  struct Phrase {
    std::string text;
    std::optional<mart::TableId> ends_with;
  };

  // wording.cpp
  [[nodiscard]] Wording about(mart::TableId table) const;
  [[nodiscard]] std::string column(mart::ColumnId id) const;
  [[nodiscard]] std::string derivation(const Derivation& how) const;
  [[nodiscard]] std::string operand(const Field& field) const;
  [[nodiscard]] std::string inner(const BoundQuestion& question) const;
  [[nodiscard]] std::string condition(const Filter& filter, Style style) const;
  [[nodiscard]] std::string row_test(mart::TableId table, std::string_view plural_verb, std::string_view singular_verb,
                                     Style style) const;
  [[nodiscard]] std::string has(const Filter::Has& has, bool negated, Style style) const;
  [[nodiscard]] std::string has_every(const Filter::HasEvery& every, bool negated, Style style) const;
  [[nodiscard]] std::string rows_where(mart::TableId table, std::span<const Filter> filters) const;
  [[nodiscard]] bool has_choice_of_dates() const;
  static std::string value(const Value& value, const Quantity& quantity);
  static std::string_view comparison(Comparison op, const Quantity& quantity);
  static std::string rounding(int places);

  // paraphrase.cpp
  [[nodiscard]] Phrase figure(const Measure& measure) const;
  [[nodiscard]] Phrase aggregate(const Measure::Aggregate& aggregate) const;
  [[nodiscard]] std::string per_group(const Measure::PerGroup& steps) const;
  [[nodiscard]] std::string operand(const Measure& measure) const;
  [[nodiscard]] std::string within(const std::vector<std::size_t>& indexes) const;
  [[nodiscard]] std::string narrowed(const Phrase& phrase, std::span<const Filter> filters,
                                     const std::optional<Period>& period, std::optional<mart::ColumnId> time) const;
  [[nodiscard]] Phrase head(const BoundQuestion& question) const;

  const policy::Policy& policy_;
  const mart::Mart& mart_;
  mart::TableId subject_;
  std::span<const Group> groups_;
  std::optional<mart::ColumnId> time_;  // that periods and time groups follow, if all figures have the same
};

}  // namespace martlet::query
