// A small chain of shops, for testing metric queries. It has nulls, repeated labels, two currencies, a stock with gaps,
// a composite key, a named join and a self-join, a table filter, and zoned times around daylight-saving changes.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "query/bound_question.h"
#include "support/engines.h"
#include "tools/session.h"

namespace martlet::test {

struct StoreCalendar {
  std::string week_start = "monday";
  int fiscal_year_start = 1;
};

// The rows, as typed values. Orders run from October 2025 to April 2026, and their times are on the mart's clock.
const std::vector<TableData>& store_tables();
std::string store_mart_text(const StoreCalendar& calendar = {});
// The owner's session, or a role's. Each engine's database is made once.
std::shared_ptr<tools::Session> open_store(Dialect dialect, const StoreCalendar& calendar = {},
                                           const std::string& role = "owner");

// Parts of queries, by their names in any mart.
class QueryParts {
 public:
  explicit QueryParts(const mart::Mart& mart) : mart_(mart) {}

  [[nodiscard]] mart::TableId table(std::string_view name) const;
  [[nodiscard]] mart::ColumnId column(std::string_view full_name) const;
  // "table.column", a dimension, or a table for its entity; `via` names a join.
  [[nodiscard]] query::Field field(std::string_view name, std::string_view via = "") const;
  [[nodiscard]] query::Measure metric(std::string_view name) const;
  [[nodiscard]] query::Measure count(std::string_view table_name) const;
  // Over the field's own table, unless another is named.
  [[nodiscard]] query::Measure aggregate(query::Function function, std::string_view name,
                                         std::string_view over = "") const;
  [[nodiscard]] query::Filter is(std::string_view name, std::vector<Value> values) const;
  [[nodiscard]] query::Filter segment(std::string_view name) const;

 private:
  const mart::Mart& mart_;
};

query::MeasurePointer shared(query::Measure measure);
query::Period days(std::string_view start,
                   std::string_view end);  // without `end`; an empty text leaves that side open
query::Filter negated(query::Filter filter);

}  // namespace martlet::test
