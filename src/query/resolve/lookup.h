// Finds what a caller names. Names match without regard to case, accents, quotes or the choice of space or underscore,
// and then by synonym. A hidden thing is unknown, a denied one is refused by name, and only usable ones are suggested.
#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "policy/policy.h"
#include "query/bound_question.h"

namespace martlet::query {

// Why a form has no meaning for a caller.
struct FormError {
  enum class Kind : std::uint8_t {
    invalid,
    denied,
    ambiguous,  // only the asker can say; the suggestions are the choices
  };
  FormError(Error cause, Kind why = Kind::invalid, std::string lacking = "")
      : error(std::move(cause)), kind(why), missing(std::move(lacking)) {}

  Error error;
  Kind kind;
  std::string missing;  // of an ambiguous one, as an answer has it
};
template <class T>
using Resolved = std::expected<T, FormError>;

// The table that a question is about, from which bare names are looked for.
using Home = std::optional<mart::TableId>;

class Names {
 public:
  using Parts = std::span<const std::string>;
  explicit Names(const policy::Policy& policy) : policy_(policy), mart_(policy.mart()) {}

  [[nodiscard]] Resolved<mart::TableId> table(std::string_view name) const;
  [[nodiscard]] Resolved<mart::MetricId> metric(std::string_view name) const;
  [[nodiscard]] Resolved<mart::DimensionId> dimension(std::string_view name) const;
  [[nodiscard]] Resolved<mart::SegmentId> segment(std::string_view name) const;
  // Whether `metric` would give anything but "unknown".
  [[nodiscard]] bool is_metric(std::string_view name) const;
  // A dimension, a table, "table.column" or a bare column; the middle two may follow "JOIN.". A bare column is
  // `home`'s own, or else the only one of its name among the tables that `home` joins up to, or else among all.
  [[nodiscard]] Resolved<Field> field(Parts name, Home home) const;
  // JOIN, table.JOIN or table.JOIN.other_table, where JOIN is what join_name gives and `table` is its many side.
  [[nodiscard]] Resolved<mart::JoinId> join(Parts name, Home home) const;
  [[nodiscard]] std::vector<std::string> shortest_name(mart::JoinId join) const;  // that `join` takes

 private:
  [[nodiscard]] Resolved<void> check_unambiguous(std::string_view name) const;
  [[nodiscard]] std::vector<mart::JoinId> joins_named(Parts name, Home home) const;
  [[nodiscard]] Resolved<Field> column_in(mart::TableId table, std::string_view name) const;
  [[nodiscard]] Resolved<Field> dotted_field(Parts name, Home home) const;
  [[nodiscard]] Resolved<Field> bare_column(std::string_view name, Home home) const;
  [[nodiscard]] std::unexpected<Error> unknown_field(std::string_view name) const;

  const policy::Policy& policy_;
  const mart::Mart& mart_;
};

std::string join_name(mart::JoinId join, const mart::Mart& mart);  // its own, or else its first column's
// `unknown KIND "name"`, with the known names that are near it, or else the first few.
std::unexpected<Error> unknown_name(std::string_view kind, std::string_view name, std::span<const std::string> known);

}  // namespace martlet::query
