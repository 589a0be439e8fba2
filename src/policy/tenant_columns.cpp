#include "policy/tenant_columns.h"

#include <algorithm>

#include "base/text.h"
#include "policy/owner_sql.h"
#include "sql/splice.h"

namespace martlet::policy {
namespace {

using TenancyKind = mart::Tenancy::Kind;

void trace_key(const bind::Block& block, const TenantKey& key, TenantKeys& found) {
  const auto* operation = block.query->as<sql::SetOperation>();
  if (operation != nullptr && std::ranges::any_of(operation->steps, &sql::SetStep::by_name)) return;
  for (const bind::Block* branch : block.branches) trace_key(*branch, key, found);
  if (block.select == nullptr) return;
  const bind::Relation* relation = nullptr;
  TenantKey inner{key.table};
  for (const std::size_t column : key.columns) {
    const bind::Slot slot = column < block.outputs.size() ? block.outputs[column].slot : bind::Slot();
    if (!slot || (relation != nullptr && relation != slot.relation)) return;
    relation = slot.relation;
    inner.columns.push_back(slot.column);
  }
  if (relation == nullptr) return;
  if (relation->block != nullptr && !relation->recursive) trace_key(*relation->block, inner, found);
  if (relation->table == nullptr) return;
  // A CTE that gives a row to two tenants, by two of its columns, has no one key.
  const auto [entry, is_new] = found.try_emplace(relation, inner);
  if (!is_new && entry->second.columns != inner.columns) entry->second.columns.clear();
}

bool mixes_rows(const bind::BoundQuery& query) {
  const bind::Block& root = query.root();
  if (query.blocks().size() != 1 || root.select == nullptr) return true;
  bool has_window = false;
  sql::for_each_expression(query.tree(), [&](const sql::Expr& expr) {
    has_window = has_window || (expr.as<sql::Call>() != nullptr && expr.as<sql::Call>()->over != nullptr);
  });
  const auto is_plain = [](const bind::BoundJoin& join) {
    return join.syntax->kind <= sql::Join::Kind::left && !join.syntax->asof;
  };
  const sql::Limit& limit = root.query->limit;
  return has_window || root.grouping_sets || !root.select->distinct_on.empty() || limit.count != nullptr ||
         limit.offset != nullptr || !std::ranges::all_of(root.joins, is_plain);
}

// Spreads, along a SELECT's equalities, from the table that gives a row its tenant to those that must share it.
class SameTenant {
 public:
  SameTenant(const Sources& sources, const bind::BoundQuery& query)
      : sources_(sources), mart_(sources.mart()), query_(query) {}

  std::set<const bind::Relation*> from(const bind::Relation& start, const TenantKey& key) {
    const bind::Block& root = query_.root();
    const auto own = name_of(start);
    if (own ? !is_same_rule(*own, key) : !sources_.names_of(*start.table->stored).empty()) return {};
    if (std::ranges::any_of(key.columns, [&](std::size_t i) { return start.table->columns[i].collated; })) return {};
    // SQLite shows a column that is not grouped by, from any one row.
    const auto is_grouped = [&](std::size_t i) {
      return std::ranges::contains(root.group_by, bind::Slot{&start, i}, &bind::Output::slot);
    };
    if (root.aggregated && !std::ranges::all_of(key.columns, is_grouped)) return {};

    reached_ = {&start};
    for (std::size_t round = 1; round < root.relations.size(); ++round) {
      follow(root.select->where, root.relations);
      for (const bind::BoundJoin& join : root.joins) {
        const std::size_t begin = join.syntax->kind == sql::Join::Kind::left ? join.middle : join.begin;
        const auto bound = Relations(root.relations).subspan(begin, join.end - begin);
        follow(join.syntax->on, bound);
        for (const auto& [left, right] : join.equated) follow(left, right, bound);
      }
    }
    return reached_;
  }

 private:
  using Relations = sql::List<const bind::Relation*>;

  [[nodiscard]] std::optional<mart::TableId> name_of(const bind::Relation& relation) const {
    if (relation.table == nullptr) return std::nullopt;
    const auto& names = sources_.names_of(*relation.table->stored);
    return names.size() == 1 ? std::optional(names.front()) : std::nullopt;
  }

  [[nodiscard]] bool is_same_rule(mart::TableId table, const TenantKey& key) const {
    const auto own = tenant_key(mart_, table);
    const mart::Tenancy& one = mart_.tables[table].tenancy;
    const mart::Tenancy& other = mart_.tables[key.table].tenancy;
    if (!own || own->columns != key.columns || one.kind != other.kind) return false;
    return one.kind == TenancyKind::column || (mart_.joins[one.join].to == mart_.joins[other.join].to &&
                                               mart_.joins[one.join].to_columns == mart_.joins[other.join].to_columns);
  }

  [[nodiscard]] bool is_tenant(mart::ColumnId id) const {
    const mart::Tenancy& tenancy = mart_.tables[id.table].tenancy;
    return tenancy.kind == TenancyKind::column && tenancy.column == id.column && !stored_column(mart_, id).collated;
  }

  [[nodiscard]] bool is_via(mart::ColumnId child, mart::ColumnId parent) const {
    const mart::Tenancy& tenancy = mart_.tables[child.table].tenancy;
    if (tenancy.kind != TenancyKind::via) return false;
    const mart::Join& join = mart_.joins[tenancy.join];
    return join.to == parent.table && join.from_columns == std::vector{child.column} &&
           join.to_columns == std::vector{parent.column} && leads_to_one_row(mart_, join);
  }

  void follow(const sql::Expr* condition, Relations bound) {
    for (const sql::Expr* term : sql::conjuncts(condition)) {
      const auto* binary = term->as<sql::Binary>();
      if (binary != nullptr && binary->op == sql::BinaryOp::equal)
        follow(query_.slot(*binary->left), query_.slot(*binary->right), bound);
    }
  }

  void follow(bind::Slot left, bind::Slot right, Relations bound) {
    if (!left || !right) return;
    const auto left_table = name_of(*left.relation);
    const auto right_table = name_of(*right.relation);
    if (!left_table || !right_table) return;
    const mart::ColumnId one{*left_table, left.column};
    const mart::ColumnId other{*right_table, right.column};
    const bool same_type = mart_.column(one).type_name == mart_.column(other).type_name;
    if (!(is_tenant(one) && is_tenant(other) && same_type) && !is_via(one, other) && !is_via(other, one)) return;
    if (reached_.contains(left.relation) && std::ranges::contains(bound, right.relation))
      reached_.insert(right.relation);
    if (reached_.contains(right.relation) && std::ranges::contains(bound, left.relation))
      reached_.insert(left.relation);
  }

  const Sources& sources_;
  const mart::Mart& mart_;
  const bind::BoundQuery& query_;
  std::set<const bind::Relation*> reached_;
};

}  // namespace

std::optional<TenantKey> tenant_key(const mart::Mart& mart, mart::TableId table) {
  const mart::Tenancy& tenancy = mart.tables[table].tenancy;
  if (tenancy.kind == TenancyKind::column) return TenantKey{table, {tenancy.column}};
  if (tenancy.kind == TenancyKind::via) return TenantKey{table, mart.joins[tenancy.join].from_columns};
  return std::nullopt;
}

TenantKeys traced_keys(const bind::BoundQuery& query, const TenantKey& key) {
  TenantKeys found;
  trace_key(query.root(), key, found);
  std::erase_if(found, [](const auto& entry) { return entry.second.columns.empty(); });
  return found;
}

std::optional<TenantKey> key_by_name(const mart::Mart& mart, mart::TableId table, const bind::CatalogTable& other) {
  const mart::Tenancy& tenancy = mart.tables[table].tenancy;
  if (tenancy.kind != TenancyKind::column) return std::nullopt;
  const bind::CatalogColumn own = stored_column(mart, {table, tenancy.column});
  // The table of the tenants themselves may call its key what any table does.
  if (name_words(own.name).size() == 1 &&
      (iequals(own.name, "id") || mart.tables[table].key == std::vector{tenancy.column}))
    return std::nullopt;
  for (std::size_t i = 0; i < other.columns.size(); ++i) {
    const bind::CatalogColumn& column = other.columns[i];
    const bool same_type = column.type == own.type || column.type == Type::unknown || own.type == Type::unknown;
    if (iequals(column.name, own.name) && same_type) return TenantKey{table, {i}};
  }
  return std::nullopt;
}

bool leads_to_one_row(const mart::Mart& mart, const mart::Join& join) {
  const auto* stored = std::get_if<StoredId>(&mart.tables[join.to].origin);
  if (stored == nullptr) return false;
  // An heir may repeat its parent's key. A partition may not.
  const auto is_heir = [&](const db::TableInfo& table) {
    return !table.is_partition && std::ranges::contains(table.parents, *stored);
  };
  if (std::ranges::any_of(mart.schema.tables, is_heir)) return false;
  std::vector<std::string> joined;
  for (std::size_t i = 0; i < join.to_columns.size(); ++i) {
    const bind::CatalogColumn here = stored_column(mart, {join.from, join.from_columns[i]});
    const bind::CatalogColumn there = stored_column(mart, {join.to, join.to_columns[i]});
    if (here.type == there.type && (here.type != Type::text || (!here.collated && !there.collated)))
      joined.push_back(there.name);
  }
  const auto is_joined = [&](const std::vector<std::string>& key) {
    return !key.empty() &&
           std::ranges::all_of(key, [&](const std::string& name) { return std::ranges::contains(joined, name); });
  };
  const db::TableInfo& parent = mart.schema.tables[*stored];
  return is_joined(parent.primary_key) || std::ranges::any_of(parent.unique_keys, is_joined);
}

bool keeps_tenants_apart(const Sources& sources, const bind::BoundQuery& query, const TenantKeys& traced,
                         const std::set<const bind::Relation*>& scoped) {
  if (traced.size() != 1 || mixes_rows(query)) return false;
  const auto& [start, key] = *traced.begin();
  return std::ranges::includes(SameTenant(sources, query).from(*start, key), scoped);
}

}  // namespace martlet::policy
