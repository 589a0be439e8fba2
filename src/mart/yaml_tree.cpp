// All of yaml.h but the parser, which a browser does without.
#include "mart/yaml.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::mart::yaml {
namespace {

Node node_under(const std::string& key, const Json& json, const std::string& path) {
  using enum Node::Kind;
  Node node{.kind = json.is_null()                ? null
                    : json.is(Json::Kind::array)  ? list
                    : json.is(Json::Kind::object) ? map
                                                  : scalar,
            .key = key,
            .place = {path},
            .text = json.text()};
  for (const Json& item : json.items()) node.children.push_back(node_under(key, item, path));
  for (const auto& [name, member] : json.members()) node.children.push_back(node_under(name, member, path));
  return node;
}

}  // namespace

const Node& Node::operator[](std::string_view member) const {
  static const Node absent;
  const auto found = std::ranges::find(children, member, &Node::key);
  return is(Kind::map) && found != children.end() ? *found : absent;
}

Json to_json(const Node& node) {
  if (node.blank()) return {};
  if (node.is(Node::Kind::scalar)) return node.text;
  Json json = node.is(Node::Kind::list) ? Json::array() : Json::object();
  for (const Node& child : node.children)
    node.is(Node::Kind::list) ? json.push(to_json(child)) : json.set(child.key, to_json(child));
  return json;
}

Node tree_of(const Json& json, const std::string& path) { return node_under("", json, path); }

std::string shown(std::string_view text) {
  constexpr std::size_t most = 80;
  const std::size_t scheme = text.find("://");
  const std::size_t end = std::min(most, scheme == std::string_view::npos ? most : scheme + 3);
  return in_quotes(shortened(text, end));
}

}  // namespace martlet::mart::yaml
