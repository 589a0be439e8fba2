#include "base/result.h"

#include "base/text.h"

namespace martlet {

std::string Error::describe() const {
  std::string line;
  if (!place.file.empty()) line = place.line > 0 ? cat(place.file, ':', place.line, ": ") : cat(place.file, ": ");
  return one_line(line + message + did_you_mean(suggestions));
}

std::unexpected<Error> fail(ErrorKind kind, std::string message) {
  return std::unexpected(Error{.kind = kind, .message = std::move(message)});
}

std::unexpected<Error> with_summary(std::string_view summary, std::unexpected<Error> failure) {
  failure.error().summary = summary;
  return failure;
}

std::unexpected<Error> bad_input(std::string message, Place place, std::vector<std::string> suggestions) {
  return std::unexpected(Error{ErrorKind::bad_input, std::move(message), std::move(place), std::move(suggestions)});
}

}  // namespace martlet
