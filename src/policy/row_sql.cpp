#include "policy/row_sql.h"

#include <algorithm>

#include "base/text.h"
#include "base/value.h"
#include "sql/printer.h"

namespace martlet::policy {
namespace {

// Filters that reach a table along many ways are written out along each.
constexpr std::size_t max_scope_bytes = 64 << 10;

bool is_uuid(std::string_view text) {
  const auto fits = [](char c, char shape) {
    return shape == '-' ? c == '-' : is_digit(c) || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'f');
  };
  return std::ranges::equal(text, std::string_view("xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"), fits);
}

}  // namespace

std::string RowSql::column(mart::TableId table, std::size_t index) const {
  return cat(sql::identifier(mart_.tables[table].name, mart_.dialect), '.',
             sql::identifier(mart_.column({table, index}).name, mart_.dialect));
}

std::string RowSql::of_tenant(mart::TableId table, std::size_t index) const {
  const bind::CatalogColumn stored = stored_column(mart_, {table, index});
  if (mart_.dialect != Dialect::sqlite || stored.type != Type::unknown)
    return cat(column(table, index), " = ", caller_.tenant(stored));
  // A SQLite column with no type may hold the same id as a number or as text.
  return cat("CAST(", column(table, index), " AS TEXT) = ", caller_.tenant({.type = Type::text}));
}

Result<std::string> RowSql::where(mart::TableId table, bool tenant_only, std::optional<mart::JoinId> came_by) {
  const auto& own = conditions_[table];
  const auto followed_for_role = [&](mart::JoinId join) {
    return !tenant_only && std::ranges::any_of(own, [&](const RowCondition& condition) {
      const auto* link = std::get_if<RowCondition::Linked>(&condition.test);
      return link != nullptr && link->join == join && !link->for_tenant;
    });
  };
  std::vector<std::string> terms;
  for (const RowCondition& condition : own) {
    if (condition.is_for_tenant() ? !caller_.tenant : tenant_only) continue;
    if (const auto* tenant = std::get_if<RowCondition::Tenant>(&condition.test)) {
      terms.push_back(of_tenant(table, tenant->column));
    } else if (const auto* filter = std::get_if<RowCondition::Filter>(&condition.test)) {
      terms.push_back(TRY(owner_.filter(table, *filter->expression, caller_.attribute)));
    } else if (std::holds_alternative<RowCondition::Linked>(condition.test)) {
      const auto& link = std::get<RowCondition::Linked>(condition.test);
      // The role's link along a join takes in the tenant's along the same one.
      if (link.join == came_by || (link.for_tenant && followed_for_role(link.join))) continue;
      terms.push_back(TRY(linked(table, link)));
    }
  }
  std::string text = join(terms, " AND ");
  if (text.size() <= max_scope_bytes) return text;
  return bad_input(cat("row filters reach ", mart_.tables[table].name,
                       " along too many joins to write out; opt some tables out with `all`"),
                   mart_.tables[table].place);
}

Result<std::string> RowSql::linked(mart::TableId table, const RowCondition::Linked& link) {
  const mart::Join& join = mart_.joins[link.join];
  const auto& here = join.from == table ? join.from_columns : join.to_columns;
  const auto& there = join.from == table ? join.to_columns : join.from_columns;
  const std::string alias = cat(" AS ", sql::identifier(mart_.tables[link.other].name, mart_.dialect));
  std::string from = cat(" FROM ", TRY(owner_.from(link.other)), alias);
  std::string visible = TRY(where(link.other, link.for_tenant, link.join));
  if (caller_.set_aside) {
    std::vector<std::string> keys;
    for (const std::size_t key : there) keys.push_back(column(link.other, key));
    const std::string query =
        cat("SELECT ", martlet::join(keys, ", "), from, visible.empty() ? "" : " WHERE ", visible);
    from = cat(" FROM ", caller_.set_aside(query), alias);
    visible.clear();
  }
  if (here.size() == 1) {
    return cat(column(table, here[0]), " IN (SELECT ", column(link.other, there[0]), from,
               visible.empty() ? "" : " WHERE ", visible, ')');
  }
  std::vector<std::string> terms;
  for (std::size_t i = 0; i < here.size(); ++i)
    terms.push_back(cat(column(link.other, there[i]), " = ", column(table, here[i])));
  if (!visible.empty()) terms.push_back(visible);
  return cat("EXISTS (SELECT 1", from, " WHERE ", martlet::join(terms, " AND "), ')');
}

std::string literal_for(std::string_view text, const bind::CatalogColumn* column, Dialect dialect) {
  if (text.contains('\0') || !is_utf8(text)) return "NULL";
  const Type type = column != nullptr ? column->type : Type::text;
  const auto number = Decimal::parse(text);
  const bool plain_number = number && number->text == text && text.size() <= 38;
  std::string bare = text.starts_with('-') ? cat('(', text, ')') : std::string(text);
  if (is_number(type)) {
    if (plain_number) return type == Type::integer && number->trimmed().text != text ? "NULL" : bare;
    // A SQLite column of numbers can hold words too.
    return dialect == Dialect::sqlite && !parse_double(trim(text)) ? quote_text(text) : "NULL";
  }
  // A SQLite column with no type converts nothing, so an id that looks like an integer is taken for one.
  if (dialect == Dialect::sqlite && type == Type::unknown && plain_number && parse_integer(text)) return bare;
  if (type == Type::boolean) {
    if (iequals(text, "true") || text == "1") return "(1 = 1)";
    return iequals(text, "false") || text == "0" ? "(1 = 0)" : "NULL";
  }
  if (column != nullptr && iequals(column->type_name, "uuid") && !is_uuid(text)) return "NULL";
  // Trino converts no text by itself.
  if (dialect == Dialect::trino && type != Type::text)
    return cat("TRY_CAST(", quote_text(text), " AS ", column->type_name, ')');
  return quote_text(text);
}

}  // namespace martlet::policy
