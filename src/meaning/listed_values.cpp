#include "meaning/listed_values.h"

#include <algorithm>

#include "base/text.h"
#include "policy/row_sql.h"
#include "sql/printer.h"

namespace martlet::meaning {
namespace {

constexpr int first_rows_read = 5000;

struct ColumnSql {
  ColumnSql(const mart::Mart& mart, mart::ColumnId id)
      : table(sql::identifier(mart.tables[id.table].name, mart.dialect)),
        name(sql::identifier(mart.column(id).name, mart.dialect)),
        stored(policy::stored_column(mart, id)),
        dialect(mart.dialect) {}

  [[nodiscard]] std::string literal(std::string_view value) const {
    return policy::literal_for(value, &stored, dialect);
  }

  // The same value may be written two ways in a list and in a result.
  [[nodiscard]] bool same(std::string_view listed, std::string_view held) const {
    if (listed == held || (stored.type == Type::boolean && literal(listed) == literal(held))) return true;
    return is_number(stored.type) && parse_double(listed) && parse_double(listed) == parse_double(held);
  }

  std::string table;
  std::string name;
  bind::CatalogColumn stored;
  Dialect dialect;
};

}  // namespace

std::optional<bool> holds(const policy::Policy& policy, Lookup& lookup, mart::ColumnId column, std::string_view value) {
  const ColumnSql sql(policy.mart(), column);
  const auto rows =
      lookup.look_up(cat("SELECT 1 FROM ", sql.table, " WHERE ", sql.name, " = ", sql.literal(value), " LIMIT 1"), 1);
  return rows ? std::optional(!rows->empty()) : std::nullopt;
}

std::optional<bool> bears_out(const policy::Policy& policy, Lookup& lookup, mart::ColumnId column,
                              std::string_view value) {
  return policy.scope(column.table).where.empty() ? true : holds(policy, lookup, column, value);
}

std::vector<std::string> visible_values(const policy::Policy& policy, Lookup& lookup, mart::ColumnId column) {
  if (policy.column_access(column) != bind::Access::visible) return {};
  std::vector<std::string> listed;
  for (const mart::ListedValue& value : policy.mart().column(column).values) listed.push_back(value.text);
  if (policy.scope(column.table).where.empty()) return listed;

  // The first rows often show them all. The rest of the table is read only for those that they do not.
  const ColumnSql sql(policy.mart(), column);
  std::vector<std::string> unseen = listed;
  for (const std::string& from :
       {cat("(SELECT ", sql.name, " FROM ", sql.table, " LIMIT ", first_rows_read, ") AS first_rows"), sql.table}) {
    if (unseen.empty()) break;
    std::vector<std::string> literals;
    for (const std::string& value : unseen) literals.push_back(sql.literal(value));
    const auto held = lookup.look_up(cat("SELECT DISTINCT ", sql.name, " FROM ", from, " WHERE ", sql.name, " IN (",
                                         join(literals, ", "), ") LIMIT ", unseen.size()),
                                     unseen.size());
    for (const std::string& value : held.value_or(std::vector<std::string>()))
      std::erase_if(unseen, [&](const std::string& one) { return sql.same(one, value); });
  }
  std::erase_if(listed, [&](const std::string& value) { return std::ranges::contains(unseen, value); });
  return listed;
}

}  // namespace martlet::meaning
