#include "query/form/form_tokens.h"

#include <algorithm>

#include "base/text.h"
#include "query/question.h"

namespace martlet::query {
namespace {

bool continues_word(char byte) {
  return is_ascii_letter(byte) || is_digit(byte) || byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

bool has_shape(std::string_view text, std::string_view shape) {
  const auto fits = [](char given, char wanted) { return wanted == '9' ? is_digit(given) : given == wanted; };
  return std::ranges::equal(text.substr(0, shape.size()), shape, fits);
}

std::size_t number_length(std::string_view text) {
  const auto digits_from = [&](std::size_t at) {
    return std::min(text.find_first_not_of("0123456789", at), text.size());
  };
  const std::size_t whole = digits_from(0);
  return has_shape(text.substr(whole), ".9") ? digits_from(whole + 1) : whole;
}

// Takes the token that `rest` starts with, and gives its length.
Result<std::size_t> take_token(std::string_view rest, FormToken& token) {
  using enum FormToken::Kind;
  constexpr std::string_view date = "9999-99-99";
  const char first = rest.front();
  if (first == '\'' || first == '"' || first == '`') {
    token.kind = first == '\'' ? text : quoted_name;
    for (std::size_t at = 1; at < rest.size(); ++at) {
      if (rest[at] == first) {
        ++at;  // a doubled quote stands for one
        if (at == rest.size() || rest[at] != first) return at;
      }
      token.text += rest[at];
    }
    return bad_input(cat("the quote ", first, " is never closed"), token.place);
  }
  std::size_t length = 1;
  if (is_digit(first)) {
    token.kind = has_shape(rest, date) ? text : number;
    length = token.kind == text ? date.size() : number_length(rest);
  } else if (continues_word(first)) {
    token.kind = word;
    length = std::ranges::find_if_not(rest, continues_word) - rest.begin();
  } else {
    token.kind = sign;
    for (const std::string_view pair : {"<=", ">=", "<>", "!=", "=="}) {
      if (rest.starts_with(pair)) length = 2;
    }
  }
  token.text = rest.substr(0, length);
  return length;
}

}  // namespace

Result<std::vector<FormToken>> form_tokens(std::string_view text) {
  if (text.size() > max_form_bytes) return bad_input(cat("a form may be at most ", max_form_bytes, " bytes long"));
  if (!is_utf8(text) || text.contains('\0')) return bad_input("a form must be UTF-8 text, with no NUL byte");
  std::vector<FormToken> tokens;
  Place place{.line = 1, .column = 1};
  for (std::size_t at = 0; at < text.size();) {
    std::size_t length = 1;
    if (!std::string_view(" \t\r\n").contains(text[at])) {
      FormToken token{.begin = at, .place = place};
      length = TRY(take_token(text.substr(at), token));
      token.end = at + length;
      tokens.push_back(std::move(token));
    }
    for (const char byte : text.substr(at, length)) {
      if ((static_cast<unsigned char>(byte) & 0xC0U) != 0x80) ++place.column;
      if (byte == '\n') place = {.line = place.line + 1, .column = 1};
    }
    at += length;
  }
  tokens.push_back({.begin = text.size(), .end = text.size(), .place = place});
  return tokens;
}

bool is_plain_word(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, continues_word);
}

}  // namespace martlet::query
