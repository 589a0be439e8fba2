#include "live/lost_keys.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "policy/policy.h"
#include "policy/sources.h"

namespace martlet::live {
namespace {

bool mentions(std::string_view sql, std::string_view name) {
  const std::string text = cat(' ', lower(sql), ' '), word = lower(name);
  const auto in_word = [](char c) { return is_ascii_letter(c) || is_digit(c) || c == '_'; };
  for (std::size_t at = text.find(word, 1); at != std::string::npos; at = text.find(word, at + 1)) {
    if (!in_word(text[at - 1]) && !in_word(text[at + word.size()])) return true;
  }
  return false;
}

bool has_lost_key(const mart::Join& join, const Losses& losses) {
  const auto any_lost = [&](mart::TableId table, const std::vector<std::size_t>& columns) {
    return std::ranges::any_of(columns, [&](std::size_t column) { return losses.columns.contains({table, column}); });
  };
  return any_lost(join.from, join.from_columns) || any_lost(join.to, join.to_columns);
}

// By TableId. Views and partitions that rest on one are added to `losses.stored`.
std::vector<bool> without_tenants(const mart::Mart& mart, Losses& losses) {
  policy::Sources sources(mart);
  std::vector<bool> broken(mart.tables.size());
  const auto any_lost = [&](const auto& tables) {
    return std::ranges::any_of(tables, [&](policy::StoredId table) { return losses.stored.contains(table); });
  };
  const auto breaks = [&](mart::TableId id) {
    const mart::Tenancy& tenancy = mart.tables[id].tenancy;
    if (tenancy.kind == mart::Tenancy::Kind::column && losses.columns.contains({id, tenancy.column})) return true;
    if (tenancy.kind == mart::Tenancy::Kind::via &&
        (broken[mart.joins[tenancy.join].to] || has_lost_key(mart.joins[tenancy.join], losses)))
      return true;
    const auto reached = sources.reach(id);
    return !reached || any_lost(*reached);
  };
  for (bool grew = true; std::exchange(grew, false);) {
    for (mart::TableId id = 0; id < broken.size(); ++id) {
      if (broken[id] || !breaks(id)) continue;
      broken[id] = grew = true;
      if (const auto stored = sources.stored(id)) losses.stored.insert(*stored);
    }
    for (policy::StoredId id = 0; id < mart.schema.tables.size(); ++id) {
      const policy::Definition* view = sources.view(id);
      if (any_lost(mart.schema.tables[id].parents) || (view != nullptr && any_lost(view->reads)))
        grew = losses.stored.insert(id).second || grew;
    }
  }
  return broken;
}

void deny_where_filters_break(const mart::Mart& mart, mart::Role& role, const Losses& losses,
                              std::vector<bool> broken) {
  const auto conditions = policy::row_conditions(mart, &role);
  if (!conditions) return;
  const auto breaks = [&](const policy::RowCondition& condition) {
    if (const auto* link = std::get_if<policy::RowCondition::Linked>(&condition.test))
      return !link->for_tenant && (broken[link->other] || has_lost_key(mart.joins[link->join], losses));
    const auto* filter = std::get_if<policy::RowCondition::Filter>(&condition.test);
    return filter != nullptr && std::ranges::any_of(losses.names, [&](const std::string& name) {
             return mentions(filter->expression->text(), name);
           });
  };
  for (bool grew = true; std::exchange(grew, false);) {
    for (mart::TableId id = 0; id < broken.size(); ++id) {
      if (broken[id] || std::ranges::none_of((*conditions)[id], breaks)) continue;
      broken[id] = grew = true;
      role.deny.tables.push_back(id);
    }
  }
}

}  // namespace

void close_unscopable_tables(mart::Mart& mart, Losses losses) {
  const std::vector<bool> broken = without_tenants(mart, losses);
  // A filter's subquery may read any of these, under the source's name or the mart's.
  for (const std::size_t table : losses.stored) losses.names.push_back(mart.schema.tables[table].name);
  for (mart::TableId id = 0; id < broken.size(); ++id) {
    if (!broken[id]) continue;
    losses.names.push_back(mart.tables[id].name);
    for (mart::Column& column : mart.tables[id].columns) column.hidden = true;
  }
  for (mart::Role& role : mart.roles) deny_where_filters_break(mart, role, losses, broken);
}

}  // namespace martlet::live
