// Reads what makes a metric an offset, cumulative, conversion or retention metric, and the age of a cohort.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "mart/keys.h"
#include "mart/names.h"
#include "mart/over_time.h"
#include "mart/sections.h"

namespace martlet::mart {
namespace {

constexpr std::int64_t longest_interval = 1000;  // of any unit

Result<Interval> interval_of(const Node& node) {
  const std::string text = lower(TRY(text_of(node)));
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto count = digits == 0 ? std::optional<std::int64_t>(1) : parse_integer(text.substr(0, digits));
  std::string_view unit = trim(std::string_view(text).substr(digits));
  if (unit.ends_with('s')) unit.remove_suffix(1);
  const auto* const grain = std::ranges::find(keys::grains, unit);
  if (grain == std::ranges::end(keys::grains) || !count || *count < 1 || *count > longest_interval) {
    return bad_input(cat(shown(node.key), " takes from 1 to ", longest_interval,
                         " days, weeks, months, quarters or years, such as \"7 days\", not ", shown(node.text)),
                     node.place);
  }
  return Interval{static_cast<int>(*count), static_cast<Grain>(grain - std::ranges::begin(keys::grains))};
}

Result<std::optional<Interval>> optional_interval_of(const Node& node) {
  if (!node.given()) return std::nullopt;
  return TRY(interval_of(node));
}

Result<Grain> given_grain_of(const Node& node) { return static_cast<Grain>(TRY(choice_of(node, keys::grains))); }

Status check_dated(const Metric& metric, const Mart& mart, const Node& node) {
  for (const Aggregation* aggregation : aggregations_in(metric, mart)) {
    if (aggregation->time) continue;
    return bad_input(cat(shown(node.key), " needs dated rows, and metric ", shown(metric.name), " reads ",
                         shown(mart.tables[aggregation->table].name), " with no \"time\""),
                     node.place);
  }
  return {};
}

// The columns that tell one entity from another, as rows of `table` have them: a table's key, or a plain column.
Result<std::vector<ColumnId>> entity_columns_of(const Mart& mart, TableId table, const Node& node) {
  const std::string name = TRY(text_of(node));
  const auto entity = find_written(mart.tables, name);
  if (!entity || (mart.paths(table, *entity).empty() && mart.tables[table].find_column(name))) {
    if (!name.contains('.') && columns_named(mart, name).empty())
      return unknown_thing(mart, "table or column", name, node.place, names_of(mart.tables));
    return std::vector{TRY(reachable_column_of(mart, table, node))};
  }
  TRY(path_between(mart, table, *entity, node.place));
  const Table& holder = mart.tables[*entity];
  const auto& key = holder.validity && !holder.validity->key.empty() ? holder.validity->key : holder.key;
  if (key.empty()) return bad_input(cat("table ", shown(holder.name), " needs a \"key\" to be an entity"), node.place);
  std::vector<ColumnId> columns;
  for (const std::size_t column : key) columns.push_back({*entity, column});
  return columns;
}

Result<Cumulative> cumulative_of(const Node& node) {
  Cumulative cumulative;
  if (node.is(Node::Kind::scalar)) return cumulative;
  TRY(check_keys(node, keys::cumulative));
  if (node["window"].given() && node["grain_to_date"].given())
    return bad_input("\"cumulative\" takes \"window\" or \"grain_to_date\", not both", node["grain_to_date"].place);
  if (node["window"].given()) cumulative.window = TRY(interval_of(node["window"]));
  if (node["grain_to_date"].given()) cumulative.window = TRY(given_grain_of(node["grain_to_date"]));
  constexpr std::string_view names[] = {"last", "first", "average"};  // in the order of PeriodAgg
  if (node["period_agg"].given())
    cumulative.period_agg = static_cast<PeriodAgg>(TRY(choice_of(node["period_agg"], names)));
  return cumulative;
}

// The one aggregation that a metric is, under whatever other names.
const Aggregation* sole_aggregation(const Metric& metric, const Mart& mart) {
  const auto* formula = std::get_if<Formula>(&metric.definition);
  if (formula == nullptr) return &std::get<Aggregation>(metric.definition);
  if (formula->operands.front().first != formula->tree.expression) return nullptr;
  return sole_aggregation(mart.metrics[formula->operands.front().second], mart);
}

// Conversions are added up over days, so a distinct count must be of a column that can be carried along.
Result<std::optional<ColumnId>> counted_column_of(const Aggregation* aggregation, const Node& node) {
  const auto* call = aggregation != nullptr ? aggregation->sql.root().as<sql::Call>() : nullptr;
  if (call != nullptr && !call->distinct && (call->function == "count" || call->function == "sum")) return std::nullopt;
  if (call != nullptr && call->function == "count" && call->arguments.size() == 1) {
    if (const auto* reference = aggregation->sql.reference(*call->arguments.front().value)) return reference->column;
  }
  return bad_input(cat("metric ", shown(node.text), " must be one count(…), sum(…) or count(DISTINCT column) ",
                       "to count conversions"),
                   node.place);
}

Result<Conversion> conversion_of(const Mart& mart, const Metric& metric, const Node& node) {
  TRY(check_keys(node, keys::conversion));
  const Aggregation* base = sole_aggregation(metric, mart);
  if (base == nullptr) return bad_input("the base of a conversion is one metric, not arithmetic", node.place);
  const Node& named = *TRY(required(node, "metric", "\"conversion\""));
  const auto target = find_written(mart.metrics, TRY(text_of(named)));
  if (!target) return unknown("metric", named.text, named.place, names_of(mart.metrics));
  const Aggregation* converting = sole_aggregation(mart.metrics[*target], mart);
  Conversion conversion{.metric = *target, .distinct = TRY(counted_column_of(converting, named))};
  TRY(check_dated(mart.metrics[*target], mart, node));

  const Node& entity = *TRY(required(node, "entity", "\"conversion\""));
  const auto of_base = TRY(entity_columns_of(mart, base->table, entity));
  const auto of_conversion = TRY(entity_columns_of(mart, converting->table, entity));
  if (of_base.size() != of_conversion.size())
    return bad_input(cat(shown(entity.text), " is a table for one metric and a column for the other"), entity.place);
  for (std::size_t i = 0; i < of_base.size(); ++i) conversion.matched.push_back({of_base[i], of_conversion[i]});
  for (const Node& property : items(node["constant_properties"])) {
    const bool shared = property.is(Node::Kind::scalar);
    if (!shared) TRY(check_keys(property, keys::constant_property));
    const auto side = [&](TableId table, std::string_view key) -> Result<ColumnId> {
      return reachable_column_of(mart, table, shared ? property : *TRY(required(property, key, "a constant property")));
    };
    const ColumnId base_property = TRY(side(base->table, "base_property"));
    conversion.matched.push_back({base_property, TRY(side(converting->table, "conversion_property"))});
  }
  conversion.window = TRY(optional_interval_of(node["window"]));
  constexpr std::string_view calculations[] = {"conversion_rate", "conversions"};
  conversion.rate = !node["calculation"].given() || TRY(choice_of(node["calculation"], calculations)) == 0;
  return conversion;
}

// `first`, or a date of the entity's own row.
Result<CohortStart> cohort_start_of(const Mart& mart, TableId entity, const Node& node) {
  if (iequals(TRY(text_of(node)), "first") && !mart.tables[entity].find_column("first")) return CohortStart{entity};
  const ColumnId column{entity, TRY(own_column_of(mart, entity, node))};
  if (!is_time(mart.column(column).type))
    return bad_input(cat(shown(node.key), " takes a date or \"first\", not ", shown(node.text)), node.place);
  return CohortStart{entity, column};
}

Result<Retention> retention_of(const Mart& mart, const Metric& metric, const Node& node) {
  TRY(check_keys(node, keys::retention));
  const Node& entity = *TRY(required(node, "entity", "\"retention\""));
  const std::vector<const Aggregation*> aggregations = aggregations_in(metric, mart);
  Retention retention{.entity = TRY(entity_columns_of(mart, aggregations.front()->table, entity)),
                      .window = TRY(optional_interval_of(node["window"]))};
  for (const Aggregation* other : aggregations)
    TRY(path_between(mart, other->table, retention.entity.front().table, entity.place));
  // In the order of Retention::Calculation.
  constexpr std::string_view calculations[] = {"retention_rate", "churn_rate", "retained", "churned", "net", "gross"};
  if (node["calculation"].given())
    retention.calculation = static_cast<Retention::Calculation>(TRY(choice_of(node["calculation"], calculations)));
  if (!node["cohort"].given()) return retention;
  const auto table = find_written(mart.tables, TRY(text_of(entity)));
  if (!table) return bad_input("with \"cohort\", \"entity\" must be a table", entity.place);
  retention.cohort = TRY(cohort_start_of(mart, *table, node["cohort"]));
  if (!retention.window) retention.window = Interval{1, Grain::month};
  return retention;
}

// The one key that says so, if any does.
Result<const Node*> over_time_key_of(const Node& node) {
  const Node* found = nullptr;
  for (const std::string_view key : {"offset_window", "offset_to_grain", "cumulative", "conversion", "retention"}) {
    const Node& member = node[key];
    if (!member.given()) continue;
    if (key == "cumulative" && member.is(Node::Kind::scalar) && !TRY(flag_or(member, true))) continue;
    if (found != nullptr) {
      return bad_input(cat("a metric cannot have both ", shown(found->key), " and ", shown(member.key),
                           "; make one a metric of its own, and name it in the other's \"formula\""),
                       member.place);
    }
    found = &member;
  }
  return found;
}

Result<OverTime> over_time_of(const Mart& mart, const Metric& metric, const Node& node) {
  const Node* member = TRY(over_time_key_of(node));
  if (member == nullptr) return OverTime{};
  TRY(check_dated(metric, mart, *member));
  if (member->key == "offset_window") return Offset{TRY(interval_of(*member))};
  if (member->key == "offset_to_grain") return Offset{TRY(given_grain_of(*member))};
  if (member->key == "cumulative") return TRY(cumulative_of(*member));
  if (member->key == "conversion") return TRY(conversion_of(mart, metric, *member));
  return TRY(retention_of(mart, metric, *member));
}

bool follows_entities(const Metric& metric) {
  return std::holds_alternative<Conversion>(metric.over_time) || std::holds_alternative<Retention>(metric.over_time);
}

// Conversion and retention follow rows from one date to another, so the rows must be those of their own dates.
Status check_inputs(const Mart& mart, const Metric& metric) {
  if (!follows_entities(metric)) return {};
  std::vector<MetricId> inputs;
  if (const auto* conversion = std::get_if<Conversion>(&metric.over_time)) inputs.push_back(conversion->metric);
  if (const auto* formula = std::get_if<Formula>(&metric.definition)) {
    for (const auto& [node, operand] : formula->operands) inputs.push_back(operand);
  }
  for (const MetricId input : inputs) {
    if (!reads_other_times(mart.metrics[input], mart)) continue;
    return bad_input(cat("metric ", shown(metric.name), " cannot be built on ", shown(mart.metrics[input].name),
                         ", which is itself an offset, cumulative, conversion or retention metric"),
                     metric.place);
  }
  return {};
}

// A rate or a count of entities has none of its definition's units.
void set_default_format(Metric& metric, const Mart& mart) {
  const auto* conversion = std::get_if<Conversion>(&metric.over_time);
  const auto* retention = std::get_if<Retention>(&metric.over_time);
  if (retention == nullptr && (conversion == nullptr || !conversion->rate)) return;
  const auto has_unit = [&](const Expression::Reference& reference) {
    return !std::holds_alternative<std::monostate>(mart.column(reference.column).unit);
  };
  // Revenue for each visit is an amount still.
  if (conversion != nullptr &&
      std::ranges::any_of(sole_aggregation(mart.metrics[conversion->metric], mart)->sql.references, has_unit))
    return;
  const bool counts = retention != nullptr && retention->counts();
  if (metric.format == Format::unspecified) metric.format = counts ? Format::number : Format::percent;
  if (!metric.minor_units) metric.minor_units = 0;
}

}  // namespace

Status read_over_time(std::span<const Node> nodes, Mart& mart) {
  for (MetricId id = 0; id < nodes.size(); ++id) {
    Metric& metric = mart.metrics[id];
    metric.over_time = TRY(over_time_of(mart, metric, nodes[id]));
    set_default_format(metric, mart);
  }
  for (const Metric& metric : mart.metrics) TRY(check_inputs(mart, metric));
  return {};
}

Result<Age> age_of(const Mart& mart, TableId table, const Node& node) {
  const Node& since = node["since"];
  if (node["sql"].given()) return bad_input("a dimension takes \"sql\" or \"since\", not both", since.place);
  if (!mart.tables[table].time)
    return bad_input(cat("\"since\" needs a \"time\" on table ", shown(mart.tables[table].name)), since.place);
  const bool of_first = iequals(TRY(text_of(since)), "first") && !mart.tables[table].find_column("first");
  TableId entity = table;
  if (of_first || node["entity"].given()) {
    const Node& named = *TRY(required(node, "entity", "a dimension with \"since: first\""));
    entity = TRY(table_named(mart, TRY(text_of(named)), named.place));
  } else {
    entity = TRY(reachable_column_of(mart, table, since)).table;
  }
  TRY(path_between(mart, table, entity, since.place));
  return Age{TRY(cohort_start_of(mart, entity, since)), TRY(grain_of(node["grain"])).value_or(Grain::month)};
}

}  // namespace martlet::mart
