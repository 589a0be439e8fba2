#include "llm/clients/http.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <poll.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "base/build_info.h"
#include "base/certificates.h"
#include "base/date.h"
#include "base/text.h"

namespace martlet::llm {
namespace {

constexpr int check_interval_ms = 10;
constexpr long connect_seconds = 10;

std::size_t keep_bytes(char* bytes, std::size_t /*one*/, std::size_t count, void* body) {
  return static_cast<std::string*>(body)->append(bytes, count).size() <= max_reply_bytes ? count : 0;
}

std::string part_of(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  if (curl_url_get(url, part, &text, 0) != CURLUE_OK) return "";
  const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
  return text;
}

bool is_loopback_host(const std::string& host) {
  in_addr number{};
  if (inet_pton(AF_INET, host.c_str(), &number) == 1) return host.starts_with("127.");
  return host == "localhost" || host == "[::1]";
}

HttpReply::Fault fault_of(CURLcode code) {
  switch (code) {
    case CURLE_OK: return HttpReply::Fault::none;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT: return HttpReply::Fault::unreachable;  // only connecting has libcurl's timeout
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM: return HttpReply::Fault::broken_off;
    case CURLE_WRITE_ERROR: return HttpReply::Fault::too_large;
    default: return HttpReply::Fault::other;
  }
}

// Retry-After holds seconds or a date. OpenAI's retry-after-ms is finer.
std::optional<double> wait_ms(const std::string& milliseconds, const std::string& retry_after) {
  const auto is_wait = [](std::optional<double> number) { return number && std::isfinite(*number) && *number >= 0; };
  if (const auto number = parse_double(milliseconds); is_wait(number)) return number;
  if (const auto number = parse_double(retry_after); is_wait(number)) return *number * 1000;
  const std::time_t date = curl_getdate(retry_after.c_str(), nullptr);
  if (date < 0) return std::nullopt;
  return std::max(0.0, std::difftime(date, std::time(nullptr))) * 1000;
}

}  // namespace

Deadline::Deadline(const Patience& patience, double own_seconds)
    : seconds_(patience.seconds > 0 ? std::min(patience.seconds, own_seconds) : own_seconds),
      end_ms_(monotonic_ms() + (seconds_ * 1000)),
      cancel_(patience.cancel) {}

double Deadline::ms_left() const { return end_ms_ - monotonic_ms(); }

Status Deadline::check() const {
  if (cancel_ != nullptr && cancel_->load())
    return fail(ErrorKind::cancelled, "the request to the model was cancelled");
  if (ms_left() > 0) return {};
  return fail(ErrorKind::limit, cat("the model gave no reply within ", std::round(seconds_ * 100) / 100, " s"));
}

Status Deadline::sleep(double milliseconds) const {
  for (const double end = monotonic_ms() + milliseconds; monotonic_ms() < end; poll(nullptr, 0, check_interval_ms)) {
    TRY(check());
  }
  return {};
}

// No message repeats the URL, which may hold a secret.
Result<Address> Address::parse(const std::string& url) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parts(curl_url(), curl_url_cleanup);
  const bool is_url = curl_url_set(parts.get(), CURLUPART_URL, std::string(trim(url)).c_str(), 0) == CURLUE_OK;
  const std::string scheme = part_of(parts.get(), CURLUPART_SCHEME);
  if (!is_url || (scheme != "http" && scheme != "https")) {
    return bad_input("a model's address must be an http or https URL, such as http://127.0.0.1:8081/v1");
  }
  if (!part_of(parts.get(), CURLUPART_USER).empty() || !part_of(parts.get(), CURLUPART_PASSWORD).empty()) {
    return bad_input("a model's address cannot hold a user or password; put the key in the environment");
  }
  const std::string host = lower(part_of(parts.get(), CURLUPART_HOST));
  const std::string port = part_of(parts.get(), CURLUPART_PORT);
  const std::string query = part_of(parts.get(), CURLUPART_QUERY);
  Address address{.origin = cat(scheme, "://", host, port.empty() ? "" : ":", port),
                  .path = part_of(parts.get(), CURLUPART_PATH),
                  .query = query.empty() ? "" : "?" + query,
                  .is_loopback = is_loopback_host(host)};
  while (address.path.ends_with('/')) address.path.pop_back();
  return address;
}

// libcurl keeps the socket open in the multi handle, from one request to the next.
class HttpClient::Connection {
 public:
  Connection(const Address& address, const std::vector<std::string>& headers) {
    for (const std::string& line : headers) headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
    set(CURLOPT_URL, cat(address.origin, address.path, address.query).c_str());
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_USERAGENT, cat("martlet/", version()).c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, connect_seconds);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_ACCEPT_ENCODING, "gzip");
    set(CURLOPT_WRITEFUNCTION, keep_bytes);
    if (address.is_loopback) set(CURLOPT_PROXY, "");
    if (const std::string bundle = system_certificates(); !bundle.empty()) set(CURLOPT_CAINFO, bundle.c_str());
  }

  // Through the multi interface, so that the deadline is checked while the server is silent.
  Result<HttpReply> post(const std::string& body, const Deadline& deadline) {
    HttpReply reply;
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    set(CURLOPT_POSTFIELDS, body.c_str());
    set(CURLOPT_WRITEDATA, &reply.body);
    curl_multi_add_handle(driver_.get(), transfer_.get());
    int running = 0;
    Status going;
    while ((going = deadline.check()) && curl_multi_perform(driver_.get(), &running) == CURLM_OK && running != 0) {
      curl_multi_poll(driver_.get(), nullptr, 0, check_interval_ms, nullptr);
    }
    const CURLMsg* done = curl_multi_info_read(driver_.get(), &running);
    const CURLcode code = done != nullptr ? done->data.result : CURLE_FAILED_INIT;
    curl_multi_remove_handle(driver_.get(), transfer_.get());
    TRY(going);
    describe(code, reply);
    return reply;
  }

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(transfer_.get(), option, value); }

  [[nodiscard]] std::string header(const char* name) const {
    curl_header* found = nullptr;
    return curl_easy_header(transfer_.get(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
  }

  void describe(CURLcode code, HttpReply& reply) const {
    reply.fault = fault_of(code);
    reply.cause = lower(curl_easy_strerror(code));
    long status = 0;
    curl_easy_getinfo(transfer_.get(), CURLINFO_RESPONSE_CODE, &status);
    reply.status = static_cast<int>(status);
    reply.retry_after_ms = wait_ms(header("retry-after-ms"), header("retry-after"));
    if (const std::string word = header("x-should-retry"); !word.empty()) reply.should_retry = word == "true";
  }

  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> driver_{curl_multi_init(), curl_multi_cleanup};
  std::unique_ptr<CURL, void (*)(CURL*)> transfer_{curl_easy_init(), curl_easy_cleanup};
};

HttpClient::HttpClient(Address address, std::vector<std::string> headers)
    : address_(std::move(address)), headers_(std::move(headers)) {
  headers_.insert(headers_.end(), {"Content-Type: application/json", "Accept: application/json", "Expect:"});
}

HttpClient::~HttpClient() = default;

std::unique_ptr<HttpClient::Connection> HttpClient::take() {
  [[maybe_unused]] static const CURLcode once = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return std::make_unique<Connection>(address_, headers_);
  auto connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

Result<HttpReply> HttpClient::post(const std::string& body, const Deadline& deadline) {
  auto connection = take();
  HttpReply reply = TRY(connection->post(body, deadline));
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(connection));
  return reply;
}

}  // namespace martlet::llm
