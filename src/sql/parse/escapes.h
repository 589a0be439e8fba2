// The escapes of E'…' and U&'…' strings. Each function gives nothing for a bad escape, a NUL or bytes that are not
// UTF-8.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace martlet::sql {

int digit_value(char letter);  // 0 to 15 for a hex digit, else 16

std::optional<std::string> resolve_backslashes(std::string_view text, std::string_view controls);
// As MySQL does in every string: there are no numbered escapes, and \% and \_ stay for LIKE.
std::optional<std::string> resolve_plain_backslashes(std::string_view text);
std::optional<std::string> resolve_unicode_escapes(std::string_view text, char escape);

}  // namespace martlet::sql
