// Resolves column names and stars.
#include <algorithm>

#include "bind/pass.h"
#include "sql/printer.h"
#include "sql/rules/names.h"

namespace martlet::bind {
namespace {

bool found_something(const Binding& binding) { return !std::holds_alternative<std::monostate>(binding); }

bool shows_right_side(const sql::Join& join) {
  return join.kind != sql::Join::Kind::semi && join.kind != sql::Join::Kind::anti;
}

Slot merged(const FromItem& source, const std::pair<Slot, Slot>& pair) {
  return source.join().kind == sql::Join::Kind::right ? pair.second : pair.first;
}

std::string_view name_of(Slot slot) { return slot.relation->column_name(slot.column); }

std::string qualified_name(Slot slot) {
  return slot.relation->alias.empty() ? std::string(name_of(slot)) : cat(slot.relation->alias, '.', name_of(slot));
}

bool is_rowid(const sql::Name& name, const FromItem& source, Dialect dialect) {
  if (source.relation == nullptr || source.relation->table == nullptr || !source.relation->table->has_rowid)
    return false;
  return sql::is_among(name.text, dialect->names.rowid_names);
}

sql::Span span_of(sql::List<sql::Name> parts) { return {parts.front().span.begin, parts.back().span.end}; }

}  // namespace

Access access_of(Slot slot) {
  return slot.relation->table != nullptr ? slot.relation->table->columns[slot.column].access : Access::visible;
}

Binding Pass::resolve(sql::List<sql::Name> parts, const Scope& scope) {
  // The longest reading wins: schema.table.column, then table.column, then column. What is left names struct fields.
  if (rules_.lookalikes) refuse_lookalikes(parts, scope);
  const std::size_t shortest = rules_.struct_fields ? 1 : parts.size();
  for (const Scope* level = &scope; level != nullptr; level = level->parent) {
    ++searched_;
    for (std::size_t length = std::min<std::size_t>(parts.size(), 4); length >= shortest; --length) {
      const Binding binding = length == 1 ? resolve_bare(parts[0], *level)
                                          : resolve_qualified(parts.first(length - 1), parts[length - 1], *level);
      if (!found_something(binding)) continue;
      const auto* slot = std::get_if<Slot>(&binding);
      if (length < parts.size() && slot != nullptr && !may_have_fields(*slot)) continue;
      if (slot != nullptr) read(*slot);
      // DuckDB takes a table's name for its row ahead of an alias, a lambda's parameter or an outer column.
      const bool plain = slot != nullptr && length == parts.size() && (length > 1 || level == &scope);
      if (!plain && !(scope.outputs_first && level == &scope)) read_if_column(parts[0], scope);
      if (length == parts.size()) return binding;
      if (slot != nullptr && masked(*slot)) refuse_mask(name_of(*slot), span_of(parts));
      return Opaque{slot != nullptr ? *slot : Slot()};
    }
  }
  if (parts.size() == 1 && rules_.whole_rows) {
    for (const Scope* level = &scope; level != nullptr; level = level->parent) {
      Vector<const FromItem*> sources(arena_);
      if (level->from != nullptr) find_sources(*level->from, parts, sources);
      if (sources.size() != 1 || sources[0]->relation == nullptr) continue;
      read_whole_row(*sources[0]->relation, parts[0].span);
      return WholeRow{sources[0]->relation};
    }
  }
  if (parts.size() == 1 && rules_.quoted_strings && parts[0].quote == sql::Quote::double_quote) {
    return QuotedString{parts[0].text};
  }
  refuse_column(parts, scope);
}

bool Pass::may_have_fields(Slot slot) {
  const Slot first = origin(slot);
  if (first.relation->table == nullptr) return true;
  const Type type = first.relation->table->columns[first.column].type;
  return type == Type::other || type == Type::unknown;
}

Binding Pass::resolve_bare(const sql::Name& name, const Scope& scope) {
  for (const sql::Name& parameter : scope.parameters) {
    ++searched_;
    if (iequals(parameter.text, name.text)) return Opaque{};
  }
  if (scope.aliases != nullptr && scope.outputs_first) {
    if (const Binding output = find_output(name, scope, rules_.order_by_needs_alias); found_something(output))
      return output;
  }
  Found found;
  if (scope.from != nullptr) find_column(*scope.from, name, found);
  const bool settles = found.second && rules_.outputs_settle_ambiguity;
  if ((!found.first || settles) && scope.aliases != nullptr) {
    if (const Binding output = find_output(name, scope, !rules_.unaliased_outputs && !settles); found_something(output))
      return output;
  }
  if (const Slot slot = choose(found, name)) return slot;
  if (scope.from != nullptr && is_rowid(name, *scope.from, dialect_)) return Opaque{};
  return {};
}

Binding Pass::resolve_qualified(sql::List<sql::Name> qualifier, const sql::Name& name, const Scope& scope) {
  if (scope.from == nullptr) return {};
  sources_.clear();
  find_sources(*scope.from, qualifier, sources_);
  Found found;
  for (const FromItem* source : sources_) find_column(*source, name, found);
  if (const Slot slot = choose(found, name)) return slot;
  if (sources_.size() == 1 && is_rowid(name, *sources_[0], dialect_)) return Opaque{};
  if (!sources_.empty() && rules_.nearest_qualifier_only)
    refuse_column({qualifier.data(), qualifier.size() + 1}, scope);
  return {};
}

Binding Pass::find_output(const sql::Name& name, const Scope& scope, bool aliased_only) {
  const auto& outputs = scope.block->outputs;
  std::optional<std::size_t> index;
  names_.find(
      scope.block, outputs.size(), [&](std::size_t i) { return outputs[i].name; }, name.text,
      [&](std::size_t i) {
        ++searched_;
        if (!means(name, outputs[i].name, dialect_) || (aliased_only && !outputs[i].aliased)) return true;
        if (!index || outputs[i].aliased) index = i;
        return !outputs[i].aliased;
      });
  if (!index) return {};
  if (scope.aliases != nullptr && *index < scope.aliases->size()) spend((*scope.aliases)[*index], name.span);
  return OutputRef{scope.block, *index};
}

Slot Pass::choose(const Found& found, const sql::Name& name) {
  if (found.second) {
    refuse(sql::Reason::ambiguous_column, cat("more than one table here has the column ", in_quotes(name.text)),
           name.span, {qualified_name(found.first), qualified_name(found.second)});
  }
  if (!found.first && found.denied) refuse_denied(found.denied, name.span);
  return found.first;
}

void Pass::find_column(const FromItem& source, const sql::Name& name, Found& found) {
  find_column(source, name, tag_of(name.text), found);
}

void Pass::find_column(const FromItem& source, const sql::Name& name, char tag, Found& found) {
  ++searched_;
  const auto add = [&](Slot slot) {
    const Access access = access_of(slot);
    if (access == Access::denied) found.denied = slot;
    if (access < Access::denied) (found.first ? found.second : found.first) = slot;
    return !found.second;
  };
  if (const Relation* relation = source.relation) {
    const std::size_t count = relation->column_count();
    searched_ += std::min<std::size_t>(count, 64) / 8;
    const auto name_at = [&](std::size_t i) { return relation->column_name(i); };
    const auto visit = [&](std::size_t i) { return !means(name, name_at(i), dialect_) || add({relation, i}); };
    const std::string_view tags = relation->name_tags;
    if (tags.size() != count) {
      const bool as_stored = relation->table != nullptr && relation->renamed.empty();
      return names_.find(as_stored ? static_cast<const void*>(relation->table) : relation, count, name_at, name.text,
                         visit);
    }
    for (std::size_t i = tags.find(tag); i != std::string_view::npos && visit(i);) i = tags.find(tag, i + 1);
    return;
  }
  searched_ += source.equated.size();
  for (const auto& pair : source.equated) {
    if (!means(name, name_of(pair.first), dialect_)) continue;
    add(merged(source, pair));
    return;
  }
  find_column(*source.left, name, tag, found);
  if (shows_right_side(source.join())) find_column(*source.right, name, tag, found);
}

void Pass::find_sources(const FromItem& source, sql::List<sql::Name> qualifier, Vector<const FromItem*>& sources) {
  ++searched_;
  if (source.relation == nullptr) {
    const bool named = !source.alias.empty();
    if (named && qualifier.size() == 1 && means(qualifier[0], source.alias, dialect_))
      return sources.push_back(&source);
    if (named && !rules_.aliased_joins_show_tables) return;
    find_sources(*source.left, qualifier, sources);
    if (shows_right_side(source.join())) find_sources(*source.right, qualifier, sources);
    return;
  }
  if (source.alias.empty() || !means(qualifier.back(), source.alias, dialect_)) return;
  const CatalogTable* table = source.relation->table;
  if (qualifier.size() == 1 || (table != nullptr && catalog_.find(qualifier) == table)) sources.push_back(&source);
}

void Pass::all_columns(const FromItem& source, Vector<Slot>& slots, Access wanted) {
  if (source.relation != nullptr) {
    spend({source.relation->column_count()}, source.syntax->span);
    const std::size_t count = source.relation->column_count();
    if (slots.empty()) slots.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (access_of({source.relation, i}) <= wanted) slots.push_back({source.relation, i});
    }
    return;
  }
  const auto begin = static_cast<std::ptrdiff_t>(slots.size());
  all_columns(*source.left, slots, wanted);
  if (shows_right_side(source.join())) all_columns(*source.right, slots, wanted);

  // A merged column appears once: in its left side's place, or first.
  auto front = begin;
  for (const auto& pair : source.equated) {
    spend({slots.size() / 8}, source.syntax->span);
    slots.erase(std::remove(slots.begin() + begin, slots.end(), pair.second), slots.end());
    const auto place = std::find(slots.begin() + front, slots.end(), pair.first);
    if (place == slots.end()) continue;
    *place = merged(source, pair);
    if (rules_.merged_columns_first) std::rotate(slots.begin() + front++, place, place + 1);
  }
}

Vector<Slot> Pass::star_columns(const sql::Expr& expr, const Scope& scope) {
  const sql::Star& star = *expr.as<sql::Star>();
  Vector<const FromItem*> sources(arena_);
  for (const Scope* level = &scope; level != nullptr && sources.empty(); level = level->parent) {
    if (level->from == nullptr) continue;
    if (!star.qualifier.empty()) {
      find_sources(*level->from, star.qualifier, sources);
    } else if (level->block == scope.block) {
      sources.push_back(level->from);
    }
  }
  if (sources.empty() && star.qualifier.empty()) refuse(sql::Reason::syntax, "* needs a table in FROM", expr.span);
  if (sources.empty()) {
    refuse(sql::Reason::unknown_table, cat("no table in FROM is called ", in_quotes(star.qualifier.back().text)),
           expr.span);
  }
  Vector<Slot> slots(arena_);
  for (const FromItem* source : sources) all_columns(*source, slots);

  for (const sql::ColumnRef& excluded : star.exclude) {
    const auto parts = excluded.parts;
    spend({slots.size()}, expr.span);
    const auto removed = std::erase_if(slots, [&](Slot slot) {
      return means(parts.back(), name_of(slot), dialect_) &&
             (parts.size() == 1 || means(parts[parts.size() - 2], slot.relation->alias, dialect_));
    });
    if (removed > 0) continue;
    Found found;
    find_column(*sources[0], parts.back(), found);
    choose(found, parts.back());
    refuse_column(parts, scope);
  }
  return slots;
}

// SELECT * FROM table, which every scope is. False for any other star.
bool Pass::expand_plain_star(const sql::Expr& expr, const Scope& scope) {
  const sql::Star& star = *expr.as<sql::Star>();
  const Relation* relation = scope.from != nullptr ? scope.from->relation : nullptr;
  const bool plain = star.qualifier.empty() && star.exclude.empty() && star.replace.empty() && star.rename.empty();
  if (!plain || relation == nullptr || relation->table == nullptr || !relation->renamed.empty()) return false;
  const auto& columns = relation->table->columns;
  spend({columns.size()}, relation->syntax->span);
  auto& outputs = scope.block->outputs;
  if (outputs.empty()) outputs.reserve(columns.size());
  for (std::size_t i = 0; const CatalogColumn& column : columns) {
    const Slot slot{relation, i++};
    if (column.access > Access::masked) continue;
    state_.columns_read.push_back(slot);
    outputs.emplace_back(column.name, nullptr, slot, false, column.access == Access::masked);
  }
  return true;
}

void Pass::expand_star(const sql::Expr& expr, const Scope& scope) {
  if (expand_plain_star(expr, scope)) return;
  const sql::Star& star = *expr.as<sql::Star>();
  for (const sql::StarReplacement& replacement : star.replace) {
    bind_expression(replacement.expr, scope);
    resolve({&replacement.column, 1}, scope);
  }
  const Vector<Slot> slots = star_columns(expr, scope);
  spend({slots.size() * (star.replace.size() + star.rename.size())}, expr.span);
  if (scope.block->outputs.empty()) scope.block->outputs.reserve(slots.size());
  for (const Slot slot : slots) {
    Output output{.name = name_of(slot), .slot = slot, .masked = masked(slot)};
    for (const sql::StarReplacement& replacement : star.replace) {
      if (!means(replacement.column, output.name, dialect_)) continue;
      output = {
          .name = output.name, .expr = replacement.expr, .slot = slot_of(state_, *replacement.expr), .aliased = true};
    }
    for (const sql::StarRename& rename : star.rename) {
      if (!means(rename.from, name_of(slot), dialect_)) continue;
      output.name = defined(rename.to);
      output.aliased = true;
    }
    read(slot);
    scope.block->outputs.push_back(output);
  }
}

// A row's fields can be picked by computed text, so a whole row is given only where all of it may be used.
void Pass::read_whole_row(const Relation& relation, sql::Span span) {
  spend({relation.column_count()}, span);
  for (std::size_t i = 0; i < relation.column_count(); ++i) {
    const Slot slot{&relation, i};
    if (access_of(slot) == Access::hidden) continue;
    if (access_of(slot) == Access::denied) refuse_denied(slot, span);
    if (masked(slot)) refuse_mask(name_of(slot), span);
    read(slot);
  }
}

void Pass::read(Slot slot) {
  if (slot.relation->table != nullptr) state_.columns_read.push_back(slot);
}

void Pass::refuse_denied(Slot slot, sql::Span span) {
  const CatalogTable& table = *slot.relation->table;
  refuse(sql::Reason::access_denied,
         cat("this role may not read the column ", table.name, '.', table.columns[slot.column].name), span);
}

void Pass::refuse_column(sql::List<sql::Name> parts, const Scope& scope) {
  const sql::Name& name = parts.back();
  const auto qualifier = parts.first(parts.size() - 1);
  Vector<const FromItem*> sources(arena_);
  Vector<Slot> everything(arena_);
  std::vector<std::string> aliases;
  for (const Scope* level = &scope; level != nullptr; level = level->parent) {
    if (level->from == nullptr) continue;
    all_columns(*level->from, everything);
    if (!qualifier.empty()) find_sources(*level->from, qualifier, sources);
    for (const Relation* relation : level->block->relations) aliases.emplace_back(relation->alias);
  }
  if (!qualifier.empty() && sources.empty()) {
    refuse(sql::Reason::unknown_column, cat("no table in reach is called ", in_quotes(qualifier.back().text)),
           span_of(parts), nearest(qualifier.back().text, aliases));
  }

  // The same name on another table is the likeliest mistake, and a near name on this one the next.
  std::vector<std::string> suggestions;
  for (const Slot slot : everything) {
    if (qualifier.empty() || suggestions.size() == 2 || !means(name, name_of(slot), dialect_)) continue;
    suggestions.push_back(qualified_name(slot));
  }
  if (!qualifier.empty()) everything.clear();
  for (const FromItem* source : sources) all_columns(*source, everything);
  std::vector<std::string> known;
  for (const Slot slot : everything) {
    if (known.size() < 2000) known.emplace_back(name_of(slot));
  }
  for (const std::string& near : nearest(name.text, known)) suggestions.push_back(sql::identifier(near, dialect_));

  const std::string owner = qualifier.empty() ? "there is" : cat(qualifier.back().text, " has");
  const bool meant_as_text = qualifier.empty() && name.quote == sql::Quote::double_quote && suggestions.empty();
  refuse(sql::Reason::unknown_column,
         cat(owner, " no column ", in_quotes(name.text), meant_as_text ? " (text goes in single quotes)" : ""),
         span_of(parts), std::move(suggestions));
}

}  // namespace martlet::bind
