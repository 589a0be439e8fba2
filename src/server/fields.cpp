#include "server/fields.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"

namespace martlet::server {
namespace {

constexpr std::size_t longest_name_shown = 60;

std::unexpected<Error> unknown(std::string_view what, std::string_view name, const std::vector<std::string>& known) {
  constexpr std::array<std::string_view, 4> of_caller{"role", "tenant", "attrs", "attr"};
  if (std::ranges::contains(of_caller, name)) {
    return bad_input(
        cat("a request cannot name its own ", name, "; the caller comes from the token, or the server's flags"));
  }
  name = name.substr(0, longest_name_shown);
  return bad_input(cat("this route takes no ", what, ' ', in_quotes(name)), {}, nearest(name, known));
}

std::string_view name_of(Json::Kind kind) {
  constexpr std::array names{"null", "true or false", "a number", "a string", "a list", "an object"};
  return names.at(std::to_underlying(kind));
}

}  // namespace

Status check_parameters(const Request& request, const std::vector<std::string>& known) {
  for (const auto& [name, value] : request.parameters) {
    if (!std::ranges::contains(known, name)) return unknown("parameter", name, known);
  }
  return {};
}

Result<Json> read_body(const Request& request, const std::vector<Field>& fields) {
  std::string_view text = request.body;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);  // PowerShell writes one
  auto body = trim(text).empty() ? Json::object() : Json::parse(text);
  if (!body) return bad_input(cat("cannot read the body: ", body.error().message));
  if (!body->is(Json::Kind::object)) return bad_input("the body must be a JSON object");
  for (const auto& [name, value] : body->members()) {
    const auto field = std::ranges::find(fields, name, &Field::name);
    if (field == fields.end()) {
      std::vector<std::string> names;
      for (const Field& known : fields) names.push_back(known.name);
      return unknown("field", name, names);
    }
    if (!value.is_null() && !value.is(field->kind) && !(field->or_string && value.is(Json::Kind::string)))
      return bad_input(cat(in_quotes(name), " must be ", name_of(field->kind), field->or_string ? " or a string" : ""));
  }
  for (const Field& field : fields) {
    if (field.required && (*body)[field.name].is_null())
      return bad_input(cat("the body has no ", in_quotes(field.name)));
  }
  return body;
}

}  // namespace martlet::server
