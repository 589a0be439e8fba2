#include "db/limits.h"

#include <algorithm>

namespace martlet::db {
namespace {

// Between quotes in JSON, where a byte that is not UTF-8 becomes a character of three.
std::size_t escaped_size(std::string_view text) {
  std::size_t size = text.size();
  std::size_t beyond_ascii = 0;
  for (const unsigned char byte : text) {
    size += byte == '"' || byte == '\\' || byte == '\n' ? 1 : byte < 0x20 ? 5 : 0;
    beyond_ascii += byte >> 7U;
  }
  return beyond_ascii == 0 || is_utf8(text) ? size : size + 2 * beyond_ascii;
}

std::size_t nested_size(std::string_view json) {
  const auto opens_value = [](char c) { return c == ',' || c == '[' || c == '{'; };
  return json.size() + std::ranges::count_if(json, opens_value) * sizeof(Value);
}

}  // namespace

std::size_t reply_bytes(const Row& row) {
  std::size_t bytes = sizeof(Row) + row.size() * sizeof(Value);
  for (const Value& value : row) {
    if (const auto* text = std::get_if<std::string>(&value)) bytes += escaped_size(*text);
    if (const auto* number = std::get_if<Decimal>(&value)) bytes += number->text.size();
    if (const auto* nested = std::get_if<Nested>(&value)) bytes += nested_size(nested->json);
  }
  return bytes;
}

}  // namespace martlet::db
