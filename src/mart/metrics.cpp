// The business terms of a mart file: metrics, dimensions, segments, ambiguous words and verified answers.
#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "mart/expressions.h"
#include "mart/keys.h"
#include "mart/names.h"
#include "mart/sections.h"

namespace martlet::mart {
namespace {

// Later stages write a formula out in full, and by recursion.
constexpr std::size_t max_formula_depth = 50;
constexpr std::size_t max_formula_terms = 10'000;

std::string title(std::string_view kind, const Node& node) { return cat(kind, ' ', shown(node.key)); }

Result<TableId> table_of(const Mart& mart, const Node& node, std::string_view kind) {
  const Node& table = *TRY(required(node, "table", title(kind, node)));
  return table_named(mart, TRY(text_of(table)), table.place);
}

// 0.95 is far more likely dbt's way of writing 95 than a percentile below the first.
Result<double> percentile_of(const Node& node) {
  const auto percent = parse_double(TRY(text_of(node)));
  if (percent && *percent >= 1 && *percent <= 100) return *percent;
  return bad_input(cat("\"percentile\" takes a number from 1 to 100, such as 95, not ", shown(node.text)), node.place);
}

Result<Aggregation> aggregation_of(const Mart& mart, const Node& node) {
  if (!node["sql"].given()) {
    return bad_input(cat(title("metric", node), " needs \"table\" and \"sql\", or a \"formula\""), node.place);
  }
  Aggregation aggregation;
  const TableId table = aggregation.table = TRY(table_of(mart, node, "metric"));
  if (node["percentile"].given()) aggregation.percentile = TRY(percentile_of(node["percentile"]));
  aggregation.sql =
      TRY(expression_of(mart, table, node["sql"], aggregation.percentile ? Use::row_value : Use::aggregate));
  if (node["where"].given()) aggregation.where = TRY(expression_of(mart, table, node["where"], Use::row_value));
  aggregation.time = node["time"].given() ? TRY(time_column_of(mart, table, node["time"])) : mart.tables[table].time;
  aggregation.own_time = node["time"].given();
  if (node["stock"].given()) {
    constexpr std::string_view ends[] = {"start", "end"};
    aggregation.stock = TRY(choice_of(node["stock"], ends)) == 0 ? Stock::start : Stock::end;
    if (!aggregation.time || aggregation.time != mart.tables[table].time || aggregation.time->table != table)
      return bad_input("a metric with \"stock\" follows its table's own \"time\"", node["stock"].place);
  }
  for (const Node& column : items(node["window_groupings"])) {
    if (aggregation.stock == Stock::none) return bad_input("\"window_groupings\" needs \"stock\"", column.place);
    aggregation.window_groupings.push_back(TRY(own_column_of(mart, table, column)));
  }
  return aggregation;
}

Result<decltype(Metric::definition)> definition_of(const Mart& mart, const Node& node) {
  if (!node["formula"].given()) return aggregation_of(mart, node);
  for (const std::string_view key : {"table", "sql", "where", "time", "percentile", "stock", "window_groupings"}) {
    if (!node[key].given()) continue;
    return bad_input(cat("a metric with a \"formula\" has no ", in_quotes(key), "; the metrics in it have their own"),
                     node[key].place);
  }
  return formula_of(mart, node["formula"]);
}

// All but its definition, which may name metrics that come later.
Result<Metric> metric_of(const Node& node) {
  TRY(check_keys(node, keys::metric));
  Metric metric{TRY(named_of(node))};
  constexpr std::string_view requirements[] = {"time_window"};
  for (const Node& requirement : items(node["requires"])) {
    std::ignore = TRY(choice_of(requirement, requirements));
    metric.requires_time_window = true;
  }
  if (node["format"].given()) {
    constexpr std::string_view names[] = {"number", "money", "percent"};
    constexpr Format formats[] = {Format::number, Format::money, Format::percent};
    metric.format = formats[TRY(choice_of(node["format"], names))];
  }
  metric.hidden = TRY(flag_or(node["hidden"], false));
  metric.label = TRY(prose_of(node["label"]));
  metric.unit = TRY(prose_of(node["unit"]));
  if (node["minor_units"].given()) metric.minor_units = TRY(integer_or(node["minor_units"], 0, 0, max_minor_units));
  metric.grain = TRY(grain_of(node["grain"]));
  return metric;
}

// Finds cycles among formulas, and those that grow too large when written out.
class FormulaCheck {
 public:
  explicit FormulaCheck(const std::vector<Metric>& metrics) : metrics_(metrics), extents_(metrics.size()) {}

  Status check(MetricId id) {
    const auto* formula = std::get_if<Formula>(&metrics_[id].definition);
    if (extents_[id] || formula == nullptr) return {};
    if (std::ranges::contains(trail_, id)) return cycle(id);
    if (trail_.size() == max_formula_depth) return too_large(trail_.front());
    trail_.push_back(id);
    Extent extent{.terms = 0};
    for (const auto& [node, operand] : formula->operands) {
      TRY(check(operand));
      const Extent inner = extents_[operand].value_or(Extent{});
      extent = {std::max(extent.depth, inner.depth + 1), extent.terms + inner.terms};
    }
    trail_.pop_back();
    if (extent.depth > max_formula_depth || extent.terms > max_formula_terms) return too_large(id);
    extents_[id] = extent;
    return {};
  }

 private:
  struct Extent {
    std::size_t depth = 0;
    std::size_t terms = 1;
  };

  [[nodiscard]] std::unexpected<Error> cycle(MetricId id) const {
    std::string circle;
    for (auto step = std::ranges::find(trail_, id); step != trail_.end(); ++step)
      circle += metrics_[*step].name + " -> ";
    return bad_input(cat("formulas form a cycle: ", circle, metrics_[id].name), metrics_[id].place);
  }

  [[nodiscard]] std::unexpected<Error> too_large(MetricId id) const {
    return bad_input(cat("written out, metric ", shown(metrics_[id].name), " is more than ", max_formula_depth,
                         " formulas deep or has more than ", max_formula_terms, " terms"),
                     metrics_[id].place);
  }

  const std::vector<Metric>& metrics_;
  std::vector<std::optional<Extent>> extents_;
  std::vector<MetricId> trail_;
};

Result<Dimension> dimension_of(const Mart& mart, const Node& node) {
  TRY(check_keys(node, keys::dimension));
  Dimension dimension{TRY(named_of(node)), TRY(table_of(mart, node, "dimension"))};
  if (node["since"].given()) {
    dimension.age = TRY(age_of(mart, dimension.table, node));
    const Node whole_number{
        .kind = Node::Kind::scalar, .place = node.place, .text = mart.dialect.cast("0", Type::integer)};
    dimension.sql = TRY(expression_of(mart, dimension.table, whole_number, Use::row_value));
    return dimension;
  }
  for (const std::string_view key : {"entity", "grain"}) {
    if (node[key].given()) return bad_input(cat("a dimension's ", in_quotes(key), " needs \"since\""), node[key].place);
  }
  const Node& text = *TRY(required(node, "sql", title("dimension", node)));
  dimension.sql = TRY(expression_of(mart, dimension.table, text, Use::row_value));
  return dimension;
}

Result<Segment> segment_of(const Mart& mart, const Node& node) {
  TRY(check_keys(node, keys::segment));
  Segment segment{TRY(named_of(node)), TRY(table_of(mart, node, "segment"))};
  const Node& text = *TRY(required(node, "where", title("segment", node)));
  segment.where = TRY(expression_of(mart, segment.table, text, Use::row_value));
  return segment;
}

Result<std::variant<MetricId, ColumnId>> reading_of(const Mart& mart, const Node& node) {
  const std::string name = TRY(text_of(node));
  if (const auto metric = find_written(mart.metrics, name)) return *metric;
  if (const auto column = find_qualified_column(mart, name)) return *column;
  if (const auto columns = columns_named(mart, name); columns.size() == 1) return columns.front();
  return unknown_thing(mart, "metric or column", name, node.place, names_of(mart.metrics));
}

Result<Ambiguity> ambiguity_of(const Mart& mart, const Node& node) {
  TRY(check_keys(node, keys::ambiguity));
  Ambiguity ambiguity{TRY(named_of(node))};
  const Node& between = *TRY(required(node, "between", title("the ambiguous word", node)));
  for (const Node& item : items(between)) {
    const auto reading = TRY(reading_of(mart, item));
    if (!std::ranges::contains(ambiguity.between, reading)) ambiguity.between.push_back(reading);
  }
  if (ambiguity.between.size() < 2)
    return bad_input("\"between\" takes at least two metrics or columns", between.place);
  ambiguity.missing = node["missing"].given() ? TRY(text_of(node["missing"])) : "metric_definition";
  return ambiguity;
}

Result<Verified> verified_of(const Node& node, Dialect dialect) {
  TRY(check_keys(node, keys::verified));
  std::string question = TRY(text_of(*TRY(required(node, "question", "a verified answer"))));
  const sql::Tree tree = TRY(query_of(*TRY(required(node, "sql", "a verified answer")), dialect));
  return Verified{std::move(question), std::string(tree.text), node.place};
}

}  // namespace

Status read_metrics(const Node& root, Mart& mart) {
  const auto nodes = TRY(named_entries(root["metrics"]));
  for (const Node& node : nodes) mart.metrics.push_back(TRY(metric_of(node)));
  for (MetricId id = 0; id < nodes.size(); ++id) mart.metrics[id].definition = TRY(definition_of(mart, nodes[id]));
  FormulaCheck formulas(mart.metrics);
  for (MetricId id = 0; id < nodes.size(); ++id) TRY(formulas.check(id));
  return read_over_time(nodes, mart);
}

Status read_vocabulary(const Node& root, Mart& mart) {
  for (const Node& node : TRY(named_entries(root["dimensions"])))
    mart.dimensions.push_back(TRY(dimension_of(mart, node)));
  for (const Node& node : TRY(named_entries(root["segments"]))) mart.segments.push_back(TRY(segment_of(mart, node)));
  for (const Node& node : TRY(named_entries(root["ambiguous"])))
    mart.ambiguous.push_back(TRY(ambiguity_of(mart, node)));
  for (const Node& node : items(root["verified"])) mart.verified.push_back(TRY(verified_of(node, mart.dialect)));
  return {};
}

}  // namespace martlet::mart
