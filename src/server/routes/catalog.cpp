// The caller, and the mart as that caller sees it.
#include "base/build_info.h"
#include "base/text.h"
#include "server/guidance/in_words.h"
#include "server/routes.h"
#include "tools/documentation/documentation.h"

namespace martlet::server::routes {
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

Json mart_json(const mart::Mart& mart) {
  return Json::object({{"name", mart.name}, {"description", mart.description}, {"dialect", name_of(mart.dialect)}});
}

Result<tools::DocumentationOptions> documentation_options(const Request& request) {
  tools::DocumentationOptions options{.as_json = !request.accepts("text/markdown")};
  for (const auto& [name, value] : request.parameters) {
    if (name == "question") options.question = value;
    if (name == "level") {
      if (!tools::level_named(value)) return bad_input("level takes " + list_of(tools::level_names, "or"));
      options.level = *tools::level_named(value);
    }
    if (name == "budget") {
      if (parse_integer(value).value_or(0) < 1) return bad_input("budget must be a whole number of tokens, 1 or more");
      options.max_tokens = parse_integer(value);
    }
  }
  return options;
}

Served<Documentation> documentation_for(const Call& call, const tools::DocumentationOptions& options) {
  const std::string& turned_away = call.session->policy().turned_away();
  if (!turned_away.empty()) return refuse(403, turned_away);
  const Queue::Turn turn = TRY(call.take_turn());
  Documentation documentation = TRY(tools::document(*call.session, options));
  TRY(call.record(call.entry(call.route)));
  return documentation;
}

}  // namespace

Served<Response> me(const Call& call) {
  const store::Identity& identity = call.visitor.identity;
  Json json = with_whole_caller(Json::object({{"name", identity.name}}), call.entry("").caller);
  json.set("access", name_of(call.visitor.access));
  json.set("may_approve", identity.may_approve).set("may_evaluate", identity.may_evaluate);
  json.set("may_edit", identity.may_edit);
  json.set("turned_away", or_null(call.session->policy().turned_away()));
  json.set("mart",
           mart_json(call.mart()).set("max_rows", call.mart().limits.rows).set("export_rows", call.export_rows()));
  return json_response(json.set("engines", engines_of(*call.edition->assistant)).set("version", version()));
}

Served<Response> docs(const Call& call) {
  const tools::DocumentationOptions options = TRY(documentation_options(call.request));
  const Documentation documentation = TRY(documentation_for(call, options));
  return options.as_json ? json_response(tools::to_json(documentation))
                         : text_response(to_markdown(documentation), "text/markdown");
}

Served<Response> catalog(const Call& call) {
  using Kind = Documentation::Definition::Kind;
  const Documentation documentation = TRY(documentation_for(call, {}));
  const mart::Mart& mart = call.mart();
  Json json = mart_json(mart), tables = Json::array(), joins = Json::array();
  for (const auto& table : documentation.tables) tables.push(table_json(table, call.session->policy()));
  for (const auto& join : documentation.joins) {
    joins.push(Json::object({{"from", mart.tables[join.from].name},
                             {"to", mart.tables[join.to].name},
                             {"name", join.name},
                             {"on", join.on}}));
  }
  json.set("today", TRY(call.session->today()).text()).set("time_zone", call.session->time_zone().value_or("UTC"));
  json.set("tables", std::move(tables)).set("joins", std::move(joins));
  json.set("metrics", definitions_json(documentation, Kind::metric, call.session->policy()));
  json.set("dimensions", definitions_json(documentation, Kind::dimension, call.session->policy()));
  return json_response(json.set("segments", definitions_json(documentation, Kind::segment, call.session->policy())));
}

Served<Response> suggestions(const Call& call) {
  const Queue::Turn turn = TRY(call.take_turn());
  const auto questions =
      call.site.suggestions_in(call.edition)->of(call.session, *call.edition->assistant, call.client.gone());
  TRY(call.record(call.entry(call.route)));
  return json_response(Json::object({{"questions", questions}}));
}

}  // namespace martlet::server::routes
