#include "server/router.h"

#include <algorithm>
#include <exception>
#include <optional>

#include "base/text.h"
#include "server/fields.h"
#include "server/routes.h"

namespace martlet::server {
namespace {

using Kind = Json::Kind;
using ForAnyone = Served<Response> (*)(State&, const Request&);
using ForCaller = Served<Response> (*)(const Call&);

struct Route {
  std::string_view name;    // in the metrics
  std::string_view method;  // empty for any: the route then reads its own body too
  std::string_view path;    // a * stands for one segment
  std::variant<ForAnyone, ForCaller> act;
  std::vector<Field> fields;
  std::vector<std::string> parameters;
};

const std::vector<Field> question_fields{{"question"},
                                         {"form", Kind::object, false, true},
                                         {"previous"},
                                         {"conversation", Kind::object},
                                         {"engine"},
                                         {"approval"},
                                         {"keep", Kind::boolean},
                                         {"replaces", Kind::number},
                                         {"again", Kind::number}};
const Field form_field{"form", Kind::object, true, true};
const std::vector<Field> lesson_fields{
    {"kind", Kind::string, true}, {"name", Kind::string, true}, {"of"}, {"table"}, {"sql"}, {"description"}, {"apply"}};
const std::vector<Field> sql_fields{
    {"sql", Kind::string, true}, {"question"}, {"strict", Kind::boolean}, {"max_rows", Kind::number}};
const std::vector<Field> demo_fields{{"example", Kind::string, true}, {"role"}, {"tenant"}, {"attrs", Kind::object}};

const std::vector<Route> all_routes{
    {"query", "POST", "/v1/query", routes::query, sql_fields},
    {"ask", "POST", "/v1/ask", routes::ask, question_fields},
    {"export", "POST", "/v1/export", routes::query, {{"sql", Kind::string, true}, {"question"}}},
    {"check", "POST", "/v1/check", routes::check, sql_fields},
    {"mcp", "", "/mcp", routes::mcp},
    {"mcp", "", "/v1/mcp", routes::mcp},
    {"me", "GET", "/v1/me", routes::me},
    {"docs", "GET", "/v1/docs", routes::docs, {}, {"level", "question", "budget"}},
    {"catalog", "GET", "/v1/catalog", routes::catalog},
    {"suggestions", "GET", "/v1/suggestions", routes::suggestions},
    {"complete", "GET", "/v1/complete", routes::complete, {}, {"text"}},
    {"edits", "POST", "/v1/edits", routes::edits, {form_field, {"kind", Kind::string, true}, {"index", Kind::number}}},
    {"drill", "POST", "/v1/drill", routes::drill, {form_field, {"row", Kind::array, true}, {"nth", Kind::number}}},
    {"freshness", "GET", "/v1/freshness", routes::freshness},
    {"history", "GET", "/v1/history", routes::list_history},
    {"history",
     "POST",
     "/v1/history",
     routes::change_history,
     {{"change", Kind::string, true}, {"ids", Kind::array, true}}},
    {"feedback",
     "POST",
     "/v1/feedback",
     routes::feedback,
     {{"turn", Kind::number, true}, {"right", Kind::boolean, true}, {"comment"}}},
    {"review", "GET", "/v1/review", routes::review},
    {"lessons", "POST", "/v1/lessons", routes::lesson, lesson_fields},
    {"cases", "POST", "/v1/cases", routes::add_case, {{"entry", Kind::number, true}}},
    {"approvals", "DELETE", "/v1/approvals/*", routes::reverse_approval},
    {"approvals", "GET", "/v1/approvals", routes::list_approvals, {}, {"state"}},
    {"approvals", "GET", "/v1/approvals/*", routes::show_approval},
    {"approvals", "POST", "/v1/approvals/*", routes::decide_approval, {{"approve", Kind::boolean, true}}},
    {"evals", "GET", "/v1/evals", routes::list_suites},
    {"evals", "GET", "/v1/evals/*", routes::show_suite},
    {"evals", "POST", "/v1/evals/*/run", routes::start_run},
    {"evals", "GET", "/v1/evals/*/run", routes::follow_run},
    {"evals", "DELETE", "/v1/evals/*/run", routes::stop_run},
    {"evals", "GET", "/v1/evals/*/report", routes::report},
    {"demo", "GET", "/v1/demo", routes::list_examples},
    {"demo", "POST", "/v1/demo/token", routes::make_demo_token, demo_fields},
    {"health", "GET", "/v1/health", routes::health},
    {"health", "GET", "/health", routes::health},
    {"ready", "GET", "/v1/ready", routes::ready},
    {"ready", "GET", "/ready", routes::ready},
    {"metrics", "GET", "/v1/metrics", routes::metrics},
    {"metrics", "GET", "/metrics", routes::metrics},
    {"openapi", "GET", "/v1/openapi.json", routes::description},
    {"openapi", "GET", "/openapi.json", routes::description},
    {"oauth", "GET", "/.well-known/oauth-protected-resource", routes::protected_resource},
    {"oauth", "GET", "/.well-known/oauth-protected-resource/mcp", routes::protected_resource},
    {"oauth", "GET", "/.well-known/oauth-protected-resource/v1/mcp", routes::protected_resource},
    {"page", "GET", "/", routes::page},
    {"page", "GET", "/*", routes::page}};

// What the * stands for, if the path fits.
std::optional<std::string_view> argument_in(std::string_view path, std::string_view pattern) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return path == pattern ? std::optional<std::string_view>("") : std::nullopt;
  const std::string_view before = pattern.substr(0, star), after = pattern.substr(star + 1);
  if (path.size() < pattern.size() || !path.starts_with(before) || !path.ends_with(after)) return std::nullopt;
  const std::string_view argument = path.substr(star, path.size() - star - after.size());
  return argument.contains('/') ? std::nullopt : std::optional(argument);
}

class Routing {
 public:
  Routing(State& state, const Request& request, Client& client) : state_(state), request_(request), client_(client) {}

  Response respond() {
    auto response = attempt();
    if (!response) response = to_response(response.error());
    if (response->status == 405 && route_ == nullptr) response->headers["Allow"] = join(methods_, ", ");
    if (response->status == 401 && route_ != nullptr && route_->name == "mcp")
      response->headers["WWW-Authenticate"] += routes::resource_metadata_hint(state_, request_);
    state_.telemetry.count_request(route_ != nullptr ? route_->name : "unknown", response->status,
                                   monotonic_ms() - started_ms_);
    return *std::move(response);
  }

 private:
  Served<Response> attempt() try {
    if (request_.method == "OPTIONS" && state_.options.origins.allows(request_)) return Origins::preflight();
    TRY(state_.gate.check_way_in(request_));
    TRY(find_route());
    if (const auto* act = std::get_if<ForAnyone>(&route_->act)) return (*act)(state_, request_);
    return std::get<ForCaller>(route_->act)(TRY(prepare_call()));
  } catch (const std::exception& error) {
    const Error cause{ErrorKind::database, cat("internal error: ", error.what())};
    return refuse(500, state_.failures->for_caller(cause, "the server failed").message);
  }

  Served<void> find_route() {
    const std::string_view method = request_.method == "HEAD" ? "GET" : std::string_view(request_.method);
    for (const Route& route : all_routes) {
      if (!argument_in(request_.path, route.path) || (route.name == "demo" && !state_.options.is_demo())) continue;
      if (route.method == method || route.method.empty()) {
        route_ = &route;
        return {};
      }
      if (route.path != "/*") methods_.emplace_back(route.method);
    }
    if (methods_.empty()) return refuse(404, "there is no such route; /v1/openapi.json lists them");
    return refuse(405, cat("this route takes ", list_of(methods_, "or")));
  }

  Served<Call> prepare_call() {
    Visitor visitor = TRY(state_.gate.identify(request_, [&] {
      const auto edition = state_.sites.front().mart->latest();
      std::vector<std::string> names;
      for (const mart::Role& role : edition->workspace->mart().roles) names.push_back(role.name);
      return names;
    }));
    if (!visitor.is_operator() || state_.options.limits.rate_binds_operator)
      TRY(state_.rate.count(visitor.identity.name, started_ms_));
    TRY(check_parameters(request_, route_->parameters));
    Json body = route_->method.empty() ? Json() : TRY(read_body(request_, route_->fields));
    Site& site = *TRY(site_of(visitor));
    auto edition = site.mart->current();
    auto session = TRY(session_of(visitor, *edition->workspace));
    return Call{.state = state_,
                .request = request_,
                .client = client_,
                .route = route_->name,
                .argument = std::string(*argument_in(request_.path, route_->path)),
                .body = std::move(body),
                .visitor = std::move(visitor),
                .site = site,
                .edition = std::move(edition),
                .session = std::move(session),
                .started_ms = started_ms_};
  }

  Served<Site*> site_of(const Visitor& visitor) {
    for (Site& site : state_.sites) {
      if (visitor.example.empty() || site.example->name == visitor.example) return &site;
    }
    return refuse(401, "the token is not one of this demo's");
  }

  static Served<std::shared_ptr<tools::Session>> session_of(const Visitor& visitor, tools::Workspace& workspace) {
    const policy::Caller& caller = visitor.identity.caller;
    // The default role is often the widest, and a misspelt claim would give it to all of an issuer's users.
    if (visitor.access == Visitor::Access::jwt && !caller.role && !workspace.mart().roles.empty()) {
      return refuse(403, "the token names no role");
    }
    auto session = workspace.session(caller);
    if (!session) return refuse(403, cat("the caller does not fit this mart: ", session.error().message));
    return *std::move(session);
  }

  State& state_;
  const Request& request_;
  Client& client_;
  double started_ms_ = monotonic_ms();
  const Route* route_ = nullptr;
  std::vector<std::string> methods_;  // of the routes that fit but for their method
};

}  // namespace

Response route(State& state, const Request& request, Client& client) {
  return Routing(state, request, client).respond();
}

}  // namespace martlet::server
