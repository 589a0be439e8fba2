#include "llm/clients/endpoint.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/date.h"
#include "base/random.h"
#include "base/text.h"

namespace martlet::llm {
namespace {

constexpr double longest_pause_ms = 8'000;
constexpr double longest_asked_pause_ms = 120'000;
constexpr std::size_t longest_explanation = 400;

// It comes as a 429 like a rate limit, but no wait mends it.
bool is_out_of_credit(const Json& error) {
  return error["code"].text() == "insufficient_quota" || error["type"].text() == "insufficient_quota" ||
         error["details"]["error_code"].text() == "enforced_spend_limit_reached";
}

bool is_passing(int status) {
  return status == 408 || status == 409 || status == 429 || (status >= 500 && status != 501);
}

// Each server has its own words for it, and llama.cpp may give them with a 500.
bool says_too_long(const std::string& words) {
  constexpr std::array phrases{"too large to process", "is too long", "context length", "context size"};
  return std::ranges::any_of(phrases, [&](const char* phrase) { return words.contains(phrase); });
}

}  // namespace

struct Endpoint::Setback {
  Rejection rejection;
  int retries = 0;  // the most that are worth making
  bool lost_a_reply = false;
};

Endpoint::Endpoint(net::Address address, std::vector<std::string> headers, Key key, Retries retries)
    : address_(std::move(address)), headers_(std::move(headers)), key_(std::move(key)), retries_(retries) {
  headers_.insert(headers_.end(), {"Content-Type: application/json", "Accept: application/json"});
}

std::string Endpoint::server() const { return "the model's server at " + address_.origin; }

// OpenAI, Anthropic and llama.cpp say error.message; Ollama may say error, vLLM message, and FastAPI detail. A body
// that is not JSON is never shown: it may be a proxy's page that echoes our headers.
std::string Endpoint::explanation(const Json& body) const {
  for (const Json* said : {&body["error"]["message"], &body["error"], &body["message"], &body["detail"]}) {
    if (said->is_null()) continue;
    return one_line(trim(key_.removed_from_message(said->is(Json::Kind::string) ? said->text() : said->dump())));
  }
  return "";
}

Endpoint::Setback Endpoint::fault(const net::Reply& reply) const {
  const auto failed = [](std::string message) { return Rejection{{ErrorKind::model, std::move(message)}}; };
  const int once = std::min(1, retries_.most);  // these seldom pass, and someone is waiting
  switch (reply.fault) {
    case net::Reply::Fault::unreachable: return {failed(cat("cannot reach ", server(), ": ", reply.cause)), once};
    case net::Reply::Fault::broken_off:
      return {failed(cat(server(), " broke off: ", reply.cause)), retries_.most, true};
    case net::Reply::Fault::too_large:
      return {failed(cat(server(), " sent over ", net::Request().max_reply_bytes >> 20, " MB"))};
    case net::Reply::Fault::other: return {failed(cat("the request to ", server(), " failed: ", reply.cause))};
    case net::Reply::Fault::none: break;
  }
  return {failed(server() + " sent a reply that is not a JSON object"), once, true};
}

Endpoint::Setback Endpoint::refusal(const net::Reply& reply, const Json& body) const {
  const int status = reply.status;
  const std::string answered = cat(server(), " answered HTTP ", status);
  const auto hopeless = [](std::string message) { return Setback{{{ErrorKind::bad_input, std::move(message)}}}; };
  if (status / 100 == 3)
    return hopeless(answered + ", a redirect, which is not followed; give the address it leads to");
  if (status == 401) {  // its words may quote a part of the key
    return hopeless(
        cat(answered, key_.secret().empty() ? ": it wants a key in " : ": it rejects the key in ", key_.variable()));
  }
  const std::string words = explanation(body);
  const std::string shown = shortened(words, longest_explanation);
  const std::string message = cat(answered, words.empty() ? "" : ": ", shown);
  const std::string said = lower(words);
  const bool wants_responses = status / 100 == 4 && (said.contains("v1/responses") || said.contains("responses api"));
  if (wants_responses) return {{.error = {ErrorKind::model, message}, .wants_responses = true}};
  if (status == 404 || status == 405) return hopeless(message + " (check the model's name and address)");
  if (said.contains("api key not valid") || said.contains("a valid api key"))  // Gemini's 401 is a 400
    return hopeless(cat(answered, ": it rejects the key in ", key_.variable()));
  if (status == 402 || status == 403 || is_out_of_credit(body["error"])) return hopeless(message);
  Setback setback{{{ErrorKind::model, message}}};
  if (status == 400 || status == 422)
    setback.rejection.complaint = lower(cat(body["error"]["param"].text(), ' ', words));
  setback.rejection.is_too_long = status == 413 || ((status == 400 || status == 500) && says_too_long(words));
  const std::string should_retry = reply.header("x-should-retry");
  if ((should_retry.empty() ? is_passing(status) : should_retry == "true") && !setback.rejection.is_too_long)
    setback.retries = retries_.most;
  return setback;
}

// Up to a quarter is taken off, so that callers who failed together do not come back together.
double Endpoint::pause_ms(int attempt) const {
  Random jitter(std::bit_cast<std::uint64_t>(monotonic_ms()));
  return std::min(std::ldexp(retries_.first_pause_ms, attempt - 1), longest_pause_ms) * jitter.between(75, 100) / 100;
}

std::expected<Delivery, Rejection> Endpoint::post(const Json& body, const Deadline& deadline) {
  const net::Request request{"POST", address_.url(), headers_, body.dump()};
  const auto in_time = [&] { return deadline.check(); };
  for (Delivery delivery;; ++delivery.attempts) {
    const auto reply = client_.send(request, in_time);
    if (!reply) return std::unexpected(Rejection{reply.error()});
    delivery.body = key_.removed_from(Json::parse(reply->body).value_or(Json()));
    if (const auto& items = delivery.body.items(); !items.empty() && items[0].has("error"))  // as Gemini sends one
      delivery.body = Json(items[0]);
    const bool whole = reply->fault == net::Reply::Fault::none;
    // Some gateways pass on a provider's error under a 200.
    const bool refused = whole && (reply->status / 100 != 2 || !delivery.body["error"].is_null());
    if (whole && !refused && delivery.body.is(Json::Kind::object)) return delivery;

    Setback setback = refused ? refusal(*reply, delivery.body) : fault(*reply);
    std::string& message = setback.rejection.error.message;
    delivery.lost_a_reply |= setback.lost_a_reply;
    if (delivery.attempts > setback.retries) {
      if (delivery.attempts > 1) message += cat(" (tried ", delivery.attempts, " times)");
      return std::unexpected(std::move(setback.rejection));
    }
    const double pause = reply->retry_after_ms().value_or(pause_ms(delivery.attempts));
    if (pause >= std::min(deadline.ms_left(), longest_asked_pause_ms)) {
      message += cat(" (no time is left to wait ", fixed(pause / 1000, 1), " s and try again)");
      return std::unexpected(std::move(setback.rejection));
    }
    if (const Status slept = net::pause(pause, in_time); !slept) return std::unexpected(Rejection{slept.error()});
  }
}

}  // namespace martlet::llm
