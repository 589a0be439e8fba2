#include "profile/imports/dbt_models.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "profile/imports/dbt_metric_keys.h"
#include "profile/imports/imports.h"

namespace martlet::profile {
namespace {

bool identifies(const Json& entity) { return entity["type"].text() == "primary" || entity["type"].text() == "unique"; }

bool is_known_by(const DbtModels::Model& model, std::string_view entity) {
  const Json* found = dbt_named((*model.json)["entities"], entity);
  return (*model.json)["primary_entity"].text() == entity || (found != nullptr && identifies(*found));
}

}  // namespace

const Json* dbt_named(const Json& list, std::string_view name) {
  const auto found = std::ranges::find_if(list.items(), [&](const Json& item) { return item["name"].text() == name; });
  return found == list.items().end() ? nullptr : &*found;
}

DbtModels::DbtModels(Draft& draft, const Json& manifest) : draft_(&draft) {
  for (const Json& model : manifest["semantic_models"].items()) {
    const Json& relation = model["node_relation"];
    if (const auto table = find_imported(*draft_, relation["schema_name"].text(), relation["alias"].text())) {
      models_.push_back({&model, *table, model["measures"].items()});
      for (const Json& metric : manifest["metrics"].items()) {
        if (Json measure = measure_within(metric); measure["semantic_model"] == model["name"])
          models_.back().measures.push_back(std::move(measure));
      }
    } else {
      leave_out("semantic model", model, "its table is not in the source");
    }
  }
  for (const Model& model : models_) {
    read_entities(model);
    read_dimensions(model);
  }
}

void DbtModels::leave_out(std::string_view kind, const Json& element, std::string_view reason) {
  draft_->left_out.push_back(cat("the ", kind, ' ', element["name"].text(), ": ", reason));
}

DraftTable& DbtModels::table_of(const Model& model) const { return draft_->tables[model.table]; }
std::optional<std::size_t> DbtModels::column_of(const Model& model, const Json& element) const {
  return plain_column(table_of(model), dbt_expression(element), draft_->dialect);
}

void DbtModels::read_entities(const Model& model) {
  for (const Json& entity : (*model.json)["entities"].items()) {
    const auto column = column_of(model, entity);
    if (!column) {
      leave_out("entity", entity, "it is an expression, and keys and joins take columns");
      continue;
    }
    if (entity["type"].text() == "primary") table_of(model).key = {{*column}, {}};
    for (const Model& parent : models_) {
      const Json* target = dbt_named((*parent.json)["entities"], entity["name"].text());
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
Result<std::string> DbtModels::time_column(const Model& model, const std::string& name) const {
  const Json* dimension = dbt_named((*model.json)["dimensions"], name);
  if (dimension == nullptr) return bad_input(cat("its time dimension ", name, " is not defined"));
  const std::string compact = replace_all(lower(dbt_expression(*dimension)), " ", "");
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

void DbtModels::read_dimensions(const Model& model) {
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
                                    dbt_expression(dimension)});
    }
  }
}

// The SQL for what is between {{ and }}: Dimension('order__status'), TimeDimension(…, 'day') or Entity('order').
Result<std::string> DbtModels::template_sql(const Model& own, std::string_view call) const {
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
    const Json* element = dbt_named((*model.json)[function == "Entity(" ? "entities" : "dimensions"], path.back());
    if (element == nullptr) continue;
    if (!is_own && !is_usual_way(own, model, path)) return unsupported();
    const std::string sql =
        TRY(embedded(dbt_expression(*element), is_own ? "" : table_of(model).name, draft_->dialect));
    const auto column = column_of(model, *element);
    const bool cut =
        (*element)["type"].text() == "time" && (!column || table_of(model).columns[*column].type != Type::date);
    return cut ? cat("date(", sql, ')') : sql;
  }
  return unsupported();
}

// A mart's SQL reaches another table by the default way alone, which a second entity for that table is not.
bool DbtModels::is_usual_way(const Model& own, const Model& other, const std::vector<std::string>& path) const {
  const Json* entity = dbt_named((*own.json)["entities"], path.front());
  const auto column = entity == nullptr ? std::nullopt : column_of(own, *entity);
  return column && std::ranges::any_of(draft_->joins, [&](const DraftJoin& join) {
           return join.usual && join.from == own.table && join.from_columns == Columns{*column} &&
                  (path.size() > 2 || join.to == other.table);
         });
}

Result<std::string> DbtModels::where_of(const Model& model, const std::vector<std::string>& filters) const {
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

// The column of one of the model's entities or dimensions.
Result<std::string> DbtModels::column_named(const Model& model, const std::string& name) const {
  const Json* element = dbt_named((*model.json)["entities"], name);
  if (element == nullptr) element = dbt_named((*model.json)["dimensions"], name);
  const auto column = element == nullptr ? std::nullopt : column_of(model, *element);
  if (!column) return bad_input(cat(name, " is not a column of ", table_of(model).name));
  return table_of(model).columns[*column].name;
}

// A column that both have under one name, or else the table that both lead to.
Result<std::string> DbtModels::shared_entity(const Model& base, const Model& later, const std::string& entity) const {
  std::string column = TRY(column_named(base, entity));
  if (iequals(column, TRY(column_named(later, entity)))) return column;
  for (const Model& model : models_) {
    const Json* own = dbt_named((*model.json)["entities"], entity);
    const auto leads_there = [&](const Model& from) { return &from == &model || is_usual_way(from, model, {entity}); };
    if (own != nullptr && (*own)["type"].text() == "primary" && leads_there(base) && leads_there(later))
      return table_of(model).name;
  }
  return bad_input(cat("its entity ", entity, " has no table, and is a column of another name on each side"));
}

}  // namespace martlet::profile
