// Serves marts over HTTP: the page, the API that data/openapi.yaml describes, and MCP.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "live/live_mart.h"
#include "page/picker.h"
#include "server/auth/jwt.h"
#include "server/evaluations.h"
#include "server/http/origins.h"
#include "server/http/socket.h"
#include "server/limits.h"
#include "store/store.h"

namespace martlet::server {

struct SiteOptions {
  live::MartSource mart;
  std::vector<NamedSuite> suites;
  std::string runs_folder;
  std::optional<page::ExampleInfo> example;  // makes the server a demo, in which anyone may be any caller
};

struct Options {
  Address address;
  Limits limits;
  std::vector<SiteOptions> sites;  // one, but in a demo
  std::shared_ptr<store::Store> store;
  std::shared_ptr<JwtVerifier> jwt;  // may be null
  policy::Caller caller;             // everyone's, while there are no tokens
  Origins origins;
  db::Notify notify;  // a line for the operator, from any thread

  [[nodiscard]] bool is_demo() const { return sites.front().example.has_value(); }
};

struct Signals {
  const std::atomic<bool>& drain;        // finish what has begun, then return
  const std::atomic<bool>& abort;        // cancel it, then return
  const std::atomic<unsigned>& hangups;  // each takes the mart file as it is
};

// Fails before it listens if a mart or a suite is broken, or if an address other than loopback would be open to anyone.
Status serve(Options options, const Signals& signals,
             const std::function<Status(const std::string& url, bool needs_token)>& on_listening,
             Descriptor listener = Descriptor());  // if it listens at the address already

}  // namespace martlet::server
