// Questions and SQL.
#include <algorithm>

#include "agent/cross_check.h"
#include "base/text.h"
#include "page/answer_view.h"
#include "page/replies.h"
#include "server/approval_desk.h"
#include "server/history.h"
#include "server/routes.h"

namespace martlet::server::routes {
namespace {

Result<std::optional<agent::Mode>> mode_of(const Call& call) {
  const Json& name = call.body["engine"];
  if (name.is_null()) return std::nullopt;
  const auto mode = agent::mode_named(name.text());
  const std::vector<std::string> offered = engines_of(*call.edition->assistant);
  // With no model, `auto` is the rules.
  if (mode == agent::Mode::automatic && offered.size() == 1) return agent::Mode::rules;
  if (!mode || !std::ranges::contains(offered, name.text())) {
    return bad_input(cat("on this server, \"engine\" can be ", list_of(offered, "or")));
  }
  return mode;
}

Served<agent::Inquiry> inquiry_of(const Call& call, ApprovalDesk& desk) {
  if (const Json& again = call.body["again"]; !again.is_null()) return inquiry_again(call, again.integer().value_or(0));
  agent::Inquiry inquiry{.mode = TRY(mode_of(call)), .cancel = &call.client.gone()};
  if (call.body["approval"].is_null()) {
    inquiry.question = call.body["question"].text();
    inquiry.previous = call.body["previous"].text();
    inquiry.conversation = page::conversation_in(call.body["conversation"]);
    inquiry.form = call.body["form"];
    if (const Status asked = agent::check_asks(inquiry); !asked) return refuse(400, asked.error().message);
  } else {
    store::Approval approval = TRY(desk.reopen(call.body["approval"].text()));
    inquiry.question = std::move(approval.question);
    inquiry.resume_sql = std::move(approval.sql);
  }
  inquiry.approve = [&desk](const std::string& sql) { return desk.decide(sql); };
  return inquiry;
}

// For the log: which option of the turn before was picked, if one was.
Json pick_in(const agent::Inquiry& inquiry) {
  if (!inquiry.conversation) return {};
  const std::string picked = inquiry.conversation->option_numbered(trim(inquiry.question)).value_or(inquiry.question);
  return std::ranges::contains(inquiry.conversation->options, picked)
             ? Json::object({{"picked", picked}, {"for", inquiry.conversation->offered_for}})
             : Json();
}

Result<guard::Options> guard_options(const Call& call) {
  guard::Options options{.question = call.body["question"].text(),
                         .strict = call.body["strict"].is_true(),
                         .meaning_checks = call.edition->assistant->settings().meaning_checks,
                         .cancel = &call.client.gone()};
  if (call.route == "export") options.max_rows = call.export_rows();
  if (const Json& rows = call.body["max_rows"]; !rows.is_null()) {
    if (rows.integer().value_or(0) < 1) return bad_input("\"max_rows\" must be a whole number, 1 or more");
    options.max_rows = std::min<std::size_t>(*rows.integer(), call.mart().limits.rows);
  }
  return options;
}

// No one is asked about SQL that would be refused after their yes.
tools::QueryOutcome run_with_approval(const Call& call, guard::Options options, ApprovalDesk& desk,
                                      store::Entry& entry) {
  const std::string& sql = call.body["sql"].text();
  tools::QueryOutcome outcome = call.session->query(sql, options);
  if (!outcome.verdict.refusal || outcome.verdict.refusal->reason != sql::Reason::approval_required) return outcome;
  options.approved_by_person = true;
  if (auto verdict = call.session->check(sql, options); verdict.refusal) return {.verdict = std::move(verdict)};
  const agent::Approval approval = desk.decide(sql);
  if (approval.decision == agent::Approval::Decision::pending) return outcome;
  const bool yes = approval.decision == agent::Approval::Decision::yes;
  entry.approvals.push(Json::object({{"decision", yes ? "yes" : "no"}, {"by", approval.by}, {"sql", sql}}));
  if (yes) return call.session->query(sql, options);
  outcome.verdict.refusal->message = "the query was not approved";
  return outcome;
}

}  // namespace

Served<Response> ask(const Call& call) {
  ApprovalDesk desk(call, call.body["question"].text());
  agent::Inquiry inquiry = TRY(inquiry_of(call, desk));
  const bool streams = call.request.accepts("text/event-stream");
  inquiry.on_step = [&](const tools::TraceStep& step) {
    if (step.step == "question" && step.detail.has("taken_as")) desk.set_question(step.detail["taken_as"].text());
    // A step's detail may hold data, and nothing is in the audit log yet.
    if (streams) call.client.send_event("step", tools::to_json(tools::TraceStep{step.actor, step.step, step.ms}));
  };
  Queue::Turn turn = TRY(call.take_turn(inquiry.mode != agent::Mode::rules));
  agent::Response answered = call.edition->assistant->respond(inquiry, call.session);

  const bool is_again = !call.body["again"].is_null();
  if (is_again && !inquiry.resume_sql.empty()) answered.answer.notes.emplace_back(agent::model_wrote_note);
  const Json view = is_again || call.body["keep"].is_true() ? page::view_of(*call.session, answered) : Json();

  store::Entry entry = call.entry(is_again ? "refresh" : "ask");
  entry.question = answered.question;
  entry.arguments = pick_in(inquiry);
  store::note(entry, answered.answer);
  desk.settle(entry);
  const std::int64_t entry_id = TRY(call.record_for_id(std::move(entry)));
  TRY(desk.status());
  Json json = page::answer_json(answered, *call.session);
  json.set("approval", desk.latest());
  if (!view.is_null()) json.set("view", view).set("turn", call.body["again"]);
  if (!view.is_null() && !is_again && !call.client.gone()) {
    const auto kept =
        call.store().keep(person_of(call), page::turn_for(call.body["question"].text(), json).set("entry", entry_id),
                          call.body["replaces"].integer());
    if (kept) json.set("turn", *kept);
  }
  answered.answer.result = {};
  Response response = json_response(with_log_id(std::move(json), answered.answer.message));
  if (streams) response.event = "answer";
  return Call::holding(std::move(turn), desk.delivering(std::move(response)));
}

Served<Response> query(const Call& call) {
  const guard::Options options = TRY(guard_options(call));
  const std::string& sql = call.body["sql"].text();
  store::Entry entry = call.entry(call.route);
  entry.question = options.question;
  ApprovalDesk desk(call, entry.question);
  Queue::Turn turn = TRY(call.take_turn());
  tools::QueryOutcome outcome = run_with_approval(call, options, desk, entry);
  store::note(entry, outcome, sql);
  desk.settle(entry);
  TRY(call.record(std::move(entry)));
  TRY(desk.status());
  Json json = page::query_json(outcome, sql, call.mart());
  json.set("approval", desk.latest());
  outcome.result = {};
  if (outcome.error) json = with_log_id(std::move(json), outcome.error->message);
  return Call::holding(std::move(turn), desk.delivering(json_response(json)));
}

// It takes a turn, as the meaning checks look values up.
Served<Response> check(const Call& call) {
  const guard::Options options = TRY(guard_options(call));
  const std::string& sql = call.body["sql"].text();
  const Queue::Turn turn = TRY(call.take_turn());
  const guard::Verdict verdict = call.session->check(sql, options);
  store::Entry entry = call.entry("check");
  entry.question = options.question;
  store::note(entry, verdict, sql);
  TRY(call.record(std::move(entry)));
  return json_response(tools::to_json(verdict, sql));
}

}  // namespace martlet::server::routes
