// Works out the whole question, and which engine answers it.
#include "agent/assistant.h"

#include <algorithm>
#include <utility>

#include "agent/turn.h"
#include "base/text.h"
#include "rules/engine.h"
#include "rules/prose.h"
#include "rules/reader.h"

namespace martlet::agent {
namespace {

using tools::Answer;
using tools::Outcome;

// What the rules make of the question before, where the caller kept nothing else of it. No query is run for its rows.
rules::Conversation conversation_of(const Inquiry& inquiry, rules::Reader& reader) {
  if (inquiry.conversation) return *inquiry.conversation;
  rules::Conversation conversation;
  if (inquiry.previous.empty()) return conversation;
  const auto skip = [](const std::string& /*sql*/) { return Answer{.outcome = Outcome::answered}; };
  conversation.add(inquiry.previous, reader.answer(inquiry.previous, skip));
  return conversation;
}

Answer ask_rules(Turn& turn, rules::Reader& reader) {
  constexpr std::ptrdiff_t reading_steps = 2;  // the question, and how it was read
  const auto run = [&](const std::string& sql) { return turn.run(sql); };
  Answer answer = reader.answer(turn.question(), run);
  answer.trace.erase(answer.trace.begin());
  turn.record(answer.trace);
  if (!needs_approval(answer)) return answer;
  if (auto refusal = turn.seek_approval(std::move(answer))) return *std::move(refusal);
  answer = reader.answer(turn.question(), run);
  answer.trace.erase(answer.trace.begin(), answer.trace.begin() + reading_steps);
  turn.record(answer.trace);
  return answer;
}

Answer resume(Turn& turn, rules::Reader& reader) {
  const std::string& sql = turn.inquiry().resume_sql;
  if (const auto reading = reader.read(turn.question()); reading && reading->sql == sql) return ask_rules(turn, reader);
  Answer answer = turn.run_with_approval(sql);
  if (answer.outcome == Outcome::answered) answer.message = rules::describe_result(answer.result, {});
  return answer;
}

class Router final : public Assistant {
 public:
  explicit Router(Settings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const Settings& settings() const override { return settings_; }

  Response respond(const Inquiry& inquiry, const std::shared_ptr<tools::Session>& session) override {
    const auto reader = readers_.of(session);
    Response response{.conversation = conversation_of(inquiry, *reader)};
    const bool follows = !response.conversation.last.empty() || !response.conversation.options.empty();
    response.question =
        follows ? rules::whole_question(*reader, response.conversation, inquiry.question) : inquiry.question;
    Turn turn(settings_, inquiry, *session, response.question);
    turn.record({.actor = tools::TraceStep::Actor::human, .step = "question"});
    response.answer = inquiry.resume_sql.empty() ? ask_rules(turn, *reader) : resume(turn, *reader);
    response.answer.trace = turn.take_trace();
    response.conversation.add(response.question, response.answer);
    return response;
  }

 private:
  Settings settings_;
  rules::Readers readers_;
};

}  // namespace

std::optional<Mode> mode_named(std::string_view name) {
  const auto found = std::ranges::find(mode_names, name);
  return found == mode_names.end() ? std::nullopt : std::optional(static_cast<Mode>(found - mode_names.begin()));
}

const std::string& name_of(Mode mode) { return mode_names.at(std::to_underlying(mode)); }

Json to_json(const Response& response) {
  Json json = tools::to_json(response.answer);
  json.set("question", response.question).set("engine", name_of(response.engine));
  return json;
}

Result<std::shared_ptr<Assistant>> Assistant::make(Settings settings) {
  if (!settings.model && (settings.mode == Mode::agent || settings.mode == Mode::one_shot)) {
    return bad_input(
        cat("the ", name_of(settings.mode), " engine needs a model; name one with --model, or use --engine rules"));
  }
  return std::make_shared<Router>(std::move(settings));
}

}  // namespace martlet::agent
