#include "cli/options/following.h"

#include <csignal>

#include "cli/context.h"
#include "cli/options/assistant_options.h"

namespace martlet::cli {

const std::atomic<unsigned>& hangups() {
  static std::atomic<unsigned> count;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { ++count; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGHUP, &action, nullptr);
  return count;
}

Result<live::MartSource> mart_source(const Arguments& arguments, std::string path) {
  live::MartSource source{std::move(path)};
  source.options = TRY(workspace_options(arguments));
  source.assistant = TRY(open_assistant(arguments))->settings();
  return source;
}

Result<std::shared_ptr<live::LiveMart>> open_live_mart(const Arguments& arguments, bool takes_questions,
                                                       std::shared_ptr<live::FailureLog> failures) {
  const std::string path = TRY(mart_path(arguments));
  auto source =
      takes_questions ? TRY(mart_source(arguments, path)) : live::MartSource{path, TRY(workspace_options(arguments))};
  return live::LiveMart::open(std::move(source), std::move(failures), {.notify = tell, .hangups = &hangups()});
}

}  // namespace martlet::cli
