// Suites, their stored verdicts, and runs.
#include "base/text.h"
#include "eval/folder.h"
#include "page/replies.h"
#include "platform/files.h"
#include "server/routes.h"

namespace martlet::server::routes {
namespace {

Served<void> check_right(const Call& call) {
  if (call.visitor.identity.may_evaluate) return {};
  return refuse(403, "this caller may not evaluate: a suite's answers are every tenant's");
}

Served<NamedSuite> named_suite(const Call& call) {
  TRY(check_right(call));
  for (const NamedSuite& suite : call.site.evaluations.suites()) {
    if (suite.name == call.argument) return suite;
  }
  return refuse(404, "there is no such suite");
}

// A verdict can quote the gold, so reading one is logged as reading rows is.
Served<void> record(const Call& call, std::string_view what) {
  store::Entry entry = call.entry("eval");
  entry.message = cat(what, " of the suite ", call.argument);
  return call.record(std::move(entry));
}

Served<std::shared_ptr<Run>> named_run(const Call& call) {
  auto run = call.site.evaluations.latest_run(TRY(named_suite(call)));
  if (!run) return refuse(404, "this server has begun no run of that suite");
  return run;
}

Json case_json(const eval::Case& item, const StoredRun& stored) {
  const auto verdict = stored.verdicts.find(item.id);
  Json json = Json::object({{"id", item.id},
                            {"question", item.question},
                            {"expected", item.problem ? item.problem->message : what_is_expected(item.expect)},
                            {"tags", item.tags},
                            {"stored", verdict == stored.verdicts.end() ? Json() : verdict->second}});
  const auto hash = stored.case_hashes.find(item.id);
  json.set("changed", hash != stored.case_hashes.end() && !eval::hash_of({item}).starts_with(hash->second));
  const auto* gold = std::get_if<eval::ExpectAnswer>(&item.expect);
  json.set("gold", gold == nullptr || item.problem ? Json()
                   : gold->sql.empty()             ? Json::of(gold->rows).dump()
                                                   : gold->sql.front());
  return page::with_whole_caller(std::move(json), item.caller);
}

// The files are the operator's, so a fault in one is no fault of the request's.
Served<Json> suite_json(const Call& call, const NamedSuite& suite, bool with_cases) {
  const Evaluations& evaluations = call.site.evaluations;
  const auto open = read_open_cases(suite);
  if (!open) return evaluations.failure(open.error());
  const auto stored = evaluations.stored(suite);
  if (!stored) return evaluations.failure(stored.error());
  const auto run = evaluations.latest_run(suite);
  Json json = Json::object({{"name", suite.name},
                            {"size", open->cases.size()},
                            {"sealed", open->sealed},
                            {"stored", stored->score},
                            {"running", run && run->is_running()}});
  if (!with_cases) return json;
  Json cases = Json::array();
  for (const eval::Case& item : open->cases) cases.push(case_json(item, *stored));
  return json.set("cases", std::move(cases));
}

}  // namespace

Served<Response> list_suites(const Call& call) {
  TRY(check_right(call));
  Json list = Json::array();
  for (const NamedSuite& suite : call.site.evaluations.suites()) list.push(TRY(suite_json(call, suite, false)));
  return json_response(Json::object().set("suites", std::move(list)));
}

Served<Response> show_suite(const Call& call) {
  const Json json = TRY(suite_json(call, TRY(named_suite(call)), true));
  TRY(record(call, "read the verdicts"));
  return json_response(json);
}

Served<Response> start_run(const Call& call) {
  const NamedSuite suite = TRY(named_suite(call));
  TRY(record(call, "asked for a run"));
  return json_response(TRY(call.site.evaluations.start(suite))->to_json(), 202);
}

Served<Response> follow_run(const Call& call) {
  const auto run = TRY(named_run(call));
  TRY(record(call, "followed a run"));
  if (!call.request.accepts("text/event-stream")) return json_response(run->to_json());
  run->follow(call.client.gone(), [&](const Json& verdict) { call.client.send_event("verdict", verdict); });
  Response response = json_response(run->to_json());
  response.event = "end";
  return response;
}

Served<Response> stop_run(const Call& call) {
  const auto run = TRY(named_run(call));
  run->stop();
  TRY(record(call, "stopped a run"));
  run->follow(call.client.gone(), [](const Json&) {});
  return json_response(run->to_json());
}

// It has a policy of its own, for its inline script, which holds once it is saved.
Served<Response> report(const Call& call) {
  const StoredRun stored = TRY(call.site.evaluations.stored(TRY(named_suite(call))));
  if (stored.folder.empty()) return refuse(404, "no run of that suite has finished");
  Response response = text_response(TRY(read_file(path_from(stored.folder, eval::report_file))), "text/html");
  response.headers["Content-Disposition"] = "attachment; filename=\"report.html\"";
  TRY(record(call, "read the report"));
  return response;
}

}  // namespace martlet::server::routes
