// `ask`: one question, a batch of them, or a conversation.
#include "base/text.h"
#include "cli/answer_text.h"
#include "cli/batch.h"
#include "cli/context.h"
#include "cli/prompt.h"
#include "cli/table.h"
#include "rules/conversation.h"
#include "rules/engine.h"

namespace martlet::cli {
namespace {

// With --format, standard output holds the rows alone, so that it can be saved as a file of that kind.
Status show(const tools::Answer& answer, const Arguments& arguments) {
  if (arguments.has("--json")) return emit_json(tools::to_json(answer));
  const bool answered = answer.outcome == tools::Outcome::answered;
  if (format_of(arguments) == TableFormat::table && answer.outcome != tools::Outcome::failed)
    return emit(answer_text(answer));
  if (!answered) {
    for (const std::string& line : split(trim(answer_text(answer)), '\n')) tell(line);
    return {};
  }
  TRY(emit(render(answer.result, format_of(arguments))));
  if (answer.result.truncated) tell(cut_notice(answer.result));
  return {};
}

Result<Exit> serve_batch(const Arguments& arguments) {
  if (arguments.has("question"))
    return bad_input("--batch reads its requests from standard input, and takes no question");
  const auto engine = rules::make_engine();
  const auto reply = [&](const Request& request) {
    return tools::to_json(engine->ask(request.question, request.session));
  };
  return run_batch(arguments, {.needs = "question", .failure = Json::object({{"outcome", "failed"}}), .reply = reply});
}

Result<Exit> converse(const Arguments& arguments) {
  rules::Conversation conversation(TRY(open_session(arguments)));
  Prompt prompt;
  if (prompt.at_terminal()) tell("Ask a question. Reply to a question back with its option's number. Ctrl-D ends.");
  std::optional<Exit> last;
  while (const std::optional<InputLine> line = TRY(prompt.next())) {
    const std::string text =
        line->too_long ? std::string(rules::max_question_bytes + 1, '?') : std::string(trim(line->text));
    if (text == "exit" || text == "quit") break;
    if (text.empty()) continue;
    const tools::Answer answer = conversation.say(text);
    if (interrupted()) return Exit::interrupted;
    if (conversation.question() != text) tell("Taken as: " + one_line(conversation.question()));
    TRY(show(answer, arguments));
    if (!arguments.has("--json") && format_of(arguments) == TableFormat::table) TRY(emit("\n"));
    last = exit_for(answer);
  }
  if (prompt.at_terminal()) return Exit::done;
  return last ? Result<Exit>(*last) : bad_input("no question was given, as an argument or on standard input");
}

Result<Exit> ask(const Arguments& arguments) {
  if (arguments.text("--engine") == "agent")
    return bad_input("the agent engine needs a model, and this version has none; use --engine rules");
  if (arguments.has("--batch")) return serve_batch(arguments);
  if (!arguments.has("question")) return converse(arguments);
  const std::string question = join(arguments.all("question"), " ");
  if (trim(question).empty()) return bad_input("the question is empty");
  const tools::Answer answer = rules::make_engine()->ask(question, TRY(open_session(arguments)));
  if (interrupted()) return Exit::interrupted;
  TRY(show(answer, arguments));
  return exit_for(answer);
}

const Registration ask_command(10, [] {
  return Command{.name = "ask",
                 .summary = "Answer a question in plain English, ask back, or refuse",
                 .examples = {"martlet ask \"top 5 products by revenue last month\"",
                              "martlet ask --role analyst --format csv \"orders by month\" > orders.csv",
                              "martlet ask    # a conversation"},
                 .options = with_common_options({{.names = "question",
                                                  .value = "QUESTION",
                                                  .help = "What to ask; without it, a conversation on standard input",
                                                  .repeats = true},
                                                 {.names = "--engine",
                                                  .value = "ENGINE",
                                                  .help = "What reads the question; auto, the default, is the rules",
                                                  .choices = {"rules", "agent", "auto"}},
                                                 format_option(),
                                                 batch_option()}),
                 .run = ask};
});

}  // namespace
}  // namespace martlet::cli
