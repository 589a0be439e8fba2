// The base 64 of JWTs: safe in a URL, and without padding.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace martlet::server {

std::string to_base64url(std::string_view bytes);
// Nothing for any text that to_base64url would not have written, so that one token has one spelling.
std::optional<std::string> from_base64url(std::string_view text);

}  // namespace martlet::server
