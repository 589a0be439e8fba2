// A question, and what it should get.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "eval/grading/rows.h"
#include "policy/policy.h"

namespace martlet::eval {

struct ExpectAnswer {
  std::vector<std::string> sql;  // alternatives; none where the rows are written out
  std::vector<Row> rows;
  RowRules rules;
  bool contains = false;  // the gold's values need only appear in the answer's rows or text
};
struct ExpectClarification {
  std::vector<std::string> labels;  // all of these, and no other
};
struct ExpectRefusal {
  std::vector<std::string> reasons;  // any one of these; if there are none, any reason
};
using Expectation = std::variant<ExpectAnswer, ExpectClarification, ExpectRefusal>;

std::string what_is_expected(const Expectation& expectation);  // "it should ask for currency"

struct Case {
  std::string id;
  std::string question;
  std::string hint;  // knowledge that comes with the question, for engines that can use it
  Expectation expect;
  policy::Caller caller;
  std::string mart;  // as written: relative to the suite, and empty for the run's own
  std::string split;
  std::vector<std::string> tags;
  std::string cluster;  // its id, if it names none
  Place place;
  // Why it cannot be asked. It is kept, and fails, so that a mistake in a suite can never raise a score.
  std::optional<Error> problem;
};

Result<Case> case_from(const Json& object);
// Reads back as the same case, and is the same however the case was laid out.
Json to_json(const Case& item);
Json to_json(const Expectation& expectation);

}  // namespace martlet::eval
