// A table with a column for each period becomes one with a row for each:
//   country, 2014, 2015     country, year, value
//   Spain,   45,   46       Spain,   2014, 45
//                           Spain,   2015, 46
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ingest/infer/column_plan.h"

namespace martlet::ingest {

// Columns are known by their place in the wide table.
struct Unpivot {
  // The columns that share a stem, such as pop_2014 and pop_2015, which become one.
  struct Series {
    std::string name;
    std::map<std::size_t, std::size_t> columns;  // by period
  };
  PeriodUnit unit = PeriodUnit::years;
  std::string period_name;
  std::vector<std::string> periods;  // as SQL
  std::vector<Series> series;
  std::vector<std::size_t> kept;
  std::vector<std::size_t> totals;  // over periods, which are left out
};

// As the setting unpivot says or, with reshape, where the table is plainly one of periods.
Result<std::optional<Unpivot>> find_unpivot(std::span<const Column> columns, const ReadOptions& options,
                                            const std::string& file);
// Before the columns are planned: gives those of a series its `type:`, or else holds them to numbers.
void declare_series(const Unpivot::Series& series, std::optional<ColumnType> type, std::span<Column> columns);
// After: gives those of a series one type, which holds every digit of each.
void unify_series(const Unpivot::Series& series, std::span<const Column> columns, std::span<ColumnPlan> plans);

std::string describe(const Unpivot& unpivot, std::span<const Column> columns);
// Replaces the wide table, whose `omitted` columns were never loaded.
std::string unpivot_sql(const Unpivot& unpivot, const std::string& table, std::span<const ColumnPlan> plans,
                        const std::vector<bool>& omitted);

}  // namespace martlet::ingest
