// An engine behind a URL: each request is POSTed as JSON, and the body that comes back is the reply.
#include <curl/curl.h>
#include <poll.h>

#include <algorithm>
#include <cstdlib>

#include "base/certificates.h"
#include "base/text.h"
#include "db/limits.h"
#include "eval/engines/respondent.h"

namespace martlet::eval {
namespace {

constexpr double first_pause_ms = 250;  // doubled each time
constexpr int most_attempts = 6;

struct Exchange {
  CURLcode code = CURLE_OK;
  long status = 0;
  curl_off_t retry_after_seconds = 0;
  std::string body;

  // These say that the request was not worked on, so sending it again does not ask twice.
  [[nodiscard]] bool was_put_off() const { return status == 429 || status == 503; }
};

std::size_t keep_reply(char* bytes, std::size_t /*one*/, std::size_t count, void* exchange) {
  std::string& body = static_cast<Exchange*>(exchange)->body;
  body.append(bytes, count);
  return body.size() > max_reply_bytes ? 0 : count;
}

int stop_if_due(void* watch, curl_off_t /*down*/, curl_off_t /*of*/, curl_off_t /*up*/, curl_off_t /*of*/) {
  return static_cast<const db::Watch*>(watch)->check() ? 0 : 1;
}

class WebService final : public Respondent {
 public:
  WebService(std::string url, Patience patience) : url_(std::move(url)), patience_(patience) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    for (const char* header : {"Content-Type: application/json", "Accept: application/json", "Expect:"}) add(header);
    if (const char* token = std::getenv("MARTLET_EVAL_TOKEN")) add("Authorization: Bearer " + one_line(token));
  }

  Result<Json> ask(const Request& request) override {
    const db::Watch watch({.seconds = patience_.seconds, .cancel = patience_.cancel});
    const std::string body = request.body.dump();
    for (int attempt = 1;; ++attempt) {
      const double started = monotonic_ms();
      const Exchange done = post(body, watch);
      if (done.code == CURLE_URL_MALFORMAT) return bad_input("the engine's URL is malformed");
      if (done.code == CURLE_OK && done.status / 100 == 2) {
        return line_from_reply(done.body, request.body, monotonic_ms() - started);
      }
      if (!done.was_put_off() || attempt == most_attempts || !wait(done, attempt, watch)) {
        return fail(ErrorKind::database, cause_of(done));
      }
    }
  }

 private:
  void add(const std::string& header) { headers_.reset(curl_slist_append(headers_.release(), header.c_str())); }

  // Redirects are not followed, so the token goes nowhere else.
  [[nodiscard]] Exchange post(const std::string& body, const db::Watch& watch) const {
    const std::unique_ptr<CURL, void (*)(CURL*)> transfer(curl_easy_init(), curl_easy_cleanup);
    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(transfer.get(), option, value); };
    Exchange exchange;
    set(CURLOPT_URL, url_.c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    if (url_.contains("//127.0.0.1") || url_.contains("//localhost") || url_.contains("//[::1]"))
      set(CURLOPT_PROXY, "");
    if (!certificates_.empty()) set(CURLOPT_CAINFO, certificates_.c_str());
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    set(CURLOPT_POSTFIELDS, body.c_str());
    set(CURLOPT_WRITEFUNCTION, keep_reply);
    set(CURLOPT_WRITEDATA, &exchange);
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(patience_.seconds * 1000) + 1);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, stop_if_due);
    set(CURLOPT_XFERINFODATA, &watch);
    exchange.code = curl_easy_perform(transfer.get());
    curl_easy_getinfo(transfer.get(), CURLINFO_RESPONSE_CODE, &exchange.status);
    curl_easy_getinfo(transfer.get(), CURLINFO_RETRY_AFTER, &exchange.retry_after_seconds);
    return exchange;
  }

  // False if the deadline comes first.
  static bool wait(const Exchange& done, int attempt, const db::Watch& watch) {
    const double asked_ms = 1000.0 * static_cast<double>(done.retry_after_seconds);
    const double end = monotonic_ms() + std::max(asked_ms, first_pause_ms * (1 << (attempt - 1)));
    while (monotonic_ms() < end && watch.check()) poll(nullptr, 0, db::Watch::interval_ms);
    return watch.check().has_value();
  }

  [[nodiscard]] std::string cause_of(const Exchange& done) const {
    if (done.code == CURLE_OK) return cat("the service answered HTTP ", done.status);
    if (done.code == CURLE_WRITE_ERROR) return cat("the service's reply is over ", max_reply_bytes >> 20, " MB");
    if (done.code == CURLE_OPERATION_TIMEDOUT || done.code == CURLE_ABORTED_BY_CALLBACK) {
      return cat("the service gave no reply within the --timeout of ", patience_.seconds, " s");
    }
    return "the request to the service failed: " + lower(curl_easy_strerror(done.code));
  }

  std::string url_;
  Patience patience_;
  std::string certificates_ = system_certificates();
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_slist_free_all};
};

}  // namespace

std::unique_ptr<Respondent> web_service(std::string url, Patience patience) {
  return std::make_unique<WebService>(std::move(url), patience);
}

}  // namespace martlet::eval
