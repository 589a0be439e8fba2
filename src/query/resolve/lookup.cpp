#include "query/resolve/lookup.h"

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/form/constructs.h"
#include "query/tables.h"

namespace martlet::query {
namespace {

using bind::Access;

constexpr std::size_t longest_name_echoed = 100;
constexpr std::size_t most_names_listed = 20;
constexpr std::size_t most_names_suggested = 3;

// The things of one kind, as one caller sees them.
template <class Thing>
class Visible {
 public:
  Visible(std::string_view kind, const std::vector<Thing>& things, std::function<Access(std::size_t)> access)
      : kind_(kind), things_(things), access_(std::move(access)) {}

  // By its very name; failing that by another spelling, and then a synonym, that fits one thing alone.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    const auto fits = [&](const std::string& known) { return same_name(known, name); };
    if (const auto id = only([&](const Thing& one) { return one.name == name; }, Access::denied)) return id;
    if (const auto id = only([&](const Thing& one) { return fits(one.name); }, Access::denied)) return id;
    return only([&](const Thing& one) { return std::ranges::any_of(one.synonyms, fits); }, Access::masked);
  }

  [[nodiscard]] Resolved<std::size_t> take(std::string_view name) const {
    const auto id = find(name);
    if (!id) return unknown_name(kind_, name, names());
    if (access_(*id) != Access::denied) return *id;
    return std::unexpected(
        FormError({.message = cat("this role may not use ", things_[*id].name)}, FormError::Kind::denied));
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> names;
    for (std::size_t id = 0; id < things_.size(); ++id) {
      if (policy::usable(access_(id))) names.push_back(things_[id].name);
    }
    return names;
  }

 private:
  [[nodiscard]] std::optional<std::size_t> only(const auto& fits, Access worst) const {
    std::optional<std::size_t> found;
    for (std::size_t id = 0; id < things_.size(); ++id) {
      if (fits(things_[id]) && access_(id) <= worst && std::exchange(found, id)) return std::nullopt;
    }
    return found;
  }

  std::string_view kind_;
  const std::vector<Thing>& things_;
  std::function<Access(std::size_t)> access_;
};

Visible<mart::Table> tables_for(const policy::Policy& policy) {
  return {"table", policy.mart().tables, [&](std::size_t id) { return policy.table_access(id); }};
}

Visible<mart::Column> columns_for(mart::TableId table, const policy::Policy& policy) {
  return {"column", policy.mart().tables[table].columns,
          [&policy, table](std::size_t id) { return policy.column_access({table, id}); }};
}

Visible<mart::Dimension> dimensions_for(const policy::Policy& policy) {
  return {"dimension", policy.mart().dimensions, [&](std::size_t id) {
            const mart::Dimension& dimension = policy.mart().dimensions[id];
            return std::max(policy.table_access(dimension.table), policy.expression_access(dimension.sql));
          }};
}

Visible<mart::Metric> metrics_for(const policy::Policy& policy) {
  return {"metric", policy.mart().metrics, [&](std::size_t id) { return policy.metric_access(id); }};
}

}  // namespace

std::string join_name(mart::JoinId join, const mart::Mart& mart) {
  const mart::Join& link = mart.joins[join];
  return link.name.empty() ? mart.column({link.from, link.from_columns[0]}).name : link.name;
}

std::unexpected<Error> unknown_name(std::string_view kind, std::string_view name, std::span<const std::string> known) {
  name = first_bytes(name, longest_name_echoed);
  const std::string message = cat("unknown ", kind, ' ', in_quotes(name));
  if (auto near = nearest(name, known); !near.empty() || known.empty()) return bad_input(message, {}, std::move(near));
  const std::size_t listed = std::min(known.size(), most_names_listed);
  return bad_input(cat(message, "; use one of ", martlet::join(known.first(listed), ", "),
                       listed < known.size() ? cat(" or ", known.size() - listed, " more") : ""));
}

Resolved<mart::TableId> Names::table(std::string_view name) const {
  const auto tables = tables_for(policy_);
  if (tables.find(name)) return tables.take(name);
  for (const std::string& known : tables.names()) {
    if (same_name(singular_words(known), name) || same_name(plural_words(known), name)) return tables.take(known);
  }
  return tables.take(name);
}

Resolved<mart::MetricId> Names::metric(std::string_view name) const {
  TRY(check_unambiguous(name));
  return metrics_for(policy_).take(name);
}

bool Names::is_metric(std::string_view name) const {
  return metrics_for(policy_).find(name) || !check_unambiguous(name);
}

Resolved<mart::DimensionId> Names::dimension(std::string_view name) const { return dimensions_for(policy_).take(name); }

Resolved<mart::SegmentId> Names::segment(std::string_view name) const {
  const auto access = [&](std::size_t id) {
    const mart::Segment& segment = mart_.segments[id];
    return std::max(policy_.table_access(segment.table), policy_.expression_access(segment.where));
  };
  return Visible("segment", mart_.segments, access).take(name);
}

// A word that the mart calls ambiguous always gets a question back.
Resolved<void> Names::check_unambiguous(std::string_view name) const {
  const auto id = Visible("word", mart_.ambiguous, [](std::size_t) { return Access::visible; }).find(name);
  if (!id) return {};
  std::vector<std::string> choices;
  for (const auto& reading : mart_.ambiguous[*id].between) {
    if (const auto* column = std::get_if<mart::ColumnId>(&reading)) {
      if (policy::usable(policy_.column_access(*column))) choices.push_back(mart_.full_name(*column));
    } else if (const auto metric = std::get<mart::MetricId>(reading); policy::usable(policy_.metric_access(metric))) {
      choices.push_back(mart_.metrics[metric].name);
    }
  }
  // Where the word is one reading's own name, there is no other way to ask for that one.
  if (choices.empty() || std::ranges::contains(choices, name)) return {};
  return std::unexpected(FormError(
      {.message = cat(in_quotes(name), " has several meanings here. Which is meant?"), .suggestions = choices},
      FormError::Kind::ambiguous, mart_.ambiguous[*id].missing));
}

std::vector<mart::JoinId> Names::joins_named(Parts name, Home home) const {
  const auto tables = tables_for(policy_);
  const Home from = name.size() > 1 ? tables.find(name[0]) : Home();
  const Home to = name.size() > 2 ? tables.find(name[2]) : Home();
  std::vector<mart::JoinId> found;
  for (mart::JoinId id = 0; id < mart_.joins.size() && name.size() <= 3; ++id) {
    const mart::Join& link = mart_.joins[id];
    if ((name.size() > 1 && link.from != from) || (name.size() > 2 && link.to != to)) continue;
    if (same_name(join_name(id, mart_), name[name.size() > 1 ? 1 : 0]) && policy::usable(policy_.join_access(id)))
      found.push_back(id);
  }
  const auto is_near = [&](mart::JoinId id) { return leads_to(*home, mart_.joins[id].from, mart_); };
  if (found.size() > 1 && home && std::ranges::any_of(found, is_near)) std::erase_if(found, std::not_fn(is_near));
  return found;
}

Resolved<mart::JoinId> Names::join(Parts name, Home home) const {
  const std::vector<mart::JoinId> found = joins_named(name, home);
  if (found.size() == 1) return found.front();
  const std::string written = martlet::join(name, ".");
  std::vector<std::string> known;
  for (const mart::JoinId id : found) known.push_back(martlet::join(shortest_name(id), "."));
  if (!found.empty()) return bad_input(cat("several joins are called ", in_quotes(written)), {}, known);
  for (mart::JoinId id = 0; id < mart_.joins.size(); ++id) {
    if (policy::usable(policy_.join_access(id)))
      known.push_back(cat(mart_.tables[mart_.joins[id].from].name, '.', join_name(id, mart_)));
  }
  return unknown_name("join", written, known);
}

std::vector<std::string> Names::shortest_name(mart::JoinId join) const {
  const mart::Join& link = mart_.joins[join];
  std::vector<std::string> name{join_name(join, mart_)};
  if (link.name.empty() || joins_named(name, {}).size() > 1) name.insert(name.begin(), mart_.tables[link.from].name);
  if (joins_named(name, {}).size() > 1) name.push_back(mart_.tables[link.to].name);
  return name;
}

Resolved<Field> Names::column_in(mart::TableId table, std::string_view name) const {
  const auto columns = columns_for(table, policy_);
  const auto dimensions = dimensions_for(policy_);
  if (const auto id = dimensions.find(name); id && mart_.dimensions[*id].table == table && !columns.find(name))
    return Field{Field::Computed{TRY(dimensions.take(name))}};
  const mart::ColumnId column{table, TRY(columns.take(name))};
  const auto owner = mart_.column(column).belongs_to;
  return Field{owner && policy::usable(policy_.column_access(*owner)) ? *owner : column};
}

Resolved<Field> Names::dotted_field(Parts name, Home home) const {
  const auto tables = tables_for(policy_);
  const Parts rest = name.subspan(1);
  const std::string column = martlet::join(rest, ".");
  const std::vector<mart::JoinId> ways = joins_named(name.first(1), home);
  if (ways.size() != 1 || (tables.find(name[0]) && rest.size() == 1)) return column_in(TRY(table(name[0])), column);
  auto found = column_in(mart_.joins[ways[0]].to, column);
  if (!found && (rest.size() > 1 || tables.find(column))) found = field(rest, home);
  if (found && found->via) return bad_input("a name can take only one join; name the one that tells the ways apart");
  if (found) found->via = ways[0];
  return found;
}

std::unexpected<Error> Names::unknown_field(std::string_view name) const {
  name = first_bytes(name, longest_name_echoed);
  std::vector<std::string> known = tables_for(policy_).names();
  known.append_range(dimensions_for(policy_).names());
  known.append_range(metrics_for(policy_).names());
  std::vector<std::string> near = nearest(name, known);
  for (mart::TableId id = 0; id < mart_.tables.size() && near.size() < most_names_suggested; ++id) {
    if (!policy::usable(policy_.table_access(id))) continue;
    for (const std::string& column : nearest(name, columns_for(id, policy_).names(), 1))
      near.push_back(form_text(name_node({mart_.tables[id].name, column})));
  }
  return bad_input(cat("unknown field ", in_quotes(name), near.empty() ? "; write a table, or table.column" : ""), {},
                   near);
}

Resolved<Field> Names::bare_column(std::string_view name, Home home) const {
  std::vector<std::pair<int, mart::ColumnId>> found;  // with how far each is from home
  for (mart::TableId id = 0; id < mart_.tables.size(); ++id) {
    const auto column = policy::usable(policy_.table_access(id)) ? columns_for(id, policy_).find(name) : std::nullopt;
    if (!column) continue;
    const bool is_above = home && leads_to(*home, id, mart_);
    found.emplace_back(home == id ? 0 : is_above ? 1 : 2, mart::ColumnId{id, *column});
  }
  if (found.empty()) return unknown_field(name);
  std::ranges::sort(found);
  std::vector<std::string> tied;
  for (const auto& [distance, column] : found) {
    if (distance == found[0].first) tied.push_back(mart_.full_name(column));
  }
  if (tied.size() > 1) return bad_input(cat("several tables have ", in_quotes(name)), {}, tied);
  return column_in(found[0].second.table, name);
}

Resolved<Field> Names::field(Parts name, Home home) const {
  const std::string whole = martlet::join(name, ".");
  if (dimensions_for(policy_).find(whole)) return Field{Field::Computed{TRY(dimension(whole))}};
  if (const auto id = tables_for(policy_).find(whole)) {
    if (iequals(mart_.tables[*id].name, whole)) return Field{Field::Entity{TRY(table(whole))}};
    // A column that is spelled so comes before a table that only nearly is.
    const auto column = bare_column(whole, home);
    const auto* found = column ? std::get_if<mart::ColumnId>(&column->target) : nullptr;
    return found && iequals(mart_.column(*found).name, whole) ? *column : Field{Field::Entity{TRY(table(whole))}};
  }
  if (name.size() > 1) return dotted_field(name, home);
  TRY(check_unambiguous(whole));
  auto column = bare_column(whole, home);
  if (column || column.error().kind != FormError::Kind::invalid) return column;
  if (const auto ways = joins_named(name, home); ways.size() == 1 && !mart_.joins[ways[0]].name.empty())
    return Field{Field::Entity{mart_.joins[ways[0]].to}, ways[0]};
  if (const auto id = table(whole)) return Field{Field::Entity{*id}};
  return column;
}

}  // namespace martlet::query
