// Gold that says less than it seems to: a result of nothing, or one that the engine's whim picked from a tie.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"
#include "bind/bound.h"
#include "eval/grading/rows.h"
#include "tools/session.h"

namespace martlet::eval {

bool is_blank(const Value& value);  // null or zero

// Binds trusted SQL, such as gold or what the guard printed. Nothing if it cannot be read.
std::optional<bind::BoundQuery> bind_trusted(std::string_view sql, const bind::Catalog& physical);

// Read-only, uncut and unscoped, as gold is run.
Result<ResultSet> run_gold_sql(const std::string& sql, db::Database& unguarded, tools::Session& session,
                               const std::atomic<bool>* cancel);

// The query with its own columns added to the ORDER BY of each LIMIT in it, and with `whole` to its own order too.
std::string with_ties_broken(const bind::BoundQuery& query, bool descending, bool whole);

enum class Tie : std::uint8_t {
  none,
  cut,    // a LIMIT or a row_number() chooses among equals, and that shows in the result
  order,  // the rules compare in order, and the query leaves some of it open
};
using RunSql = std::function<Result<ResultSet>(const std::string&)>;
Tie tie_in(const bind::BoundQuery& query, RowRules rules, const RunSql& run);

struct Flaw {
  std::string code;  // gold_empty, cut_tie or ordered_tie
  std::string message;
};
// `query` is nothing where the rows were written out.
std::optional<Flaw> flaw_in(const ResultSet& gold, const std::optional<bind::BoundQuery>& query, const RowRules& rules,
                            const RunSql& run);

}  // namespace martlet::eval
