// Whether MySQL takes "T" for "t", or "á" for "a", depends on the server. Where that could change which column a name
// means, the binder would check one column and the server read another, so the name is refused.
#include <algorithm>

#include "bind/pass.h"

namespace martlet::bind {
namespace {

bool is_plain(std::string_view name) {
  return std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; });
}

bool differs_by_accents(std::string_view one, std::string_view other) {
  return !(is_plain(one) && is_plain(other)) && !iequals(one, other) && fold(one) == fold(other);
}

void gather_relations(const FromItem* source, Vector<const Relation*>& relations) {
  if (source == nullptr) return;
  if (source->relation != nullptr) return relations.push_back(source->relation);
  gather_relations(source->left, relations);
  gather_relations(source->right, relations);
}

}  // namespace

void Pass::refuse_lookalikes(sql::List<sql::Name> parts, const Scope& scope) {
  const auto refuse_pair = [&](const sql::Name& name, std::string_view other) {
    refuse(sql::Reason::ambiguous_column,
           cat("the server may or may not take ", in_quotes(name.text), " for ", in_quotes(other),
               "; write it as it is defined, or use another alias"),
           name.span);
  };
  const sql::Name& column = parts.back();
  if (sql::is_among(column.text, rules_.rowid_names)) refuse_pair(column, "the primary key");
  Vector<const Relation*> relations(arena_);
  for (const Scope* level = &scope; level != nullptr; level = level->parent) gather_relations(level->from, relations);

  std::string_view nearest_alias;
  for (const Relation* relation : relations) {
    spend({relation->column_count() / 8}, column.span);
    if (parts.size() > 1) {
      const sql::Name& qualifier = parts[parts.size() - 2];
      if (differs_by_accents(qualifier.text, relation->alias)) refuse_pair(qualifier, relation->alias);
      if (!iequals(qualifier.text, relation->alias)) continue;
      if (nearest_alias.empty()) nearest_alias = relation->alias;
      if (nearest_alias != qualifier.text && relation->alias == qualifier.text) refuse_pair(qualifier, nearest_alias);
    }
    for (std::size_t i = 0; i < relation->column_count(); ++i) {
      if (access_of({relation, i}) != Access::hidden && differs_by_accents(column.text, relation->column_name(i)))
        refuse_pair(column, relation->column_name(i));
    }
  }
}

}  // namespace martlet::bind
