// The model writes the form, and may mend it once. What the form cannot say goes on to the loop.
#include "agent/consult.h"
#include "agent/declining.h"
#include "agent/form_prompt.h"
#include "agent/transcript.h"
#include "base/text.h"
#include "tools/calls/tool_text.h"
#include "tools/read_form.h"

namespace martlet::agent {
namespace {

using tools::Answer;
using tools::Outcome;

constexpr int most_tries = 2;

// A server with no grammar lets its model put a fence or a label around the line.
std::string line_in(const llm::Message& message) {
  std::string_view text = trim(past_thoughts(message.text));
  if (text.starts_with("```") && text.contains('\n')) text.remove_prefix(text.find('\n'));
  std::string line = one_line(trim(replace_all(text, "`", "")));
  for (const std::string_view label : {tools::form_prefix, std::string_view("=> ")}) {
    if (line.starts_with(label)) line.erase(0, label.size());
  }
  return line;
}

std::optional<Answer> declined_by(const std::string& line, const Turn& turn) {
  const std::vector<std::string> words = split(line, ' ');
  if (words.size() != 2) return std::nullopt;
  if (words[0] == "refuse") return refusal_for(words[1]);
  if (words[0] == "ask" && std::ranges::contains(missing_labels(turn.session().policy()), words[1]))
    return question_back({words[1]});
  return std::nullopt;
}

// Why the model should write it again; empty if it stands.
std::string fault_in(const Answer& answer) {
  if (answer.reason == tools::invalid_form || answer.reason == "unsupported") return answer.message;
  for (const meaning::Finding& finding : answer.findings) {
    if (finding.code == "unknown_value") return finding.message + did_you_mean(finding.suggestions);
  }
  return "";
}

Consulted answer_form(Turn& turn, const std::string& line) {
  tools::Session& session = turn.session();
  turn.record({.step = "form", .detail = Json::object({{"text", line}})});
  auto question = tools::read_form(session, line, tools::Asker::form);
  if (!question) return {question.error()};
  const auto run = [&](const std::string& sql) { return turn.run_with_approval(sql); };
  Answer answer = tools::answer_question(session, *question, tools::Asker::form, run);
  answer.trace.clear();
  if (turn.settings().meaning_checks) tools::add_misspellings(answer, *question, session);
  return {.answer = std::move(answer), .question = *std::move(question)};
}

Result<Consulted> write_form(Turn& turn, Meter& meter, const english::Readings& readings) {
  llm::Request request = TRY(form_request(turn, readings));
  for (int tries = 1;; ++tries) {
    TRY(fit_in(request, turn.settings().max_context));
    llm::Reply reply = TRY(meter.ask(request));
    if (reply.stop == llm::Stop::refused) return Consulted{model_declined()};
    if (reply.stop == llm::Stop::truncated) break;
    if (!reply.message.calls.empty()) return ask_with_tools(turn, meter, readings, std::move(reply.message.calls));
    const std::string line = line_in(reply.message);
    if (auto declined = declined_by(line, turn)) return Consulted{*std::move(declined)};
    if (line.empty() || iequals(line, "tools")) break;
    Consulted consulted = answer_form(turn, line);
    const std::string fault = fault_in(consulted.answer);
    if (fault.empty() || (tries == most_tries && consulted.answer.outcome == Outcome::answered)) return consulted;
    if (tries == most_tries) break;
    request.messages.push_back(std::move(reply.message));
    request.messages.push_back({.text = cat(tools::inert_line(fault), "\nWrite the line again.")});
  }
  return ask_with_tools(turn, meter, readings);
}

}  // namespace

Consulted ask_for_form(Turn& turn, Meter& meter, const english::Readings& readings) {
  // The form would tell what the lower levels hold back.
  if (turn.settings().level != tools::Level::full) return ask_with_tools(turn, meter, readings);
  auto consulted = write_form(turn, meter, readings);
  return consulted ? *std::move(consulted) : Consulted{failure(consulted.error())};
}

}  // namespace martlet::agent
