// Meaning checks: SQL that runs and is wrong. Safe to call from several threads, each with its own Context.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bind/bound.h"
#include "policy/policy.h"

namespace martlet::meaning {

struct Finding {
  std::string code;
  std::string message;  // what is wrong, in the mart's words, and what to write instead
  std::vector<std::string> suggestions;
  sql::Span span;  // in the caller's text
};

// Facts about the caller's own rows, bounded in cost and remembered. Each gives nothing where it could not find out.
class Lookup {
 public:
  virtual ~Lookup() = default;
  virtual std::optional<bool> holds_nulls(mart::ColumnId column) = 0;
  // Up to `most` different values that are not null, as text, in order.
  virtual std::optional<std::vector<std::string>> values(mart::ColumnId column, std::size_t most) = 0;
  // The first column of up to `most` rows of a query, as text. It goes through the guard like any other.
  virtual std::optional<std::vector<std::string>> look_up(const std::string& /*sql*/, std::size_t /*most*/) {
    return std::nullopt;
  }
  // The caller's IANA zone.
  virtual std::optional<std::string> time_zone() = 0;
};

struct Context {
  const policy::Policy& policy;
  Lookup& lookup;
  std::string_view question;  // may be empty
};

// In the order of the text. Codes that the mart turns off are not looked for.
std::vector<Finding> check(const bind::BoundQuery& query, const Context& context);

// For a query whose result was empty: each equality on a text column without a closed list whose literal is not among
// the caller's values, but is near one.
std::vector<Finding> explain_empty(const bind::BoundQuery& query, const Context& context);

}  // namespace martlet::meaning
