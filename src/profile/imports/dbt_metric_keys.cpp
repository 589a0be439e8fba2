#include "profile/imports/dbt_metric_keys.h"

#include "base/text.h"
#include "profile/output/render.h"

namespace martlet::profile {

const std::string& dbt_expression(const Json& element) {
  return element[element["expr"].is_null() ? "name" : "expr"].text();
}

Json measure_within(const Json& metric) {
  const Json& parameters = metric["type_params"];
  Json measure = parameters["metric_aggregation_params"];
  if (measure.is_null() || !parameters["measure"].is_null()) return {};
  measure.set("name", metric["name"]);
  if (!parameters["expr"].is_null()) measure.set("expr", parameters["expr"]);
  return measure;
}

Result<std::string> aggregate_sql(const Json& measure) {
  const std::string& kind = measure["agg"].text();
  const std::string& value = dbt_expression(measure);
  const Json& parameters = measure["agg_params"];
  if ((kind == "sum" || kind == "count") && value == "1") return "count(*)";
  if (kind == "sum" || kind == "count" || kind == "min" || kind == "max") return cat(kind, '(', value, ')');
  if (kind == "average") return cat("avg(", value, ')');
  if (kind == "count_distinct") return cat("count(DISTINCT ", value, ')');
  if (kind == "sum_boolean") return cat("sum(CASE WHEN ", value, " THEN 1 ELSE 0 END)");
  if (kind != "median" && kind != "percentile")
    return bad_input(cat("the aggregation ", in_quotes(kind), " is unknown"));
  // dbt's manual writes the 95th percentile both as 0.95 and as 95.
  const double written = parameters["percentile"].number().value_or(0.5);
  return cat(parameters["use_discrete_percentile"].is_true() ? "percentile_disc(" : "percentile_cont(",
             written > 1 ? written / 100 : written, ") WITHIN GROUP (ORDER BY ", value, ')');
}

std::string window_text(const Json& window) {
  const std::string& count = window["count"].text();
  return yaml_scalar(cat(count, ' ', window["granularity"].text(), count == "1" ? "" : "s"));
}

std::optional<MetricKey> offset_key(const Json& input) {
  if (!input["offset_window"].is_null()) return MetricKey{"offset_window", window_text(input["offset_window"])};
  if (input["offset_to_grain"].is_null()) return std::nullopt;
  return MetricKey{"offset_to_grain", yaml_scalar(input["offset_to_grain"].text())};
}

MetricKey cumulative_key(const Json& parameters) {
  // Before dbt 1.9, these had no section of their own.
  const auto setting = [&](std::string_view name) -> const Json& {
    const Json& own = parameters["cumulative_type_params"][name];
    return own.is_null() ? parameters[name] : own;
  };
  std::string span;
  if (!setting("window").is_null()) span = cat("window: ", window_text(setting("window")), ", ");
  if (!setting("grain_to_date").is_null())
    span += cat("grain_to_date: ", yaml_scalar(setting("grain_to_date").text()), ", ");
  const std::string& period_agg = setting("period_agg").text();
  return {"cumulative", cat('{', span, "period_agg: ", period_agg.empty() ? "first" : yaml_scalar(period_agg), '}')};
}

}  // namespace martlet::profile
