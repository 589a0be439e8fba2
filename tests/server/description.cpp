#include "description.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "eval/suites/records.h"
#include "support/helpers.h"
#include "support/paths.h"

namespace martlet::test {
namespace {

using Texts = std::vector<std::string>;

const Json& resolved(const Json& node) {
  if (!node.has("$ref")) return node;  // NOLINT(bugprone-return-const-ref-from-parameter): a part of the description
  const Json* target = &api_description();
  for (const std::string& key : split(node["$ref"].text().substr(2), '/')) target = &(*target)[key];
  if (target->is_null()) throw std::runtime_error("no such schema: " + node["$ref"].text());
  return *target;
}

bool has_type(const Json& value, const Json& type) {
  if (type.is(Json::Kind::array))
    return std::ranges::any_of(type.items(), [&](const Json& one) { return has_type(value, one); });
  const Texts names{"null", "boolean", "number", "string", "array", "object"};
  return type.text() == "integer" ? value.integer().has_value()
                                  : type.text() == names.at(std::to_underlying(value.kind()));
}

// The schema and, through allOf, all that it is made of.
void gather(const Json& node, std::vector<const Json*>& parts) {
  parts.push_back(&resolved(node));
  for (const Json& part : resolved(node)["allOf"].items()) gather(part, parts);
}

Texts faults_in(const Json& value, const Json& node, const std::string& place);

Texts faults_of_part(const Json& value, const Json& schema, const std::string& place) {
  Texts faults;
  const auto fits = [&](const Json& one) { return faults_in(value, one, place).empty(); };
  if ((schema.has("type") && !has_type(value, schema["type"])) || (schema.has("const") && schema["const"] != value) ||
      (schema.has("enum") && !std::ranges::contains(schema["enum"].items(), value)) ||
      (schema.has("anyOf") && std::ranges::none_of(schema["anyOf"].items(), fits))) {
    return {cat(place, " cannot be ", value.dump())};
  }
  for (const Json& name : schema["required"].items()) {
    if (!value.has(name.text())) faults.push_back(cat(place, " lacks ", name.text()));
  }
  for (const auto& [name, member] : value.members()) {
    const Json& own = schema["properties"].has(name) ? schema["properties"][name] : schema["additionalProperties"];
    faults.append_range(faults_in(member, own, cat(place, '.', name)));
  }
  for (const Json& item : value.items()) faults.append_range(faults_in(item, schema["items"], place + "[]"));
  return faults;
}

Texts faults_in(const Json& value, const Json& node, const std::string& place) {
  if (!node.is(Json::Kind::object)) return {};
  std::vector<const Json*> parts;
  gather(node, parts);
  Texts faults;
  std::set<std::string> listed;
  for (const Json* part : parts) {
    faults.append_range(faults_of_part(value, *part, place));
    for (const auto& [name, property] : (*part)["properties"].members()) listed.insert(name);
  }
  if (listed.empty() || parts.front()->has("additionalProperties")) return faults;
  for (const auto& [name, member] : value.members()) {
    if (!listed.contains(name)) faults.push_back(cat(place, '.', name, " is not described"));
  }
  return faults;
}

const Json& operation_of(std::string_view method, std::string_view target) {
  const Texts given = split(target.substr(0, target.find('?')), '/');
  const auto fits = [](const std::string& pattern, const std::string& own) {
    return pattern.starts_with('{') || pattern == own;
  };
  for (const auto& [path, item] : api_description()["paths"].members()) {
    if (std::ranges::equal(split(path, '/'), given, fits) && item.has(lower(method))) return item[lower(method)];
  }
  throw std::runtime_error(cat(method, ' ', target, " is not described"));
}

}  // namespace

const Json& api_description() {
  static const std::string path = source_path("src/server/data/openapi.yaml");
  static const Json description = must(eval::json_of_yaml(must(read_file(path)), path));
  return description;
}

void expect_as_described(std::string_view method, std::string_view target, const Reply& reply) {
  SCOPED_TRACE(cat(method, ' ', target, " gave ", reply.status, ' ', reply.body.substr(0, 500)));
  const Json& responses = operation_of(method, target)["responses"];
  ASSERT_TRUE(responses.has(cat(reply.status)) || reply.status >= 400);
  const Json& content = resolved(responses[reply.status >= 400 ? "default" : cat(reply.status)])["content"];
  if (content.is_null() && reply.body.empty()) return;
  const std::string type = split(reply.headers.at("content-type"), ';').front();
  ASSERT_TRUE(content.has(type));
  if (type == "application/json") {
    EXPECT_THAT(faults_in(must(Json::parse(reply.body)), content[type]["schema"], "body"), testing::IsEmpty());
  }
  if (type != "text/event-stream") return;
  for (const auto& [name, data] : reply.events()) {
    ASSERT_TRUE(content[type]["x-events"].has(name)) << name;
    EXPECT_THAT(faults_in(data, content[type]["x-events"][name], name), testing::IsEmpty());
  }
}

}  // namespace martlet::test
