// martlet env serve: episodes over JSON Lines.
#include "base/text.h"
#include "cli/options/env_options.h"
#include "cli/render/terminal.h"
#include "env/protocol.h"

namespace martlet::cli {
namespace {

Result<Json> request_in(const InputLine& line) {
  if (line.too_long) return bad_input(cat("the line is longer than ", max_input_bytes >> 20, " MB"));
  if (trim(line.text).empty()) return bad_input("the line is empty; each holds one JSON object");
  return Json::parse(line.text);
}

Result<Exit> serve(const Arguments& arguments) {
  const auto tasks = TRY(open_tasks(arguments));
  env::Protocol protocol(*tasks, tell);
  LineReader input;
  const auto next = [&]() -> Result<std::optional<env::Job>> {
    return TRY(input.next()).transform([&](const InputLine& line) { return protocol.job_for(request_in(line)); });
  };
  // A query that Ctrl-C cut short must not be passed off as a wrong answer.
  const auto write = [](std::string_view text) -> Status {
    if (interrupted()) return fail(ErrorKind::cancelled, "interrupted");
    return emit(text);
  };
  TRY(env::run({next, write, tasks->settings().jobs}));
  return Exit::done;
}

const Registration env_serve_command(71, [] {
  return Command{.name = "env serve",
                 .summary = "Run training episodes over JSON Lines on standard input and output",
                 .examples = {"martlet env serve tasks.jsonl --max-turns 8 --findings --invalid-penalty 0.05"},
                 .options = with_env_options({}),
                 .run = serve};
});

}  // namespace
}  // namespace martlet::cli
