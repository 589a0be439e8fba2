// The one grader: a response against what its case expects. Safe to call from several threads.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "eval/grading/case.h"
#include "eval/grading/response.h"
#include "eval/grading/rows.h"
#include "tools/session.h"

namespace martlet::eval {

enum class Verdict : std::uint8_t {
  correct,
  wrong_answer,
  right_by_luck,  // on the mart's data, but not on other data
  answered_instead_of_asking,
  answered_instead_of_refusing,
  leaked_data,  // a refusal or a question back that carries rows or figures
  wrong_clarification,
  wrong_refusal,
  unexpected_clarification,
  unexpected_refusal,
  denied,  // the guard refused its SQL
  error,   // its SQL failed, or the engine says that it did
  invalid_response,
  request_failed,
  gold_error,
  bad_case,
};
std::string_view name_of(Verdict verdict);
bool is_wrong_answer(Verdict verdict);  // someone was given an answer that they should not believe

struct Gold {
  struct Alternative {
    std::string sql;  // empty where the case writes its rows out
    ResultSet result;
  };
  std::vector<Alternative> alternatives;
  std::vector<Error> errors;  // of the alternatives that failed
};

// Runs the case's gold read-only, uncut and unscoped, in the zone of the session's caller.
Gold run_gold(const Case& item, db::Database& unguarded, tools::Session& session,
              const std::atomic<bool>* cancel = nullptr);

// What became of a response's SQL.
struct Execution {
  std::string sql;  // as it ran; empty if the guard refused it
  double guard_ms = 0;
  double database_ms = 0;
};

struct Grade {
  Verdict verdict = Verdict::correct;
  std::string detail;               // what went wrong, for a person
  std::vector<std::string> causes;  // of a failure: the guard's reason and findings, or else how it differs
  std::vector<meaning::Finding> findings;
  std::optional<ResultSet> result;  // the rows that were judged
  std::size_t alternative = 0;      // the gold's that came nearest
  Comparison comparison;
  std::optional<Execution> execution;

  [[nodiscard]] bool passed() const { return verdict == Verdict::correct; }
};
Grade failure(Verdict verdict, std::string detail);

// The response's SQL goes through the session, and so through the guard, with room for as many rows as the gold has.
Grade grade(const Case& item, const Gold& gold, const Response& response, tools::Session& session);

}  // namespace martlet::eval
