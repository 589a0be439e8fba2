#include "server/auth/key_source.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/text.h"
#include "db/limits.h"
#include "net/http_client.h"
#include "server/file_watch.h"

namespace martlet::server {
namespace {

constexpr double fetch_seconds = 5;
constexpr double keys_last_ms = 300'000;  // so a key that the provider has dropped stops working within this time
constexpr double least_gap_ms = 2000;     // between fetches, so that made-up tokens cannot flood the provider
constexpr double retry_ms = 30'000;

class FileKeys final : public KeySource {
 public:
  FileKeys(std::string path, bool is_secret) : path_(std::move(path)), is_secret_(is_secret), watch_(path_) {}

  Status read() {
    keys_ = std::make_shared<const JwtKeys>(TRY(is_secret_ ? read_secret_key(path_) : read_public_keys(path_)));
    return {};
  }

  std::shared_ptr<const JwtKeys> keys(std::string_view /*wanted*/) override { return keys_; }

  void refresh(const db::Notify& notify) override {
    if (!watch_.has_changed()) return;
    const Status done = read();
    notify(done ? cat("reloaded ", path_) : cat("keeping the old JWT keys: ", done.error().describe()));
  }

 private:
  std::string path_;
  bool is_secret_;
  FileWatch watch_;
  std::atomic<std::shared_ptr<const JwtKeys>> keys_;
};

Result<Json> fetch_json(const std::string& url) {
  const auto address = net::Address::parse(url);
  if (!address || address->has_credentials || (!address->origin.starts_with("https:") && !address->is_loopback))
    return bad_input("an identity provider's address must be an https URL, with no user or password");
  const db::Watch watch({.seconds = fetch_seconds});
  const auto reply =
      net::HttpClient().send({.url = url, .headers = {"Accept: application/json"}, .max_reply_bytes = 1U << 20},
                             [&] { return watch.check(); });
  const auto failure = [&](std::string_view cause) {
    return bad_input(cat("cannot read ", address->origin, address->path, ": ", cause));
  };
  if (!reply) return failure(cat("no reply within ", fetch_seconds, " s"));
  if (reply->fault != net::Reply::Fault::none) return failure(reply->cause);
  if (reply->status != 200) return failure(cat("HTTP ", reply->status));
  auto json = Json::parse(reply->body);
  return json ? json : failure("it is not JSON");
}

class ProviderKeys final : public KeySource {
 public:
  explicit ProviderKeys(std::string url) : url_(std::move(url)) {}

  Status read() {
    due_at_ms_ = monotonic_ms() + retry_ms;
    const Json set = TRY(fetch_json(url_));
    JwtKeys keys;
    // One key that is too weak, or of an unknown kind, does not spoil the set. A published secret is none.
    for (const Json& jwk : set["keys"].items()) {
      if (jwk["kty"].text() != "oct") keys.append_range(keys_in(jwk).value_or(JwtKeys()));
    }
    if (keys.empty()) return bad_input("the provider's JWKS has no public key for RS256, PS256, ES256 or EdDSA");
    keys_ = std::make_shared<const JwtKeys>(std::move(keys));
    due_at_ms_ = monotonic_ms() + keys_last_ms;
    return {};
  }

  std::shared_ptr<const JwtKeys> keys(std::string_view wanted) override {
    const auto is_known = [&] { return wanted.empty() || std::ranges::contains(*keys_.load(), wanted, &JwtKey::id); };
    if (is_known()) return keys_;
    const std::scoped_lock lock(fetching_);
    if (!is_known() && monotonic_ms() >= may_ask_at_ms_) {
      std::ignore = read();  // a failure is reported when refresh() tries again
      may_ask_at_ms_ = monotonic_ms() + least_gap_ms;
    }
    return keys_;
  }

  void refresh(const db::Notify& notify) override {
    const std::scoped_lock lock(fetching_);
    if (monotonic_ms() < due_at_ms_) return;
    if (const Status done = read(); !done) notify(cat("keeping the old JWT keys: ", done.error().describe()));
  }

 private:
  std::string url_;
  std::atomic<std::shared_ptr<const JwtKeys>> keys_;
  std::mutex fetching_;
  double due_at_ms_ = 0;
  double may_ask_at_ms_ = 0;
};

}  // namespace

Result<std::unique_ptr<KeySource>> keys_in_file(const std::string& path, bool is_secret) {
  auto source = std::make_unique<FileKeys>(path, is_secret);
  TRY(source->read());
  return source;
}

Result<std::unique_ptr<KeySource>> keys_at(const std::string& jwks_url) {
  auto source = std::make_unique<ProviderKeys>(jwks_url);
  TRY(source->read());
  return source;
}

Result<std::unique_ptr<KeySource>> keys_of_issuer(const std::string& issuer) {
  const Json about = TRY(fetch_json(cat(issuer, issuer.ends_with('/') ? "" : "/", ".well-known/openid-configuration")));
  if (about["issuer"].text() != issuer)
    return bad_input(
        cat("the provider calls itself ", excerpt(about["issuer"].text(), 200), "; give exactly that as --jwt-issuer"));
  return keys_at(about["jwks_uri"].text());
}

}  // namespace martlet::server
