// Expected failures are values. Exceptions never cross a module's boundary.
#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace martlet {

enum class ErrorKind : std::uint8_t {
  bad_input,  // a bad call or a bad file
  database,   // the database failed, or rejected a query
  model,      // the model, or the way to it, failed
  limit,      // a query met its limit of time, memory or bytes, or a question its limit of cost
  cancelled,
};

// A place in a file. Lines and columns count from 1; 0 means unknown.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
};

struct Error {
  ErrorKind kind = ErrorKind::bad_input;
  std::string message;  // the cause, in lower case and without a full stop
  Place place;
  std::vector<std::string> suggestions;  // nearest right names, best first
  // Set where `message` may name hosts, addresses or paths: all that a server tells its caller of the failure.
  std::string summary;

  // One line: `file:line: cause; did you mean "x"?`
  [[nodiscard]] std::string describe() const;
};

template <class T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

std::unexpected<Error> fail(ErrorKind kind, std::string message);
std::unexpected<Error> with_summary(std::string_view summary, std::unexpected<Error> failure);
std::unexpected<Error> bad_input(std::string message, Place place = {}, std::vector<std::string> suggestions = {});

// For std::visit over a closed set.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

}  // namespace martlet

// Yields the value of a std::expected, or returns its error from the enclosing function.
#define TRY(...)                                                    \
  __extension__({                                                   \
    auto tried_ = (__VA_ARGS__);                                    \
    if (!tried_) return std::unexpected(std::move(tried_).error()); \
    *std::move(tried_);                                             \
  })
