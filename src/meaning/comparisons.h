// One view of all the ways to compare a value: =, <, BETWEEN, IN, ANY, LIKE and a simple CASE.
#pragma once

#include <optional>

#include "base/date.h"
#include "meaning/analysis.h"

namespace martlet::meaning {

// `subject op other`, for each of `others`. NOT IN is not_equal, and LIKE is `other`.
struct Comparison {
  const Site* site = nullptr;
  const sql::Expr* subject = nullptr;
  sql::BinaryOp op = sql::BinaryOp::equal;
  sql::List<const sql::Expr*> others;

  [[nodiscard]] const Frame& frame() const { return *site->frame; }
  [[nodiscard]] bool is_equality() const {
    return op == sql::BinaryOp::equal || op == sql::BinaryOp::not_distinct_from;
  }
  [[nodiscard]] bool is_inequality() const {
    return op == sql::BinaryOp::not_equal || op == sql::BinaryOp::distinct_from;
  }
  [[nodiscard]] bool is_upper_bound() const { return op == sql::BinaryOp::less || op == sql::BinaryOp::less_equal; }
  [[nodiscard]] bool is_lower_bound() const {
    return op == sql::BinaryOp::greater || op == sql::BinaryOp::greater_equal;
  }
};

// An operator is seen from each side that is not a literal, and rows of values are taken apart.
void for_each_comparison(sql::List<const Site*> sites, sql::Callback<void(const Comparison&)> visit);
// The same for every site in a frame and under it, as long as the analysis can spend.
void for_each_comparison_under(Analysis& analysis, const Frame& frame, sql::Callback<void(const Comparison&)> visit);

// Whether a site is a condition of WHERE or ON that every row must meet.
bool is_required(const Site& site);
// The day that a literal names, also with whole days added or taken away.
std::optional<Date> literal_day(const Analysis& analysis, Term term);

// Whether a call takes one of these parts from a date, by its name or by an argument: "month", or a format's "%m".
bool takes_date_part(const Analysis& analysis, Term term, std::initializer_list<std::string_view> parts);

// The literals that a condition of the mart file lets a column have, or keeps it from having.
struct LiteralTest {
  std::vector<std::string_view> literals;
  bool keeps_out = false;
};
LiteralTest literal_test(const mart::Expression& conditions, mart::ColumnId column);

}  // namespace martlet::meaning
