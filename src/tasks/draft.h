// A task before it is verified.
#pragma once

#include <optional>
#include <string>

#include "eval/suites/suite.h"
#include "query/bound_question.h"
#include "tasks/wording.h"

namespace martlet::tasks {

struct Draft {
  // The answer. A task that has none has that of its twin, the nearest question that could be answered; only one that
  // is about something else has no query at all.
  std::optional<query::BoundQuestion> query;
  eval::Expectation expect;  // its SQL is not yet filled in
  Words values;              // those that the question names, each of which belongs to the split
  std::string topic;         // the template, where there is no query

  // What must hold for the question to have one answer, and to be worth asking.
  std::size_t least_rows = 1;
  bool one_row = false;
  bool positive = false;             // the last column is above zero
  bool fraction = false;             // and below one
  std::size_t cells = 0;             // if not 0, it has so many groups before any limit or threshold: none is empty
  std::optional<query::Field> unit;  // the question leaves it open, so its rows must be in several
  bool denied = false;               // the guard must refuse the caller this query
};

}  // namespace martlet::tasks
