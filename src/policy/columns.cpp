// Which tables and columns a role may name, and how restrictions follow into views, derived tables and partitions.
#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "policy/generated_columns.h"
#include "policy/lineage.h"
#include "policy/owner_sql.h"
#include "policy/rules.h"
#include "policy/tenant_columns.h"

namespace martlet::policy {
namespace {

using bind::Access;
using Tables = std::vector<bind::CatalogTable>;

Restrictions unrestricted(std::size_t columns) { return {.columns = std::vector(columns, Access::visible)}; }

std::vector<Restrictions> unrestricted(const mart::Mart& mart) {
  std::vector<Restrictions> tables;
  for (const mart::Table& table : mart.tables) tables.push_back(unrestricted(table.columns.size()));
  return tables;
}

std::vector<Restrictions> hidden_columns(const mart::Mart& mart) {
  std::vector<Restrictions> tables = unrestricted(mart);
  for (mart::TableId id = 0; id < tables.size(); ++id) {
    for (std::size_t i = 0; i < tables[id].columns.size(); ++i) {
      if (mart.column({id, i}).hidden) tables[id].columns[i] = Access::hidden;
    }
  }
  return tables;
}

// A column is the same one under each name that the mart has for its table.
std::vector<Restrictions> named_by(const mart::Role& role, const Sources& sources) {
  std::vector<Restrictions> tables = unrestricted(sources.mart());
  const auto apply = [&](const mart::Selection& selection, Access access) {
    for (const mart::TableId table : selection.tables) {
      restrict(tables[table].rows, access);
      for (Access& column : tables[table].columns) restrict(column, access);
    }
    for (const mart::ColumnId column : selection.columns) {
      const auto stored = sources.stored(column.table);
      for (const mart::TableId table : stored ? sources.names_of(*stored) : std::vector{column.table})
        restrict(tables[table].columns[column.column], access);
    }
  };
  apply(role.approve, Access::approve);
  apply(role.mask, Access::masked);
  apply(role.deny, Access::denied);
  return tables;
}

// Carries restrictions from the mart's tables to all that is made of them.
class Inheritance {
 public:
  Inheritance(Sources& sources, std::vector<Restrictions> stated, bool only_hidden)
      : sources_(sources),
        tables_(sources.mart().schema.tables),
        stated_(std::move(stated)),
        only_hidden_(only_hidden) {}

  Status apply_to(Tables& tables) {
    for (bind::CatalogTable& table : tables) {
      Restrictions all = stated_[*table.id];
      if (table.stored) {
        all.add(inherited(*table.stored));
        spread_to_generated(all, *table.stored);
      } else {
        all.add(of_query(*TRY(sources_.definition(*table.id))->query, table.columns, false));
      }
      restrict(table.access, all.rows);
      for (std::size_t i = 0; i < table.columns.size(); ++i) restrict(table.columns[i].access, all.columns[i]);
    }
    return {};
  }

 private:
  [[nodiscard]] Restrictions stated(StoredId table) const {
    Restrictions all = unrestricted(tables_[table].columns.size());
    for (const mart::TableId name : sources_.names_of(table)) all.add(stated_[name]);
    spread_to_generated(all, table);
    return all;
  }

  // A generated column may read another, in any order.
  void spread_to_generated(Restrictions& all, StoredId table) const {
    if (std::ranges::all_of(all.columns, [](Access access) { return access == Access::visible; })) return;
    const auto generated = generated_columns(tables_[table], sources_.mart().dialect);
    for (bool grew = true; std::exchange(grew, false);) {
      for (const auto& [column, inputs] : generated) {
        const Access before = all.columns[column];
        for (const std::size_t input : inputs) restrict(all.columns[column], computed_from(all.columns[input]));
        grew = grew || all.columns[column] != before;
      }
    }
  }

  const Restrictions& whole(StoredId table) {
    if (const auto known = whole_.find(table); known != whole_.end()) return known->second;
    Restrictions all = stated(table);
    all.add(inherited(table));
    spread_to_generated(all, table);
    return whole_.emplace(table, std::move(all)).first->second;
  }

  // A child's rows are among its parent's, so each is as restricted as the other.
  Restrictions inherited(StoredId table) {
    Restrictions all = unrestricted(tables_[table].columns.size());
    for (const StoredId ancestor : sources_.ancestors(table)) add_by_name(all, table, stated(ancestor), ancestor);
    for (const StoredId child : sources_.descendants(table)) add_by_name(all, table, stated(child), child);
    const Definition* definition = sources_.view(table);
    if (definition == nullptr) return all;
    if (definition->query) return of_query(*definition->query, tables_[table].columns, true);
    for (const StoredId named : definition->reads) {
      Restrictions guessed = whole(named);
      guessed.rows = Access::visible;
      add_by_name(all, table, guessed, named);
    }
    return all;
  }

  void add_by_name(Restrictions& all, StoredId table, const Restrictions& other, StoredId other_table) const {
    restrict(all.rows, other.rows);
    for (std::size_t theirs = 0; theirs < other.columns.size(); ++theirs) {
      if (other.columns[theirs] == Access::visible) continue;
      for (std::size_t i = 0; i < all.columns.size(); ++i) {
        if (iequals(tables_[table].columns[i].name, tables_[other_table].columns[theirs].name))
          restrict(all.columns[i], other.columns[theirs]);
      }
    }
  }

  // Choosing rows by a hidden column hides nothing. Nor does computing with one in the mart file, which the owner
  // chose.
  Restrictions of_query(const bind::BoundQuery& query, const auto& columns, bool is_view) {
    std::vector<std::string_view> names;
    names.reserve(columns.size());
    for (const auto& column : columns) names.emplace_back(column.name);
    const auto of_table = [&](const bind::CatalogTable& table) -> const Restrictions& { return whole(*table.stored); };
    return restrictions_of(query, names, of_table,
                           {.through_rows = !only_hidden_, .through_expressions = !only_hidden_ || is_view});
  }

  Sources& sources_;
  const std::vector<db::TableInfo>& tables_;
  std::vector<Restrictions> stated_;
  bool only_hidden_;
  std::map<StoredId, Restrictions> whole_;
};

void apply_allow(const mart::Selection& allow, Tables& tables) {
  for (bind::CatalogTable& table : tables) {
    if (std::ranges::contains(allow.tables, *table.id)) continue;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      if (!std::ranges::contains(allow.columns, mart::ColumnId{*table.id, i}))
        restrict(table.columns[i].access, Access::denied);
    }
  }
}

bool restricts_anything(const mart::Role& role) {
  const auto names_data = [](const mart::Selection& one) { return !one.tables.empty() || !one.columns.empty(); };
  return !role.rows.empty() || names_data(role.deny) || names_data(role.mask) || names_data(role.approve);
}

bool has_one_tenant(const mart::Mart& mart, const mart::Role* role) {
  return mart.has_tenants() && (role == nullptr || !role->all_tenants);
}

// Finds the tables to which the rules of what they read cannot be carried.
class Gaps {
 public:
  Gaps(Sources& sources, const RowConditions& conditions, const mart::Role* role)
      : sources_(sources), mart_(sources.mart()), conditions_(conditions), role_(role) {}

  // Empty if there is none.
  Result<std::string> in(mart::TableId table) {
    std::vector<const Definition*> definitions{TRY(sources_.definition(table))};
    const std::set<StoredId> reached = TRY(sources_.reach(table));
    for (const StoredId stored : reached) {
      if (std::string gap = in_children(stored); !gap.empty()) return gap;
      definitions.push_back(sources_.view(stored));
    }
    // With `allow`, the role has a table only by its name.
    if (role_ != nullptr && role_->allow) return "";
    const bool needs_rewriting = TRY(inherits_conditions(table));
    for (const Definition* definition : definitions) {
      if (definition == nullptr) continue;
      const std::string_view subject = definition == definitions.front() ? "it " : "a view under it ";
      constexpr std::string_view remedy = ", so only a role whose `allow` names it may";
      if (!definition->unknown.empty() && role_ != nullptr && restricts_anything(*role_))
        return cat(subject, definition->unknown, remedy);
      if (definition->calls_unlisted && has_one_tenant(mart_, role_))
        return cat(subject, "calls a function that `functions` does not list, and that may read any tenant's rows",
                   remedy);
      if (!definition->rewritable && needs_rewriting) return cat(subject, "cannot be cut to the caller's rows", remedy);
    }
    return "";
  }

 private:
  // Whether it has rows to hide that its own conditions do not.
  Result<bool> inherits_conditions(mart::TableId table) {
    for (const RowCondition& condition : conditions_[table]) {
      if (std::holds_alternative<RowCondition::Inherited>(condition.test)) return true;
    }
    const auto has_tenants = [&](mart::TableId one) { return tenant_key(mart_, one).has_value(); };
    return !has_tenants(table) && std::ranges::any_of(TRY(sources_.made_of(table)), has_tenants);
  }

  // A parent cannot be read without its children's rows.
  [[nodiscard]] std::string in_children(StoredId parent) const {
    std::vector<mart::TableId> above = sources_.names_of(parent);
    for (const StoredId ancestor : sources_.ancestors(parent)) above.append_range(sources_.names_of(ancestor));
    std::set<std::string> own;
    for (const mart::TableId table : above) own.merge(rules_of(table));
    for (const StoredId child : sources_.descendants(parent)) {
      for (const mart::TableId table : sources_.names_of(child)) {
        if (std::ranges::includes(own, rules_of(table))) continue;
        return cat("it holds the rows of ", mart_.tables[table].name, ", which has a row rule that ",
                   mart_.schema.tables[parent].name, " lacks");
      }
    }
    return "";
  }

  // In words that are the same for the same rule on another table.
  [[nodiscard]] std::set<std::string> rules_of(mart::TableId table) const {
    std::set<std::string> rules;
    for (const RowCondition& condition : conditions_[table]) {
      if (condition.is_for_tenant()) {
        rules.insert("tenant");
      } else if (const auto* filter = std::get_if<RowCondition::Filter>(&condition.test)) {
        rules.insert(cat("where ", filter->expression->text()));
      } else if (const auto* link = std::get_if<RowCondition::Linked>(&condition.test)) {
        const mart::Join& join = mart_.joins[link->join];
        std::string rule = cat("via ", link->other);
        for (const std::size_t column : join.from == table ? join.from_columns : join.to_columns)
          rule += cat(' ', mart_.column({table, column}).name);
        rules.insert(std::move(rule));
      }
    }
    return rules;
  }

  Sources& sources_;
  const mart::Mart& mart_;
  const RowConditions& conditions_;
  const mart::Role* role_;
};

}  // namespace

Result<bind::Catalog> catalog_for(const mart::Mart& mart, const mart::Role* role) {
  Sources sources(mart);
  return catalog_for(sources, role, TRY(row_conditions(sources, role)));
}

Result<bind::Catalog> catalog_for(Sources& sources, const mart::Role* role, const RowConditions& conditions) {
  const mart::Mart& mart = sources.mart();
  Tables tables;
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) tables.push_back(whole_table(mart, id));
  // Apart, since a hidden column passes on less than a denied one, and a column may be both.
  TRY(Inheritance(sources, hidden_columns(mart), true).apply_to(tables));
  if (role != nullptr) TRY(Inheritance(sources, named_by(*role, sources), false).apply_to(tables));
  // `allow` comes last: a role may be given a view without the tables under it.
  if (role != nullptr && role->allow) apply_allow(*role->allow, tables);

  Gaps gaps(sources, conditions, role);
  bind::Catalog catalog(mart.dialect, mart.schema);
  catalog.allow_functions(mart.functions);
  if (has_one_tenant(mart, role) || (role != nullptr && restricts_anything(*role)))
    catalog.distrust_functions(mart.schema.own_functions);
  for (bind::CatalogTable& table : tables) {
    const auto [least, most] = std::ranges::minmax_element(table.columns, {}, &bind::CatalogColumn::access);
    if (table.columns.empty() || least->access >= Access::denied) table.access = Access::denied;
    if (table.access != Access::denied) table.why_denied = TRY(gaps.in(*table.id));
    if (!table.why_denied.empty()) table.access = Access::denied;
    table.has_rowid = table.access != Access::denied && most->access == Access::visible &&
                      conditions[*table.id].empty() && table.stored && !mart.schema.tables[*table.stored].is_view;
    catalog.add(std::move(table));
  }
  return catalog;
}

}  // namespace martlet::policy
