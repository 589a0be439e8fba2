// What the parts of the compiler share while they compile one query. A part that meets an obstacle notes it here and
// carries on with whatever SQL it has, so that one pass finds every obstacle; that SQL is never used.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "metrics/compiler.h"
#include "metrics/select.h"

namespace martlet::metrics {

class Job {
 public:
  explicit Job(const policy::Policy& callers_policy);

  const policy::Policy& policy;
  const mart::Mart& mart;
  const Dialect dialect;

  void obstruct(Obstacle obstacle);
  void refuse(std::string message);                            // as unsupported
  void require(bind::Access access, std::string_view what);    // an obstacle, unless the caller may compute with it
  [[nodiscard]] bool obstructed() const { return !obstacles_.empty(); }
  void note(std::string clause);  // a line of the reading

  [[nodiscard]] std::string identifier(std::string_view name) const;
  // A name for a CTE, as SQL, that hides no table.
  std::string cte_name(std::string_view wanted);
  void add_cte(std::string_view name, std::string_view query, bool recursive = false);

  std::expected<Compiled, std::vector<Obstacle>> finish(const Select& select, std::vector<ResultColumn> columns) &&;

 private:
  std::vector<Obstacle> obstacles_;
  std::vector<std::string> reading_;
  Namer cte_names_;
  std::vector<std::string> ctes_;
  bool recursive_ = false;
};

}  // namespace martlet::metrics
