// martlet serve: the page, the HTTP API and MCP, for one mart.
#include "base/text.h"
#include "cli/context.h"
#include "cli/options/assistant_options.h"
#include "cli/options/model_options.h"
#include "cli/options/serving.h"
#include "cli/options/store_options.h"
#include "cli/options/suite_options.h"
#include "platform/files.h"

namespace martlet::cli {
namespace {

constexpr double day_seconds = 86'400;

template <class Count>
Status read_count(const Arguments& arguments, const std::string& flag, int least, int most, Count& count) {
  if (const auto given = TRY(count_of(arguments, flag, most, least))) count = static_cast<Count>(*given);
  return {};
}

Status read_seconds(const Arguments& arguments, const std::string& flag, double least, double& seconds) {
  seconds = TRY(arguments.number(flag, least, day_seconds)).value_or(seconds);
  return {};
}

Result<server::Limits> limits_of(const Arguments& arguments) {
  server::Limits limits{.rate_binds_operator = arguments.has("--rate")};
  std::size_t body_kb = limits.body_bytes >> 10;
  TRY(read_count(arguments, "--export-rows", 1, 10'000'000, limits.export_rows));
  TRY(read_count(arguments, "--rate", 0, 1'000'000'000, limits.rate));
  TRY(read_count(arguments, "--workers", 1, 256, limits.workers));
  TRY(read_count(arguments, "--queue", 0, 100'000, limits.queue));
  TRY(read_count(arguments, "--max-connections", 1, 100'000, limits.connections));
  TRY(read_count(arguments, "--max-body-kb", 1, 65'536, body_kb));
  limits.body_bytes = body_kb << 10;
  TRY(read_seconds(arguments, "--queue-seconds", 0.001, limits.queue_seconds));
  TRY(read_seconds(arguments, "--client-seconds", 0.001, limits.client_seconds));
  TRY(read_seconds(arguments, "--drain-seconds", 0, limits.drain_seconds));
  return limits;
}

// Null where no key is named.
Result<std::shared_ptr<server::JwtVerifier>> jwt_verifier(const Arguments& arguments) {
  const int sources =
      int{arguments.has("--jwt-key")} + int{arguments.has("--jwt-secret")} + int{arguments.has("--jwt-jwks")};
  const bool verifies = sources > 0 || arguments.has("--jwt-issuer");
  for (const char* flag :
       {"--jwt-key", "--jwt-secret", "--jwt-jwks", "--jwt-issuer", "--jwt-audience", "--jwt-claim"}) {
    if (arguments.text(flag) == "") return bad_input(cat(flag, " is empty"));
    if (arguments.has(flag) && !verifies)
      return bad_input(cat(flag, " needs --jwt-key or --jwt-secret, or a provider's --jwt-issuer"));
  }
  if (sources > 1) return bad_input("give only one of --jwt-key, --jwt-secret and --jwt-jwks");
  if (!verifies) return nullptr;
  const auto text = [&](const char* flag) { return arguments.text(flag).value_or(""); };
  server::JwtOptions options{text("--jwt-key"), text("--jwt-secret"), text("--jwt-issuer"), text("--jwt-audience"),
                             text("--jwt-jwks")};
  for (const std::string& given : arguments.all("--jwt-claim")) {
    const std::size_t equals = given.find('=');
    if (equals == std::string::npos || equals + 1 == given.size()) {
      return bad_input(cat("--jwt-claim takes PART=CLAIM, such as tenant=org_id, not ", in_quotes(given)));
    }
    options.claims[given.substr(0, equals)] = given.substr(equals + 1);
  }
  return server::JwtVerifier::open(std::move(options));
}

std::vector<server::NamedSuite> suites_of(const Arguments& arguments) {
  std::vector<server::NamedSuite> suites;
  for (const std::string& given : arguments.all("--suite")) {
    const std::size_t equals = given.find('=');
    if (equals != std::string::npos && !path_exists(given)) {
      suites.push_back({given.substr(0, equals), given.substr(equals + 1)});
    } else {
      const std::string name = file_name(given);
      suites.push_back({name.substr(0, name.rfind('.')), given});
    }
  }
  return suites;
}

// Whoever reaches the page could write a file here, so it is only for a server that is open to this machine alone.
bool may_start_from_a_file(const Arguments& arguments, const server::Options& options) {
  return !arguments.has("--mart") && !arguments.has("--source") && !arguments.has("--store") &&
         !path_exists("mart.yaml") && !path_exists("martlet.store") && server::is_loopback(options.address.host) &&
         !options.jwt && options.caller == policy::Caller();
}

Result<Exit> run_serve(const Arguments& arguments) {
  server::Options options{.jwt = TRY(jwt_verifier(arguments)), .caller = TRY(caller_of(arguments))};
  options.limits = TRY(limits_of(arguments));
  options.address.host = arguments.text("--host").value_or(options.address.host);
  options.origins = TRY(server::Origins::of(arguments.all("--allow-origin")));
  server::Descriptor listener;
  if (may_start_from_a_file(arguments, options)) {
    listener = TRY(start_from_a_file(arguments, options.address));
    if (!path_exists("mart.yaml")) return Exit::done;
  }
  server::SiteOptions site{TRY(mart_source(unrecorded_by_default(arguments), TRY(mart_path(arguments)))),
                           suites_of(arguments)};
  std::string beside = TRY(store_path(arguments));
  if (db::is_url(beside)) beside = store::default_path(TRY(mart_path(arguments)));
  site.runs_folder = arguments.text("--runs").value_or(beside + ".runs");
  options.sites.push_back(std::move(site));
  options.store = TRY(open_store(arguments));
  return run_server(arguments, std::move(options), std::move(listener));
}

std::vector<Option> own_options() {
  const server::Limits usual;
  const auto by_default = [](std::string_view help, auto value) { return cat(help, "; ", value, " by default"); };
  return {
      port_option(),
      {"--host", "ADDRESS", "The IP address to listen on; 127.0.0.1 by default, and only loopback with no tokens"},
      store_option(),
      repeated("--suite", "[NAME=]FILE", "A suite to show and run; may be repeated"),
      {"--runs", "DIR", "Where the suites' runs are kept; the store's name with .runs by default"},
      {"--jwt-key", "FILE", "Take JWTs signed with these keys: PEM or a JWKS"},
      {"--jwt-jwks", "URL", "Take JWTs signed with the keys at this address"},
      {"--jwt-secret", "FILE", "Take JWTs signed with the secret in this file, for HS256"},
      {"--jwt-issuer", "ISSUER",
       "What a JWT's iss must be. With no keys named, those that this OIDC provider publishes are used"},
      {"--jwt-audience", "AUDIENCE", "What a JWT's aud must hold, or else its client_id be"},
      repeated("--jwt-claim", "PART=CLAIM",
               "The claim that gives name, role, tenant, attrs, attrs.NAME, may_approve, may_evaluate or may_edit"),
      repeated("--allow-origin", "ORIGIN",
               "Let this origin call the API with a token, and embed the page; may be repeated"),
      {"--export-rows", "N", by_default("Rows in a download", usual.export_rows)},
      {"--rate", "N",
       cat("Requests a minute from each caller; ", usual.rate, " by default with tokens, and 0 for any")},
      {"--workers", "N", by_default("Requests that use the database at once", usual.workers)},
      {"--queue", "N", by_default("Requests that may wait for a worker", usual.queue)},
      {"--queue-seconds", "SECONDS", by_default("How long each may wait", usual.queue_seconds)},
      {"--client-seconds", "SECONDS", by_default("How long a client has to send a request", usual.client_seconds)},
      {"--max-body-kb", "N", by_default("The size of a request's body", usual.body_bytes >> 10)},
      {"--max-connections", "N", by_default("Connections kept open", usual.connections)},
      {"--drain-seconds", "SECONDS", by_default("How long requests have to end after SIGTERM", usual.drain_seconds)}};
}

const Registration serve_command(55, [] {
  return Command{.name = "serve",
                 .summary = "Serve a web page, an HTTP API and MCP",
                 .examples = {"martlet serve", "martlet serve --role manager --tenant 3 --suite suite.jsonl",
                              "martlet serve --host 0.0.0.0 --jwt-key keys.json --jwt-audience martlet"},
                 .options = with_common_options(with_assistant_options(own_options())),
                 .run = run_serve};
});

}  // namespace
}  // namespace martlet::cli
