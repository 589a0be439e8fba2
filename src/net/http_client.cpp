#include "net/http_client.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <poll.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "base/build_info.h"
#include "base/date.h"
#include "base/text.h"
#include "net/certificates.h"

namespace martlet::net {
namespace {

constexpr int check_interval_ms = 10;
constexpr long connect_seconds = 10;

struct Body {
  std::string& bytes;
  std::size_t most;
};

std::size_t keep_bytes(char* bytes, std::size_t /*one*/, std::size_t count, void* target) {
  const Body& body = *static_cast<Body*>(target);
  return body.bytes.append(bytes, count).size() <= body.most ? count : 0;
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

Reply::Fault fault_of(CURLcode code) {
  switch (code) {
    case CURLE_OK: return Reply::Fault::none;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_OPERATION_TIMEDOUT: return Reply::Fault::unreachable;
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM: return Reply::Fault::broken_off;
    case CURLE_WRITE_ERROR: return Reply::Fault::too_large;
    default: return Reply::Fault::other;
  }
}

}  // namespace

std::optional<Address> Address::parse(std::string_view url) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parts(curl_url(), curl_url_cleanup);
  const bool is_url = curl_url_set(parts.get(), CURLUPART_URL, std::string(trim(url)).c_str(), 0) == CURLUE_OK;
  const std::string scheme = part_of(parts.get(), CURLUPART_SCHEME);
  if (!is_url || (scheme != "http" && scheme != "https")) return std::nullopt;
  const std::string host = lower(part_of(parts.get(), CURLUPART_HOST));
  const std::string port = part_of(parts.get(), CURLUPART_PORT);
  const std::string query = part_of(parts.get(), CURLUPART_QUERY);
  Address address{.origin = cat(scheme, "://", host, port.empty() ? "" : ":", port),
                  .path = part_of(parts.get(), CURLUPART_PATH),
                  .query = query.empty() ? "" : "?" + query,
                  .is_loopback = is_loopback_host(host),
                  .has_credentials = !part_of(parts.get(), CURLUPART_USER).empty() ||
                                     !part_of(parts.get(), CURLUPART_PASSWORD).empty()};
  while (address.path.ends_with('/')) address.path.pop_back();
  return address;
}

std::string Reply::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

// Retry-After holds seconds or a date. OpenAI's retry-after-ms is finer.
std::optional<double> Reply::retry_after_ms() const {
  const auto is_wait = [](std::optional<double> number) { return number && std::isfinite(*number) && *number >= 0; };
  if (const auto number = parse_double(header("retry-after-ms")); is_wait(number)) return number;
  if (const auto number = parse_double(header("retry-after")); is_wait(number)) return *number * 1000;
  const std::time_t date = curl_getdate(header("retry-after").c_str(), nullptr);
  if (date < 0) return std::nullopt;
  return std::max(0.0, std::difftime(date, std::time(nullptr))) * 1000;
}

Status pause(double milliseconds, const KeepWaiting& keep_waiting) {
  for (const double end = monotonic_ms() + milliseconds; monotonic_ms() < end; poll(nullptr, 0, check_interval_ms)) {
    TRY(keep_waiting());
  }
  return {};
}

// libcurl keeps the socket open in the multi handle, from one request to the next.
class HttpClient::Connection {
 public:
  // Through the multi interface, so that the caller is asked while the server is silent.
  Result<Reply> send(const Request& request, const KeepWaiting& keep_waiting) {
    Reply reply;
    Body body{reply.body, request.max_reply_bytes};
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(curl_slist_append(nullptr, "Expect:"),
                                                               curl_slist_free_all);
    for (const std::string& line : request.headers) headers.reset(curl_slist_append(headers.release(), line.c_str()));
    configure(request);
    set(CURLOPT_HTTPHEADER, headers.get());
    set(CURLOPT_WRITEDATA, &body);
    curl_multi_add_handle(driver_.get(), transfer_.get());
    int running = 0;
    Status going;
    while ((going = keep_waiting()) && curl_multi_perform(driver_.get(), &running) == CURLM_OK && running != 0) {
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

  void configure(const Request& request) {
    static const std::string agent = cat("martlet/", version());
    curl_easy_reset(transfer_.get());
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_USERAGENT, agent.c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, connect_seconds);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, request.silence_seconds);
    set(CURLOPT_ACCEPT_ENCODING, "gzip");
    set(CURLOPT_COOKIEFILE, "");
    set(CURLOPT_WRITEFUNCTION, keep_bytes);
    if (Address::parse(request.url).value_or(Address()).is_loopback) set(CURLOPT_PROXY, "");
    const std::string& authorities = request.ca_file.empty() ? system_authorities_ : request.ca_file;
    if (!authorities.empty()) set(CURLOPT_CAINFO, authorities.c_str());
    if (!request.password.empty()) {
      set(CURLOPT_USERNAME, request.user.c_str());
      set(CURLOPT_PASSWORD, request.password.c_str());
    }
    if (request.method == "POST") {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
      set(CURLOPT_POSTFIELDS, request.body.c_str());
    } else if (request.method != "GET") {
      set(CURLOPT_CUSTOMREQUEST, std::string(request.method).c_str());
    }
  }

  void describe(CURLcode code, Reply& reply) const {
    reply.fault = fault_of(code);
    reply.cause = lower(curl_easy_strerror(code));
    long status = 0;
    curl_easy_getinfo(transfer_.get(), CURLINFO_RESPONSE_CODE, &status);
    reply.status = static_cast<int>(status);
    for (curl_header* line = nullptr;
         (line = curl_easy_nextheader(transfer_.get(), CURLH_HEADER, -1, line)) != nullptr;)
      reply.headers.emplace(lower(line->name), line->value);
  }

  std::string system_authorities_ = system_certificates();
  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> driver_{curl_multi_init(), curl_multi_cleanup};
  std::unique_ptr<CURL, void (*)(CURL*)> transfer_{curl_easy_init(), curl_easy_cleanup};
};

HttpClient::HttpClient() = default;
HttpClient::~HttpClient() = default;

std::unique_ptr<HttpClient::Connection> HttpClient::take() {
  [[maybe_unused]] static const CURLcode once = curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return std::make_unique<Connection>();
  auto connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

Result<Reply> HttpClient::send(const Request& request, const KeepWaiting& keep_waiting) {
  auto connection = take();
  Reply reply = TRY(connection->send(request, keep_waiting));
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(connection));
  return reply;
}

}  // namespace martlet::net
