#include "db/trino/http.h"

#include <curl/curl.h>
#include <poll.h>

#include <algorithm>
#include <array>

#include "base/certificates.h"
#include "base/text.h"
#include "db/failures.h"
#include "db/statement.h"

namespace martlet::db {
namespace {

constexpr int most_attempts = 8;
constexpr double first_pause_ms = 50;  // doubled each time
constexpr double longest_pause_ms = 60'000;
constexpr long connect_seconds = 10;
constexpr long silence_seconds = 120;  // a live server answers each poll within a second or so

struct Page {
  std::string& body;
  std::size_t max_bytes;
};

std::size_t keep_bytes(char* bytes, std::size_t /*one*/, std::size_t count, void* target) {
  const Page& page = *static_cast<Page*>(target);
  return page.body.append(bytes, count).size() <= page.max_bytes ? count : 0;
}

// A server leaves the scheme's usual port out of its links.
bool has_origin(std::string_view url, std::string_view origin) {
  const std::string_view own = url.substr(0, url.find('/', url.find("//") + 2));
  return iequals(own, origin) || iequals(cat(own, own.starts_with("https") ? ":443" : ":80"), origin);
}

Status pause(double milliseconds, const Watch& watch) {
  for (const double end = monotonic_ms() + milliseconds; monotonic_ms() < end; poll(nullptr, 0, Watch::interval_ms)) {
    TRY(watch.check());
  }
  return {};
}

}  // namespace

struct TrinoHttp::Attempt {
  CURLcode code = CURLE_OK;
  long status = 0;
  curl_off_t retry_after_seconds = 0;
  std::string body;

  // Fetching a page again is safe. Posting again, after the first may have arrived, could run a statement twice.
  [[nodiscard]] bool is_worth_repeating(HttpRequest::Method method) const {
    constexpr std::array broken{CURLE_COULDNT_CONNECT, CURLE_SEND_ERROR, CURLE_RECV_ERROR, CURLE_GOT_NOTHING,
                                CURLE_PARTIAL_FILE};
    if (code != CURLE_OK) return method == HttpRequest::Method::get && std::ranges::contains(broken, code);
    return status == 429 || (status >= 502 && status <= 504) || (status == 200 && body.empty());
  }
};

TrinoHttp::TrinoHttp(TrinoAddress address) : address_(std::move(address)) {
  [[maybe_unused]] static const CURLcode once = curl_global_init(CURL_GLOBAL_DEFAULT);
  transfer_ = curl_easy_init();
  driver_ = curl_multi_init();
  if (address_.ca_file.empty()) address_.ca_file = system_certificates();
}

TrinoHttp::~TrinoHttp() {
  curl_easy_cleanup(transfer_);
  curl_multi_cleanup(driver_);
}

void TrinoHttp::configure(const HttpRequest& request, std::vector<std::string>& headers) {
  curl_easy_reset(transfer_);
  curl_easy_setopt(transfer_, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(transfer_, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(transfer_, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(transfer_, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  curl_easy_setopt(transfer_, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(transfer_, CURLOPT_LOW_SPEED_TIME, silence_seconds);
  curl_easy_setopt(transfer_, CURLOPT_ACCEPT_ENCODING, "gzip");
  if (address_.origin.contains("//127.0.0.1:") || address_.origin.contains("//localhost:")) {
    curl_easy_setopt(transfer_, CURLOPT_PROXY, "");
  }
  if (!address_.ca_file.empty()) curl_easy_setopt(transfer_, CURLOPT_CAINFO, address_.ca_file.c_str());
  if (request.method == HttpRequest::Method::remove) curl_easy_setopt(transfer_, CURLOPT_CUSTOMREQUEST, "DELETE");
  if (request.method == HttpRequest::Method::post) {
    curl_easy_setopt(transfer_, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    curl_easy_setopt(transfer_, CURLOPT_POSTFIELDS, request.body.c_str());
    headers.insert(headers.end(), {"Content-Type: text/plain; charset=utf-8", "Expect:"});
  }
  if (!address_.user.empty()) headers.push_back("X-Trino-User: " + address_.user);
  if (!has_origin(request.url, address_.origin)) return;
  if (!address_.token.empty()) {
    headers.push_back("Authorization: Bearer " + address_.token);
  } else if (!address_.password.empty()) {
    curl_easy_setopt(transfer_, CURLOPT_USERNAME, address_.user.c_str());
    curl_easy_setopt(transfer_, CURLOPT_PASSWORD, address_.password.c_str());
  }
}

// Through the multi interface, so that the watch is checked while the server is silent.
Result<TrinoHttp::Attempt> TrinoHttp::attempt(const HttpRequest& request, const Watch& watch) {
  std::vector<std::string> headers = request.headers;
  configure(request, headers);
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> list(nullptr, curl_slist_free_all);
  for (const std::string& header : headers) list.reset(curl_slist_append(list.release(), header.c_str()));
  Attempt outcome;
  Page page{outcome.body, request.max_reply_bytes};
  curl_easy_setopt(transfer_, CURLOPT_HTTPHEADER, list.get());
  curl_easy_setopt(transfer_, CURLOPT_WRITEFUNCTION, keep_bytes);
  curl_easy_setopt(transfer_, CURLOPT_WRITEDATA, &page);

  curl_multi_add_handle(driver_, transfer_);
  int running = 0;
  Status going;
  while ((going = watch.check()) && curl_multi_perform(driver_, &running) == CURLM_OK && running != 0) {
    curl_multi_poll(driver_, nullptr, 0, Watch::interval_ms, nullptr);
  }
  const CURLMsg* done = curl_multi_info_read(driver_, &running);
  outcome.code = done != nullptr ? done->data.result : CURLE_FAILED_INIT;
  curl_multi_remove_handle(driver_, transfer_);
  TRY(going);
  curl_easy_getinfo(transfer_, CURLINFO_RESPONSE_CODE, &outcome.status);
  curl_easy_getinfo(transfer_, CURLINFO_RETRY_AFTER, &outcome.retry_after_seconds);
  return outcome;
}

Result<std::string> TrinoHttp::send(const HttpRequest& request, const Watch& watch) {
  for (int count = 1;; ++count) {
    Attempt last = TRY(attempt(request, watch));
    const bool again = last.is_worth_repeating(request.method);
    if (!again && last.code == CURLE_OK && last.status / 100 == 2) return std::move(last.body);
    if (!again || count == most_attempts) return failure(last, request);
    const double asked_ms = 1000.0 * static_cast<double>(last.retry_after_seconds);
    TRY(pause(std::clamp(asked_ms, first_pause_ms * (1 << (count - 1)), longest_pause_ms), watch));
  }
}

std::unexpected<Error> TrinoHttp::failure(const Attempt& last, const HttpRequest& request) const {
  if (last.code == CURLE_WRITE_ERROR) return too_many_bytes(request.max_reply_bytes);
  const std::string server = cat("Trino at ", address_.origin);
  if (last.code != CURLE_OK) {
    return unavailable(cat("cannot reach ", server, ": ", cause_of(curl_easy_strerror(last.code))));
  }
  if (last.status == 401 || last.status == 403) {
    return unavailable(cat(server, " refused the user, password or token (HTTP ", last.status, ")"));
  }
  // Only a 400 is Trino's own word on the request. Any other body may be a proxy's page that echoes our headers.
  const bool explained = last.status == 400 && response_header("Content-Type").starts_with("text/plain");
  return unavailable(cat(server, " answered HTTP ", last.status, explained ? ": " + cause_of(last.body) : ""));
}

std::string TrinoHttp::response_header(const char* name) const {
  curl_header* header = nullptr;
  return curl_easy_header(transfer_, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK ? header->value : "";
}

}  // namespace martlet::db
