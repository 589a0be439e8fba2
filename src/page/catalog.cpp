#include "page/catalog.h"

#include "base/text.h"
#include "page/in_words.h"

namespace martlet::page {
namespace {

using tools::Documentation;

Json described(const auto& thing) {
  return Json::object({{"name", thing.name}, {"description", thing.description}, {"synonyms", thing.synonyms}});
}

Json column_json(const Documentation::Column& column, const policy::Policy& policy) {
  const bind::Access access = policy.column_access(column.id);
  Json json = described(column);
  json.set("type", column.type).set("notes", column.notes);
  json.set("access", access == bind::Access::visible  ? "visible"
                     : access == bind::Access::masked ? "masked"
                                                      : "approve");
  json.set("values", column.values ? Json::of(std::vector<Row>{*column.values}).items().front() : Json());
  return json;
}

Json table_json(const Documentation::Table& table, const policy::Policy& policy) {
  Json json = described(table), columns = Json::array();
  for (const auto& column : table.columns) columns.push(column_json(column, policy));
  json.set("key", table.key).set("label", table.label).set("time", table.time).set("filter", table.filter);
  json.set("filter_in_words", sql_in_words(table.filter));
  json.set("scoped", !policy.scope(table.id).where.empty()).set("columns", std::move(columns));
  return json;
}

Json definitions_json(const Documentation& documentation, Documentation::Definition::Kind kind,
                      const policy::Policy& policy) {
  Json list = Json::array();
  for (const auto& one : documentation.definitions) {
    if (one.kind != kind) continue;
    const auto metric =
        kind == Documentation::Definition::Kind::metric ? policy.mart().find_metric(one.name) : std::nullopt;
    Json json =
        described(one).set("table", one.table).set("sql", one.sql).set("where", one.where).set("notes", one.notes);
    list.push(
        json.set("in_words", metric ? metric_in_words(*metric, policy) : sql_in_words(cat(one.table, ": ", one.sql))));
  }
  return list;
}

}  // namespace

Json mart_json(const mart::Mart& mart) {
  return Json::object({{"name", mart.name}, {"description", mart.description}, {"dialect", name_of(mart.dialect)}});
}

Result<Json> catalog_json(const Documentation& documentation, tools::Session& session) {
  using Kind = Documentation::Definition::Kind;
  const mart::Mart& mart = session.mart();
  Json json = mart_json(mart), tables = Json::array(), joins = Json::array();
  for (const auto& table : documentation.tables) tables.push(table_json(table, session.policy()));
  for (const auto& join : documentation.joins) {
    joins.push(Json::object({{"from", mart.tables[join.from].name},
                             {"to", mart.tables[join.to].name},
                             {"name", join.name},
                             {"on", join.on}}));
  }
  json.set("today", TRY(session.today()).text()).set("time_zone", session.time_zone().value_or("UTC"));
  json.set("tables", std::move(tables)).set("joins", std::move(joins));
  json.set("metrics", definitions_json(documentation, Kind::metric, session.policy()));
  json.set("dimensions", definitions_json(documentation, Kind::dimension, session.policy()));
  return json.set("segments", definitions_json(documentation, Kind::segment, session.policy()));
}

}  // namespace martlet::page
