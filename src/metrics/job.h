// What the parts of the compiler share while they compile one query. A part that meets an obstacle notes it here and
// carries on with whatever SQL it has, so that one pass finds every obstacle; that SQL is never used.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "metrics/compiler.h"
#include "metrics/text/select.h"
#include "metrics/vocabulary.h"

namespace martlet::metrics {

enum class Topic : std::uint8_t { measure, group, filter, table_filter, ranking };  // in the order that they are read

struct Statement;
enum class Purpose : std::uint8_t;

class Job {
 public:
  Job(const policy::Policy& callers_policy, Date callers_today);

  const policy::Policy& policy;
  const mart::Mart& mart;
  const Dialect dialect;
  const Date today;
  std::vector<BoundQuestion::Variant> variants;  // the outermost question's

  struct Subquestion {
    BoundQuestion query;
    Purpose purpose;
    std::shared_ptr<const Statement> statement;
  };
  std::vector<Subquestion> subquestions;  // those that have a CTE
  bool converts = false;                  // amounts that have exchange rates are read in the mart's one currency
  std::map<std::pair<mart::TableId, mart::ColumnId>, std::string> daily_rates;  // a CTE for each table and its currency
  std::map<mart::JoinId, std::string> latest_names;                             // a CTE for each join to a history
  bool takes_notes = true;
  bool aggregates_subquery = false;  // some aggregate holds one
  int depth = 0;                     // of the question in hand, inside others

  void obstruct(Obstacle obstacle);
  void refuse(std::string message);                          // as unsupported
  void require(bind::Access access, std::string_view what);  // an obstacle, unless the caller may compute with it
  [[nodiscard]] bool obstructed() const { return !obstacles_.empty(); }
  void note(Topic topic, std::string clause);  // a line of the reading
  void add_probe(Probe probe);                 // its SQL may read the CTEs
  void add_note(std::string sentence);         // one of Compiled::notes

  [[nodiscard]] std::string identifier(std::string_view name) const;
  // A name for a CTE, as SQL, that hides no table.
  std::string cte_name(std::string_view wanted);
  void add_cte(std::string_view name, std::string_view query, bool recursive = false);

  std::expected<Compiled, std::vector<Obstacle>> finish(const Select& select, std::vector<ResultColumn> columns) &&;

 private:
  struct Cte {
    std::string name;
    std::string query;
    int depth = 0;
  };
  [[nodiscard]] std::string with_clause() const;

  std::vector<Obstacle> obstacles_;
  std::vector<std::pair<Topic, std::string>> reading_;
  std::vector<std::string> notes_;
  std::vector<Probe> probes_;
  Namer cte_names_;
  std::vector<Cte> ctes_;
  bool recursive_ = false;
};

}  // namespace martlet::metrics
