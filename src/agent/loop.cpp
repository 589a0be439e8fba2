// The agent's loop: a request, the calls in its reply, and so on until the model ends or meets a limit.
//
// The model ends with prose, or with `clarify` or `refuse`. A model that was trained in the environment may end with
// `submit_sql`, `submit_form` or `submit_answer`, so those are understood too, though they are not offered.
#include <algorithm>
#include <utility>

#include "agent/briefing.h"
#include "agent/checks/prose_check.h"
#include "agent/consult.h"
#include "agent/data.h"
#include "agent/declining.h"
#include "agent/form_prompt.h"
#include "agent/tool_runner.h"
#include "agent/transcript.h"
#include "base/text.h"
#include "tools/read_form.h"

namespace martlet::agent {
namespace {

using Role = llm::Message::Role;
using tools::Answer;

constexpr std::size_t most_calls = 8;  // in one reply
constexpr std::size_t most_faults_named = 8;

Observation ending(Answer answer) { return {.end = std::move(answer)}; }

std::string advice_on(const ProseVerdict& verdict) {
  const auto some = [](const std::vector<std::string>& all) {
    return join(std::span(all).first(std::min(all.size(), most_faults_named)), "; ");
  };
  std::string text = verdict.too_long ? "That is too long. " : "";
  if (!verdict.unknown_citations.empty())
    text += cat("No search gave you these sections: ", some(verdict.unknown_citations), ". ");
  if (!verdict.unsupported.empty()) {
    text += cat("These are not in the rows of your last query, the question or a section that you cite: ",
                some(verdict.unsupported), ". Leave them out, or query for them. ");
  }
  if (!verdict.misplaced.empty()) text += cat("The rows do not bear these out: ", some(verdict.misplaced), ". ");
  return text + "Reply again.";
}

class Loop {
 public:
  Loop(Turn& turn, Meter& meter) : turn_(turn), meter_(meter), bench_(turn) {}

  Consulted run(const english::Readings& readings, std::vector<llm::ToolCall> calls) {
    auto answer = converse(readings, std::move(calls));
    const bool may_fall_back = !answer && fallback_ && !meter_.fatal() && !turn_.cancelled();
    if (may_fall_back) answer = without_prose(*std::move(fallback_));
    if (!answer) return {failure(answer.error()), !bench_.sections().empty()};
    Consulted consulted{*std::move(answer), !bench_.sections().empty()};
    if (consulted.answer.form.is_null()) return consulted;
    if (auto question = tools::read_form(turn_.session(), consulted.answer.form, tools::Asker::form))
      consulted.question = *std::move(question);
    return consulted;
  }

 private:
  Result<Answer> converse(const english::Readings& readings, std::vector<llm::ToolCall> calls) {
    const bool has_forms = turn_.settings().level == tools::Level::full;
    request_ =
        TRY(first_request(turn_, data::loop_txt(), has_forms ? findings_of(readings, turn_.session().policy()) : ""));
    request_.tools = bench_.tools();
    request_.tools.append_range(declining_tools(turn_.session().policy()));
    std::optional<Answer> end = turn_.inquiry().resume_sql.empty() ? std::nullopt : TRY(resume());
    if (!calls.empty()) end = TRY(take({{.role = Role::assistant, .calls = std::move(calls)}}));
    while (!end) {
      for (const std::string& id : TRY(fit_in(request_, turn_.settings().max_context))) bench_.forget(id);
      end = TRY(take(TRY(meter_.ask(request_))));
    }
    return *std::move(end);
  }

  // The query that waited is put as the model's own first call. Once it has run, its rows are an answer.
  Result<std::optional<Answer>> resume() {
    const std::string arguments = Json::object({{"sql", turn_.inquiry().resume_sql}}).dump();
    auto end = TRY(take({{.role = Role::assistant, .calls = {{"resumed_1", "run_sql", arguments}}}}));
    if (bench_.rows()) fallback_ = bench_.rows()->answer;
    return end;
  }

  Result<std::optional<Answer>> take(llm::Reply reply) {
    request_.must_call = false;
    if (reply.stop == llm::Stop::refused) return model_declined();
    if (reply.stop == llm::Stop::truncated) return take_truncated();
    const std::vector<llm::ToolCall> calls = reply.message.calls;
    const std::string prose(trim(past_thoughts(reply.message.text)));
    if (calls.empty() && prose.empty()) reply.message.text = "(nothing)";  // providers reject an empty message
    request_.messages.push_back(std::move(reply.message));
    if (calls.empty()) {
      Observation seen = conclude(prose);
      request_.messages.push_back({.text = std::move(seen.text)});
      return std::move(seen.end);
    }
    for (std::size_t at = 0; at < calls.size(); ++at) {
      TRY(meter_.check_time());
      Observation seen = at < most_calls
                             ? carry_out(calls[at])
                             : Observation{cat("Not run: make at most ", most_calls, " calls at once."), true};
      if (seen.end) return std::move(seen.end);
      request_.messages.push_back({.role = Role::tool,
                                   .text = std::move(seen.text),
                                   .call_id = calls[at].id,
                                   .is_error = seen.is_error,
                                   .warns = seen.warns});
    }
    return std::nullopt;
  }

  // Half a call may still parse, and mean something else, so nothing of it is used.
  Result<std::optional<Answer>> take_truncated() {
    if (std::exchange(was_truncated_, true))
      return fail(ErrorKind::model, "the model's reply was cut off twice; raise --max-tokens");
    request_.messages.push_back({.role = Role::assistant, .text = "(cut off)"});
    request_.messages.push_back({.text = "Your reply was too long, and was cut off. Be brief."});
    return std::nullopt;
  }

  Observation carry_out(const llm::ToolCall& call) {
    const auto arguments = Json::parse(trim(call.arguments).empty() ? "{}" : call.arguments);
    if (!arguments) return reject(call, {.message = cat("the arguments are not JSON: ", arguments.error().message)});
    if (call.name == "refuse") return ending(refusal_for((*arguments)["reason"].text()));
    if (call.name == "submit_sql") return submit(call.id, (*arguments)["sql"]);
    if (call.name == "submit_form") return submit_form(call.id, *arguments);
    // Any rows that come with it are the model's own, and are not looked at.
    if (call.name == "submit_answer") return conclude(trim((*arguments)["text"].text()));
    if (call.name != "clarify") return bench_.call(call.id, call.name, *arguments);
    auto question =
        clarification_from(*arguments, turn_.session().policy(), said_by_person(turn_), bench_.rows().has_value());
    return question ? ending(*std::move(question)) : reject(call, question.error());
  }

  Observation reject(const llm::ToolCall& call, const Error& error) {
    turn_.record({.step = "tool", .detail = Json::object({{"name", call.name}, {"error", error.message}})});
    return bench_.bad_call(error);
  }

  // Findings that the model has not seen go back to it once.
  Observation submit(const std::string& id, const Json& sql) {
    const auto holds_it = [&] { return bench_.rows() && bench_.rows()->answer.sql == trim(sql.text()); };
    if (holds_it()) return ending(bench_.rows()->answer);
    Observation seen = bench_.call(id, "run_sql", Json::object({{"sql", sql}}));
    if (seen.end || seen.is_error || bench_.setback() || !bench_.rows()) return seen;
    if (bench_.rows()->answer.findings.empty()) return ending(bench_.rows()->answer);
    fallback_ = bench_.rows()->answer;
    return seen;
  }

  Observation submit_form(const std::string& id, const Json& arguments) {
    Observation seen = bench_.call(id, "query_metrics", arguments);
    return seen.end || seen.is_error || bench_.setback() || !bench_.rows() ? seen : ending(bench_.rows()->answer);
  }

  Observation conclude(std::string_view prose) {
    const std::optional<Rows>& rows = bench_.rows();
    const std::optional<Answer>& setback = bench_.setback();
    // Earlier rows, or a section, would lend their weight to "I deleted them".
    if (setback && is_barred(*setback)) return ending(refusal_for(setback->reason));
    if (rows && prose.empty()) return ending(with_rows());
    const ProseVerdict verdict = check(prose);
    if (!rows && verdict.cited.empty()) return ask_for_evidence();
    // A section defines a term. It cannot say what the query that failed would have found.
    if (!rows && verdict.passed() && bench_.wants_rows()) {
      return ending(setback && setback->outcome == tools::Outcome::clarify
                        ? question_back(setback->missing)
                        : failure({ErrorKind::model, "the model replied though none of its queries ran"}));
    }
    Answer answer = rows ? with_rows() : Answer{tools::Outcome::answered};
    answer.citations = verdict.cited;
    if (verdict.passed()) {
      answer.message = repair_utf8(prose);
      return ending(std::move(answer));
    }
    if (!std::exchange(was_repaired_, true)) {
      if (rows) fallback_ = std::move(answer);
      return {advice_on(verdict), true};
    }
    return ending(
        rows ? without_prose(std::move(answer))
             : failure({ErrorKind::model, "the model's reply was not borne out by the sections that it cited"}));
  }

  ProseVerdict check(std::string_view prose) {
    const double start = monotonic_ms();
    const std::string said = said_by_person(turn_);
    Evidence evidence{.question = said, .retrieved = bench_.sections()};
    if (const auto today = turn_.session().today()) evidence.today = *today;
    if (const auto& rows = bench_.rows()) {
      evidence.query = &rows->answer;
      evidence.typed = rows->typed;
    }
    ProseVerdict verdict = check_prose(prose, evidence);
    turn_.record({.step = "check",
                  .ms = monotonic_ms() - start,
                  .detail = Json::object({{"passed", verdict.passed() && (bench_.rows() || !verdict.cited.empty())},
                                          {"unsupported", verdict.unsupported},
                                          {"misplaced", verdict.misplaced},
                                          {"unknown_citations", verdict.unknown_citations}})});
    return verdict;
  }

  // Prose that rests on nothing is no answer. Where a tool has said why there can be none, that stands.
  Observation ask_for_evidence() {
    const std::optional<Answer>& setback = bench_.setback();
    if (setback && setback->outcome == tools::Outcome::clarify) return ending(question_back(setback->missing));
    if (std::exchange(was_prompted_, true))
      return ending(failure({ErrorKind::model, "the model replied without a query or a citation to rest on"}));
    request_.must_call = true;
    return {"That rests on no query and no section. Call a tool: get the rows, or clarify, or refuse.", true};
  }

  [[nodiscard]] Answer with_rows() const {
    Answer answer = bench_.rows()->answer;
    if (bench_.setback()) answer.reading.emplace_back("a later query gave no rows, so these are of the last that did");
    return answer;
  }

  Answer without_prose(Answer answer) {
    turn_.record({.step = "plain", .detail = Json::object({{"message", answer.message}})});
    return answer;
  }

  Turn& turn_;
  Meter& meter_;
  ToolRunner bench_;
  llm::Request request_;
  std::optional<Answer> fallback_;  // rows that the model meant as its answer, should it now fail to finish
  bool was_truncated_ = false;
  bool was_repaired_ = false;
  bool was_prompted_ = false;
};

}  // namespace

Consulted ask_with_tools(Turn& turn, Meter& meter, const english::Readings& readings,
                         std::vector<llm::ToolCall> calls) {
  return Loop(turn, meter).run(readings, std::move(calls));
}

}  // namespace martlet::agent
