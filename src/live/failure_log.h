// Callers are told a failure's kind and an id. Its cause, which can name hosts, addresses and paths, goes to the log.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "base/result.h"
#include "db/source.h"
#include "llm/model.h"

namespace martlet::live {

// May be shared between threads.
class FailureLog {
 public:
  explicit FailureLog(db::Notify notify) : notify_(std::move(notify)) {}

  // An error that says no more than its summary, or has none, as it is. Any other is logged, and gives "SUMMARY (log id
  // F-0123abcd)". A cause that comes again within a minute keeps its id, and is logged once.
  Error for_caller(Error error);
  // The same for any error, under this summary.
  Error for_caller(Error error, std::string_view summary);
  // `message`, followed by the cause of the recent failure whose id it holds, if any: for the audit log.
  [[nodiscard]] std::string with_cause(std::string message) const;

 private:
  struct Failure {
    std::string id;
    std::string cause;
    double at_ms = 0;
  };

  db::Notify notify_;
  mutable std::mutex mutex_;
  std::deque<Failure> recent_;
};

// Empty if the message has none.
std::string log_id_in(std::string_view message);

// The same model or embedder, whose failures go to the log. Null stays null.
std::shared_ptr<llm::Model> with_failures_logged(std::shared_ptr<llm::Model> model, std::shared_ptr<FailureLog> log);
std::shared_ptr<llm::Embedder> with_failures_logged(std::shared_ptr<llm::Embedder> embedder,
                                                    std::shared_ptr<FailureLog> log);

}  // namespace martlet::live
