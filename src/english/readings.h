// What the reader found in a question, for a second reader to build on or to be compared with.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/bound_question.h"

namespace martlet::english {

// A whole question that can be offered: its English, and what it asks.
struct Option {
  enum class Fit : std::uint8_t {
    suggestion,  // some other question that can be answered
    partial,     // a reading that leaves words out
    whole,
  };
  std::string text;
  query::BoundQuestion question;
  std::vector<std::string> notes;
  Fit fit = Fit::suggestion;
};

// Words of the question that are a value in the caller's rows.
struct FoundValue {
  std::string column;  // table.column
  std::string text;    // as it is stored
};

struct Readings {
  std::vector<Option> options;  // the best first
  std::vector<FoundValue> values;
  bool is_ambiguous = false;  // the doubt is in the question, so that no better reader could settle it
};

}  // namespace martlet::english
