// Reads dbt's semantic manifest: entities become keys and joins, measures and metrics become metrics, and a
// non-additive dimension makes its column a stock.
#include <algorithm>

#include "base/text.h"
#include "profile/imports.h"
#include "sql/printer.h"

namespace martlet::profile {
namespace {

constexpr int deepest_metric = 50;

struct Model {
  const Json* json = nullptr;
  std::size_t table = 0;
};

const Json* named(const Json& list, std::string_view name) {
  const auto found = std::ranges::find_if(list.items(), [&](const Json& item) { return item["name"].text() == name; });
  return found == list.items().end() ? nullptr : &*found;
}

const std::string& expression_of(const Json& element) {
  return element[element["expr"].is_null() ? "name" : "expr"].text();
}

bool identifies(const Json& entity) { return entity["type"].text() == "primary" || entity["type"].text() == "unique"; }

bool is_known_by(const Model& model, std::string_view entity) {
  const Json* found = named((*model.json)["entities"], entity);
  return (*model.json)["primary_entity"].text() == entity || (found != nullptr && identifies(*found));
}

std::vector<std::string> with_filters(std::vector<std::string> filters, const Json& owner) {
  for (const Json& filter : owner["filter"]["where_filters"].items())
    filters.push_back(filter["where_sql_template"].text());
  return filters;
}

Result<std::string> aggregate_sql(const Json& measure) {
  const std::string& kind = measure["agg"].text();
  const std::string& value = expression_of(measure);
  const Json& parameters = measure["agg_params"];
  if ((kind == "sum" || kind == "count") && value == "1") return "count(*)";
  if (kind == "sum" || kind == "count" || kind == "min" || kind == "max") return cat(kind, '(', value, ')');
  if (kind == "average") return cat("avg(", value, ')');
  if (kind == "count_distinct") return cat("count(DISTINCT ", value, ')');
  if (kind == "sum_boolean") return cat("sum(CASE WHEN ", value, " THEN 1 ELSE 0 END)");
  if (kind != "median" && kind != "percentile")
    return bad_input(cat("the aggregation ", in_quotes(kind), " is unknown"));
  return cat(parameters["use_discrete_percentile"].is_true() ? "percentile_disc(" : "percentile_cont(",
             kind == "median" ? "0.5" : parameters["percentile"].text(), ") WITHIN GROUP (ORDER BY ", value, ')');
}

class SemanticsReader {
 public:
  SemanticsReader(Draft& draft, const Json& manifest) : draft_(&draft), manifest_(&manifest) {}

  void read() {
    for (const Json& model : (*manifest_)["semantic_models"].items()) {
      const Json& relation = model["node_relation"];
      if (const auto table = find_imported(*draft_, relation["schema_name"].text(), relation["alias"].text())) {
        models_.push_back({&model, *table});
      } else {
        leave_out("semantic model", model, "its table is not in the source");
      }
    }
    for (const Model& model : models_) {
      read_entities(model);
      read_dimensions(model);
    }
    for (const Json& metric : (*manifest_)["metrics"].items()) {
      attempt("metric", metric, [&] { return define(metric, metric["name"].text(), {}, 0); });
    }
    for (const Model& model : models_) {
      for (const Json& measure : (*model.json)["measures"].items()) {
        if (!is_offered(measure)) attempt("measure", measure, [&] { return define_measure(model, measure); });
      }
    }
    for (const Json& query : (*manifest_)["saved_queries"].items())
      leave_out("saved query", query, "it stays with dbt");
  }

 private:
  void leave_out(std::string_view kind, const Json& element, std::string_view reason) {
    draft_->left_out.push_back(cat("the ", kind, ' ', element["name"].text(), ": ", reason));
  }

  // The parts of a metric that fails go with it.
  void attempt(std::string_view kind, const Json& element, const std::function<Status()>& define) {
    const std::size_t before = draft_->metrics.size();
    if (const Status defined = define(); !defined) {
      draft_->metrics.resize(before);
      leave_out(kind, element, defined.error().message);
    }
  }

  [[nodiscard]] DraftTable& table_of(const Model& model) const { return draft_->tables[model.table]; }
  [[nodiscard]] std::optional<std::size_t> column_of(const Model& model, const Json& element) const {
    return plain_column(table_of(model), expression_of(element), draft_->dialect);
  }

  void read_entities(const Model& model) {
    for (const Json& entity : (*model.json)["entities"].items()) {
      const auto column = column_of(model, entity);
      if (!column) {
        leave_out("entity", entity, "it is an expression, and keys and joins take columns");
        continue;
      }
      if (entity["type"].text() == "primary") table_of(model).key = {{*column}, {}};
      for (const Model& parent : models_) {
        const Json* target = named((*parent.json)["entities"], entity["name"].text());
        const auto to = target != nullptr && identifies(*target) ? column_of(parent, *target) : std::nullopt;
        const bool leads_up = entity["type"].text() == "foreign" ||
                              (to && entity["type"].text() == "unique" && (*target)["type"].text() == "primary");
        if (!to || !leads_up) continue;
        const bool first = std::ranges::none_of(draft_->joins, [&](const DraftJoin& join) {
          return join.usual && join.from == model.table && join.to == parent.table;
        });
        draft_->add_join({.from = model.table,
                          .from_columns = {*column},
                          .to = parent.table,
                          .to_columns = {*to},
                          .usual = first && parent.table != model.table});
      }
    }
  }

  // A time dimension may cut its column to the day, which periods do anyway.
  [[nodiscard]] Result<std::string> time_column(const Model& model, const std::string& name) const {
    const Json* dimension = named((*model.json)["dimensions"], name);
    if (dimension == nullptr) return bad_input(cat("its time dimension ", name, " is not defined"));
    const std::string compact = replace_all(lower(expression_of(*dimension)), " ", "");
    for (const DraftColumn& column : table_of(model).columns) {
      const std::string bare = lower(column.name);
      const std::array spellings{bare,
                                 cat('"', bare, '"'),
                                 cat("cast(", bare, "asdate)"),
                                 cat(bare, "::date"),
                                 cat("date(", bare, ')'),
                                 cat("date_trunc('day',", bare, ')')};
      if (std::ranges::contains(spellings, compact)) return column.name;
    }
    return bad_input(cat("its time dimension ", name, " is an expression, and periods follow a column"));
  }

  void read_dimensions(const Model& model) {
    DraftTable& table = table_of(model);
    if (table.description.empty()) table.description = (*model.json)["description"].text();
    if (const auto time = time_column(model, (*model.json)["defaults"]["agg_time_dimension"].text()))
      table.time = {*time, {}};
    for (const Json& dimension : (*model.json)["dimensions"].items()) {
      const std::string& name = dimension["name"].text();
      if (const auto index = column_of(model, dimension)) {
        DraftColumn& column = table.columns[*index];
        if (column.description.empty()) column.description = dimension["description"].text();
        add_synonym(column, name);
      } else if (dimension["type"].text() != "time" || !time_column(model, name)) {
        const bool taken = std::ranges::contains(draft_->dimensions, name, &DraftDefinition::name);
        draft_->dimensions.push_back({{taken ? cat(table.name, '_', name) : name, dimension["description"].text()},
                                      table.name,
                                      expression_of(dimension)});
      }
    }
  }

  // The SQL for what is between {{ and }}: Dimension('order__status'), TimeDimension(…, 'day') or Entity('order').
  [[nodiscard]] Result<std::string> template_sql(const Model& own, std::string_view call) const {
    const std::vector<std::string> pieces = split(replace_all(call, "\"", "'"), '\'');
    const std::string_view function = trim(pieces.at(0));
    const auto unsupported = [&] { return bad_input(cat("its filter uses {{", call, "}}")); };
    const bool by_day = pieces.size() == 3 || (pieces.size() == 5 && iequals(pieces[3], "day"));
    if (!by_day || (function != "Dimension(" && function != "TimeDimension(" && function != "Entity("))
      return unsupported();
    const std::vector<std::string> path = split(replace_all(pieces[1], "__", "."), '.');
    for (const Model& model : models_) {
      const bool is_own = model.json == own.json;
      if (path.size() == 1 ? !is_own : !is_known_by(model, path[path.size() - 2])) continue;
      const Json* element = named((*model.json)[function == "Entity(" ? "entities" : "dimensions"], path.back());
      if (element == nullptr) continue;
      if (!is_own && !is_usual_way(own, model, path)) return unsupported();
      const std::string sql =
          TRY(embedded(expression_of(*element), is_own ? "" : table_of(model).name, draft_->dialect));
      const auto column = column_of(model, *element);
      const bool cut =
          (*element)["type"].text() == "time" && (!column || table_of(model).columns[*column].type != Type::date);
      return cut ? cat("date(", sql, ')') : sql;
    }
    return unsupported();
  }

  // A mart's SQL reaches another table by the default way alone, which a second entity for that table is not.
  [[nodiscard]] bool is_usual_way(const Model& own, const Model& other, const std::vector<std::string>& path) const {
    const Json* entity = named((*own.json)["entities"], path.front());
    const auto column = entity == nullptr ? std::nullopt : column_of(own, *entity);
    return column && std::ranges::any_of(draft_->joins, [&](const DraftJoin& join) {
             return join.usual && join.from == own.table && join.from_columns == Columns{*column} &&
                    (path.size() > 2 || join.to == other.table);
           });
  }

  [[nodiscard]] Result<std::string> where_of(const Model& model, const std::vector<std::string>& filters) const {
    std::vector<std::string> conditions;
    for (std::string text : filters) {
      for (std::size_t open = text.find("{{"); open != std::string::npos; open = text.find("{{", open)) {
        const std::size_t close = text.find("}}", open);
        if (close == std::string::npos) return bad_input("a {{ in its filter is not closed");
        const std::string sql = TRY(template_sql(model, text.substr(open + 2, close - open - 2)));
        text.replace(open, close + 2 - open, sql);
        open += sql.size();
      }
      conditions.push_back(filters.size() > 1 ? cat('(', trim(text), ')') : std::string(trim(text)));
    }
    return join(conditions, " AND ");
  }

  // A stock belongs to a column here and to a measure in dbt, so all the measures of that column must agree.
  Status take_stock(const Model& model, const Json& measure, const std::string& time) {
    const Json& level = measure["non_additive_dimension"];
    if (level.is_null()) return {};
    const auto column = column_of(model, measure);
    if (!column || measure["agg"].text() != "sum") return bad_input("it is non-additive, and not the sum of a column");
    if (!level["window_groupings"].items().empty()) {
      return bad_input("it reads each group on its own last date, and a stock is read on one date for all");
    }
    if (TRY(time_column(model, level["name"].text())) != time)
      return bad_input("it is non-additive over another date than its own");
    for (const Json& other : (*model.json)["measures"].items()) {
      if (column_of(model, other) == column && other["agg"].text() == "sum" &&
          other["non_additive_dimension"] != level) {
        return bad_input(cat("the measure ", other["name"].text(), " sums the same column in another way"));
      }
    }
    table_of(model).columns[*column].stock = level["window_choice"].text() == "min" ? "start" : "end";
    return {};
  }

  Status add_aggregation(const Model& model, const Json& measure, Described described,
                         const std::vector<std::string>& filters) {
    const DraftTable& table = table_of(model);
    const Json& own_time = measure["agg_time_dimension"];
    const std::string time = TRY(
        time_column(model, (own_time.is_null() ? (*model.json)["defaults"]["agg_time_dimension"] : own_time).text()));
    if (described.description.empty()) described.description = measure["description"].text();
    DraftDefinition metric{std::move(described), table.name, TRY(aggregate_sql(measure)), TRY(where_of(model, filters)),
                           table.time && table.time->value == time ? "" : time};
    TRY(take_stock(model, measure, time));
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
    for (const Model& model : models_) {
      if (const Json* measure = named((*model.json)["measures"], input["name"].text())) {
        return add_aggregation(model, *measure, std::move(described), with_filters(filters, input));
      }
      // Later versions of dbt have no measures, and say the same things in the metric.
      if (Json measure = parameters["metric_aggregation_params"]; measure["semantic_model"] == (*model.json)["name"]) {
        measure.set("name", metric["name"]).set("expr", parameters["expr"]);
        return add_aggregation(model, measure, std::move(described), filters);
      }
    }
    return bad_input("its measure is not in the source");
  }

  // The name of a metric that gives an input of a ratio or derived metric; a filtered input needs one of its own.
  Result<std::string> operand(const Json& input, const std::string& owner, std::vector<std::string> filters,
                              int depth) {
    if (!input["offset_window"].is_null() || !input["offset_to_grain"].is_null()) {
      return bad_input("it compares periods, which a question asks for and a metric does not hold");
    }
    const Json* metric = named((*manifest_)["metrics"], input["name"].text());
    if (metric == nullptr) return bad_input(cat("its input ", input["name"].text(), " is not defined"));
    filters = with_filters(std::move(filters), input);
    std::string name = input["name"].text();
    if (!filters.empty()) {
      name = free_metric_name(*draft_, cat(owner, '_', input[input["alias"].is_null() ? "name" : "alias"].text()));
      TRY(define(*metric, name, filters, depth + 1));
    }
    return sql::identifier(name, draft_->dialect);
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
    const std::string& type = metric["type"].text();
    if (type == "simple") return define_simple(metric, std::move(described), filters);
    if (type != "ratio" && type != "derived") return bad_input(cat("a mart has no ", type, " metrics"));
    std::string formula = TRY(formula_of(metric, name, filters, depth));
    draft_->metrics.push_back({std::move(described), "", std::move(formula)});
    return {};
  }

  Draft* draft_;
  const Json* manifest_;
  std::vector<Model> models_;
};

}  // namespace

void import_dbt_semantics(Draft& draft, const Json& manifest) { SemanticsReader(draft, manifest).read(); }

}  // namespace martlet::profile
