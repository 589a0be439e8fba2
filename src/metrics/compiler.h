// BoundQuestion to SQL in the source's dialect and the mart's names. It aggregates before it joins, so that no join can
// repeat a row into a sum. The SQL is unscoped: it goes through the guard like any other. Safe from any thread.
#pragma once

#include <cstdint>
#include <expected>
#include <optional>
#include <string>
#include <vector>

#include "policy/policy.h"
#include "query/bound_question.h"

namespace martlet::metrics {

// How to show one column of the result.
struct ResultColumn {
  std::string name;
  bool is_measure = false;
  mart::Format format = mart::Format::unspecified;  // `percent` is a fraction
  int minor_units = 0;
  std::string unit;                        // "CAD", where the mart or a filter fixes it
  std::optional<std::size_t> unit_column;  // or the result's column that holds it
  std::optional<query::TimeGrain> grain;
};

// Something about an answer that only the rows can tell, such as a tie. It holds if the answer has `least_rows` rows or
// more, and `sql` is empty or gives a row.
struct Probe {
  std::string sql;
  std::size_t least_rows = 0;
  std::string sentence;  // to add to the notes
  bool refuses = false;  // the answer must not be given, and the sentence says why
};

struct Compiled {
  std::string sql;
  std::vector<ResultColumn> columns;
  // What the compiler decided that the question does not say, a clause to a line: "only rows where status = 'posted'".
  std::vector<std::string> reading;
  // What the reader must know so as not to be misled, a sentence each: "June is not over yet."
  std::vector<std::string> notes;
  std::vector<Probe> probes;  // for after the query has run
};

// Why a query has no right answer as it stands.
struct Obstacle {
  enum class Kind : std::uint8_t {
    missing_period,  // a metric requires one
    missing_unit,    // amounts of several units would be added; `column` holds the unit
    ambiguous_path,  // two ways lead to a field; `joins` has one Field::via for each
    access_denied,
    unsupported,  // such as a sum that a one-to-many path would repeat
  };
  Kind kind = Kind::unsupported;
  std::string message;
  std::optional<mart::ColumnId> column;
  std::vector<mart::JoinId> joins;
};

// All the obstacles that it finds, the gravest first. `today` is in the caller's zone.
std::expected<Compiled, std::vector<Obstacle>> compile(const query::BoundQuestion& query, const policy::Policy& policy,
                                                       Date today);

}  // namespace martlet::metrics
