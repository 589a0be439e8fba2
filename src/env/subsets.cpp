#include "env/subsets.h"

#include <algorithm>

#include "base/text.h"
#include "sql/rules/scoping.h"
#include "sql/rules/semantics.h"
#include "sql/rules/spelling.h"

namespace martlet::env {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t longest_path = 6;  // paths multiply in a dense schema, and so would the text

Names quoted(Names names, Dialect dialect) {
  for (std::string& name : names) name = dialect.quote_name(name);
  return names;
}

Names names_of(const mart::Table& table, const std::vector<std::size_t>& columns) {
  Names names;
  for (const std::size_t column : columns) names.push_back(table.columns[column].name);
  return names;
}

Names identifying_columns(const db::TableInfo& table, Dialect dialect) {
  Names names = table.primary_key;
  if (!names.empty()) return quoted(names, dialect);
  for (const db::ColumnInfo& column : table.columns) {
    if (column.type != Type::other) names.push_back(column.name);
  }
  return quoted(names, dialect);
}

// A replaced table has an alias and no schema, so main.orders.id becomes orders.id. It has no rowid either, unless it
// passes that on: this gives the names by which the query reads one.
Names adapt_columns(const bind::BoundQuery& query, std::vector<sql::Splice>& splices) {
  Names rowids;
  sql::for_each_expression(query.tree(), [&](const sql::Expr& expr) {
    const auto* column = expr.as<sql::ColumnRef>();
    if (column == nullptr) return;
    const bind::Binding& binding = query.binding(expr);
    const std::string name = lower(column->parts.back().text);
    if (column->parts.size() > 2 && std::holds_alternative<bind::Slot>(binding)) {
      splices.push_back({{column->parts.front().span.begin, column->parts.last(2).front().span.begin}, ""});
    }
    const bool is_rowid = name == "rowid" || name == "oid" || name == "_rowid_";
    if (is_rowid && std::holds_alternative<bind::Opaque>(binding)) rowids.push_back(name);
  });
  std::ranges::sort(rowids);
  rowids.erase(std::ranges::unique(rowids).begin(), rowids.end());
  return rowids;
}

// PostgreSQL lets a query that groups by a table's primary key show its other columns, but knows no key of a subquery.
void group_by_dependents(const bind::BoundQuery& query, const bind::Relation& relation, const Names& key,
                         std::vector<sql::Splice>& splices) {
  const sql::Select* select = relation.owner->select;
  const auto is_grouped = [&](const std::string& name) {
    return std::ranges::any_of(relation.owner->group_by, [&](const bind::Output& group) {
      return group.slot.relation == &relation && relation.table->columns[group.slot.column].name == name;
    });
  };
  if (select == nullptr || select->group_by.empty() || key.empty() || !std::ranges::all_of(key, is_grouped)) return;
  const std::uint32_t at = select->group_by.back()->span.end;
  const sql::TableRef& syntax = *relation.syntax;
  const sql::Name& alias = syntax.alias.absent() ? syntax.as<sql::NamedTable>()->parts.back() : syntax.alias;
  for (const bind::Slot slot : query.columns_read()) {
    if (slot.relation != &relation) continue;
    splices.push_back({{at, at},
                       cat(", ", query.tree().source(alias.span), '.',
                           query.dialect().quote_name(relation.column_name(slot.column)))});
  }
}

// The table's column whose value a result column shows unchanged; empty if there is none.
bind::Slot source_of(const bind::Output& output, const bind::BoundQuery& query) {
  bind::Slot slot = output.slot;
  const auto* call = output.expr != nullptr ? output.expr->as<sql::Call>() : nullptr;
  if (call != nullptr && (call->function == "min" || call->function == "max") && call->arguments.size() == 1) {
    slot = query.slot(*call->arguments[0].value);
  }
  if (slot) slot = bind::origin(slot);
  return slot && slot.relation->table != nullptr ? slot : bind::Slot();
}

}  // namespace

std::vector<const bind::Relation*> stored_relations(const bind::BoundQuery& query) {
  std::vector<const bind::Relation*> relations;
  for (const bind::Block* block : query.blocks()) {
    for (const bind::Relation* relation : block->relations) {
      if (relation->table != nullptr) relations.push_back(relation);
    }
  }
  return relations;
}

bool shows_stored_values(const bind::BoundQuery& query) {
  return std::ranges::all_of(query.root().outputs,
                             [&](const bind::Output& output) { return static_cast<bool>(source_of(output, query)); });
}

sql::Splice standing_for(const bind::Relation& relation, std::string text, const sql::Tree& tree) {
  const auto parts = relation.syntax->as<sql::NamedTable>()->parts;
  if (relation.syntax->alias.absent()) text += cat(" AS ", tree.source(parts.back().span));
  return {{parts.front().span.begin, parts.back().span.end}, std::move(text)};
}

Subsets::Subsets(const mart::Mart& mart, const bind::Catalog& physical, db::Database& database)
    : mart_(mart), physical_(physical) {
  for (const mart::Join& join : mart.joins) {
    const mart::Table &from = mart.tables[join.from], &to = mart.tables[join.to];
    const auto *child = std::get_if<std::size_t>(&from.origin), *parent = std::get_if<std::size_t>(&to.origin);
    if (child == nullptr || parent == nullptr) continue;
    link(*child, names_of(from, join.from_columns), *parent, names_of(to, join.to_columns));
  }
  const auto& tables = mart.schema.tables;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    for (const db::ForeignKey& key : tables[table].foreign_keys) {
      const auto parent = std::ranges::find_if(tables, [&](const db::TableInfo& other) {
        return other.schema == key.to_schema && other.name == key.to_table;
      });
      if (parent != tables.end()) link(table, key.columns, parent - tables.begin(), key.to_columns);
    }
    const bool may_lack_rowid = mart.dialect->semantics.stable_rowids && !tables[table].primary_key.empty();
    if (tables[table].is_view || (may_lack_rowid && !database.describe("SELECT rowid FROM " + name_of(table)))) {
      without_rowid_.push_back(table);
    }
  }
}

// SQLite lets a foreign key name a column that is not there.
void Subsets::link(std::size_t child, const Names& from, std::size_t parent, const Names& to) {
  const auto is_there = [&](const std::string& name) {
    return std::ranges::contains(mart_.schema.tables[parent].columns, name, &db::ColumnInfo::name);
  };
  const Link added{child, parent, join(quoted(from, mart_.dialect), ", "), join(quoted(to, mart_.dialect), ", ")};
  if (std::ranges::all_of(to, is_there) && !std::ranges::contains(links_, added)) links_.push_back(added);
}

Tables Subsets::tables_read(const bind::BoundQuery& query) const {
  Tables tables;
  for (const bind::Relation* relation : stored_relations(query)) {
    const std::size_t table = table_of(*relation);
    if (!std::ranges::contains(tables, table)) tables.push_back(table);
  }
  return tables;
}

Tables Subsets::with_ancestors(Tables tables) const {
  for (std::size_t next = 0; next < tables.size(); ++next) {
    for (const Link& link : links_) {
      if (link.child == tables[next] && !std::ranges::contains(tables, link.parent)) tables.push_back(link.parent);
    }
  }
  return tables;
}

std::optional<Subset> Subsets::without_source_of(const Row& row, const bind::BoundQuery& query) const {
  for (std::size_t i = 0; i < std::min(row.size(), query.root().outputs.size()); ++i) {
    const bind::Slot slot = source_of(query.root().outputs[i], query);
    const std::string text = to_text(row[i]);
    const bool is_plain = std::holds_alternative<std::string>(row[i]) || std::holds_alternative<std::int64_t>(row[i]);
    if (!slot || !is_plain || text.contains('\0')) continue;
    const std::string column = mart_.dialect.quote_name(slot.relation->table->columns[slot.column].name);
    return Subset{.table = table_of(*slot.relation),
                  .percent = 100,
                  .condition = cat("coalesce(", mart_.dialect.cast(column, Type::text), " = ",
                                   mart_.dialect.quote_text(text), ", 1 = 0)")};
  }
  return std::nullopt;
}

Names Subsets::searches_for_childless(const bind::BoundQuery& query, const Tables& children) const {
  Names searches;
  for (const bind::Relation* parent : stored_relations(query)) {
    for (const Link& link : links_) {
      const auto joins_child = [&](const bind::Relation* other) {
        return other->table != nullptr && !other->nullable && table_of(*other) == link.child;
      };
      if (link.parent != table_of(*parent) || !std::ranges::contains(children, link.child)) continue;
      if (std::ranges::any_of(parent->owner->relations, joins_child)) continue;
      searches.push_back(cat("SELECT 1 FROM ", name_of(link.parent), " WHERE NOT coalesce((", link.parent_columns,
                             ") IN (SELECT ", link.child_columns, " FROM ", name_of(link.child), "), 1 = 0) LIMIT 1"));
    }
  }
  return searches;
}

std::size_t Subsets::table_of(const bind::Relation& relation) const {
  return relation.table - physical_.tables().data();
}

std::string Subsets::name_of(std::size_t table) const {
  const db::TableInfo& info = mart_.schema.tables[table];
  return cat(mart_.dialect.quote_name(info.schema), '.', mart_.dialect.quote_name(info.name));
}

// A number from 0 to 99 for each row of the subset's table.
std::string Subsets::lot_of(const Subset& subset) const {
  const bool by_rowid = mart_.dialect->semantics.stable_rowids && !std::ranges::contains(without_rowid_, subset.table);
  const Names columns = by_rowid ? Names() : identifying_columns(mart_.schema.tables[subset.table], mart_.dialect);
  return mart_.dialect->spelling.row_hash(columns, cat(1000 + subset.salt % 900'000));
}

// The condition that a row of the path's last table is dropped; empty if none is.
std::string Subsets::dropped(Tables path, const Subset& subset) const {
  const std::size_t table = path.back();
  if (table == subset.table && !subset.condition.empty()) return subset.condition;
  if (table == subset.table) return cat(lot_of(subset), " >= ", subset.percent);
  Names ways;
  for (const Link& link : links_) {
    if (link.child != table || path.size() == longest_path || std::ranges::contains(path, link.parent)) continue;
    path.push_back(link.parent);
    const std::string above = dropped(path, subset);
    path.pop_back();
    if (above.empty()) continue;
    ways.push_back(cat("coalesce((", link.child_columns, ") IN (SELECT ", link.parent_columns, " FROM ",
                       name_of(link.parent), " WHERE ", above, "), 1 = 0)"));
  }
  return join(ways, " OR ");
}

std::string Subsets::rewrite(const bind::BoundQuery& query, const Subset& subset) const {
  std::vector<sql::Splice> splices;
  std::string columns = "*";
  for (const std::string& rowid : adapt_columns(query, splices)) columns += cat(", ", rowid, " AS ", rowid);
  for (const bind::Relation* relation : stored_relations(query)) {
    const std::size_t table = table_of(*relation);
    const std::string condition = dropped({table}, subset);
    if (condition.empty()) continue;
    const bool has_rowid = !std::ranges::contains(without_rowid_, table);
    std::string text =
        cat(" (SELECT ", has_rowid ? columns : "*", " FROM ", name_of(table), " WHERE NOT (", condition, "))");
    splices.push_back(standing_for(*relation, std::move(text), query.tree()));
    if (mart_.dialect->scoping.groups_need_dependents) {
      group_by_dependents(query, *relation, mart_.schema.tables[table].primary_key, splices);
    }
  }
  return sql::spliced(query.tree(), std::move(splices));
}

}  // namespace martlet::env
