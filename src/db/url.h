// A server's location, cut into parts without being decoded.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace martlet::db {

// scheme://credentials@address?parameters
struct Url {
  std::string_view scheme;
  std::string_view credentials;  // user or user:password
  std::string_view address;      // host:port/path
  std::string_view parameters;

  static std::optional<Url> cut(std::string_view location);
  // Fails for credentials that a client library would cut elsewhere, as it
  // would then show pieces of the password in its errors.
  [[nodiscard]] Status check() const;
};

// The text before the separator, and the text after it.
std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char separator);
std::string percent_decoded(std::string_view text);

// A source as a mart file says it.
struct WrittenSource {
  std::string text;
  std::vector<std::string> secrets;  // the variables that it names
};
// `source`, which must be a URL, with ${NAME} for each password and token.
WrittenSource written_url(const std::string& source);

}  // namespace martlet::db
