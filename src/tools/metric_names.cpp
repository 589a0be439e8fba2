#include "tools/metric_names.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "base/text.h"
#include "query/calendar.h"
#include "query/names.h"
#include "query/tables.h"
#include "tools/tool_arguments.h"

namespace martlet::tools {
namespace {

using bind::Access;
using policy::Policy;
using policy::usable;
using query::Field;

// The things of one kind, as one caller sees them.
class Shelf {
 public:
  template <class Thing>
  Shelf(std::string_view kind, const std::vector<Thing>& things, std::function<Access(std::size_t)> access)
      : kind_(kind), access_(std::move(access)) {
    for (const Thing& thing : things) things_.push_back(&thing);
  }

  // By its very name; failing that by another spelling, and then a synonym, that fits one thing alone.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const {
    if (const auto id = only([&](const mart::Named& one) { return one.name == name; }, Access::denied)) return id;
    const std::string key = name_key(name);
    if (const auto id = only([&](const mart::Named& one) { return name_key(one.name) == key; }, Access::denied))
      return id;
    return only([&](const mart::Named& one) { return std::ranges::contains(one.synonyms, key, name_key); },
                Access::masked);
  }

  [[nodiscard]] OrSnag<std::size_t> take(std::string_view name) const {
    const auto id = find(name);
    if (!id) return unknown_name(kind_, name, names());
    if (access_(*id) != Access::denied) return *id;
    return std::unexpected(
        Answer{Outcome::refused, cat("this role may not use ", things_[*id]->name), "access_denied"});
  }

  [[nodiscard]] std::vector<std::string> names(std::string_view prefix = "") const {
    std::vector<std::string> names;
    for (std::size_t id = 0; id < things_.size(); ++id) {
      if (usable(access_(id))) names.push_back(cat(prefix, things_[id]->name));
    }
    return names;
  }

 private:
  [[nodiscard]] std::optional<std::size_t> only(const auto& fits, Access worst) const {
    std::optional<std::size_t> found;
    for (std::size_t id = 0; id < things_.size(); ++id) {
      if (fits(*things_[id]) && access_(id) <= worst && std::exchange(found, id)) return std::nullopt;
    }
    return found;
  }

  std::string_view kind_;
  std::vector<const mart::Named*> things_;
  std::function<Access(std::size_t)> access_;
};

Shelf tables_for(const Policy& policy) {
  return {"table", policy.mart().tables, [&](std::size_t id) { return policy.table_access(id); }};
}

Shelf columns_for(mart::TableId table, const Policy& policy) {
  return {"column", policy.mart().tables[table].columns,
          [&policy, table](std::size_t id) { return policy.column_access({table, id}); }};
}

Shelf dimensions_for(const Policy& policy) {
  return {"dimension", policy.mart().dimensions, [&](std::size_t id) {
            const mart::Dimension& dimension = policy.mart().dimensions[id];
            return std::max(policy.table_access(dimension.table), policy.expression_access(dimension.sql));
          }};
}

// A word that the mart calls ambiguous always gets a question back.
OrSnag<void> check_unambiguous(std::string_view name, const Policy& policy) {
  const mart::Mart& mart = policy.mart();
  const auto id = Shelf("word", mart.ambiguous, [](std::size_t) { return Access::visible; }).find(name);
  if (!id) return {};
  Answer answer{.outcome = Outcome::clarify,
                .message = cat(in_quotes(name), " has several meanings here. Which is meant?"),
                .missing = {mart.ambiguous[*id].missing}};
  for (const auto& reading : mart.ambiguous[*id].between) {
    if (const auto* column = std::get_if<mart::ColumnId>(&reading)) {
      if (usable(policy.column_access(*column))) answer.options.push_back(mart.full_name(*column));
    } else if (const auto metric = std::get<mart::MetricId>(reading); usable(policy.metric_access(metric))) {
      answer.options.push_back(mart.metrics[metric].name);
    }
  }
  // Where the word is one reading's own name, there is no other way to ask for that one.
  if (answer.options.empty() || std::ranges::contains(answer.options, name)) return {};
  return std::unexpected(std::move(answer));
}

// "sum(a.b)" gives "sum" and "a.b".
std::optional<std::pair<std::string_view, std::string_view>> call_in(std::string_view name) {
  const std::size_t open = name.find('(');
  if (open == std::string_view::npos || !name.ends_with(')')) return std::nullopt;
  return std::pair(trim(name.substr(0, open)), trim(name.substr(open + 1, name.size() - open - 2)));
}

std::optional<query::Function> function_named(std::string_view name) {
  using enum query::Function;
  constexpr std::array<std::pair<std::string_view, query::Function>, 8> functions{{{"count", count},
                                                                                   {"countdistinct", count_distinct},
                                                                                   {"sum", sum},
                                                                                   {"avg", average},
                                                                                   {"average", average},
                                                                                   {"min", minimum},
                                                                                   {"max", maximum},
                                                                                   {"median", median}}};
  const std::string key = name_key(name);
  for (const auto& [known, function] : functions) {
    if (known == key) return function;
  }
  return std::nullopt;
}

OrSnag<query::Measure> aggregate_of(query::Function function, std::string_view operand, const Policy& policy) {
  constexpr std::string_view distinct = "distinct ";
  if (function == query::Function::count && lower(operand).starts_with(distinct))
    return aggregate_of(query::Function::count_distinct, trim(operand.substr(distinct.size())), policy);
  if (operand.empty() || operand == "*") return bad_input("name the table, as in count(table) or sum(table.column)");
  const Field field = TRY(field_named(operand, std::nullopt, policy));
  query::Measure::Aggregate aggregate{function, query::table_of(field, policy.mart()), field};
  if (field.via) aggregate.table = policy.mart().joins[*field.via].from;
  if (function == query::Function::count && !field.via && std::holds_alternative<Field::Entity>(field.target))
    aggregate.field.reset();
  return query::Measure{aggregate};
}

std::optional<mart::JoinId> way_named(std::string_view name, std::optional<mart::TableId> home, const Policy& policy) {
  const mart::Mart& mart = policy.mart();
  const std::string key = name_key(name);
  std::vector<mart::JoinId> ways;
  for (mart::JoinId id = 0; id < mart.joins.size(); ++id) {
    if (name_key(way_name(id, mart)) == key && usable(policy.join_access(id))) ways.push_back(id);
  }
  if (ways.size() > 1 && home)
    std::erase_if(ways, [&](mart::JoinId id) { return !query::leads_to(*home, mart.joins[id].from, mart); });
  return ways.size() == 1 ? std::optional(ways[0]) : std::nullopt;
}

OrSnag<Field> column_in(mart::TableId table, std::string_view name, const Policy& policy) {
  const Shelf columns = columns_for(table, policy);
  const Shelf dimensions = dimensions_for(policy);
  if (const auto id = dimensions.find(name); id && policy.mart().dimensions[*id].table == table && !columns.find(name))
    return Field{Field::Computed{TRY(dimensions.take(name))}};
  return Field{mart::ColumnId{table, TRY(columns.take(name))}};
}

OrSnag<Field> dotted_field(std::string_view first, std::string_view rest, std::optional<mart::TableId> home,
                           const Policy& policy) {
  const Shelf tables = tables_for(policy);
  const auto way = way_named(first, home, policy);
  if (!way || (tables.find(first) && !rest.contains('.'))) return column_in(TRY(tables.take(first)), rest, policy);
  auto field = column_in(policy.mart().joins[*way].to, rest, policy);
  if (!field && (rest.contains('.') || tables.find(rest))) field = field_named(rest, home, policy);
  if (field) field->via = way;
  return field;
}

std::unexpected<Error> unknown_field(std::string_view name, const Policy& policy) {
  std::vector<std::string> known = tables_for(policy).names();
  known.append_range(dimensions_for(policy).names());
  std::vector<std::string> near = nearest(name, known);
  for (mart::TableId id = 0; id < policy.mart().tables.size() && near.size() < 3; ++id) {
    if (!usable(policy.table_access(id))) continue;
    for (const std::string& column : nearest(name, columns_for(id, policy).names(), 1))
      near.push_back(cat(policy.mart().tables[id].name, '.', column));
  }
  return bad_input(cat("unknown field ", in_quotes(name), near.empty() ? "; write a table, or table.column" : ""), {},
                   near);
}

OrSnag<Field> bare_column(std::string_view name, std::optional<mart::TableId> home, const Policy& policy) {
  const mart::Mart& mart = policy.mart();
  std::vector<std::pair<int, mart::ColumnId>> found;  // with how far each is from home
  for (mart::TableId id = 0; id < mart.tables.size(); ++id) {
    const auto column = usable(policy.table_access(id)) ? columns_for(id, policy).find(name) : std::nullopt;
    if (!column) continue;
    const bool is_above = home && query::leads_to(*home, id, mart);
    found.emplace_back(home == id ? 0 : is_above ? 1 : 2, mart::ColumnId{id, *column});
  }
  if (found.empty()) return unknown_field(name, policy);
  std::ranges::sort(found);
  std::vector<std::string> tied;
  for (const auto& [distance, column] : found) {
    if (distance == found[0].first) tied.push_back(mart.full_name(column));
  }
  if (tied.size() > 1) return bad_input(cat("several tables have ", in_quotes(name)), {}, tied);
  return column_in(found[0].second.table, name, policy);
}

}  // namespace

std::string name_key(std::string_view name) {
  const bool is_ascii = std::ranges::all_of(name, [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
  std::string key = is_ascii ? lower(name) : fold(name);
  std::erase_if(key, [](char letter) { return std::string_view(" _\"`").contains(letter); });
  return key;
}

std::string way_name(mart::JoinId join, const mart::Mart& mart) {
  const mart::Join& way = mart.joins[join];
  return way.name.empty() ? mart.column({way.from, way.from_columns[0]}).name : way.name;
}

std::optional<query::TimeGrain> grain_named(std::string_view name) {
  const std::string key = name_key(name);
  for (int i = 0; i <= std::to_underlying(query::TimeGrain::day_of_week); ++i) {
    const auto grain = static_cast<query::TimeGrain>(i);
    if (name_key(query::name_of(grain)) == key) return grain;
  }
  return std::nullopt;
}

OrSnag<mart::TableId> table_named(std::string_view name, const Policy& policy) { return tables_for(policy).take(name); }

OrSnag<mart::SegmentId> segment_named(std::string_view name, const Policy& policy) {
  const auto access = [&](std::size_t id) {
    const mart::Segment& segment = policy.mart().segments[id];
    return std::max(policy.table_access(segment.table), policy.expression_access(segment.where));
  };
  return Shelf("segment", policy.mart().segments, access).take(name);
}

OrSnag<query::Measure> measure_named(std::string_view name, const Policy& policy) {
  TRY(check_unambiguous(name, policy));
  const Shelf named("metric", policy.mart().metrics, [&](std::size_t id) { return policy.metric_access(id); });
  if (const auto call = call_in(name); call && !named.find(name)) {
    if (const auto function = function_named(call->first)) return aggregate_of(*function, call->second, policy);
  }
  auto metric = named.take(name);
  if (metric) return query::Measure{query::Measure::Named{*metric}};
  if (auto* error = std::get_if<Error>(&metric.error())) {
    if (const auto field = field_named(name, std::nullopt, policy)) {
      const bool is_table = std::holds_alternative<Field::Entity>(field->target);
      error->message = cat(in_quotes(name), " is not a metric");
      error->suggestions.push_back(cat(is_table ? "count(" : "sum(", name, ')'));
    }
  }
  return std::unexpected(std::move(metric).error());
}

OrSnag<Field> field_named(std::string_view name, std::optional<mart::TableId> home, const Policy& policy) {
  if (const Shelf dimensions = dimensions_for(policy); dimensions.find(name))
    return Field{Field::Computed{TRY(dimensions.take(name))}};
  const Shelf tables = tables_for(policy);
  if (tables.find(name)) return Field{Field::Entity{TRY(tables.take(name))}};
  if (const std::size_t dot = name.find('.'); dot != std::string_view::npos)
    return dotted_field(name.substr(0, dot), name.substr(dot + 1), home, policy);
  TRY(check_unambiguous(name, policy));
  auto column = bare_column(name, home, policy);
  if (column || std::holds_alternative<Answer>(column.error())) return column;
  if (const auto way = way_named(name, home, policy); way && !policy.mart().joins[*way].name.empty())
    return Field{Field::Entity{policy.mart().joins[*way].to}, way};
  for (const std::string& table : tables.names()) {
    if (name_key(query::singular_words(table)) == name_key(name)) return Field{Field::Entity{TRY(tables.take(table))}};
  }
  return column;
}

OrSnag<query::Group> group_named(std::string_view name, std::optional<mart::TableId> home, const Policy& policy) {
  const auto grain = grain_named(name);
  // A table with no time may well have a column called "year".
  if (grain && (!home || policy.mart().tables[*home].time)) return query::Group{.grain = grain};
  if (const auto call = call_in(name); call && grain_named(call->first))
    return query::Group{TRY(field_named(call->second, home, policy)), grain_named(call->first)};
  auto field = field_named(name, home, policy);
  if (!field && grain) return query::Group{.grain = grain};
  return query::Group{.field = TRY(std::move(field))};
}

}  // namespace martlet::tools
