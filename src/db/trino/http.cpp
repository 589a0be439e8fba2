#include "db/trino/http.h"

#include <algorithm>

#include "base/text.h"
#include "db/failures.h"
#include "db/statement.h"

namespace martlet::db {
namespace {

using Fault = net::Reply::Fault;

constexpr int most_attempts = 8;
constexpr double first_pause_ms = 50;  // doubled each time
constexpr double longest_pause_ms = 60'000;
constexpr long silence_seconds = 120;  // a live server answers each poll within a second or so

// A server leaves the scheme's usual port out of its links.
bool has_origin(std::string_view url, std::string_view origin) {
  const std::string_view own = url.substr(0, url.find('/', url.find("//") + 2));
  return iequals(own, origin) || iequals(cat(own, own.starts_with("https") ? ":443" : ":80"), origin);
}

// Fetching a page again is safe. Posting again, after the first may have arrived, could run a statement twice.
bool is_worth_repeating(const net::Reply& reply, const net::Request& request) {
  if (reply.fault != Fault::none)
    return request.method == "GET" && (reply.fault == Fault::unreachable || reply.fault == Fault::broken_off);
  return reply.status == 429 || (reply.status >= 502 && reply.status <= 504) ||
         (reply.status == 200 && reply.body.empty());
}

// Some gateways answer a statement with the address of the cluster that is to run it. TLS is never given up.
bool is_sent_on(const net::Reply& reply, const net::Request& request) {
  const std::string location = reply.header("location");
  return (reply.status == 307 || reply.status == 308) && net::Address::parse(location) &&
         (location.starts_with("https:") || !request.url.starts_with("https:"));
}

}  // namespace

net::Request TrinoHttp::signed_for(net::Request request) const {
  request.silence_seconds = silence_seconds;
  request.ca_file = address_.ca_file;
  if (request.method == "POST") request.headers.emplace_back("Content-Type: text/plain; charset=utf-8");
  if (!address_.user.empty()) request.headers.push_back("X-Trino-User: " + address_.user);
  if (!address_.routing_group.empty()) request.headers.push_back("X-Trino-Routing-Group: " + address_.routing_group);
  if (!has_origin(request.url, address_.origin)) return request;
  if (!address_.token.empty()) {
    request.headers.push_back("Authorization: Bearer " + address_.token);
  } else {
    request.user = address_.user;
    request.password = address_.password;
  }
  return request;
}

Result<net::Reply> TrinoHttp::send(net::Request request, const Watch& watch) {
  const auto in_time = [&] { return watch.check(); };
  for (int count = 1;; ++count) {
    net::Reply last = TRY(client_.send(signed_for(request), in_time));
    if (count < most_attempts && is_sent_on(last, request)) {
      request.url = last.header("location");
      continue;
    }
    const bool again = is_worth_repeating(last, request);
    if (!again && last.fault == Fault::none && last.status / 100 == 2) return last;
    if (!again || count == most_attempts) return failure(last, request);
    TRY(net::pause(std::clamp(last.retry_after_ms().value_or(0), first_pause_ms * (1 << (count - 1)), longest_pause_ms),
                   in_time));
  }
}

std::unexpected<Error> TrinoHttp::failure(const net::Reply& last, const net::Request& request) const {
  if (last.fault == Fault::too_large) return too_many_bytes(request.max_reply_bytes);
  const std::string server = cat("Trino at ", address_.origin);
  if (last.fault != Fault::none) return unavailable(cat("cannot reach ", server, ": ", last.cause));
  if (last.status == 401 || last.status == 403) {
    return unavailable(cat(server, " refused the user, password or token (HTTP ", last.status, ")"));
  }
  // Only a 400 is Trino's own word on the request. Any other body may be a proxy's page that echoes our headers.
  const bool explained = last.status == 400 && last.header("content-type").starts_with("text/plain");
  return unavailable(cat(server, " answered HTTP ", last.status, explained ? ": " + cause_of(last.body) : ""));
}

}  // namespace martlet::db
