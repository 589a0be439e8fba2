// An engine behind a URL: each request is POSTed as JSON, and the body that comes back is the reply.
#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "db/limits.h"
#include "eval/engines/respondent.h"
#include "net/http_client.h"

namespace martlet::eval {
namespace {

constexpr double first_pause_ms = 250;  // doubled each time
constexpr int most_attempts = 6;

std::string cause_of(const net::Reply& reply) {
  if (reply.fault == net::Reply::Fault::none) return cat("the service answered HTTP ", reply.status);
  if (reply.fault == net::Reply::Fault::too_large)
    return cat("the service's reply is over ", max_reply_bytes >> 20, " MB");
  return "the request to the service failed: " + reply.cause;
}

class WebService final : public Respondent {
 public:
  WebService(std::string url, Patience patience) : url_(std::move(url)), patience_(patience) {
    if (const char* token = std::getenv("MARTLET_EVAL_TOKEN"))
      headers_.push_back("Authorization: Bearer " + one_line(token));
  }

  Result<Json> ask(const Request& request) override {
    if (!net::Address::parse(url_)) return bad_input("the engine's URL is malformed");
    const db::Watch watch({.seconds = patience_.seconds, .cancel = patience_.cancel});
    const auto in_time = [&] { return watch.check(); };
    const net::Request post{"POST", url_, headers_, request.body.dump(), max_reply_bytes};
    for (int attempt = 1;; ++attempt) {
      const double started = monotonic_ms();
      const auto reply = client_.send(post, in_time);
      if (!reply)
        return fail(ErrorKind::database,
                    cat("the service gave no reply within the --timeout of ", patience_.seconds, " s"));
      if (reply->fault == net::Reply::Fault::none && reply->status / 100 == 2)
        return line_from_reply(reply->body, request.body, monotonic_ms() - started);
      // These say that the request was not worked on, so sending it again does not ask twice.
      const bool was_put_off = reply->status == 429 || reply->status == 503;
      const double pause_ms = std::max(reply->retry_after_ms().value_or(0), first_pause_ms * (1 << (attempt - 1)));
      if (!was_put_off || attempt == most_attempts || !net::pause(pause_ms, in_time))
        return fail(ErrorKind::database, cause_of(*reply));
    }
  }

 private:
  std::string url_;
  Patience patience_;
  std::vector<std::string> headers_{"Content-Type: application/json", "Accept: application/json"};
  net::HttpClient client_;
};

}  // namespace

std::unique_ptr<Respondent> web_service(std::string url, Patience patience) {
  return std::make_unique<WebService>(std::move(url), patience);
}

}  // namespace martlet::eval
