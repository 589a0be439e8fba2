#include "cli/serving.h"

#include <csignal>

#include "base/text.h"
#include "cli/context.h"
#include "cli/suite_options.h"

namespace martlet::cli {
namespace {

constexpr int last_port = 65'535;

std::atomic<bool> terminating;

// A second SIGTERM ends the program where it stands.
void drain_on_sigterm() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { terminating = true; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  sigaction(SIGTERM, &action, nullptr);
}

}  // namespace

Option port_option() {
  return {"--port", "PORT",
          cat("Where to listen; ", server::Address().port, " by default, and 0 for any that is free")};
}

Result<Exit> run_server(const Arguments& arguments, server::Options options) {
  options.address.port = TRY(count_of(arguments, "--port", last_port, 0)).value_or(options.address.port);
  options.notify = [](std::string_view line) { tell(one_line(line)); };
  const auto announce = [&](const std::string& url, bool needs_token) {
    drain_on_sigterm();
    tell(cat("listening at ", url, needs_token ? ", for callers with a token" : ", for anyone on this machine",
             "; Ctrl-C stops it"));
    return arguments.has("--json") ? emit_json(Json::object({{"url", url}})) : emit(url + '\n');
  };
  TRY(server::serve(std::move(options), {terminating, interrupted(), hangups()}, announce));
  return Exit::done;
}

}  // namespace martlet::cli
