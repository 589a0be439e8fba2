// An open mart, and one caller's way into it.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "base/value.h"
#include "guard/guard.h"
#include "mart/read.h"
#include "policy/policy.h"

#include "retrieval/search.h"

namespace martlet::tools {

struct QueryOutcome {
  guard::Verdict verdict;
  ResultSet result;
  std::optional<Error> error;  // an allowed query failed, or met a limit
  double guard_ms = 0;
  double database_ms = 0;
  std::string no_data;  // says so, if the caller's tenant or attributes leave no row in any table that they narrow

  [[nodiscard]] bool succeeded() const { return verdict.approved && !error; }
};

// The JSON of `check` and of `query`. `sql` is the caller's text, which places count in.
Json to_json(const guard::Verdict& verdict, std::string_view sql);
Json to_json(const QueryOutcome& outcome, std::string_view sql);
Json to_json(const std::vector<meaning::Finding>& findings, std::string_view sql);

// Everything that it gives is scoped to its caller. It may be shared between threads.
class Session : public meaning::Lookup {
 public:
  [[nodiscard]] virtual const policy::Policy& policy() const = 0;
  [[nodiscard]] const mart::Mart& mart() const { return policy().mart(); }

  virtual guard::Verdict check(std::string_view sql, const guard::Options& options) = 0;
  virtual QueryOutcome query(std::string_view sql, const guard::Options& options) = 0;
  virtual Result<std::string> zone() = 0;  // time_zone(), or why it is not known
  // The mart's pinned day, or the date on the caller's clock.
  virtual Result<Date> today() = 0;
  // Whether the caller has a tenant, and is known to see no row of any table that belongs to tenants.
  virtual bool lacks_data() = 0;

  // These look in the mart's shared documents and those of the caller's tenant, and nowhere else.
  virtual Result<retrieval::Found> search_documents(std::string_view query) = 0;
  virtual Result<retrieval::Contents> list_documents() = 0;
  [[nodiscard]] virtual bool has_documents() const = 0;
};

// What a program that keeps a mart open for its callers adds to a workspace. Either may be empty.
struct Hosting {
  // Gives what a caller may be told of a failure.
  std::function<Error(Error)> for_caller;
  // Is asked once a query has failed. If the source has changed since the mart was read, it gives the caller's session
  // on the source as it is now; otherwise null.
  std::function<std::shared_ptr<Session>(const policy::Caller&)> successor;
};

// May be shared between threads. Sessions keep alive what they need of it.
class Workspace {
 public:
  // For a mart that has passed policy::check_mart. `documents` may be null.
  static std::shared_ptr<Workspace> hosted(mart::Loaded loaded, const std::atomic<bool>* cancel,
                                           std::shared_ptr<const retrieval::Collection> documents, Hosting hosting);
  virtual ~Workspace() = default;

  [[nodiscard]] virtual const mart::Mart& mart() const = 0;
  // The same session for the same caller, while it is among those lately used. Fails, as bad_input, for a caller who
  // does not fit the mart, or whose tenant no row could have.
  virtual Result<std::shared_ptr<Session>> session(const policy::Caller& caller) = 0;
  // Unscoped, for the mart's owner alone: gold queries and validation. No engine is ever handed a Workspace.
  virtual db::Database& unguarded_database() = 0;
};

}  // namespace martlet::tools
