// A role's row filter along a range join, or a join to a history: a row is visible if the one row that it leads to is.
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "policy/row_sql.h"
#include "sql/rules/semantics.h"

namespace martlet::policy {
namespace {

struct Bound {
  std::string text;
  Type type = Type::unknown;
};

// A date stands for the whole of its day, and SQLite's times may be spelled in several ways.
std::string bound_test(const Bound& bound, std::string_view op, const Bound& value, Dialect dialect) {
  const bool by_day = bound.type == Type::date || value.type == Type::date;
  const auto comparable = [&](const Bound& one) {
    if (!is_time(bound.type) && !is_time(value.type)) return one.text;
    if (dialect->semantics.dynamic_types) return cat(by_day ? "date(" : "datetime(", one.text, ')');
    return by_day && one.type != Type::date ? cat("CAST(", one.text, " AS DATE)") : one.text;
  };
  return cat(comparable(bound), ' ', op, ' ', comparable(value));
}

Bound day_bound(std::optional<Date> day, Dialect dialect) {
  if (!day) return {"CURRENT_DATE", Type::date};
  return {dialect.date_literal(*day), Type::date};
}

}  // namespace

Result<std::string> RowSql::has_visible_range(mart::TableId table, mart::JoinId id, Rows rows) {
  const mart::Join& join = mart_.joins[id];
  const mart::TableId other = join.from == table ? join.to : join.from;
  if (join.as_of && join.as_of->table != join.from) {
    return bad_input(
        cat("a row filter cannot flow from ", mart_.tables[join.to].name, " to ", mart_.tables[join.from].name,
            ", whose \"as_of\" is on another table; opt it out with `all`, or give it a join with its own date"),
        join.place);
  }
  const auto column = [&](mart::TableId holder, std::size_t index) {
    return Bound{names(key(holder, {index})).front(), mart_.column({holder, index}).type};
  };
  const Read read = TRY(from(other, rows));
  Scope visible{.from = read.text, .alias = alias(other), .where = TRY(where(other, rows, id))};
  if (caller_.set_aside) visible = {.from = caller_.set_aside(select_of(visible)), .alias = visible.alias};

  std::vector<std::string> terms;
  if (!visible.where.empty()) terms.push_back(visible.where);
  for (std::size_t i = 0; i < join.from_columns.size() - (join.range ? 1 : 0); ++i)
    terms.push_back(cat(column(join.from, join.from_columns[i]).text, " = ", column(join.to, join.to_columns[i]).text));
  const auto& validity = mart_.tables[join.to].validity;
  if (!join.range && !join.as_of && validity->current) {
    terms.push_back(TRY(filter(join.to, *validity->current)));
  } else {
    const mart::Range& range = join.range ? *join.range : validity->range;
    const Bound value = join.range   ? column(join.from, join.from_columns.back())
                        : join.as_of ? column(join.from, join.as_of->column)
                                     : day_bound(mart_.today, mart_.dialect);
    const Bound start = column(join.to, range.start);
    const Bound end = column(join.to, range.end);
    const std::string open =
        range.open_end ? cat(" OR ", bound_test(end, "=", day_bound(range.open_end, mart_.dialect), mart_.dialect))
                       : "";
    terms.push_back(cat('(', start.text, " IS NULL OR ", bound_test(start, "<=", value, mart_.dialect), ')'));
    terms.push_back(cat('(', end.text, " IS NULL OR ",
                        bound_test(end, range.end_included ? ">=" : ">", value, mart_.dialect), open, ')'));
  }
  visible.columns = "1";
  visible.where = martlet::join(terms, " AND ");
  return cat("EXISTS (", select_of(visible), ')');
}

}  // namespace martlet::policy
