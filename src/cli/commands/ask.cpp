// `ask`: one question, a batch of them, or a conversation.
#include "base/text.h"
#include "cli/batch.h"
#include "cli/context.h"
#include "cli/options/assistant_options.h"
#include "cli/options/following.h"
#include "cli/prompt.h"
#include "cli/render/answer_text.h"
#include "cli/render/table.h"
#include "english/reader.h"

namespace martlet::cli {
namespace {

// With --format, standard output holds the rows alone, so that it can be saved as a file of that kind.
Status show(const agent::Response& response, const Arguments& arguments) {
  if (arguments.has("--json")) return emit_json(to_json(response));
  const tools::Answer& answer = response.answer;
  const bool answered = answer.outcome == tools::Outcome::answered;
  if (format_of(arguments) == TableFormat::table && answer.outcome != tools::Outcome::failed)
    return emit(answer_text(answer));
  if (!answered) {
    for (const std::string& line : split(trim(answer_text(answer)), '\n')) tell(line);
    return {};
  }
  TRY(emit(render(answer.result, format_of(arguments))));
  if (answer.result.truncated) tell(cut_notice(answer.result));
  for (const std::string& note : answer.notes) tell("Note: " + one_line(note));
  for (const std::string& line : answer.cost ? finding_lines(answer) : std::vector<std::string>()) tell(one_line(line));
  return {};
}

// Only a plain yes is one. With nobody to ask, the query is left waiting.
agent::Approval ask_person(const std::string& sql) {
  Prompt prompt;
  if (!prompt.at_terminal()) return {};
  tell("This query reads data that needs your approval:\n");
  for (const std::string& line : split(sql, '\n')) tell("  " + one_line(line));
  tell("\nRun it? Type yes or no.");
  const auto line = prompt.next();
  const std::string reply = line && *line ? lower(trim((*line)->text)) : "";
  using Decision = agent::Approval::Decision;
  return {reply == "yes" || reply == "y" ? Decision::yes : Decision::no, "terminal"};
}

agent::Inquiry inquiry_of(std::string question) {
  return {.question = std::move(question), .approve = ask_person, .cancel = &interrupted()};
}

Result<Exit> serve_batch(const Arguments& arguments) {
  if (arguments.has("question") || arguments.has("--form"))
    return bad_input("--batch reads its requests from standard input, and takes no question");
  const auto reply = [](const Request& request) -> Result<Json> {
    agent::Inquiry inquiry{.question = request.question, .form = (*request.line)["form"], .cancel = &interrupted()};
    inquiry.previous = TRY(text_member(*request.line, "previous"));
    if (!inquiry.form.is_null()) TRY(agent::check_asks(inquiry));
    return to_json(request.assistant->respond(inquiry, request.session));
  };
  return run_batch(arguments, {.needs = "question", .failure = Json::object({{"outcome", "failed"}}), .reply = reply});
}

Result<Exit> converse(const Arguments& arguments) {
  const policy::Caller caller = TRY(caller_of(arguments));
  const auto mart = TRY(open_live_mart(arguments, true, std::make_shared<live::FailureLog>(tell)));
  TRY(mart->latest()->workspace->session(caller));
  Prompt prompt;
  if (prompt.at_terminal()) tell("Ask a question. Reply to a question back with its option's number. Ctrl-D ends.");
  std::optional<agent::Response> last;
  while (const std::optional<InputLine> line = TRY(prompt.next())) {
    agent::Inquiry inquiry =
        inquiry_of(line->too_long ? std::string(english::max_question_bytes + 1, '?') : std::string(trim(line->text)));
    if (inquiry.question == "exit" || inquiry.question == "quit") break;
    if (inquiry.question.empty()) continue;
    if (last) inquiry.conversation = last->conversation;
    const auto edition = mart->current();
    last = edition->assistant->respond(inquiry, TRY(edition->workspace->session(caller)));
    if (interrupted()) return Exit::interrupted;
    if (last->question != inquiry.question) tell("Taken as: " + one_line(last->question));
    TRY(show(*last, arguments));
    if (!arguments.has("--json") && format_of(arguments) == TableFormat::table) TRY(emit("\n"));
  }
  if (prompt.at_terminal()) return Exit::done;
  return last ? Result<Exit>(exit_for(last->answer))
              : bad_input("no question was given, as an argument or on standard input");
}

Result<Exit> ask(const Arguments& arguments) {
  if (arguments.has("--batch")) return serve_batch(arguments);
  if (!arguments.has("question") && !arguments.has("--form")) return converse(arguments);
  const auto assistant = TRY(open_assistant(arguments));
  agent::Inquiry inquiry = inquiry_of(join(arguments.all("question"), " "));
  inquiry.form = arguments.text("--form");
  if (trim(inquiry.question).empty() && inquiry.form.is_null()) return bad_input("the question is empty");
  TRY(agent::check_asks(inquiry));
  if (arguments.has("--why"))
    return emit(english::reader_of(TRY(open_session(arguments)))->explain(inquiry.question)).transform([] {
      return Exit::done;
    });
  const agent::Response response = assistant->respond(inquiry, TRY(open_session(arguments)));
  if (interrupted()) return Exit::interrupted;
  TRY(show(response, arguments));
  return exit_for(response.answer);
}

const Registration ask_command(10, [] {
  const Option question{.names = "question",
                        .value = "QUESTION",
                        .help = "What to ask; without it, a conversation on standard input",
                        .repeats = true};
  const Option form{.names = "--form", .value = "FORM", .help = "In place of a question, its form, as text or JSON"};
  const Option why{.names = "--why",
                   .help = "In place of the answer, show the question's best readings and why the first won"};
  return Command{
      .name = "ask",
      .summary = "Answer a question in plain English, ask back, or refuse",
      .examples = {"martlet ask \"top 5 products by revenue last month\"",
                   "martlet ask --role analyst --format csv \"orders by month\" > orders.csv",
                   "martlet ask --model openai:gpt-6-luna \"which products are worth keeping?\"",
                   "martlet ask --form \"list customers where not has(orders)\"", "martlet ask    # a conversation"},
      .options = with_common_options(with_assistant_options({question, form, why, format_option(), batch_option()})),
      .run = ask};
});

}  // namespace
}  // namespace martlet::cli
