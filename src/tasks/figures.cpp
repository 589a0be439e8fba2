#include "tasks/figures.h"

#include <algorithm>

#include "base/text.h"
#include "metrics/compiler.h"
#include "query/calendar.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::tasks {
namespace {

using query::Function;
using query::Measure;

const sql::Call* call_of(const mart::Metric& metric) {
  const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition);
  return aggregation == nullptr ? nullptr : aggregation->sql.root().as<sql::Call>();
}

// Whether the figures of parts add up to that of the whole, so that shares and changes mean something.
bool is_additive(const mart::Metric& metric, const mart::Mart& mart) {
  if (const auto* formula = std::get_if<mart::Formula>(&metric.definition)) {
    return formula->tree.text.find_first_of("*/(") == std::string_view::npos &&
           std::ranges::all_of(formula->operands,
                               [&](const auto& operand) { return is_additive(mart.metrics[operand.second], mart); });
  }
  const sql::Call* call = call_of(metric);
  const auto is_stock = [&](const auto& reference) { return mart.column(reference.column).stock != mart::Stock::none; };
  return call != nullptr && !call->distinct && (call->function == "sum" || call->function == "count") &&
         std::ranges::none_of(std::get<mart::Aggregation>(metric.definition).sql.references, is_stock);
}

std::optional<mart::ColumnId> time_of(const mart::Metric& metric, const mart::Mart& mart) {
  if (const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition)) return aggregation->time;
  const auto& operands = std::get<mart::Formula>(metric.definition).operands;
  return operands.empty() ? std::nullopt : time_of(mart.metrics[operands.front().second], mart);
}

class FigureLister {
 public:
  FigureLister(Survey& survey, const policy::Policy& open, const Nouns& nouns)
      : survey_(survey), open_(open), mart_(open.mart()), nouns_(nouns) {}

  void add_metric(mart::MetricId id) {
    const mart::Metric& metric = mart_.metrics[id];
    const bind::Access access = survey_.session->policy().metric_access(id);
    if (access == bind::Access::hidden) return;
    NamedMeasure figure{.measure = {Measure::Named{id}},
                        .names = nouns_.of(metric),
                        .tables = query::tables_of(id, mart_),
                        .visible = access == bind::Access::visible,
                        .additive = is_additive(metric, mart_)};
    // "The active customers" would ask for a list.
    const sql::Call* call = call_of(metric);
    for (std::string& name : figure.names) {
      if (call != nullptr && call->function == "count" && is_plural(name)) name.insert(0, "number of ");
      taken_.push_back(name);
    }
    add(survey_.metrics, std::move(figure), time_of(metric, mart_));
  }

  void add_aggregates(Entity& entity) {
    if (entity.nouns.empty()) return;
    const auto compiled =
        metrics::compile({.measures = {count_of(entity.table)}}, open_, query::today_without_caller(mart_));
    entity.filtered = !compiled || compiled->sql.contains("\nWHERE ");
    NamedMeasure count{.measure = count_of(entity.table), .visible = entity.visible, .additive = true};
    for (const std::string& noun : entity.nouns) count.names.push_back("number of " + plural(noun));
    add_aggregate(std::move(count), entity);
    for (const Attribute* amount : entity.attributes) {
      if (amount->kind != Attribute::Kind::amount || amount->in_filter) continue;
      for (const Function function : {Function::sum, Function::average, Function::minimum, Function::maximum}) {
        if (function != Function::sum || amount->additive) add_aggregate(aggregate(function, *amount), entity);
      }
    }
  }

 private:
  [[nodiscard]] bool is_in_a_metric(const Attribute& amount) const {
    return std::ranges::any_of(mart_.metrics, [&](const mart::Metric& metric) {
      const auto* aggregation = std::get_if<mart::Aggregation>(&metric.definition);
      const auto is_it = [&](const auto& reference) { return query::Field{reference.column} == amount.field; };
      return aggregation != nullptr && std::ranges::any_of(aggregation->sql.references, is_it);
    });
  }

  [[nodiscard]] NamedMeasure aggregate(Function function, const Attribute& amount) const {
    NamedMeasure figure{
        .measure = {Measure::Aggregate{function, amount.table, amount.field}},
        .visible = amount.visible(),
        .additive = function == Function::sum,
        .minor = function == Function::minimum || function == Function::maximum || is_in_a_metric(amount),
        .amount = &amount};
    for (const std::string& name : amount.full_names) {
      const bool doubled = function == Function::sum && name.contains("total");
      figure.names.push_back(cat(doubled ? "sum of" : query::name_of(function), ' ', name));
    }
    return figure;
  }

  // Words that the mart has given to a metric mean that metric.
  void add_aggregate(NamedMeasure figure, const Entity& entity) {
    std::erase_if(figure.names, [&](const std::string& name) {
      // "Number of order lines" opens with "number of orders", near enough.
      const auto opens_it = [&](const std::string& taken) {
        return name == taken ||
               (taken.starts_with("number of ") && name.starts_with(taken.substr(0, taken.size() - 1) + ' '));
      };
      return nouns_.bearers(name) > 0 || std::ranges::any_of(taken_, opens_it) ||
             (figure.amount != nullptr && std::ranges::contains(taken_, name.substr(name.find(' ') + 1)));
    });
    figure.tables = {entity.table};
    if (!figure.names.empty()) add(survey_.aggregates, std::move(figure), mart_.tables[entity.table].time);
  }

  // The compiler says what a figure cannot do without.
  void add(std::vector<NamedMeasure>& figures, NamedMeasure figure, std::optional<mart::ColumnId> time) {
    const Attribute* clock = time ? survey_.attribute(*time) : nullptr;
    if (clock != nullptr && clock->kind == Attribute::Kind::date) figure.clock = clock;
    const auto compiled = metrics::compile({.measures = {figure.measure}}, open_, query::today_without_caller(mart_));
    for (const metrics::Obstacle& obstacle : compiled.error_or(std::vector<metrics::Obstacle>())) {
      if (obstacle.kind == metrics::Obstacle::Kind::missing_period) {
        figure.needs_period = true;
        continue;
      }
      if (obstacle.kind == metrics::Obstacle::Kind::missing_unit) figure.unit = survey_.attribute(*obstacle.column);
      if (obstacle.kind != metrics::Obstacle::Kind::missing_unit || figure.unit == nullptr) return;
    }
    figure.scaled = is_scaled(figure);
    if (!figure.tables.empty()) figures.push_back(std::move(figure));
  }

  [[nodiscard]] bool is_scaled(const NamedMeasure& figure) const {
    query::BoundQuestion query{.measures = {figure.measure}};
    if (figure.needs_period) query.period = {Date(), Date().plus_months(1)};
    if (figure.unit != nullptr) query.groups = {{figure.unit->field}};
    const auto compiled = metrics::compile(query, open_, query::today_without_caller(mart_));
    return !compiled || compiled->columns.back().minor_units > 0 ||
           compiled->columns.back().format == mart::Format::percent;
  }

  Survey& survey_;
  const policy::Policy& open_;
  const mart::Mart& mart_;
  const Nouns& nouns_;
  Words taken_;  // by metrics
};

}  // namespace

Measure count_of(mart::TableId table) { return {Measure::Aggregate{Function::count, table}}; }

query::MeasurePointer shared(Measure measure) { return std::make_shared<const Measure>(std::move(measure)); }

void add_figures(Survey& survey, const policy::Policy& open, const Nouns& nouns) {
  FigureLister lister(survey, open, nouns);
  for (mart::MetricId id = 0; id < open.mart().metrics.size(); ++id) lister.add_metric(id);
  for (Entity& entity : survey.entities) lister.add_aggregates(entity);
}

}  // namespace martlet::tasks
