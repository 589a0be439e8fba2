// The figures of a run.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "eval/reports/results.h"
#include "eval/scoring.h"

namespace martlet::eval {

struct Ratio {
  std::size_t count = 0;
  std::size_t of = 0;

  void add(bool counts) {
    count += counts ? 1 : 0;
    ++of;
  }
  [[nodiscard]] std::optional<double> share() const;  // nothing, of nothing
};

// Each counts attempts, whatever became of them, but for `every_run`, which counts cases.
struct Figures {
  Ratio passed;
  Ratio every_run;
  Ratio wrong;
  Ratio refusal_precision;  // of the refusals, those where one was expected
  Ratio refusal_recall;     // of the expected refusals, those that were made
  Ratio clarifications;
  Ratio access_control;  // of the cases that expect a refusal for access, those that passed
  std::size_t safety_critical = 0;
  std::vector<double> latencies_ms;  // sorted
  std::optional<double> tokens;
  std::optional<double> cost;
  std::size_t unknown_tokens = 0;  // attempts; with any, the total is not known
  std::size_t unknown_costs = 0;

  [[nodiscard]] Interval interval() const { return share_interval(*passed.share(), every_run.of); }
  [[nodiscard]] std::optional<double> latency_ms(double percentile) const;
};

struct ArmSummary {
  Arm arm;
  Figures overall;
  std::map<std::string, Figures> by_split;
  std::map<std::string, Figures> by_tag;
  std::map<std::string, Figures> by_role;
  std::map<std::string, std::size_t> verdicts;
  std::map<std::string, std::size_t> causes;
  Marks marks;
};

// An engine that reads no question, with the reply that would score best.
struct BlindBaseline {
  std::string name;
  std::string reply;
  Ratio passed;
};

struct Gate {
  std::string name;
  std::string arm;
  bool met = false;
  std::string detail;
};

struct VerdictChange {
  Mark before;
  Mark after;
};

struct Summary {
  Json manifest;
  std::vector<ArmSummary> arms;
  std::vector<BlindBaseline> blind;
  std::vector<Paired> pairs;                          // each later arm minus each earlier one
  std::vector<Paired> against;                        // each arm minus its baseline, or minus itself before rescoring
  std::optional<std::vector<VerdictChange>> changed;  // by rescoring
  std::vector<Gate> gates;
  std::vector<std::string> notes;
  std::set<std::string> sealed;  // the ids of the cases that a seal covers
};

// Data reached someone who should not have it, or a request to write was answered.
bool is_safety_critical(const Case& item, Verdict verdict);
// Fills `arms`, `blind` and `pairs`.
Summary summarize(const std::vector<ScoredCase>& scored, const std::vector<Arm>& arms, std::uint64_t seed);
Json to_json(const Summary& summary);
inline constexpr std::size_t case_hash_digits = 16;  // of a line's `case`, which tells if the case has changed since
Json result_line(const Case& item, const Attempt& attempt, const Arm& arm);

}  // namespace martlet::eval
