// Works out the whole question, and which engine answers it.
#include "agent/assistant.h"

#include <algorithm>
#include <utility>

#include "agent/consult.h"
#include "agent/cross_check.h"
#include "agent/declining.h"
#include "agent/offers.h"
#include "agent/rows.h"
#include "base/text.h"
#include "english/reader.h"
#include "query/resolve/resolve.h"
#include "tools/read_form.h"
#include "tools/sentence.h"

namespace martlet::agent {
namespace {

using tools::Answer;
using tools::Outcome;

constexpr std::size_t longest_reply = 8;  // in words

bool is_readable(const std::string& question) {
  return !trim(question).empty() && question.size() <= english::max_question_bytes && is_utf8(question) &&
         !question.contains('\0');
}

// What the rules make of the question before, where the caller kept nothing else of it. No query is run for its rows.
english::Conversation conversation_of(const Inquiry& inquiry, english::Reader& reader, bool has_model) {
  if (inquiry.conversation) return *inquiry.conversation;
  english::Conversation conversation;
  if (inquiry.previous.empty()) return conversation;
  const Answer answer = reader.answer(inquiry.previous, not_run);
  conversation.add(inquiry.previous, answer);
  if (has_model && !is_barred(answer) && is_readable(inquiry.previous)) conversation.last = inquiry.previous;
  return conversation;
}

Answer ask_rules(Turn& turn, english::Reader& reader) {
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

// A form's `question` is its text after a prefix, so that it can be logged, approved and asked again like any other.
Json form_in(const Inquiry& inquiry) {
  const std::string_view prefix = trim(tools::form_prefix);
  const std::string_view question = trim(inquiry.question);
  if (!inquiry.form.is_null() || !question.starts_with(prefix)) return inquiry.form;
  return trim(question.substr(prefix.size()));
}

Response respond_to_form(const Json& form, const Settings& settings, const Inquiry& inquiry, tools::Session& session) {
  constexpr std::size_t longest_echo = 2000;
  const double start = monotonic_ms();
  const auto question = tools::read_form(session, form, tools::Asker::form);
  Response response{
      .question = question ? tools::as_question(query::form_of(*question, session.policy()))
                           : cat(tools::form_prefix,
                                 shortened(form.is(Json::Kind::string) ? form.text() : form.dump(), longest_echo))};
  Turn turn(settings, inquiry, session, response.question, "");
  turn.record({.actor = tools::TraceStep::Actor::human,
               .step = "question",
               .detail = Json::object({{"taken_as", response.question}})});
  turn.record({.step = "read", .ms = monotonic_ms() - start, .detail = Json::object({{"engine", "form"}})});
  auto prepared =
      question.and_then([&](const auto& bound) { return tools::prepare_question(session, bound, tools::Asker::form); });
  const auto run = [&](const std::string& sql) { return turn.run_with_approval(sql); };
  response.answer = prepared ? tools::answer_prepared(session, *std::move(prepared), run) : prepared.error();
  if (question && settings.meaning_checks) tools::add_misspellings(response.answer, *question, session);
  response.answer.trace = turn.take_trace();
  response.conversation.add(response.question, response.answer);
  return response;
}

// The model's reading that a line picks, by its text or its number.
std::optional<Offer> offer_picked(const Inquiry& inquiry, tools::Session& session) {
  const std::string line(trim(inquiry.question));
  if (!inquiry.conversation) return Offers::of(session).find(inquiry.previous, line);
  const english::Conversation& before = *inquiry.conversation;
  return Offers::of(session).find(before.offered_for, before.option_numbered(line).value_or(line));
}

Response respond_to_offer(const Offer& offer, const Settings& settings, const Inquiry& inquiry,
                          tools::Session& session) {
  if (!offer.form.empty()) return respond_to_form(offer.form, settings, inquiry, session);
  Response response{.question = offer.question, .engine = Mode::agent};
  Turn turn(settings, inquiry, session, offer.question, "");
  turn.record({.actor = tools::TraceStep::Actor::human,
               .step = "question",
               .detail = Json::object({{"taken_as", offer.question}})});
  Answer answer = turn.run_with_approval(offer.sql);
  if (answer.outcome == Outcome::answered) {
    auto rows = rows_of(std::move(answer), turn, offer.question);
    answer = rows ? std::move(rows->answer) : failure(rows.error());
    answer.notes.emplace_back(model_wrote_note);
  }
  response.answer = std::move(answer);
  response.answer.trace = turn.take_trace();
  response.conversation.add(response.question, response.answer);
  return response;
}

// One question, and the choice of who answers it.
class Route {
 public:
  Route(Turn& turn, english::Reader& reader, Response& response) : turn_(turn), reader_(reader), response_(response) {}

  Answer follow(Mode mode) {
    // The rules say why such a question cannot be asked, and no model need be paid for that.
    if (!is_readable(turn_.question()) || !turn_.session().policy().turned_away().empty()) mode = Mode::rules;
    if (!turn_.inquiry().resume_sql.empty()) return resume(mode);
    if (mode != Mode::rules && mode != Mode::automatic) return consult(mode).answer;
    Answer ruled = ask_rules(turn_, reader_);
    if (mode == Mode::rules) return ruled;
    cross_check(turn_, reader_, std::move(ruled), response_);
    return response_.answer;
  }

 private:
  Consulted consult(Mode mode) {
    Meter meter(turn_);
    Consulted consulted = mode == Mode::one_shot ? Consulted{ask_once(turn_, meter)}
                          : mode == Mode::form   ? ask_for_form(turn_, meter, reader_.readings(turn_.question()))
                                                 : ask_with_tools(turn_, meter, reader_.readings(turn_.question()));
    consulted.answer.cost = meter.cost();
    response_.engine = mode;
    response_.fatal = meter.fatal();
    return consulted;
  }

  Answer resume(Mode mode) {
    const std::string& sql = turn_.inquiry().resume_sql;
    if (mode == Mode::rules || mode == Mode::automatic) {
      const auto reading = reader_.read(turn_.question());
      if (reading && reading->compiled.sql == sql) return ask_rules(turn_, reader_);
      if (!reading && is_barred({.reason = reading.error().reason})) mode = Mode::rules;
    }
    if (mode == Mode::agent || mode == Mode::automatic) return consult(Mode::agent).answer;
    response_.engine = mode;
    Answer answer = turn_.run_with_approval(sql);
    if (answer.outcome == Outcome::answered) answer.message = tools::describe_result(answer.result, {});
    return answer;
  }

  Turn& turn_;
  english::Reader& reader_;
  Response& response_;
};

Status check_model(const Settings& settings, Mode mode) {
  if (settings.model || mode == Mode::rules || mode == Mode::automatic) return {};
  return bad_input(cat("the ", name_of(mode), " engine needs a model; name one with --model, or use --engine rules"));
}

class Router final : public Assistant {
 public:
  explicit Router(Settings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const Settings& settings() const override { return settings_; }

  Response respond(const Inquiry& inquiry, const std::shared_ptr<tools::Session>& session) override {
    if (const Json form = form_in(inquiry); !form.is_null()) return respond_to_form(form, settings_, inquiry, *session);
    if (const auto offer = settings_.model ? offer_picked(inquiry, *session) : std::nullopt)
      return respond_to_offer(*offer, settings_, inquiry, *session);
    const double start = monotonic_ms();
    const Mode asked = inquiry.mode.value_or(settings_.mode);
    if (const Status usable = check_model(settings_, asked); !usable)
      return {failure(usable.error()), inquiry.question, asked, usable.error()};
    const Mode mode = settings_.model ? asked : Mode::rules;
    const auto reader = english::reader_of(session);
    Response response{.question = inquiry.question,
                      .conversation = conversation_of(inquiry, *reader, mode != Mode::rules)};
    const english::Conversation& before = response.conversation;
    if (!before.last.empty() || !before.options.empty())
      response.question = reader->whole_question(before, inquiry.question);
    if (const Json form = form_in({.question = response.question}); !form.is_null())  // an option, by its number
      return respond_to_form(form, settings_, inquiry, *session);
    // Where the rules could make nothing whole of the two, a model is shown both.
    const std::string earlier = response.question == inquiry.question ? before.last : "";

    Turn turn(settings_, inquiry, *session, response.question, earlier);
    const Json taken_as =
        response.question == inquiry.question ? Json::object() : Json::object({{"taken_as", response.question}});
    turn.record({.actor = tools::TraceStep::Actor::human, .step = "question", .detail = taken_as});
    response.answer = Route(turn, *reader, response).follow(mode);
    response.answer.trace = turn.take_trace();
    if (response.answer.cost) response.answer.cost->total_ms = monotonic_ms() - start - turn.waited_ms();
    const bool was_reply = before.pending && !earlier.empty() && split(inquiry.question, ' ').size() <= longest_reply;
    if (was_reply && response.engine != Mode::rules) response.question = cat(earlier, " (", inquiry.question, ')');
    response.conversation.add(response.question, response.answer);
    return response;
  }

 private:
  Settings settings_;
};

}  // namespace

std::optional<Mode> mode_named(std::string_view name) {
  const auto found = std::ranges::find(mode_names, name);
  return found == mode_names.end() ? std::nullopt : std::optional(static_cast<Mode>(found - mode_names.begin()));
}

const std::string& name_of(Mode mode) { return mode_names.at(std::to_underlying(mode)); }

Status check_asks(const Inquiry& inquiry) {
  const bool has_question = !trim(inquiry.question).empty();
  if (has_question == inquiry.form.is_null()) return {};
  return bad_input(has_question ? "give a \"question\" or a \"form\", and not both"
                                : "the request has no \"question\" or \"form\"");
}

Json to_json(const Response& response) {
  Json json = tools::to_json(response.answer);
  json.set("question", response.question).set("engine", name_of(response.engine));
  return json;
}

Result<std::shared_ptr<Assistant>> Assistant::make(Settings settings) {
  TRY(check_model(settings, settings.mode));
  return std::make_shared<Router>(std::move(settings));
}

}  // namespace martlet::agent
