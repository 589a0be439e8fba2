// The terms of an aggregate: its argument multiplied out, through CASE, aliases, subqueries and UNIONs.
// sum(quantity * (price - cost) + freight) has three addends, and each may be right or wrong by itself.
#pragma once

#include <cstdint>

#include "meaning/analysis.h"

namespace martlet::meaning {

// What has been done to a column on its way up to the aggregate.
enum class Passage : std::uint8_t {
  unchanged,
  summed,    // by an inner aggregate
  picked,    // by an inner average, MIN, MAX or the like, which keeps its unit
  obscured,  // by any other function
};

struct Factor {
  Term term;                     // a table's column, or a value that cannot be followed further
  const Source* rows = nullptr;  // has one row for each of its values; null for a window or a subquery
  Passage passage = Passage::unchanged;
  bool divides = false;
};

struct Addend {
  Vector<Factor> factors;  // none for a constant
  Vector<bind::Proviso> provisos;
  bool subtracted = false;
  bool scaled = false;  // multiplied or divided by something
};

// count(*) has one addend, a constant.
Vector<Addend> addends_of(Analysis& analysis, const Site& aggregate);
Vector<Addend> addends_of(Analysis& analysis, Term term);
// The aggregate's groups, and what the addend's provisos say.
Grain::Facts given_for(Analysis& analysis, const Site& aggregate, const Addend& addend);

inline bool is_sum(const sql::Call* call) { return is_call(call, {"sum", "total", "fsum", "kahan_sum", "sumkahan"}); }
inline bool is_average(const sql::Call* call) { return is_call(call, {"avg", "mean", "favg"}); }
inline bool is_count(const sql::Call* call) { return is_call(call, {"count", "count_if", "countif", "count_star"}); }
inline bool is_extreme(const sql::Call* call) { return is_call(call, {"min", "max"}); }

}  // namespace martlet::meaning
