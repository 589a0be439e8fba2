// The JSON Schema and the grammar of a Question, as it is printed. The readers take more.
#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "query/form/constructs.h"

namespace martlet::query {
namespace {

// Constructs that differ only in name, together.
std::vector<std::pair<const Construct*, std::vector<std::string>>> construct_families() {
  std::vector<std::pair<const Construct*, std::vector<std::string>>> families;
  for (const Construct& construct : constructs()) {
    if (!construct_named(construct.name())) continue;
    const Construct* last = families.empty() ? nullptr : families.back().first;
    if (!last || last->kind != construct.kind || last->parameters.size() != construct.parameters.size() ||
        last->summary != construct.summary)
      families.emplace_back(&construct, std::vector<std::string>());
    families.back().second.emplace_back(construct.name());
  }
  return families;
}

// ---- JSON Schema ----

Json defined(std::string_view name) { return Json::object({{"$ref", cat("#/$defs/", name)}}); }
Json typed(Json type) { return Json::object({{"type", std::move(type)}}); }
Json any_among(std::vector<Json> choices) { return Json::object({{"anyOf", Json::array(std::move(choices))}}); }

Json closed_object(Json properties, const std::vector<std::string>& required) {
  Json schema = typed("object");
  schema.set("properties", std::move(properties));
  if (!required.empty()) schema.set("required", required);
  return schema.set("additionalProperties", false);
}

Json schema_of(Parameter::Sort sort) {
  using enum Parameter::Sort;
  switch (sort) {
    case expression: return defined("expression");
    case operand: return defined("operand");
    case condition: return defined("condition");
    case ordering: return defined("ordering");
    case name: return typed("string");
    case number: return typed("number");
    case period: return defined("period");
    case grain:
    case function: return Json::object({{"enum", words_for(sort)}});
    case flag: return typed("boolean");
    case question: return defined("question");
    case combination: return defined("combination");
  }
  std::unreachable();
}

Json schema_of(const Construct& construct, const std::vector<std::string>& names) {
  Json properties = Json::object();
  std::vector<std::string> required;
  if (!names.empty()) properties.set("op", Json::object({{"enum", names}}));
  if (!names.empty() && construct.kind != Construct::Kind::compare) required.emplace_back("op");
  for (const Parameter& parameter : construct.parameters) {
    Json one = schema_of(parameter.sort);
    Json list = typed("array");
    list.set("items", one)
        .set("maxItems", parameter.sort == Parameter::Sort::operand ? max_list_values : max_list_items);
    if (parameter.is_required()) list.set("minItems", 1);
    if (parameter.is_required()) required.emplace_back(parameter.key);
    if (construct.kind == Construct::Kind::question && parameter.key == "order")
      list = any_among({list, typed("string")});
    properties.set(parameter.key, parameter.is_list() ? list : one);
  }
  if (names.empty()) properties.set("segments", typed("array").set("items", typed("string")));
  return closed_object(std::move(properties), required).set("description", construct.summary);
}

// ---- GBNF ----

std::string rule_for(Parameter::Sort sort) {
  using enum Parameter::Sort;
  switch (sort) {
    case expression:
    case operand: return "expression";
    case condition: return "conditions";
    case ordering: return "ordering";
    case name: return "name";
    case number: return "number";
    case period: return "text";
    case grain: return "grain";
    case function: return "function";
    case flag: return "";
    case question: return "subquestion";
    case combination: return "combination";
  }
  std::unreachable();
}

std::string one_among(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  for (const std::string& word : words) quoted.push_back(in_quotes(word));
  return words.size() == 1 ? quoted.front() : cat('(', join(quoted, " | "), ')');
}

// With `lead` before it.
std::string rule_for(const Parameter& parameter, std::string_view lead) {
  const bool has_commas =
      parameter.sort != Parameter::Sort::condition && parameter.sort != Parameter::Sort::combination;
  const std::string item = cat(rule_for(parameter.sort), parameter.is_list() && has_commas ? "s" : "");
  const std::string_view keyword = parameter.keyword.substr(0, parameter.keyword.find('|'));
  const std::string opening = cat(lead, keyword, keyword.empty() || item.empty() ? "" : " ");
  return opening.empty() ? item : cat(in_quotes(opening), item.empty() ? "" : " ", item);
}

// The arguments from the one with the key `first` on, without those left `out`.
std::string rule_for(const Construct& construct, std::string_view first, std::initializer_list<std::string_view> out) {
  std::string rule;
  bool after_position = false;
  for (const Parameter& parameter : construct.parameters) {
    if ((rule.empty() && parameter.key != first) || std::ranges::contains(out, parameter.key)) continue;
    const bool repeats = parameter.sort == Parameter::Sort::combination;
    const bool by_position = parameter.keyword.empty() && !repeats;
    if (rule.empty()) {
      rule = rule_for(parameter, "");
    } else {
      const std::string next = rule_for(parameter, by_position && after_position ? ", " : " ");
      rule += parameter.is_required() ? cat(' ', next) : cat(" (", next, repeats ? ")*" : ")?");
    }
    after_position = by_position;
  }
  return rule;
}

std::string rule_for(const Construct& call) {
  // Only a count may lack an operand. Its flag says what count_distinct does, and is left to that.
  if (call.parameters.front().sort != Parameter::Sort::flag) return rule_for(call, call.parameters.front().key, {});
  return cat("(\n    ", rule_for(call, "of", {}), " |\n    ", rule_for(call, "per", {}), ')');
}

// GBNF escapes text as JSON does, but for two controls that no name holds.
std::string literals(const std::vector<std::string>& texts) {
  std::vector<std::string> quoted;
  for (const std::string& text : texts) quoted.push_back(Json(one_line(text)).dump());
  return join(quoted, " | ");
}

std::string operators_at(Level level, Construct::Kind kind) {
  std::vector<std::string> names;
  for (const Construct& construct : constructs()) {
    if (construct.level == level && construct.kind == kind) names.push_back(cat(' ', construct.name(), ' '));
    if (construct.level == level && kind == Construct::Kind::is_null && construct.kind == kind) names.back().pop_back();
    if (kind == Construct::Kind::combination && construct.kind == kind) names.back().erase(0, 1);
  }
  return one_among(names);
}

}  // namespace

Json question_schema() {
  using Kind = Construct::Kind;
  const Json scalar = typed(std::vector<std::string>{"string", "number", "boolean", "null"});
  const Json literal = closed_object(Json::object({{"literal", scalar}}), {"literal"});
  std::vector<Json> expressions{typed(std::vector<std::string>{"string", "number", "boolean"}), literal,
                                closed_object(Json::object({{"name", typed("string")}}), {"name"}),
                                defined("question")};
  std::vector<Json> conditions{typed("string")};
  Json definitions = Json::object({{"question", schema_of(*node_of(Kind::question).construct, {})}});
  Json direction;
  for (const auto& [construct, names] : construct_families()) {
    Json schema = schema_of(*construct, names);
    if (construct->kind == Kind::combination) definitions.set("combination", schema);
    if (construct->kind == Kind::direction) direction = schema;
    if (construct->is_condition()) conditions.push_back(schema);
    if (!construct->is_condition() && construct->level != Level::ordering) expressions.push_back(schema);
  }
  conditions.push_back(defined("expression"));
  const Json day = typed("string");
  definitions
      .set("expression", any_among(std::move(expressions))
                             .set("description", "A value or a figure. A string is a name, or any expression as text."))
      .set("operand", defined("expression").set("description", "An expression, but a string is a literal."))
      .set("condition", any_among(std::move(conditions))
                            .set("description", "A string is a segment, a yes-or-no column, or any condition as text."))
      .set("ordering", any_among({defined("expression"), direction}))
      .set("period",
           any_among({typed("string"), closed_object(Json::object({{"from", day}, {"to", day}}), {})})
               .set("description", "2025, 2025-Q1, 2025-03, 2025-03-08, FIRST..LAST, last month, and so on."));
  return Json::object({{"$schema", "https://json-schema.org/draft/2020-12/schema"},
                       {"title", "A Martlet question"},
                       {"$ref", "#/$defs/question"},
                       {"$defs", definitions}});
}

std::string question_grammar(const FormNames* own) {
  using Kind = Construct::Kind;
  const Construct& question = *node_of(Kind::question).construct;
  std::vector<std::string> calls;
  std::vector<std::string> tests;
  for (const auto& [construct, names] : construct_families()) {
    if (!construct->is_call() || construct->kind == Kind::today) continue;
    (construct->is_condition() ? tests : calls)
        .push_back(cat(one_among(names), " \"(\" ", rule_for(*construct), " \")\""));
  }
  std::string out = "# The text of a Martlet question, in llama.cpp's GBNF. docs/form.md says what it means.\n";
  const auto rule = [&](std::string_view name, const auto&... body) { out += cat(name, " ::= ", body..., '\n'); };
  const auto infix = [](Kind kind) { return operators_at(Level::comparison, kind); };
  const std::string figures = rule_for(question, "metrics", {"list", "distinct"});
  rule("root", "question", own != nullptr ? cat(" | ", literals(own->other_replies)) : "");
  rule("question", "figures | groups | rows");
  rule("figures", own != nullptr ? cat(R"(figure (", " figure)*)", figures.substr(figures.find(' '))) : figures);
  rule("groups", rule_for(question, "groups", {}));
  rule("rows", rule_for(question, "list", {"groups", "having", "include_empty"}));
  rule("subquestion", R"("{" question "}")");
  rule("combination", operators_at(Level::ordering, Kind::combination), " subquestion");
  rule("orderings", R"(ordering (", " ordering)*)");
  rule("ordering", R"(expression (" asc" | " desc")?)");
  rule("conditions", R"(condition ((" and " | " or ") condition)*)");
  rule("condition", R"x("not " condition | "(" conditions ")" | test | expression comparison?)x");
  rule("comparison", "(\n  ", infix(Kind::compare), " expression |\n  ", infix(Kind::text), " text |\n  ",
       infix(Kind::in), R"x( (subquestion | "(" expressions ")") |)x", "\n  ", infix(Kind::between),
       " expression \" and \" expression |\n  ", infix(Kind::is_null), ')');
  rule("test", "(\n  ", join(tests, " |\n  "), ')');
  rule("expressions", R"(expression (", " expression)*)");
  rule("expression", "product (", operators_at(Level::sum, Kind::arithmetic), " product)*",
       own != nullptr ? "" : R"( (" as " name)?)");
  rule("product", "primary (", operators_at(Level::product, Kind::arithmetic), " primary)*");
  rule("primary", R"x(call | name | number | text | subquestion | "(" expression ")")x");
  rule("call", "(\n  ", join(calls, " |\n  "), ')');
  rule("grain", one_among(words_for(Parameter::Sort::grain)));
  rule("function", one_among(words_for(Parameter::Sort::function)));
  if (own != nullptr) {
    std::vector<std::string> values = own->values;
    values.append_range(own->metrics);
    values.append_range(std::array{"true", "false", "today"});
    rule("figure", "(call", own->metrics.empty() ? "" : " | ", literals(own->metrics), R"x( | "(" expression ")") ()x",
         R"x((" + " | " - " | " * " | " / ") primary)*)x");
    rule("table", literals(own->tables));
    rule("name", "table | grain | ", literals(values));
    out = replace_all(replace_all(out, R"("list " name)", R"("list " table)"), R"("(" name )", R"("(" table )");
  } else {
    out += "# true, false, null and today are written as names are. A name that is a keyword takes quotes.\n";
    rule("name", R"(part ("." part)*)");
    rule("part", R"([A-Za-z_\u0080-\U0010FFFF] [A-Za-z0-9_\u0080-\U0010FFFF]* | "\"" ([^"] | "\"\"")* "\"")");
  }
  rule("number", R"("-"? [0-9]+ ("." [0-9]+)?)");
  rule("text", R"("'" ([^'] | "''")* "'")");
  return out;
}

}  // namespace martlet::query
