// The Model Context Protocol, apart from how its messages travel. It keeps no state between messages.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "agent/assistant.h"
#include "base/json.h"
#include "tools/session.h"

namespace martlet::mcp {

// One use of a tool, or a reading of the documentation, whose `tool` is "docs".
struct Use {
  std::string_view tool;
  const Json& arguments;
  const tools::Answer* answer = nullptr;  // of ask, run_sql and query_metrics
  double ms = 0;
  std::string_view error;     // what the client is told of a bad call, a refusal or a failure
  std::string_view question;  // the whole one that `ask` understood, where the argument may be only "by month"
  std::string_view reason;    // of a refusal that has no `answer`
};

// Puts SQL on `approve` data to a person, with the question behind it if there is one. A yes is for one tool call.
using Approver = std::function<Result<agent::Approval>(const std::string& question, const std::string& sql)>;

// Who is asking, and of what.
struct Context {
  std::shared_ptr<tools::Session> session;
  std::shared_ptr<agent::Assistant> assistant;
  std::function<Status(const Use&)> audit;  // called before a result is given; its failure takes the result's place
  Approver approve;
  const std::atomic<bool>* cancel = nullptr;
};

struct HttpRequest {
  std::string_view method;
  std::map<std::string, std::string> headers;  // by lower-case name
  std::string_view body;
};

struct HttpResponse {
  int status = 200;
  std::map<std::string, std::string> headers;
  std::string body;  // JSON, or empty
};

// Streamable HTTP, for a request whose host, origin and token have been checked. Safe from any thread.
HttpResponse respond(const HttpRequest& request, const Context& context);

}  // namespace martlet::mcp
