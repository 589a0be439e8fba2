// The guard: the only maker of SQL that a caller's session can run.
#pragma once

#include <atomic>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bind/bound.h"
#include "meaning/meaning.h"
#include "policy/policy.h"
#include "sql/refusal.h"

namespace martlet::guard {

// Printed from the checked tree with every table scoped, then parsed and bound again to confirm it.
class ApprovedQuery {
 public:
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t max_rows() const { return max_rows_; }
  // Whether a failure while it runs may quote a row that is not the caller's. If so, the message is not theirs to see.
  [[nodiscard]] bool may_quote_hidden() const { return may_quote_hidden_; }
  // The caller's own query. It borrows from the policy that approved it.
  [[nodiscard]] const bind::BoundQuery& bound() const { return bound_; }

 private:
  friend class Guard;
  ApprovedQuery(std::string text, std::size_t max_rows, bind::BoundQuery bound, bool may_quote_hidden)
      : text_(std::move(text)), max_rows_(max_rows), bound_(std::move(bound)), may_quote_hidden_(may_quote_hidden) {}

  std::string text_;
  std::size_t max_rows_;
  bind::BoundQuery bound_;
  bool may_quote_hidden_;
};

struct Check {
  std::string_view name;
  bool passed = false;
  std::string detail;
};

struct Verdict {
  std::optional<ApprovedQuery> approved;  // exactly one of these two
  std::optional<sql::Refusal> refusal;
  std::vector<Check> checks;  // those that passed, and the one that did not
  std::vector<meaning::Finding> findings;
};

struct Options {
  std::string_view question;  // informs the meaning checks
  bool strict = false;        // refuse on any finding
  bool meaning_checks = true;
  bool approved_by_person = false;            // lets `approve` data be read
  std::optional<std::size_t> max_rows;        // in place of the mart's limit
  const std::atomic<bool>* cancel = nullptr;  // stops this query, in place of the workspace's flag
};

// The refusal, if any, that these findings call for: with `strict`, or where the mart sets a code to `refuse`.
std::optional<sql::Refusal> refusal_on(const std::vector<meaning::Finding>& findings, const mart::Mart& mart,
                                       bool strict);

// One for each mart; may be shared between threads.
class Guard {
 public:
  explicit Guard(const mart::Mart& mart);

  [[nodiscard]] Verdict check(std::string_view sql, const policy::Policy& policy, meaning::Lookup& lookup,
                              const Options& options = {}) const;

 private:
  bind::Catalog physical_;
};

}  // namespace martlet::guard
