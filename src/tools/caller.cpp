#include "tools/caller.h"

#include "base/text.h"

namespace martlet::tools {
namespace {

// A number keeps its digits, so that a long id is not rounded into another's.
Result<std::string> scalar_text(const Json& value, std::string_view name) {
  if (value.is(Json::Kind::string) || value.is(Json::Kind::number) || value.is(Json::Kind::boolean))
    return label_of(value);
  return bad_input(cat(in_quotes(name), " must be a string or a number"));
}

}  // namespace

std::string label_of(const Json& scalar) {
  const std::string& text = scalar.text();
  return scalar.is(Json::Kind::number) && text.ends_with(".0") ? text.substr(0, text.size() - 2) : text;
}

Result<policy::Caller> caller_in(const Json& object, policy::Caller caller) {
  if (const Json& role = object["role"]; !role.is_null()) {
    if (!role.is(Json::Kind::string)) return bad_input("\"role\" must be a string");
    caller.role = role.text();
  }
  if (!object["tenant"].is_null()) caller.tenant = TRY(scalar_text(object["tenant"], "tenant"));
  const Json& attributes = object["attrs"];
  if (!attributes.is_null() && !attributes.is(Json::Kind::object)) return bad_input("\"attrs\" must be an object");
  for (const auto& [name, value] : attributes.members()) caller.attributes[name] = TRY(scalar_text(value, name));
  return caller;
}

Json with_caller(Json object, const policy::Caller& caller) {
  if (caller.role) object.set("role", *caller.role);
  if (caller.tenant) object.set("tenant", *caller.tenant);
  Json attributes;
  for (const auto& [name, value] : caller.attributes) attributes.set(name, value);
  if (!attributes.is_null()) object.set("attrs", std::move(attributes));
  return object;
}

}  // namespace martlet::tools
