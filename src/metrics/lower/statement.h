// A whole question as one SELECT: a listing of rows, a summary of groups, or a set operation on those.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metrics/plan/units.h"
#include "metrics/text/exports.h"

namespace martlet::metrics {

// What a question's rows are for. Only an answer is sorted, and only an answer may show a masked value.
enum class Purpose : std::uint8_t {
  answer,
  rows,
  value,
  figures,  // one for each row of the first group's table, whether or not that passes its table's filter
};

// What another question needs to know of a column.
struct Output {
  std::optional<Field> field;  // if it is one
  std::vector<Sql> keys;       // what it is matched by, where that is not what is shown; none in an answer
  Quantity quantity;
  bool zero_if_empty = false;  // a count or a sum
};

struct Statement {
  Select select;
  std::vector<ResultColumn> columns;
  std::vector<Output> outputs;
};

// It has no items if an obstacle stopped it.
Statement statement_of(Job& job, const BoundQuestion& query, Purpose purpose);
Statement listing_of(Job& job, const BoundQuestion& query, Purpose purpose);
Statement summary_of(Job& job, const BoundQuestion& query, Purpose purpose);
Statement combination_of(Job& job, const BoundQuestion& query, Purpose purpose);

// Starts a CTE of the statement's items and keys, and changes those to read it. `close` puts it in the statement.
Exports exports_of(Job& job, Statement& statement, std::string_view name);
void close(Exports& exports, Statement& statement);

}  // namespace martlet::metrics
