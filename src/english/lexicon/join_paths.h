// The ways between two tables, along joins in either direction. Immutable, and may be shared between threads.
#pragma once

#include <cstddef>
#include <vector>

#include "policy/policy.h"
#include "query/routes.h"

namespace martlet::english {

using query::Route;
using query::Step;

class JoinPaths {
 public:
  static constexpr std::size_t longest = 5;  // in joins
  static constexpr std::size_t most = 24;

  explicit JoinPaths(const policy::Policy& policy);

  [[nodiscard]] const std::vector<Step>& steps_from(mart::TableId table) const { return steps_[table]; }
  // The shortest ways and those of up to two joins more, the shortest first. None passes a table twice.
  [[nodiscard]] std::vector<Route> between(mart::TableId from, mart::TableId to) const;
  // How many joins each table is from this one; more than `longest` for those that are farther.
  [[nodiscard]] std::vector<std::uint8_t> distances_from(mart::TableId table) const;

 private:
  const mart::Mart& mart_;
  std::vector<std::vector<Step>> steps_;  // by table
};

}  // namespace martlet::english
