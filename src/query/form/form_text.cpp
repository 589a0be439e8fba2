// Prints a Question as text, on one line and with no more brackets than it needs.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/form/constructs.h"
#include "query/form/form_tokens.h"
#include "sql/dialect.h"

namespace martlet::query {
namespace {

std::string printed(const Node& node, Level least);

std::string printed_name(const std::vector<std::string>& parts) {
  std::vector<std::string> written;
  for (const std::string& part : parts) {
    const bool is_plain = is_plain_word(part) && (parts.size() > 1 || !is_keyword(part));
    written.push_back(is_plain ? part : enclosed(part, '"'));
  }
  return join(written, ".");
}

std::string printed_literal(const Value& value) {
  if (is_null(value)) return "null";
  const auto* text = std::get_if<std::string>(&value);
  return text ? enclosed(*text, '\'') : lower(to_text(value));
}

std::string printed_all(const Nodes& nodes, Level least, std::string_view separator) {
  std::vector<std::string> written;
  for (const Node& node : nodes) written.push_back(printed(node, least));
  return join(written, separator);
}

std::string printed_argument(const Nodes& nodes, const Parameter& parameter) {
  using enum Parameter::Sort;
  if (parameter.sort == flag) return "";
  if (parameter.sort == grain || parameter.sort == function) return std::get<std::string>(nodes.front().value);
  if (parameter.sort == combination) return printed_all(nodes, Level::ordering, " ");
  if (parameter.sort != condition) return printed_all(nodes, Level::alias, ", ");
  const bool is_lone_or = nodes.size() == 1 && is(nodes.front(), Construct::Kind::any);
  return printed_all(nodes, is_lone_or ? Level::any : Level::negation, " and ");
}

std::string printed_arguments(const Node& node) {
  std::string out;
  bool after_position = false;
  for (std::size_t i = 0; i < node.arguments.size(); ++i) {
    if (node.arguments[i].empty()) continue;
    const Parameter& parameter = node.construct->parameters[i];
    const bool by_position = parameter.keyword.empty() && parameter.sort != Parameter::Sort::combination;
    if (!out.empty()) out += by_position && after_position ? ", " : " ";
    out += parameter.keyword.substr(0, parameter.keyword.find('|'));
    if (!parameter.keyword.empty() && parameter.sort != Parameter::Sort::flag) out += ' ';
    out += printed_argument(node.arguments[i], parameter);
    after_position = by_position;
  }
  return out;
}

std::string printed_test(const Node& node) {
  std::string start = cat(printed(node.at("field"), Level::alias), ' ', node.construct->name());
  if (is(node, Construct::Kind::is_null)) return start;
  if (is(node, Construct::Kind::between))
    return cat(start, ' ', printed(node.at("from"), Level::alias), " and ", printed(node.at("to"), Level::alias));
  const Nodes& values = node.all("value");
  const bool is_list =
      is(node, Construct::Kind::in) && (values.size() > 1 || !is(values[0], Construct::Kind::question));
  return cat(start, is_list ? " (" : " ", printed_all(values, Level::alias, ", "), is_list ? ")" : "");
}

std::string printed_primary(const Node& node) {
  using Kind = Construct::Kind;
  if (is(node, Kind::name)) return printed_name(node.name);
  if (is(node, Kind::literal)) return printed_literal(node.value);
  if (is(node, Kind::question)) return cat('{', printed_arguments(node), '}');
  if (is(node, Kind::today)) return "today";
  return cat(node.construct->name(), '(', printed_arguments(node), ')');
}

std::string printed_bare(const Node& node) {
  const std::string_view name = node.construct->name();
  const auto sides = [&](Level left, Level right) {
    return cat(printed(node.arguments[0][0], left), ' ', name, ' ', printed(node.arguments[1][0], right));
  };
  switch (node.construct->level) {
    case Level::ordering:
      return is(node, Construct::Kind::combination) ? cat(name, ' ', printed(node.at("with"), Level::primary))
                                                    : cat(printed(node.at("of"), Level::alias), ' ', name);
    case Level::any: return printed_all(node.all("of"), Level::all, " or ");
    case Level::all: return printed_all(node.all("of"), Level::negation, " and ");
    case Level::negation: return cat(name, ' ', printed(node.at("of"), Level::negation));
    case Level::comparison: return printed_test(node);
    case Level::alias: return sides(Level::sum, Level::primary);
    case Level::sum: return sides(Level::sum, Level::product);
    case Level::product: return sides(Level::product, Level::primary);
    case Level::primary: return printed_primary(node);
  }
  std::unreachable();
}

std::string printed(const Node& node, Level least) {
  const Level level = node.construct->level;
  return level < least && level != Level::ordering ? cat('(', printed_bare(node), ')') : printed_bare(node);
}

}  // namespace

std::string form_text(const Node& node) { return printed_bare(node); }
std::string form_text(const Question& question) { return printed_arguments(question.root); }

}  // namespace martlet::query
