#include "server/http/message.h"

#include <utility>

#include "base/text.h"
#include "live/failure_log.h"

namespace martlet::server {
namespace {

std::string_view code_of(int status) {
  switch (status) {
    case 400: return "bad_request";
    case 401: return "unauthorized";
    case 403: return "forbidden";
    case 404: return "not_found";
    case 405: return "method_not_allowed";
    case 408: return "too_slow";
    case 409: return "conflict";
    case 413:
    case 414:
    case 431: return "too_large";
    case 415: return "unsupported_media_type";
    case 429: return "rate_limited";
    case 503: return "busy";
    default: return "failed";
  }
}

}  // namespace

std::string_view Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

bool Request::accepts(std::string_view media_type) const { return lower(header("accept")).contains(media_type); }

Response json_response(const Json& json, int status) {
  return {.status = status, .headers = {{"Content-Type", "application/json"}}, .body = json.dump()};
}

Response text_response(std::string text, std::string_view media_type) {
  return {.headers = {{"Content-Type", cat(media_type, "; charset=utf-8")}}, .body = std::move(text)};
}

Problem::Problem(int status, std::string message, int retry_seconds)
    : status(status), code(code_of(status)), message(std::move(message)), retry_seconds(retry_seconds) {}

// A place would be one of the server's own files.
Problem::Problem(const Error& error) : Problem(400, error.message + did_you_mean(error.suggestions)) {
  if (error.kind == ErrorKind::bad_input) return;
  status = 503;
  code = "unavailable";
  retry_seconds = 1;
}

std::unexpected<Problem> refuse(int status, std::string message, int retry_seconds) {
  return std::unexpected(Problem(status, std::move(message), retry_seconds));
}

Response to_response(const Problem& problem) {
  Json body = Json::object({{"error", problem.message}, {"code", problem.code}});
  if (std::string id = live::log_id_in(problem.message); !id.empty()) body.set("log_id", std::move(id));
  Response response = json_response(body, problem.status);
  if (problem.retry_seconds > 0) response.headers["Retry-After"] = cat(problem.retry_seconds);
  if (problem.status == 401) response.headers["WWW-Authenticate"] = "Bearer realm=\"martlet\"";
  return response;
}

}  // namespace martlet::server
