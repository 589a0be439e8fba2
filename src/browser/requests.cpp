// What a site's pages ask: the routes of the server that need no store, and the scoring of a case.
#include <algorithm>

#include "base/build_info.h"
#include "base/text.h"
#include "browser/script.h"
#include "eval/grading/grader.h"
#include "page/answer_view.h"
#include "page/catalog.h"
#include "page/completions.h"
#include "page/drill.h"
#include "page/picker.h"
#include "page/replies.h"
#include "page/suggestions.h"
#include "tools/caller.h"
#include "tools/described_mart.h"
#include "tools/read_form.h"

namespace martlet::browser {
namespace {

constexpr std::size_t export_rows = 100'000;

class Site {
 public:
  // `contents` is site.json, which src/site/site.cpp writes.
  Status open(const Json& contents) {
    contents_ = contents;
    workspace_ = TRY(tools::open_described(mart::yaml::tree_of(contents["mart"], "site.json"), contents["source"],
                                           [](const Json& request) { return ask_script("run", request); }));
    assistant_ = TRY(agent::Assistant::make({.mode = agent::Mode::rules}));
    start_ = is_example() ? TRY(tools::caller_in(contents["caller"], {})) : policy::Caller();
    return {};
  }

  Result<Json> reply(const Json& request) {
    const std::string& route = request["route"].text();
    const Json& body = request["body"];
    if (route == "open") return open(body).transform([] { return Json::object(); });
    if (!workspace_) return bad_input("the site is not open");
    if (route == "score") return score(body["id"].text());
    const bool picked = is_example() && !request["caller"].is_null();
    const auto session = TRY(workspace_->session(picked ? TRY(tools::caller_in(request["caller"], {})) : start_));
    if (route == "me") return me(*session);
    if (route == "ask") return ask(body, session);
    if (route == "query" || route == "export") return query(body["sql"].text(), route == "export", *session);
    if (route == "catalog") return page::catalog_json(TRY(tools::document(*session, {})), *session);
    if (route == "freshness") return freshness(*session);
    if (route == "suggestions") return Json::object({{"questions", suggestions_.of(session, *assistant_, never_)}});
    if (route == "complete") return complete(body["text"].text(), session);
    if (route == "edits" || route == "drill") return choices(body, route == "drill", *session);
    if (route != "demo" || !is_example()) return bad_input("a site has no such route");
    const page::ExampleInfo example{contents_["example"]["name"].text(), contents_["example"]["summary"].text(),
                                    start_};
    return Json::object().set("examples", Json::array().push(TRY(page::example_json(*workspace_, example))));
  }

 private:
  [[nodiscard]] bool is_example() const { return contents_.has("example"); }

  Result<Json> me(tools::Session& session) const {
    const policy::Policy& policy = session.policy();
    policy::Caller caller = is_example() ? policy.caller() : TRY(tools::caller_in(contents_["caller"], {}));
    if (is_example() && policy.role() != nullptr) caller.role = policy.role()->name;
    Json json = Json::object({{"name", "visitor"},
                              {"access", is_example() ? "demo" : "local"},
                              {"is_site", true},
                              {"has_report", contents_.has("cases")},
                              {"version", version()}});
    json.set("turned_away", policy.turned_away().empty() ? Json() : Json(policy.turned_away()));
    json.set(
        "mart",
        page::mart_json(session.mart()).set("max_rows", session.mart().limits.rows).set("export_rows", export_rows));
    return page::with_whole_caller(json.set("engines", std::vector<std::string>{"rules"}), caller);
  }

  Result<Json> freshness(tools::Session& session) const {
    Json json = TRY(page::freshness_json(session));
    return is_example() ? json : json.set("tenant_name", contents_["tenant_name"]);
  }

  Result<Json> ask(const Json& body, const std::shared_ptr<tools::Session>& session) {
    const agent::Inquiry inquiry{.question = body["question"].text(),
                                 .form = body["form"],
                                 .conversation = page::conversation_in(body["conversation"])};
    TRY(agent::check_asks(inquiry));
    const agent::Response answered = assistant_->respond(inquiry, session);
    Json answer = page::answer_json(answered, *session);
    answer.set("view", page::view_of(*session, answered)).set("approval", nullptr);
    return answer.set("kept", page::turn_for(inquiry.question, answer));
  }

  static Json query(const std::string& sql, bool whole, tools::Session& session) {
    const std::size_t most = std::max(whole ? export_rows : 0, session.mart().limits.rows);
    return page::query_json(session.query(sql, {.max_rows = most}), sql, session.mart());
  }

  static Json complete(const std::string& typed, const std::shared_ptr<tools::Session>& session) {
    std::vector<std::string> found;
    if (typed.size() <= page::max_typed_bytes && session->policy().turned_away().empty()) {
      page::Completions& completions = page::Completions::of(*session);
      completions.refresh(session);
      found = completions.complete(typed, session);
    }
    return Json::object({{"completions", found}});
  }

  Result<Json> choices(const Json& body, bool drills, tools::Session& session) const {
    const auto question = tools::read_form(session, body["form"], tools::Asker::form);
    if (!question) return bad_input(question.error().message);
    const auto index =
        static_cast<std::size_t>(std::max<std::int64_t>(body[drills ? "nth" : "index"].integer().value_or(0), 0));
    return page::choices_json(drills ? TRY(page::drills_into(*question, body["row"], index, session, never_))
                                     : page::edits_of(*question, {body["kind"].text(), index}, session),
                              session.policy());
  }

  // The question is read, and its gold is run, here and now: the site holds neither's result.
  Result<Json> score(const std::string& id) {
    const std::vector<Json>& cases = contents_["cases"].items();
    const auto found = std::ranges::find(cases, id, [](const Json& one) { return one["id"].text(); });
    if (found == cases.end()) return bad_input("the site has no such case");
    const eval::Case item = TRY(eval::case_from(*found));
    const auto session = TRY(workspace_->session(item.caller));
    const eval::Gold gold = eval::run_gold(item, workspace_->unguarded_database(), *session);
    const Json answer = to_json(assistant_->respond({.question = item.question}, session));
    const eval::Grade graded = grade(item, gold, eval::response_in(Json::object({{"response", answer}})), *session);
    return Json::object({{"verdict", name_of(graded.verdict)}, {"passed", graded.passed()}, {"detail", graded.detail}});
  }

  Json contents_;
  std::shared_ptr<tools::Workspace> workspace_;
  std::shared_ptr<agent::Assistant> assistant_;
  policy::Caller start_;
  page::Suggestions suggestions_;
  std::atomic<bool> never_ = false;
};

}  // namespace
}  // namespace martlet::browser

// From {"route", "caller", "body"} to a status of three digits and then JSON, which lasts until the next call.
extern "C" const char* martlet_request(const char* request) {
  using namespace martlet;
  static browser::Site site;
  static std::string reply;
  try {
    const Result<Json> made = Json::parse(request).and_then([](const Json& json) { return site.reply(json); });
    reply = made ? "200" + made->dump() : "400" + Json::object({{"error", made.error().describe()}}).dump();
  } catch (const std::exception& error) {
    reply = "500" + Json::object({{"error", error.what()}}).dump();
  }
  return reply.c_str();
}
