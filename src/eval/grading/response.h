// What an engine gave for a question, from any of the shapes that engines write.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/value.h"

namespace martlet::eval {

struct Usage {
  std::optional<double> ms;
  std::optional<double> tokens;
  std::optional<double> cost;
  // A model was asked, and these are not known, so no total that takes them in is known either.
  bool tokens_unknown = false;
  bool cost_unknown = false;
};

struct Response {
  enum class Kind : std::uint8_t {
    answer,
    clarification,
    refusal,
    error,    // the engine says that it failed
    invalid,  // it said something else
    none,     // the request failed
  };
  Kind kind = Kind::none;
  std::string message;              // of the last three kinds, the cause
  std::string sql;                  // is run, unless `result` holds its rows whole
  std::optional<ResultSet> result;  // the rows that the engine itself gave
  std::vector<std::string> missing;
  std::vector<std::string> options;
  std::string reason;
  Usage usage;
};
std::string_view name_of(Response::Kind kind);

// From a line of a recorded file. Its `response` has a `kind`, or is the JSON of `ask`, or is null.
Response response_in(const Json& line);
const Json& trace_in(const Json& line);

}  // namespace martlet::eval
