#include "tools/wide_products.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "sql/printer.h"
#include "sql/rules/names.h"
#include "sql/splice.h"

namespace martlet::tools {
namespace {

constexpr int widest_decimal = 38;

// Of "DECIMAL(18,6)" or "numeric(18, 6)".
std::optional<int> scale_of(std::string_view type_name) {
  const std::size_t comma = type_name.find(',');
  const std::string name = lower(trim(type_name.substr(0, type_name.find('('))));
  if ((name != "decimal" && name != "numeric") || comma == std::string_view::npos || !type_name.ends_with(')'))
    return std::nullopt;
  return parse_integer(trim(type_name.substr(comma + 1, type_name.size() - comma - 2)));
}

// The decimals that flow into a query's products, from whichever subquery.
class DecimalFactors {
 public:
  explicit DecimalFactors(const bind::BoundQuery& query) : query_(query) {
    sql::for_each_expression(query.tree(), [&](const sql::Expr& expr) {
      const auto* binary = expr.as<sql::Binary>();
      if (binary != nullptr && binary->op == sql::BinaryOp::multiply) add(expr);
    });
  }

  [[nodiscard]] int longest_scale() const {
    int longest = 0;
    for (const auto& [expr, scale] : scales_) longest = std::max(longest, scale);
    return longest;
  }

  [[nodiscard]] std::string widened(int most_places) const {
    std::vector<sql::Splice> splices;
    for (const auto& [expr, scale] : scales_) {
      // Insertions, as one factor may lie inside another.
      splices.push_back({{expr->span.begin, expr->span.begin}, " CAST("});
      splices.push_back({{expr->span.end, expr->span.end},
                         cat(" AS DECIMAL(", widest_decimal, ", ", std::min(scale, most_places), ")) ")});
    }
    return sql::spliced(query_.tree(), std::move(splices));
  }

 private:
  void add(const sql::Expr& root) {
    sql::walk(root, [&](const sql::Expr& expr) {
      if (!seen_.insert(&expr).second) return false;
      // A condition gives no digits, and must see its values unrounded.
      const auto* binary = expr.as<sql::Binary>();
      if ((binary != nullptr && sql::is_comparison(binary->op)) || expr.as<sql::Between>() != nullptr ||
          expr.as<sql::In>() != nullptr)
        return false;
      if (const auto* call = expr.as<sql::Call>()) {
        for (const auto& argument : call->arguments) add_if_any(argument.value);
        return false;
      }
      const auto* cast = expr.as<sql::Cast>();
      if (const auto scale = cast != nullptr ? scale_of(cast->type.text) : std::nullopt) {
        scales_[&expr] = *scale;
        return false;
      }
      if (const bind::Block* block = query_.subquery(expr)) add_output(*block, 0, expr);
      if (expr.as<sql::ColumnRef>() != nullptr) add_column(query_.slot(expr), expr);
      return true;
    });
  }

  void add_if_any(const sql::Expr* expr) {
    if (expr != nullptr) add(*expr);
  }

  // `factor` is the expression that stands for the column.
  void add_column(bind::Slot slot, const sql::Expr& factor) {
    if (!slot || slot.relation->recursive) return;
    if (slot.relation->block != nullptr) add_output(*slot.relation->block, slot.column, factor);
    if (slot.relation->table == nullptr || factor.as<sql::ColumnRef>() == nullptr) return;
    if (const auto scale = scale_of(slot.relation->table->columns[slot.column].type_name))
      scales_[&factor] = std::max(scales_[&factor], *scale);
  }

  void add_output(const bind::Block& block, std::size_t index, const sql::Expr& factor) {
    if (index >= block.outputs.size()) return;
    for (const bind::Block* branch : block.branches) add_output(*branch, index, factor);
    const bind::Output& output = block.outputs[index];
    if (output.slot) {
      add_column(output.slot, factor);
    } else {
      add_if_any(output.expr);
    }
  }

  const bind::BoundQuery& query_;
  std::set<const sql::Expr*> seen_;
  std::map<const sql::Expr*, int> scales_;
};

bool ran_out_of_digits(const Error& error) {
  const std::string message = lower(error.message);
  return error.kind == ErrorKind::database &&
         (message.contains("overflow") || (message.contains("decimal") && message.contains("scale")));
}

}  // namespace

void retry_with_wide_products(QueryOutcome& outcome, const mart::Mart& mart, const guard::Options& options,
                              const std::function<Result<ResultSet>(const std::string& sql, double seconds)>& run) {
  if (!ran_out_of_digits(*outcome.error)) return;
  const bind::BoundQuery& query = outcome.verdict.approved->bound();
  const DecimalFactors factors(query);
  const double deadline_ms = monotonic_ms() + mart.limits.seconds * 1000;
  std::string tried(query.tree().text);
  for (const int places : {widest_decimal, 15, 12, 9, 6}) {
    const bool rounds = places < factors.longest_scale();
    const std::string sql = factors.widened(places);
    const double seconds = (deadline_ms - monotonic_ms()) / 1000;
    if (std::exchange(tried, sql) == sql) continue;
    if ((rounds && options.strict) || seconds <= 0) return;
    auto result = run(sql, seconds);
    if (!result && ran_out_of_digits(result.error())) continue;
    if (!result) return;
    // DuckDB names a column after its expression, casts and all.
    const auto& outputs = query.root().outputs;
    for (std::size_t i = 0; outputs.size() == result->columns.size() && i < outputs.size(); ++i) {
      if (!outputs[i].aliased && !outputs[i].slot && outputs[i].expr != nullptr)
        result->columns[i] = query.dialect()->names.column_name(*outputs[i].expr, i, query.tree());
    }
    outcome.result = *std::move(result);
    outcome.error.reset();
    if (rounds) {
      outcome.verdict.findings.push_back(
          {"rounded_factors", cat("an exact product needs more than ", widest_decimal,
                                  " digits, so its factors were rounded to ", places, " decimal places")});
    }
    return;
  }
}

}  // namespace martlet::tools
