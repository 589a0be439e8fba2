// A Question as JSON. A construct is an object with its name as "op", and a key for each parameter.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/form/constructs.h"

namespace martlet::query {
namespace {

// ---- Writing ----

Json json_of(const Node& node, Parameter::Sort sort) {
  using Kind = Construct::Kind;
  using enum Parameter::Sort;
  if (is(node, Kind::name)) return sort == operand ? Json::object({{"name", form_text(node)}}) : Json(form_text(node));
  if (is(node, Kind::literal)) {
    const bool is_code = sort == expression || sort == condition || sort == ordering;
    const bool is_text = std::holds_alternative<std::string>(node.value);
    if (is_null(node.value) || (is_text && is_code)) return Json::object({{"literal", Json::of(node.value)}});
    return Json::of(node.value);
  }
  Json json = Json::object();
  if (!is(node, Kind::question)) json.set("op", node.construct->name());
  for (std::size_t i = 0; i < node.arguments.size(); ++i) {
    const Parameter& parameter = node.construct->parameters[i];
    std::vector<Json> items;
    for (const Node& argument : node.arguments[i]) items.push_back(json_of(argument, parameter.sort));
    if (!items.empty()) json.set(parameter.key, parameter.is_list() ? Json::array(std::move(items)) : items.front());
  }
  return json;
}

// ---- Reading ----

class FormJsonReader {
 public:
  static Result<Node> object(const Json& json, const Construct& construct, const std::string& path) {
    Node node = node_of(construct.kind, construct.variant);
    node.place.file = path;
    for (const auto& [key, given] : json.members()) {
      if (std::ranges::count(json.members(), key, &Json::Member::first) > 1)
        return bad_input(cat(in_quotes(key), " is given twice"), node.place);
      if (key == "op" && construct.kind != Kind::question) continue;
      if (key == "value" && construct.kind == Kind::is_null && (is_absent(given) || given.is_true())) continue;
      // A segment's name is a condition like any other.
      const std::string_view own_key = key == "segments" ? std::string_view("filters") : key;
      const auto parameter = std::ranges::find(construct.parameters, own_key, &Parameter::key);
      if (parameter == construct.parameters.end()) return unknown_key(key, construct, node.place);
      Nodes nodes = TRY(arguments(given, *parameter, path.empty() ? key : cat(path, '.', key)));
      for (Node& argument : nodes) node.add(own_key, std::move(argument));
    }
    if (construct.kind == Kind::all || construct.kind == Kind::any) return joined(construct.kind, node.all("of"));
    if (construct.kind == Kind::direction && construct.variant == 0 && node.all("of").size() == 1) return node.at("of");
    return node;
  }

  // The list or object that a string spells, if it spells one.
  static std::optional<Json> spelled(const Json& json) {
    const std::string_view text = trim(json.text());
    if (!text.starts_with('[') && !text.starts_with('{')) return std::nullopt;
    auto parsed = Json::parse(text);
    return parsed ? std::optional(*std::move(parsed)) : std::nullopt;
  }

 private:
  using Kind = Construct::Kind;
  using Sort = Parameter::Sort;
  static constexpr std::size_t longest_echo = 100;

  static bool is_absent(const Json& json) {
    const bool is_scalar = json.is(Json::Kind::number) || json.is(Json::Kind::boolean);
    return !is_scalar && trim(json.text()).empty() && json.items().empty() && json.members().empty();
  }

  static std::unexpected<Error> unknown_key(std::string_view key, const Construct& construct, const Place& place) {
    std::vector<std::string> known;
    for (const Parameter& parameter : construct.parameters) known.emplace_back(parameter.key);
    return bad_input(cat(in_quotes(construct.name()), " has no key ", in_quotes(shortened(key, longest_echo)),
                         ": it takes ", known.empty() ? "none" : list_of(known, "and")),
                     place);
  }

  static void set_place(Node& node, const std::string& path) {
    node.place.file = path;
    for (Nodes& list : node.arguments) {
      for (Node& argument : list) set_place(argument, path);
    }
  }

  static Result<Nodes> arguments(const Json& given, const Parameter& parameter, const std::string& path) {
    // Only a list of values may be spelled in a string: as one value, "[1]" is text like any other.
    const bool is_value = parameter.sort == Sort::operand;
    const std::optional<Json> inner = is_value && !parameter.is_list() ? std::nullopt : spelled(given);
    const Json& json = inner ? *inner : given;
    if (!json.is(Json::Kind::array)) return is_value && json.is_null() ? Nodes() : item(json, parameter, path);
    if (json.items().size() > max_list_values)
      return bad_input(cat("a list has more than its limit of ", max_list_values, " items"), {path});
    Nodes nodes;
    for (std::size_t i = 0; i < json.items().size(); ++i)
      nodes.append_range(TRY(item(json.items()[i], parameter, cat(path, '[', i, ']'))));
    return nodes;
  }

  static Result<Nodes> item(const Json& json, const Parameter& parameter, const std::string& path) {
    const Sort sort = parameter.sort;
    if (sort != Sort::operand && is_absent(json)) return Nodes();
    if (json.is(Json::Kind::array)) return bad_input("a list cannot hold a list", {path});
    const bool is_code = sort <= Sort::name || sort == Sort::question;
    if (const auto inner = sort == Sort::operand ? std::nullopt : spelled(json)) return item(*inner, parameter, path);
    if (is_code && json.is(Json::Kind::object) && (json.has("op") || json.members().size() > 1 || !is_leaf(json)))
      return Nodes{TRY(construct_in(json, sort, path))};
    if (sort == Sort::combination) return Nodes{TRY(construct_in(json, sort, path))};
    Result<Nodes> nodes = is_code ? leaf(json, parameter) : setting(json, sort);
    if (!nodes) nodes.error().place = {.file = path};
    for (std::size_t i = 0; nodes && i < nodes->size(); ++i) set_place((*nodes)[i], path);
    return nodes;
  }

  static bool is_leaf(const Json& json) { return json.has("name") || json.has("literal"); }

  static Result<Node> construct_in(const Json& json, Sort sort, const std::string& path) {
    const Construct* construct = node_of(Kind::question).construct;
    if (json.has("op") || json.has("field")) {
      const std::string name = is_absent(json["op"]) ? "=" : json["op"].text();
      construct = construct_named(name);
      if (construct == nullptr) return unknown_op(name, sort, path);
    }
    if (construct->kind == Kind::compare && construct->variant <= 1 && json["value"].is(Json::Kind::array))
      construct = node_of(Kind::in, construct->variant).construct;
    const auto only_for = [&](Kind kind, Sort wanted) { return (construct->kind == kind) == (sort == wanted); };
    if (sort == Sort::name || !only_for(Kind::combination, Sort::combination) ||
        (construct->kind == Kind::direction && sort != Sort::ordering) ||
        (sort == Sort::question && construct->kind != Kind::question))
      return bad_input(cat(in_quotes(construct->name()), " cannot stand here"), {path});
    return object(json, *construct, path);
  }

  static std::unexpected<Error> unknown_op(std::string_view name, Sort sort, const std::string& path) {
    std::vector<std::string> known;
    for (const Construct& construct : constructs()) {
      if (construct_named(construct.name()) && construct.is_condition() == (sort == Sort::condition))
        known.emplace_back(construct.name());
    }
    const std::vector<std::string> near = nearest(name, known);
    return bad_input(cat("unknown op ", in_quotes(shortened(name, longest_echo)),
                         near.empty() ? "; use one of " + join(known, ", ") : ""),
                     {path}, near);
  }

  static Result<Node> literal(const Json& json) {
    if (json.is(Json::Kind::array) || json.is(Json::Kind::object))
      return bad_input("a value is text, a number, true or false");
    if (!is_utf8(json.text()) || json.text().contains('\0')) return bad_input("text must be UTF-8, with no NUL byte");
    return json.is(Json::Kind::number) ? number_node(json.text()) : literal_node(json.value());
  }

  static Result<Nodes> leaf(const Json& json, const Parameter& parameter) {
    const Sort sort = parameter.sort;
    if (sort != Sort::question && json.has("name")) return code(json["name"].text(), {.sort = Sort::name});
    if (json.is(Json::Kind::string) && sort != Sort::operand) return code(json.text(), parameter);
    if (sort == Sort::name || sort == Sort::question) return bad_input(cat(in_quotes(parameter.key), " takes text"));
    return Nodes{TRY(literal(json.has("literal") ? json["literal"] : json))};
  }

  // A name that is a whole string, or all that is in a call's brackets, needs no quotes: "sum(Price ($))".
  static Result<Nodes> code(std::string_view text, const Parameter& parameter) {
    Result<Nodes> parsed = parse_arguments(text, parameter);
    if (parsed || parameter.sort == Sort::question) return parsed;
    TRY(literal(text));
    const auto raw_name = [&](std::string_view name) {
      Node node = name_node(split(trim(name), '.'));
      if (node.name.empty()) node.name.emplace_back();
      node.syntax_error = parsed.error().message + did_you_mean(parsed.error().suggestions);
      return node;
    };
    text = trim(text);
    const Construct* direction = construct_named(text.substr(text.rfind(' ') + 1));
    if (parameter.sort == Sort::ordering && text.contains(' ') && direction && direction->kind == Kind::direction) {
      Nodes term = TRY(code(text.substr(0, text.rfind(' ')), {}));
      return direction->variant == 0 ? term : Nodes{node_of(Kind::direction, 1).add("of", term.front())};
    }
    const std::size_t open = text.find('(');
    const Construct* call = text.ends_with(')') ? construct_named(text.substr(0, open)) : nullptr;
    if (!call || parameter.sort == Sort::name || (call->kind != Kind::aggregate && call->kind != Kind::grain))
      return Nodes{raw_name(text)};
    return Nodes{node_of(call->kind, call->variant).add("of", raw_name(text.substr(open + 1, text.size() - open - 2)))};
  }

  static Result<Nodes> setting(const Json& json, Sort sort) {
    if (sort == Sort::number) return Nodes{TRY(number_node(trim(json.text())))};
    if (sort == Sort::grain || sort == Sort::function) return Nodes{TRY(word_node(json.text(), sort))};
    if (sort == Sort::flag) {
      if (json.text() != "true" && json.text() != "false") return bad_input("expected true or false");
      return json.text() == "true" ? Nodes{literal_node(true)} : Nodes();
    }
    if (!json.is(Json::Kind::object)) return Nodes{TRY(literal(json.text()))};
    for (const auto& [key, end] : json.members()) {
      if ((key != "from" && key != "to") || !end.items().empty() || !end.members().empty())
        return bad_input("a period is text, or an object: it takes from and to");
    }
    return Nodes{TRY(literal(cat(json["from"].text(), "..", json["to"].text())))};
  }
};

}  // namespace

Json form_json(const Question& question) { return json_of(question.root, Parameter::Sort::question); }

Result<Question> question_from(const Json& form) {
  const std::size_t bytes = form.is(Json::Kind::string) ? form.text().size() : form.dump().size();
  if (bytes > max_form_bytes) return bad_input(cat("a form may be at most ", max_form_bytes, " bytes long"));
  if (const auto inner = FormJsonReader::spelled(form)) return question_from(*inner);
  if (form.is(Json::Kind::string)) {
    Result<Question> parsed = parse_question(form.text());
    // For JSON with a mistake in it, JSON's own message says more.
    const std::string_view text = trim(form.text());
    if (!parsed && text.starts_with('{') && text.contains(':')) TRY(Json::parse(text));
    return parsed;
  }
  if (!form.is(Json::Kind::object)) return bad_input("a form is a JSON object, or text");
  Node root = TRY(FormJsonReader::object(form, *node_of(Construct::Kind::question).construct, ""));
  TRY(check_shape(root));
  return Question{std::move(root)};
}

}  // namespace martlet::query
