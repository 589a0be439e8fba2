// Runs one command, and turns whatever goes wrong into one line and an exit status.
#include "cli/run.h"

#include <algorithm>
#include <exception>
#include <new>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "cli/parse.h"
#include "cli/render/terminal.h"

namespace martlet::cli {
namespace {

Result<Exit> dispatch(const std::vector<std::string>& words) try {
  const auto asked = TRY(parse(words, commands()));
  if (const auto* call = std::get_if<Invocation>(&asked)) return call->command.run(call->arguments);
  TRY(emit(std::get<std::string>(asked)));
  return Exit::done;
} catch (const std::bad_alloc&) {
  return fail(ErrorKind::limit, "out of memory");
} catch (const std::exception& error) {
  return fail(ErrorKind::database, cat("internal error: ", error.what()));
}

Exit exit_for(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::bad_input: return Exit::bad_call;
    case ErrorKind::database:
    case ErrorKind::model:
    case ErrorKind::limit: return Exit::failed;
    case ErrorKind::cancelled: return Exit::interrupted;
  }
  std::unreachable();
}

}  // namespace

int run(int argc, char** argv) {
  prepare_terminal();
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  auto outcome = dispatch(words);
  // Ctrl-C reaches the workers too, so whatever failed after it is no news.
  if (interrupted()) outcome = fail(ErrorKind::cancelled, "interrupted");
  if (outcome) return std::to_underlying(*outcome);
  tell("martlet: " + outcome.error().describe());
  // Found among the words, since the error may be that they could not be parsed. The pipe may be what failed.
  if (std::ranges::contains(words, "--json")) std::ignore = emit_json(with_error(Json::object(), outcome.error()));
  return std::to_underlying(exit_for(outcome.error().kind));
}

}  // namespace martlet::cli
