// The caller, and the mart as that caller sees it.
#include "page/catalog.h"
#include "base/build_info.h"
#include "base/text.h"
#include "page/replies.h"
#include "server/routes.h"
#include "tools/documentation/documentation.h"

namespace martlet::server::routes {
namespace {

using tools::Documentation;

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
  Json json = page::with_whole_caller(Json::object({{"name", identity.name}}), call.entry("").caller);
  json.set("access", name_of(call.visitor.access));
  json.set("may_approve", identity.may_approve).set("may_evaluate", identity.may_evaluate);
  json.set("may_edit", identity.may_edit);
  json.set("turned_away", or_null(call.session->policy().turned_away()));
  json.set(
      "mart",
      page::mart_json(call.mart()).set("max_rows", call.mart().limits.rows).set("export_rows", call.export_rows()));
  return json_response(json.set("engines", engines_of(*call.edition->assistant)).set("version", version()));
}

Served<Response> docs(const Call& call) {
  const tools::DocumentationOptions options = TRY(documentation_options(call.request));
  const Documentation documentation = TRY(documentation_for(call, options));
  return options.as_json ? json_response(tools::to_json(documentation))
                         : text_response(to_markdown(documentation), "text/markdown");
}

Served<Response> catalog(const Call& call) {
  const Documentation documentation = TRY(documentation_for(call, {}));
  return json_response(TRY(page::catalog_json(documentation, *call.session)));
}

Served<Response> suggestions(const Call& call) {
  const Queue::Turn turn = TRY(call.take_turn());
  const auto questions =
      call.site.suggestions_in(call.edition)->of(call.session, *call.edition->assistant, call.client.gone());
  TRY(call.record(call.entry(call.route)));
  return json_response(Json::object({{"questions", questions}}));
}

}  // namespace martlet::server::routes
