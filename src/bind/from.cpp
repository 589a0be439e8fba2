// Binds FROM: tables, CTEs, subqueries, functions and joins.
#include <algorithm>
#include <unordered_map>

#include "base/result.h"
#include "bind/binder.h"
#include "bind/pass.h"
#include "sql/functions.h"

namespace martlet::bind {
namespace {

std::string written(sql::List<sql::Name> parts) {
  std::vector<std::string> names;
  for (const sql::Name& part : parts) names.emplace_back(part.text);
  return join(names, ".");
}

// The commonest subquery of all, a scope, passes on the columns of one table.
bool is_star_of_one(const Block& block) {
  const auto& items = block.select != nullptr ? block.select->items : sql::List<sql::SelectItem>();
  const auto* star = items.size() == 1 ? items[0].expr->as<sql::Star>() : nullptr;
  return star != nullptr && star->rename.empty() && block.relations.size() == 1;
}

bool repeats_a_name(const Relation& relation) {
  if (is_star_of_one(*relation.block)) return false;

  const std::size_t count = relation.column_count();
  if (count > 32) return true;  // not worth comparing in pairs
  for (std::size_t i = 1; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (iequals(relation.column_name(i), relation.column_name(j))) return true;
    }
  }
  return false;
}

}  // namespace

const FromItem& Pass::bind_from(const sql::TableRef& table, Block& block, const Scope* outer, const Scope* lateral) {
  if (table.as<sql::Join>() != nullptr) return bind_join(table, block, outer, lateral);
  if (block.relations.size() == max_relations) {
    refuse(sql::Reason::too_large, cat("one FROM joins more than ", max_relations, " tables"), table.span);
  }
  auto& relation = make<Relation>();
  relation.syntax = &table;
  relation.owner = &block;
  if (const auto* named = table.as<sql::NamedTable>()) {
    bind_named(relation, *named);
  } else if (const auto* derived = table.as<sql::DerivedTable>()) {
    const bool sees_left = derived->lateral || rules_.implicit_lateral;
    relation.block = &bind_query(*derived->query, Block::Role::derived, &block, sees_left ? lateral : outer);
  } else {
    bind_function(relation, *table.as<sql::TableFunction>(), {.parent = lateral, .block = &block});
  }
  if (!table.alias.absent()) relation.alias = defined(table.alias);
  name_columns(relation);
  relation.name_tags = name_tags(relation);
  block.relations.push_back(&relation);
  return make<FromItem>(FromItem{.syntax = &table, .alias = relation.alias, .relation = &relation});
}

const FromItem& Pass::bind_join(const sql::TableRef& table, Block& block, const Scope* outer, const Scope* lateral) {
  const sql::Join& join = *table.as<sql::Join>();
  if (!table.column_aliases.empty()) {
    refuse(sql::Reason::syntax, "column aliases on a join are not supported; put the join in a subquery", table.span);
  }
  ++depth_;
  auto& source = make<FromItem>(FromItem{.syntax = &table, .alias = defined(table.alias)});
  const std::size_t begin = block.relations.size();
  source.left = &bind_from(*join.left, block, outer, lateral);
  const std::size_t middle = block.relations.size();
  const Scope left{.parent = lateral, .block = &block, .from = source.left};
  source.right = &bind_from(*join.right, block, outer, &left);

  using Kind = sql::Join::Kind;
  const bool both = join.kind == Kind::full || join.kind == Kind::positional;
  for (std::size_t i = begin; i < block.relations.size(); ++i) {
    // This pass made the relation; the block holds it as const for later readers.
    if (both || join.kind == (i < middle ? Kind::right : Kind::left))
      const_cast<Relation*>(block.relations[i])->nullable = true;
  }
  source.equated = equate(source);
  block.joins.push_back({&join, table.span, begin, middle, block.relations.size(), source.equated});

  if (!rules_.on_sees_all_tables) {
    // The condition sees both sides plainly: under no alias of the join's, and even the right of a semi join.
    static const sql::TableRef plain_join{.node = sql::Join{}};
    const FromItem sides{.syntax = &plain_join, .left = source.left, .right = source.right};
    bind_expression(join.on, {.parent = rules_.implicit_lateral ? lateral : outer, .block = &block, .from = &sides});
  }
  --depth_;
  return source;
}

sql::List<std::pair<Slot, Slot>> Pass::equate(const FromItem& source) {
  const sql::Join& join = source.join();
  if (!join.natural && join.using_columns.empty()) return {};
  auto& pairs = make_vector<std::pair<Slot, Slot>>();
  const auto add = [&](const sql::Name& name, bool required) {
    std::array<Found, 2> sides;
    find_column(*source.left, name, sides[0]);
    find_column(*source.right, name, sides[1]);
    spend({pairs.size() + 1}, name.span);
    if (!required && std::ranges::any_of(sides, [](const Found& side) { return !side.first && !side.denied; })) return;
    for (const Found& side : sides) {
      const Slot slot = rules_.using_takes_leftmost && side.first ? side.first : choose(side, name);
      if (!slot)
        refuse(sql::Reason::unknown_column, cat("both sides of the join must have the column ", in_quotes(name.text)),
               name.span);
      if (masked(slot)) refuse_mask(name.text, name.span);
      read(slot);
    }
    pairs.emplace_back(sides[0].first, sides[1].first);
  };
  for (const sql::Name& name : join.using_columns) add(name, true);
  if (join.natural) {
    // Denied columns count here: leaving one out would quietly make it another join.
    Vector<Slot> columns(arena_);
    all_columns(*source.left, columns, Access::denied);
    for (const Slot slot : columns)
      add({slot.relation->column_name(slot.column), sql::Quote::double_quote, source.syntax->span}, false);
  }
  return pairs;
}

void Pass::bind_named(Relation& relation, const sql::NamedTable& named) {
  const sql::Name& name = named.parts.back();
  relation.alias = defined(name);
  if (named.parts.size() == 1 && bind_to_cte(relation, name)) return;
  relation.table = catalog_.find(named.parts);
  if (relation.table == nullptr) refuse_table(named, relation.syntax->span);
  if (relation.table->access == Access::denied) {
    const std::string& why = relation.table->why_denied;
    refuse(sql::Reason::access_denied,
           cat("this role may not read the table ", relation.table->name, why.empty() ? "" : ": ", why), name.span);
  }
  spend({block_work}, name.span);
}

bool Pass::bind_to_cte(Relation& relation, const sql::Name& name) {
  for (const CteScope* with = ctes_; with != nullptr; with = with->parent) {
    const auto ctes = with->query->ctes;
    std::size_t index = ctes.size();
    names_.find(
        with->entries, with->visible, [&](std::size_t i) { return ctes[i].name.text; }, name.text,
        [&](std::size_t i) {
          if (means(name, defined(ctes[i].name), dialect_)) index = i;
          return index == ctes.size();
        });
    if (index == ctes.size()) continue;

    CteScope::Entry& entry = with->entries[index];
    if (entry.block == nullptr) bind_cte(*with, index);
    if (!entry.done) {
      const auto* operation = entry.block->query->as<sql::SetOperation>();
      const bool anchored = operation != nullptr && !entry.block->branches.empty() &&
                            std::ranges::none_of(operation->steps, &sql::SetStep::by_name);
      if (!anchored && rules_.cte_may_read_its_table) continue;
      if (!anchored) {
        refuse(sql::Reason::syntax,
               cat("the CTE ", in_quotes(name.text),
                   " reads itself, which only a later branch of a UNION may; "
                   "give it another name than the table's"),
               name.span);
      }
      relation.recursive = true;
    }
    entry.read = entry.read || entry.done;
    spend(entry.cost, name.span);
    relation.block = entry.block;
    relation.cte = &ctes[index];
    return true;
  }
  return false;
}

void Pass::refuse_table(const sql::NamedTable& named, sql::Span span) {
  std::vector<std::string> known;
  for (const CteScope* with = ctes_; with != nullptr; with = with->parent) {
    for (const sql::Cte& cte : with->query->ctes.first(with->visible)) known.emplace_back(cte.name.text);
  }
  for (const CatalogTable& table : catalog_.tables()) {
    if (table.access < Access::denied) known.push_back(table.name);
  }
  refuse(sql::Reason::unknown_table, cat("there is no table ", in_quotes(written(named.parts))), span,
         nearest(named.parts.back().text, known));
}

void Pass::bind_function(Relation& relation, const sql::TableFunction& function, const Scope& scope) {
  const sql::Call& call = *function.call->as<sql::Call>();
  const auto columns = sql::table_function_columns(function, dialect_);
  const bool built_in = call.receiver == nullptr &&
                        (call.qualifier.empty() || (call.qualifier.size() == 1 && is_system_schema(call.qualifier[0])));
  if (!columns || !built_in) {
    refuse(sql::Reason::forbidden_function, cat("the function ", in_quotes(call.name.text), " is not allowed in FROM"),
           call.name.span);
  }
  refuse_if_redefined(call);
  bind_children(*function.call, scope);

  relation.alias = defined(call.name);
  auto& names = make_vector<std::string_view>();
  for (const std::string& column : *columns) names.push_back(keep(column));
  // PostgreSQL names a function's only column after the alias.
  const sql::Name& alias = relation.syntax->alias;
  if (rules_.function_column_takes_alias && !alias.absent() && names.size() == (function.with_ordinality ? 2U : 1U) &&
      names[0] == call.function) {
    names[0] = defined(alias);
  }
  // How many columns an unnest gives depends on types that are not known here, so the aliases are believed.
  names.resize(std::max(names.size(), relation.syntax->column_aliases.size()));
  relation.renamed = names;
}

std::string_view Pass::name_tags(const Relation& relation) {
  constexpr std::size_t most_scanned = 256;
  const std::size_t count = relation.column_count();
  if (count > most_scanned) return {};
  if (relation.renamed.empty() && relation.table != nullptr) return relation.table->name_tags;
  if (relation.renamed.empty() && relation.block != nullptr && is_star_of_one(*relation.block)) {
    const Relation* inner = relation.block->relations.front();
    if (inner->name_tags.size() == count && count > 0 && relation.block->outputs.front().slot.relation == inner)
      return inner->name_tags;
  }
  auto* tags = static_cast<char*>(arena_->allocate(count + 1, 1));
  for (std::size_t i = 0; i < count; ++i) tags[i] = tag_of(relation.column_name(i));
  return {tags, count};
}

void Pass::name_columns(Relation& relation) {
  const auto cte_columns = relation.cte != nullptr ? relation.cte->columns : sql::List<sql::Name>();
  const auto aliases = relation.syntax->column_aliases;
  const bool numbers_repeats = relation.block != nullptr && !rules_.repeat_separator.empty();
  if (cte_columns.empty() && aliases.empty() && !(numbers_repeats && repeats_a_name(relation))) return;

  const std::size_t count = relation.column_count();
  spend({count * 2}, relation.syntax->span);
  auto& names = make_vector<std::string_view>();
  names.assign(relation.renamed.begin(), relation.renamed.end());
  names.resize(count);
  for (std::size_t column = 0, shown = 0; column < count; ++column) {
    if (access_of({&relation, column}) >= Access::denied) continue;
    if (shown < cte_columns.size()) names[column] = defined(cte_columns[shown]);
    if (shown < aliases.size()) names[column] = defined(aliases[shown]);
    ++shown;
  }
  relation.renamed = names;

  // A subquery's second "id" is "id_1" in DuckDB, and "id:1" in SQLite.
  std::unordered_map<std::string, std::size_t> seen;
  for (std::size_t column = 0; numbers_repeats && column < count; ++column) {
    const std::string_view name = relation.column_name(column);
    const std::size_t repeats = seen[lower(name)]++;
    if (repeats > 0) names[column] = keep(cat(name, rules_.repeat_separator, repeats));
  }
}

}  // namespace martlet::bind
