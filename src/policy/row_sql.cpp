#include "policy/row_sql.h"

#include <algorithm>

#include "base/text.h"
#include "base/value.h"
#include "sql/printer.h"
#include "sql/rules/scoping.h"
#include "sql/rules/semantics.h"

namespace martlet::policy {
namespace {

// Filters that reach a table along many ways are written out along each.
constexpr std::size_t max_scope_bytes = 256 << 10;

bool is_uuid(std::string_view text) {
  const auto fits = [](char c, char shape) {
    return shape == '-' ? c == '-' : is_digit(c) || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'f');
  };
  return std::ranges::equal(text, std::string_view("xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"), fits);
}

}  // namespace

std::string RowSql::alias(mart::TableId table) const {
  return sql::identifier(mart_.tables[table].name, mart_.dialect);
}

RowSql::Key RowSql::key(mart::TableId table, const std::vector<std::size_t>& columns) const {
  Key key{alias(table)};
  for (const std::size_t column : columns) key.columns.push_back(stored_column(mart_, {table, column}));
  return key;
}

std::vector<std::string> RowSql::names(const Key& key) const {
  std::vector<std::string> names;
  for (const auto& column : key.columns)
    names.push_back(cat(key.alias, '.', sql::identifier(column.name, mart_.dialect)));
  return names;
}

Result<Scope> RowSql::scope(mart::TableId table, Rows rows) {
  being_written_.clear();  // a scope that failed leaves some behind
  tables_read_.clear();
  may_quote_hidden_ = false;
  const Read read = TRY(from(table, rows));
  Scope scope{.from = read.text, .alias = alias(table), .where = TRY(where(table, rows))};
  if (scope.where.empty() && read.hides_rows) scope.where = "1 = 1";
  scope.may_quote_hidden = may_quote_hidden_ && !scope.where.empty();
  return scope;
}

Result<std::string> RowSql::where(mart::TableId table, Rows rows, std::optional<mart::JoinId> came_by) {
  if (rows == Rows::every) return "";
  const auto entry = being_written_.emplace(table, rows);
  const auto& own = conditions_[table];
  std::vector<std::string> terms;
  if (const auto owner = tenant_key(mart_, table); owner && caller_.tenant) {
    const mart::Tenancy& tenancy = mart_.tables[table].tenancy;
    // The role's link along a join takes in the tenant's along the same one.
    const auto is_roles_link = [&](const RowCondition& condition) {
      const auto* link = std::get_if<RowCondition::Linked>(&condition.test);
      return rows == Rows::visible && link != nullptr && link->join == tenancy.join && !link->for_tenant;
    };
    const bool matched = came_by == tenancy.join || std::ranges::any_of(own, is_roles_link);
    terms.push_back(TRY(is_owned(table, key(table, owner->columns), matched)));
  }
  for (const RowCondition& condition : own) {
    if (condition.is_for_tenant() || rows != Rows::visible) continue;
    if (const auto* test = std::get_if<RowCondition::Filter>(&condition.test))
      terms.push_back(TRY(filter(table, *test->expression)));
    if (const auto* link = std::get_if<RowCondition::Linked>(&condition.test);
        link != nullptr && link->join != came_by) {
      const mart::Join& join = mart_.joins[link->join];
      // Every version of a thing is visible `via` its rows below.
      if (join.range || (join.to_version && join.from == table)) {
        terms.push_back(TRY(has_visible_range(table, link->join, rows)));
        continue;
      }
      const Key here = key(table, join.from == table ? join.from_columns : join.to_columns);
      terms.push_back(TRY(has_visible_match(here, link->join, link->other, rows)));
    }
  }
  being_written_.erase(entry);
  std::erase(terms, "");
  std::string text = join(terms, " AND ");
  TRY(check_size(text, table));
  return text;
}

Status RowSql::check_size(const std::string& text, mart::TableId table) const {
  if (text.size() <= max_scope_bytes) return {};
  return bad_input(cat("row filters reach ", mart_.tables[table].name,
                       " along too many joins and views to write out; opt some tables out with `all`"),
                   mart_.tables[table].place);
}

std::string RowSql::is_tenant(const std::string& name, const bind::CatalogColumn& column) const {
  const std::string as_text = caller_.tenant({.type = Type::text, .type_name = "text"});
  return mart_.dialect->scoping.is_tenant({name, column.type, column.type_name, column.collated},
                                          caller_.tenant(column), as_text);
}

// Whether `key`, which stands for the table's tenant column or `via` key, makes a row the caller's. With `matched`, it
// is known already to match a parent of theirs.
Result<std::string> RowSql::is_owned(mart::TableId table, const Key& here, bool matched) {
  const mart::Tenancy& tenancy = mart_.tables[table].tenancy;
  if (tenancy.kind == mart::Tenancy::Kind::column) return is_tenant(names(here).front(), here.columns.front());
  const mart::Join& join = mart_.joins[tenancy.join];
  std::vector<std::string> terms;
  if (!matched) terms.push_back(TRY(has_visible_match(here, tenancy.join, join.to, Rows::tenant)));

  const mart::Tenancy& above = mart_.tables[join.to].tenancy;
  const auto part =
      static_cast<std::size_t>(std::ranges::find(join.to_columns, above.column) - join.to_columns.begin());
  if (above.kind == mart::Tenancy::Kind::column && part < here.columns.size()) {
    terms.push_back(is_tenant(names(here)[part], here.columns[part]));
  } else if (!leads_to_one_row(mart_, join)) {
    // A row whose key another tenant's parent has too may be either's, so it is neither's.
    terms.push_back(has_match(here, key(join.to, join.to_columns), TRY(from(join.to, Rows::every)).text,
                              TRY(is_foreign(join.to)), true));
  }
  return martlet::join(terms, " AND ");
}

// Whether a row is, or may be, someone else's.
Result<std::string> RowSql::is_foreign(mart::TableId table) {
  const mart::Tenancy& tenancy = mart_.tables[table].tenancy;
  if (tenancy.kind == mart::Tenancy::Kind::column)
    return cat("NOT coalesce(", TRY(is_owned(table, key(table, {tenancy.column}))), ", 1 = 0)");
  const mart::Join& join = mart_.joins[tenancy.join];
  return has_match(key(table, join.from_columns), key(join.to, join.to_columns), TRY(from(join.to, Rows::every)).text,
                   TRY(is_foreign(join.to)));
}

Result<std::string> RowSql::has_visible_match(const Key& here, mart::JoinId id, mart::TableId other, Rows rows) {
  const mart::Join& join = mart_.joins[id];
  const Key there = key(other, join.to == other ? join.to_columns : join.from_columns);
  const Read read = TRY(from(other, rows));
  const std::string visible = TRY(where(other, rows, id));
  if (join.to != other || read.hides_rows || !probes_by_key(here, join))
    return has_match(here, there, read.text, visible);
  return cat("EXISTS (SELECT 1 FROM ", read.text, " AS ", there.alias, " WHERE ", names(here).front(), " = ",
             names(there).front(), visible.empty() ? "" : " AND ", visible, ')');
}

// SQLite builds an index of all that an IN lists. That pays where the list can then drive an index of the many side.
// Otherwise it is quicker to look each row's parent up by its key, as a join would.
bool RowSql::probes_by_key(const Key& here, const mart::Join& join) const {
  const auto child = sources_.stored(join.from);
  if (!mart_.dialect->scoping.indexes_in_lists || !child || here.columns.size() != 1) return false;
  const db::TableInfo& table = mart_.schema.tables[*child];
  return !table.is_view && !table.columns[join.from_columns.front()].orders_rows && leads_to_one_row(mart_, join);
}

std::string RowSql::has_match(const Key& here, const Key& there, std::string from, std::string condition,
                              bool negated) const {
  const std::vector<std::string> own = names(here);
  const std::vector<std::string> theirs = names(there);
  const auto select = [&](const std::string& columns) {
    return select_of({.columns = columns, .from = from, .alias = there.alias, .where = condition});
  };
  const auto also = [&](const std::string& term) { condition += cat(condition.empty() ? "" : " AND ", term); };
  if (caller_.set_aside) {
    from = caller_.set_aside(select(join(theirs, ", ")));
    condition.clear();
  }
  // Without an index, SQLite would run a NOT EXISTS afresh for each row. The others plan it better than a NOT IN.
  if (negated && mart_.dialect->scoping.indexes_in_lists) {
    for (const std::string& name : theirs) also(name + " IS NOT NULL");
    return cat('(', join(own, ", "), ") NOT IN (", select(join(theirs, ", ")), ')');
  }
  if (!negated && own.size() == 1) return cat(own.front(), " IN (", select(theirs.front()), ')');
  for (std::size_t i = 0; i < own.size(); ++i) also(cat(own[i], " = ", theirs[i]));
  return cat(negated ? "NOT " : "", "EXISTS (", select("1"), ')');
}

Result<std::string> RowSql::filter(mart::TableId table, const mart::Expression& expression) {
  const bind::BoundQuery query = TRY(bind_filter(mart_, table, expression, sources_.for_filters()));
  const bool fails = may_fail(query);
  TableSql tables;
  for (const bind::Block* block : query.blocks()) {
    for (const bind::Relation* relation : block->relations) {
      if (relation->table == nullptr || block == &query.root()) continue;
      const Read read = TRY(filter_source(*relation->table, table, expression.place));
      std::string& text = tables[relation] = fails ? barred(read) : read.text;
      if (caller_.set_aside) text = caller_.set_aside(cat("SELECT * FROM ", text, " AS scoped"));
    }
  }
  return pinned_condition(query, mart_.schema, tables, caller_.attribute);
}

Result<std::string> unscoped_from(const mart::Mart& mart, mart::TableId table) {
  Sources sources(mart);
  const RowConditions none(mart.tables.size());
  return TRY(RowSql(sources, none, {}).scope(table, Rows::every)).from;
}

std::string select_of(const Scope& scope) {
  return cat("SELECT ", scope.columns.empty() ? "*" : scope.columns, " FROM ", scope.from, " AS ", scope.alias,
             scope.where.empty() ? "" : " WHERE ", scope.where);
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
    return dialect->semantics.dynamic_types && !parse_double(trim(text)) ? dialect.quote_text(text) : "NULL";
  }
  // A SQLite column with no type converts nothing, so an id that looks like an integer is taken for one.
  if (dialect->semantics.dynamic_types && type == Type::unknown && plain_number && parse_integer(text)) return bare;
  if (type == Type::boolean) {
    if (iequals(text, "true") || text == "1") return "(1 = 1)";
    return iequals(text, "false") || text == "0" ? "(1 = 0)" : "NULL";
  }
  if (column != nullptr && iequals(column->type_name, "uuid") && !is_uuid(text)) return "NULL";
  if (!dialect->semantics.converts_text && type != Type::text)
    return cat("TRY_CAST(", dialect.quote_text(text), " AS ", column->type_name, ')');
  return dialect.quote_text(text);
}

}  // namespace martlet::policy
