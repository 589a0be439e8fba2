// Reads the measures and metrics of dbt's semantic manifest, in the spec of 1.12 or the one before it. A
// non-additive dimension makes a metric or its column a stock.
#include <algorithm>

#include "base/text.h"
#include "profile/imports/dbt_metric_keys.h"
#include "profile/imports/dbt_models.h"
#include "profile/imports/imports.h"
#include "profile/output/render.h"
#include "sql/printer.h"
#include "sql/walk.h"

namespace martlet::profile {
namespace {

constexpr int deepest_metric = 50;

std::vector<std::string> with_filters(std::vector<std::string> filters, const Json& owner) {
  for (const Json& filter : owner["filter"]["where_filters"].items())
    filters.push_back(filter["where_sql_template"].text());
  return filters;
}

class SemanticsReader {
  using Model = DbtModels::Model;

 public:
  SemanticsReader(Draft& draft, const Json& manifest)
      : draft_(&draft), manifest_(&manifest), models_(draft, manifest) {}

  void read() {
    for (const Json& metric : (*manifest_)["metrics"].items()) {
      attempt("metric", metric, [&] { return define(metric, metric["name"].text(), {}, 0); });
    }
    for (const Model& model : models_.all()) {
      for (const Json& measure : (*model.json)["measures"].items()) {
        if (!is_offered(measure)) attempt("measure", measure, [&] { return define_measure(model, measure); });
      }
    }
    for (const Json& query : (*manifest_)["saved_queries"].items())
      models_.leave_out("saved query", query, "it stays with dbt");
  }

 private:
  // The parts of a metric that fails go with it.
  void attempt(std::string_view kind, const Json& element, const std::function<Status()>& define) {
    const std::size_t before = draft_->metrics.size();
    if (const Status defined = define(); !defined) {
      draft_->metrics.resize(before);
      models_.leave_out(kind, element, defined.error().message);
    }
  }

  // The keys that make a metric a level. Where all the sums of a column agree, the column is one, and so is whatever
  // else a question asks of it.
  Result<std::vector<MetricKey>> take_stock(const Model& model, const Json& measure, const std::string& time) {
    std::vector<MetricKey> keys;
    const Json& level = measure["non_additive_dimension"];
    if (level.is_null()) return keys;
    if (TRY(models_.time_column(model, level["name"].text())) != time)
      return bad_input("it is non-additive over another date than its own");
    const std::string stock = level["window_choice"].text() == "min" ? "start" : "end";
    std::vector<std::string> groupings;
    for (const Json& entity : level["window_groupings"].items())
      groupings.push_back(TRY(models_.column_named(model, entity.text())));

    const auto column = measure["agg"].text() == "sum" ? models_.column_of(model, measure) : std::nullopt;
    DraftTable& table = models_.table_of(model);
    const auto agrees = [&](const Json& other) {
      return other["non_additive_dimension"] == level || !mentions(dbt_expression(other), table.columns[*column].name);
    };
    if (column && table.time && table.time->value == time && std::ranges::all_of(model.measures, agrees)) {
      table.columns[*column].stock = stock;
      if (!groupings.empty()) table.columns[*column].window_groupings = groupings;
      // With no period, a column's opening level is its latest, and dbt's is its first.
      if (stock == "end") return keys;
    }
    keys.emplace_back("stock", stock);
    for (std::string& name : groupings) name = yaml_scalar(name);
    if (!groupings.empty()) keys.emplace_back("window_groupings", cat('[', join(groupings, ", "), ']'));
    return keys;
  }

  [[nodiscard]] bool mentions(std::string_view expression, std::string_view column) const {
    const auto tree = parse_imported(expression, draft_->dialect);
    bool found = false;
    if (!tree) return true;
    sql::walk(*tree->expression, [&](const sql::Expr& expr) {
      const auto* reference = expr.as<sql::ColumnRef>();
      found = found || (reference != nullptr && iequals(reference->parts.back().text, column));
      return true;
    });
    return found;
  }

  Status add_aggregation(const Model& model, const Json& measure, Described described,
                         const std::vector<std::string>& filters) {
    const DraftTable& table = models_.table_of(model);
    const Json& own_time = measure["agg_time_dimension"];
    const std::string time = TRY(models_.time_column(
        model, (own_time.is_null() ? (*model.json)["defaults"]["agg_time_dimension"] : own_time).text()));
    if (described.description.empty()) described.description = measure["description"].text();
    DraftDefinition metric{std::move(described), table.name, TRY(aggregate_sql(measure)),
                           TRY(models_.where_of(model, filters)), table.time && table.time->value == time ? "" : time};
    metric.keys = TRY(take_stock(model, measure, time));
    draft_->metrics.push_back(std::move(metric));
    return {};
  }

  Status define_measure(const Model& model, const Json& measure) {
    return add_aggregation(model, measure, {free_metric_name(*draft_, measure["name"].text())}, {});
  }

  // Whether a metric gives the measure as it is, or has its name.
  [[nodiscard]] bool is_offered(const Json& measure) const {
    return std::ranges::any_of((*manifest_)["metrics"].items(), [&](const Json& metric) {
      const Json& input = metric["type_params"]["measure"];
      return metric["name"] == measure["name"] ||
             (metric["type"].text() == "simple" && input["name"] == measure["name"] &&
              with_filters(with_filters({}, metric), input).empty());
    });
  }

  Status define_simple(const Json& metric, Described described, const std::vector<std::string>& filters) {
    const Json& parameters = metric["type_params"];
    const Json& input = parameters["measure"];
    for (const Json* filler : {&input["fill_nulls_with"], &parameters["fill_nulls_with"]}) {
      if (filler->number().value_or(0) != 0) return bad_input("it fills nulls with a number other than 0");
    }
    const auto [model, measure] =
        TRY(measure_named((input.is_null() ? metric : input)["name"].text(), input.is_null()));
    return add_aggregation(*model, *measure, std::move(described), with_filters(filters, input));
  }

  [[nodiscard]] Result<std::pair<const Model*, const Json*>> measure_named(const std::string& name,
                                                                           bool in_metric) const {
    for (const Model& model : models_.all()) {
      for (const Json& measure : model.measures) {
        if (measure["name"].text() == name && measure.has("semantic_model") == in_metric)
          return std::pair(&model, &measure);
      }
    }
    return bad_input("its measure is not in the source");
  }

  [[nodiscard]] Result<const Json*> metric_named(const Json& input) const {
    const Json* metric = dbt_named((*manifest_)["metrics"], input["name"].text());
    if (metric == nullptr) return bad_input(cat("its input ", input["name"].text(), " is not defined"));
    return metric;
  }

  void hide_last_metric() { draft_->metrics.back().keys.emplace_back("hidden", "true"); }

  // The name of a metric that gives an input of another. A filtered or an offset input needs one of its own.
  Result<std::string> input_metric(const Json& input, const std::string& owner, std::vector<std::string> filters,
                                   int depth) {
    const Json* metric = TRY(metric_named(input));
    filters = with_filters(std::move(filters), input);
    const std::string own_name = cat(owner, '_', input[input["alias"].is_null() ? "name" : "alias"].text());
    std::string name = input["name"].text();
    if (!filters.empty()) {
      name = free_metric_name(*draft_, own_name);
      TRY(define(*metric, name, filters, depth + 1));
    }
    const auto offset = offset_key(input);
    if (!offset) return name;
    draft_->metrics.push_back({{free_metric_name(*draft_, own_name)}, "", sql::identifier(name, draft_->dialect)});
    draft_->metrics.back().keys = {*offset};
    hide_last_metric();
    return draft_->metrics.back().name;
  }

  Result<std::string> operand(const Json& input, const std::string& owner, const std::vector<std::string>& filters,
                              int depth) {
    return sql::identifier(TRY(input_metric(input, owner, filters, depth)), draft_->dialect);
  }

  // One side of a conversion, "base" or "conversion": the name of a metric, and the model that it reads.
  Result<std::pair<std::string, const Model*>> conversion_side(const Json& parameters, const std::string& side,
                                                               const std::string& owner,
                                                               const std::vector<std::string>& filters, int depth) {
    if (const Json& input = parameters[side + "_measure"]; !input.is_null()) {
      const auto [model, measure] = TRY(measure_named(input["name"].text(), false));
      const std::string name = free_metric_name(*draft_, cat(owner, '_', side));
      TRY(add_aggregation(*model, *measure, {name}, with_filters(filters, input)));
      hide_last_metric();
      return std::pair(name, model);
    }
    const Json& input = parameters[side + "_metric"];
    const Json& measure = (*TRY(metric_named(input)))["type_params"]["measure"];
    const Model* model =
        TRY(measure_named((measure.is_null() ? input : measure)["name"].text(), measure.is_null())).first;
    return std::pair(TRY(input_metric(input, owner, filters, depth)), model);
  }

  // A metric's filters pick its base rows.
  Status define_conversion(const Json& parameters, Described described, const std::vector<std::string>& filters,
                           int depth) {
    const auto [base_name, base] = TRY(conversion_side(parameters, "base", described.name, filters, depth));
    const auto [later_name, later] = TRY(conversion_side(parameters, "conversion", described.name, {}, depth));
    std::string keys =
        cat("{metric: ", yaml_scalar(later_name),
            ", entity: ", yaml_scalar(TRY(models_.shared_entity(*base, *later, parameters["entity"].text()))));
    if (!parameters["window"].is_null()) keys += ", window: " + window_text(parameters["window"]);
    const bool counts = parameters["calculation"].text() == "conversions";
    if (counts) keys += ", calculation: conversions";
    std::vector<std::string> properties;
    for (const Json& property : parameters["constant_properties"].items()) {
      const std::string of_base = TRY(models_.column_named(*base, property["base_property"].text()));
      const std::string of_later = TRY(models_.column_named(*later, property["conversion_property"].text()));
      properties.push_back(
          cat("{base_property: ", yaml_scalar(of_base), ", conversion_property: ", yaml_scalar(of_later), '}'));
    }
    if (!properties.empty()) keys += cat(", constant_properties: [", join(properties, ", "), ']');
    draft_->metrics.push_back({std::move(described), "", sql::identifier(base_name, draft_->dialect)});
    draft_->metrics.back().keys = {{"conversion", keys + '}'}};
    return {};
  }

  Status define_cumulative(const Json& metric, Described described, const std::vector<std::string>& filters,
                           int depth) {
    const Json& parameters = metric["type_params"];
    if (parameters["measure"].is_null()) {
      std::string input = TRY(operand(parameters["cumulative_type_params"]["metric"], described.name, filters, depth));
      draft_->metrics.push_back({std::move(described), "", std::move(input)});
    } else {
      TRY(define_simple(metric, std::move(described), filters));
    }
    draft_->metrics.back().keys.push_back(cumulative_key(parameters));
    return {};
  }

  Result<std::string> formula_of(const Json& metric, const std::string& name, const std::vector<std::string>& filters,
                                 int depth) {
    const Json& parameters = metric["type_params"];
    if (metric["type"].text() == "ratio") {
      const std::string numerator = TRY(operand(parameters["numerator"], name, filters, depth));
      return cat(numerator, " / ", TRY(operand(parameters["denominator"], name, filters, depth)));
    }
    std::vector<std::pair<std::string, std::string>> operands;
    for (const Json& input : parameters["metrics"].items()) {
      operands.emplace_back(input[input["alias"].is_null() ? "name" : "alias"].text(),
                            TRY(operand(input, name, filters, depth)));
    }
    const sql::Tree tree = TRY(parse_imported(parameters["expr"].text(), draft_->dialect));
    return rewritten(tree, *tree.expression, [&](const sql::Expr& expr) -> std::optional<std::string> {
      const auto* reference = expr.as<sql::ColumnRef>();
      for (const auto& [written, meant] : operands) {
        if (reference != nullptr && iequals(reference->parts.back().text, written)) return meant;
      }
      return std::nullopt;
    });
  }

  Status define(const Json& metric, const std::string& name, std::vector<std::string> filters, int depth) {
    if (depth > deepest_metric) return bad_input("it is defined by way of itself");
    Described described{name};
    if (depth == 0) {
      described.description = metric["description"].text();
      add_synonym(described, lower(metric["label"].text()));
    }
    filters = with_filters(std::move(filters), metric);
    TRY(define_by_type(metric, std::move(described), filters, depth));
    if (metric["type_params"]["is_private"].is_true()) hide_last_metric();
    return {};
  }

  Status define_by_type(const Json& metric, Described described, const std::vector<std::string>& filters, int depth) {
    const std::string& type = metric["type"].text();
    if (type == "simple") return define_simple(metric, std::move(described), filters);
    if (type == "cumulative") return define_cumulative(metric, std::move(described), filters, depth);
    if (type == "conversion")
      return define_conversion(metric["type_params"]["conversion_type_params"], std::move(described), filters, depth);
    if (type != "ratio" && type != "derived") return bad_input(cat("a mart has no ", type, " metrics"));
    std::string formula = TRY(formula_of(metric, described.name, filters, depth));
    draft_->metrics.push_back({std::move(described), "", std::move(formula)});
    return {};
  }

  Draft* draft_;
  const Json* manifest_;
  DbtModels models_;
};

}  // namespace

void import_dbt_semantics(Draft& draft, const Json& manifest) { SemanticsReader(draft, manifest).read(); }

}  // namespace martlet::profile
