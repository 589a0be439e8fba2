#include "env/action.h"

#include <algorithm>

#include "base/text.h"
#include "eval/suites/records.h"

namespace martlet::env {
namespace {

using Kind = eval::Response::Kind;

llm::Tool tool_taking(std::string name, std::string description, const std::string& argument, Json schema) {
  const Json parameters = Json::object({{"type", "object"},
                                        {"properties", Json::object({{argument, std::move(schema)}})},
                                        {"required", Json::array({argument})}});
  return {std::move(name), std::move(description), parameters};
}

Json text_schema(std::string_view description) {
  return Json::object({{"type", "string"}, {"description", description}});
}

Json list_schema(Json items, std::string_view description) {
  return Json::object({{"type", "array"}, {"items", std::move(items)}, {"description", description}});
}

// The length of the JSON object that the text opens with; all of it if that is never closed.
std::size_t object_length(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (in_string && text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string && text[i] == '{') {
      ++depth;
    } else if (!in_string && text[i] == '}' && --depth == 0) {
      return i + 1;
    }
  }
  return text.size();
}

std::string_view after(std::string_view text, std::string_view mark) {
  const auto found = text.find(mark);
  return found == std::string_view::npos ? text : text.substr(found + mark.size());
}

Result<std::string> text_argument(const Action& action, std::string_view key) {
  const Json& value = action.arguments[key];
  if (value.is(Json::Kind::string) && !trim(value.text()).empty()) return std::string(trim(value.text()));
  return bad_input(cat(action.tool, " needs ", in_quotes(key), ", as text"));
}

}  // namespace

Action action_of(std::string tool, const Json& arguments) {
  Action action{std::move(tool)};
  const bool is_text = arguments.is(Json::Kind::string);
  if (arguments.is_null() || (is_text && trim(arguments.text()).empty())) return action;
  auto read = is_text ? Json::parse(arguments.text()) : Result<Json>(arguments);
  action.arguments = read ? *read : arguments;
  if (!read) action.problem = "the arguments are " + read.error().message;
  if (read && !read->is(Json::Kind::object)) action.problem = "the arguments must be a JSON object";
  return action;
}

Action action_in(std::string_view reply) {
  std::string_view text = after(after(reply, "</think>"), "<tool_call>");
  text.remove_prefix(std::min(text.find('{'), text.size()));
  if (text.empty()) return {.problem = "the reply calls no tool"};
  const auto call = Json::parse(text.substr(0, object_length(text)));
  if (!call) return {.problem = "the tool call is " + call.error().message};
  if (!(*call)["name"].is(Json::Kind::string)) return {.problem = R"(a tool call is {"name": …, "arguments": {…}})"};
  return action_of((*call)["name"].text(), (*call)[call->has("parameters") ? "parameters" : "arguments"]);
}

const std::vector<llm::Tool>& ending_tools() {
  static const std::vector<llm::Tool> tools{
      tool_taking("submit_sql", "Answer with a query, and end. It must be right whatever rows the tables hold.", "sql",
                  text_schema("One SELECT that gives just the columns asked for.")),
      tool_taking(
          "submit_answer", "Answer with rows, and end.", "rows",
          list_schema(Json::object({{"type", "array"}, {"items", Json::object()}}), "Each row as a list of values.")),
      tool_taking("clarify", "Ask back for what the question leaves open, and end.", "missing",
                  list_schema(Json::object({{"type", "string"}}),
                              "time_window, metric_definition, value, column, a unit's column such as currency, or the "
                              "label of an ambiguous word.")),
      tool_taking("refuse", "Decline the question, and end.", "reason",
                  text_schema("access_denied, approval_required, write_request, unsupported (about the data, but no "
                              "query can answer it) or out_of_scope."))};
  return tools;
}

llm::Tool form_tool() {
  return tool_taking(
      "submit_form", "Answer with a question form, and end.", "form",
      text_schema(
          "FIGURES by GROUPS, or list TABLE show COLUMNS; then where, during 'PERIOD', having, order by, limit."));
}

bool ends_episode(std::string_view tool) { return std::ranges::contains(ending_tools(), tool, &llm::Tool::name); }

Result<eval::Response> response_of(const Action& action) {
  if (action.tool == "submit_sql")
    return eval::Response{.kind = Kind::answer, .sql = TRY(text_argument(action, "sql"))};
  if (action.tool == "refuse") {
    return eval::Response{.kind = Kind::refusal, .reason = TRY(text_argument(action, "reason"))};
  }
  if (action.tool == "submit_answer") {
    return eval::Response{.kind = Kind::answer,
                          .result = ResultSet{.rows = TRY(eval::rows_in(action.arguments["rows"]))}};
  }
  if (action.arguments["missing"].is_null()) return bad_input(R"(clarify needs "missing", as a list)");
  return eval::Response{.kind = Kind::clarification, .missing = TRY(eval::names_in(action.arguments, "missing"))};
}

Json to_json(const std::vector<llm::Tool>& tools) {
  Json list = Json::array();
  for (const auto& [name, description, parameters] : tools) {
    const Json function = Json::object({{"name", name}, {"description", description}, {"parameters", parameters}});
    list.push(Json::object({{"type", "function"}, {"function", function}}));
  }
  return list;
}

}  // namespace martlet::env
