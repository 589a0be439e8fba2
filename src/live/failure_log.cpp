#include "live/failure_log.h"

#include <algorithm>
#include <random>

#include "base/date.h"
#include "base/text.h"

namespace martlet::live {
namespace {

constexpr std::size_t failures_kept = 256;
constexpr double same_failure_ms = 60'000;
constexpr std::string_view id_label = "(log id ";
constexpr std::string_view id_prefix = "F-";
constexpr std::size_t id_bytes = 4;

// Random, so that it tells a caller nothing of others' failures.
std::string new_id() {
  std::random_device random;
  std::string bytes(id_bytes, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return cat(id_prefix, hex(bytes));
}

// Limits and cancellations are told in our own words. The rest may quote the server's address, or the server.
template <class T>
Result<T> logged(Result<T> result, FailureLog& log) {
  if (result || result.error().kind == ErrorKind::limit || result.error().kind == ErrorKind::cancelled) return result;
  return std::unexpected(log.for_caller(std::move(result).error(), "the model is unavailable"));
}

class LoggedModel final : public llm::Model {
 public:
  LoggedModel(std::shared_ptr<llm::Model> model, std::shared_ptr<FailureLog> log)
      : model_(std::move(model)), log_(std::move(log)) {}

  [[nodiscard]] const std::string& name() const override { return model_->name(); }
  Result<llm::Reply> complete(const llm::Request& request, const Patience& patience) override {
    return logged(model_->complete(request, patience), *log_);
  }
  [[nodiscard]] std::optional<double> most_usd(const llm::Request& request) const override {
    return model_->most_usd(request);
  }

 private:
  std::shared_ptr<llm::Model> model_;
  std::shared_ptr<FailureLog> log_;
};

class LoggedEmbedder final : public llm::Embedder {
 public:
  LoggedEmbedder(std::shared_ptr<llm::Embedder> embedder, std::shared_ptr<FailureLog> log)
      : embedder_(std::move(embedder)), log_(std::move(log)) {}

  Result<std::vector<std::vector<float>>> embed(const std::vector<std::string>& texts,
                                                const Patience& patience) override {
    return logged(embedder_->embed(texts, patience), *log_);
  }

 private:
  std::shared_ptr<llm::Embedder> embedder_;
  std::shared_ptr<FailureLog> log_;
};

}  // namespace

Error FailureLog::for_caller(Error error) {
  if (error.summary.empty() || error.summary == error.message) return error;
  std::string cause = error.describe();
  const double now = monotonic_ms();
  std::unique_lock lock(mutex_);
  const auto same = std::ranges::find_if(
      recent_, [&](const Failure& failure) { return failure.cause == cause && now - failure.at_ms < same_failure_ms; });
  const bool is_new = same == recent_.end();
  const std::string id = is_new ? new_id() : same->id;
  if (is_new) recent_.push_front({id, cause, now});
  if (recent_.size() > failures_kept) recent_.pop_back();
  lock.unlock();
  if (is_new && notify_) notify_(cat("failure ", id, ": ", cause));
  const std::string told = cat(error.summary, ' ', id_label, id, ')');
  return {.kind = error.kind, .message = told, .summary = told};
}

Error FailureLog::for_caller(Error error, std::string_view summary) {
  error.summary = summary;
  return for_caller(std::move(error));
}

std::string FailureLog::with_cause(std::string message) const {
  const std::string id = log_id_in(message);
  if (id.empty()) return message;
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(recent_, id, &Failure::id);
  return found == recent_.end() ? message : cat(message, " Cause: ", found->cause);
}

std::string log_id_in(std::string_view message) {
  const std::size_t at = message.find(cat(id_label, id_prefix));
  if (at == std::string_view::npos) return "";
  return std::string(message.substr(at + id_label.size(), id_prefix.size() + 2 * id_bytes));
}

std::shared_ptr<llm::Model> with_failures_logged(std::shared_ptr<llm::Model> model, std::shared_ptr<FailureLog> log) {
  return model ? std::make_shared<LoggedModel>(std::move(model), std::move(log)) : nullptr;
}

std::shared_ptr<llm::Embedder> with_failures_logged(std::shared_ptr<llm::Embedder> embedder,
                                                    std::shared_ptr<FailureLog> log) {
  return embedder ? std::make_shared<LoggedEmbedder>(std::move(embedder), std::move(log)) : nullptr;
}

}  // namespace martlet::live
