#include "cli/options/serving.h"

#include <csignal>

#include "base/text.h"
#include "cli/context.h"
#include "cli/options/suite_options.h"
#include "server/setup.h"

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

Status announce(const Arguments& arguments, const std::string& url, bool needs_token) {
  drain_on_sigterm();
  tell(cat("listening at ", url, needs_token ? ", for callers with a token" : ", for anyone on this machine",
           "; Ctrl-C stops it"));
  return arguments.has("--json") ? emit_json(Json::object({{"url", url}})) : emit(url + '\n');
}

}  // namespace

Option port_option() {
  return {"--port", "PORT",
          cat("Where to listen; ", server::Address().port, " by default, and 0 for any that is free")};
}

Result<server::Descriptor> start_from_a_file(const Arguments& arguments, server::Address& address) {
  address.port = TRY(count_of(arguments, "--port", last_port, 0)).value_or(address.port);
  server::Descriptor listener = TRY(server::listen_on(address));
  tell("there is no mart.yaml in this folder, so the page asks for a data file");
  TRY(announce(arguments, address.url(), false));
  server::serve_setup(listener, "mart.yaml", open_options(arguments), {terminating, interrupted(), hangups()});
  return listener;
}

Result<Exit> run_server(const Arguments& arguments, server::Options options, server::Descriptor listener) {
  const bool is_announced = listener.number() >= 0;
  if (!is_announced)
    options.address.port = TRY(count_of(arguments, "--port", last_port, 0)).value_or(options.address.port);
  options.notify = [](std::string_view line) { tell(one_line(line)); };
  const auto on_listening = [&](const std::string& url, bool needs_token) {
    return is_announced ? Status() : announce(arguments, url, needs_token);
  };
  TRY(server::serve(std::move(options), {terminating, interrupted(), hangups()}, on_listening, std::move(listener)));
  return Exit::done;
}

}  // namespace martlet::cli
