#include "mcp/calls.h"

#include <utility>

#include "base/text.h"
#include "mcp/data.h"
#include "query/resolve/lookup.h"
#include "tools/calls/tool_arguments.h"
#include "tools/calls/tool_text.h"
#include "tools/calls/toolbox.h"

namespace martlet::mcp {
namespace {

using Decision = agent::Approval::Decision;
using tools::Outcome;
using tools::ToolResult;

constexpr std::string_view ask_name = "ask";
constexpr std::string_view waiting = "\nIt has been put to a person. Make the same call again once they have decided.";

const Json& descriptions() {
  static const Json all = Json::parse(data::tools_json()).value();
  return all;
}

tools::ToolOptions options_of(const Context& context) {
  const agent::Settings& settings = context.assistant->settings();
  return {.meaning_checks = settings.meaning_checks,
          .level = settings.level,
          .text_bytes = text_bytes,
          .cancel = context.cancel,
          .for_outsider = true};
}

Json listed(const llm::Tool& tool) {
  const Json& more = descriptions()["tools"][tool.name];
  const Json annotations = Json::object({{"title", more["title"]},
                                         {"readOnlyHint", true},
                                         {"destructiveHint", false},
                                         {"idempotentHint", true},
                                         {"openWorldHint", false}});
  return Json::object({{"name", tool.name},
                       {"title", more["title"]},
                       {"description", tool.description},
                       {"inputSchema", tool.parameters},
                       {"outputSchema", descriptions()["outputs"][more["output"].text()]},
                       {"annotations", annotations}});
}

bool awaits_approval(const tools::Answer& answer) {
  return answer.reason == "approval_required" && !answer.sql.empty();
}

// Some clients show a model only the structured content, so advice goes in both.
void advise(ToolResult& result, std::string_view advice) {
  result.text += advice;
  result.structured.set("message", result.structured["message"].text() + std::string(advice));
}

std::string not_put(const Error& error) { return cat("\nIt could not be put to a person: ", error.message, '.'); }

// What a person would open to check an answer.
std::string grounds_text(const agent::Response& response) {
  std::string out;
  if (!response.answer.sql.empty()) out += "\nSQL: " + tools::inert(response.answer.sql);
  for (const retrieval::Section& section : response.answer.citations)
    out += "\nCited: " + tools::inert(to_json(section));
  if (!response.question.empty()) out += "\nTo follow up, give as \"previous\": " + tools::inert(response.question);
  return tools::within(std::move(out), text_bytes / 4);
}

Result<ToolResult> ask(const Json& given, const Context& context) {
  const Json arguments = TRY(tools::object_for(given, descriptions()["ask"]["parameters"], ask_name));
  agent::Inquiry inquiry{.cancel = context.cancel};
  if (!tools::is_left_out(arguments["form"])) inquiry.form = arguments["form"];
  if (!tools::is_left_out(arguments["question"]))
    inquiry.question = TRY(tools::text_of(arguments["question"], "question"));
  TRY(agent::check_asks(inquiry));
  if (!tools::is_left_out(arguments["previous"]))
    inquiry.previous = TRY(tools::text_of(arguments["previous"], "previous"));
  std::string whole_question = inquiry.question, advice(waiting);
  inquiry.on_step = [&](const tools::TraceStep& step) {
    if (step.step == "question" && step.detail.has("taken_as")) whole_question = step.detail["taken_as"].text();
  };
  inquiry.approve = [&](const std::string& sql) {
    const auto approval = context.approve ? context.approve(whole_question, sql) : agent::Approval();
    if (!approval) advice = not_put(approval.error());
    return approval.value_or(agent::Approval());
  };
  agent::Response response = context.assistant->respond(inquiry, context.session);

  const tools::Answer& answer = response.answer;
  const std::string grounds = grounds_text(response);
  ToolResult result{.text = tools::answer_text(answer, text_bytes - grounds.size()) + grounds,
                    .structured = tools::answer_content(answer),
                    .is_error = answer.outcome == Outcome::refused || answer.outcome == Outcome::failed};
  Json citations = Json::array();
  for (const retrieval::Section& section : answer.citations) citations.push(to_json(section));
  result.structured.set("citations", std::move(citations)).set("question", response.question);
  result.structured.set("engine", name_of(response.engine)).set("cost", answer.cost ? to_json(*answer.cost) : Json());
  if (answer.reason == "unsupported") advise(result, "\nquery_metrics or run_sql may be able to answer it.");
  if (answer.outcome == Outcome::clarify && !answer.options.empty())
    advise(result,
           "\nTo pick an option, call ask with it as \"question\", and this result's question as \"previous\".");
  if (awaits_approval(answer) && context.approve) advise(result, advice);
  result.query = std::move(response.answer);
  return result;
}

// Nothing in a message can approve: only `context.approve`, which stands for a person elsewhere.
ToolResult shared_tool(std::string_view name, const Json& arguments, const Context& context) {
  tools::ToolOptions options = options_of(context);
  ToolResult result = tools::call_tool(*context.session, name, arguments, options);
  if (!result.query) return result;
  if (awaits_approval(*result.query) && context.approve) {
    const std::string sql = result.query->sql;
    const auto asked = context.approve(arguments["question"].text(), sql);
    const agent::Approval approval = asked.value_or(agent::Approval());
    const bool yes = approval.decision == Decision::yes;
    options.approved_sql = sql;
    if (yes) result = tools::call_tool(*context.session, name, arguments, options);
    if (approval.decision == Decision::pending) {
      advise(result, asked ? std::string(waiting) : not_put(asked.error()));
    } else {
      const Json detail = Json::object({{"decision", yes ? "yes" : "no"}, {"by", approval.by}, {"sql", sql}});
      result.trace.insert(result.trace.begin(), {tools::TraceStep::Actor::human, "approval", 0, detail});
      if (!yes) advise(result, "\nA person said no.");
    }
  }
  if (result.query) result.query->trace = std::move(result.trace);
  return result;
}

ToolResult audited(std::string_view name, const Json& arguments, const Context& context) {
  const double started = monotonic_ms();
  auto made = name == ask_name ? ask(arguments, context) : shared_tool(name, arguments, context);
  ToolResult result = made ? *std::move(made) : tools::error_result(made.error(), text_bytes);
  if (!context.audit) return result;
  const std::string_view error = result.is_error ? result.text : std::string_view();
  const std::string question = name == ask_name ? result.structured["question"].text() : std::string();
  const Status written = context.audit({name, arguments, result.query ? &*result.query : nullptr,
                                        monotonic_ms() - started, error, question, result.structured["reason"].text()});
  if (written) return result;
  return tools::error_result(written.error(), text_bytes);
}

}  // namespace

Json offered_tools(const Context& context) {
  const Json& own = descriptions()["ask"];
  Json list = Json::array();
  list.push(listed({std::string(ask_name), own["description"].text(), own["parameters"]}));
  for (const llm::Tool& tool : tools::tools_for(*context.session, options_of(context))) list.push(listed(tool));
  return list;
}

OrFault<Json> call_tool(const Message& message, const Context& context) {
  const std::string& name = message.params["name"].text();
  const Json& arguments = message.params["arguments"];
  if (!descriptions()["tools"].has(name) || (name == "search_documents" && !context.session->has_documents())) {
    const Json offered = offered_tools(context);
    std::vector<std::string> names;
    for (const Json& tool : offered.items()) names.push_back(tool["name"].text());
    return fault(Code::invalid_params, query::unknown_name("tool", name, names).error().describe());
  }
  if (!arguments.is_null() && !arguments.is(Json::Kind::object))
    return fault(Code::invalid_params, "arguments is an object");

  ToolResult result = audited(name, arguments, context);
  Json content = Json::object();
  content.set("type", "text").set("text", std::move(result.text));
  Json json = Json::object();
  json.set("content", std::move(Json::array().push(std::move(content))));
  // Clients hold structured content to the output schema even in an error, and only a query's errors fit theirs.
  if (!result.is_error || result.query) json.set("structuredContent", std::move(result.structured));
  json.set("isError", result.is_error);
  return json;
}

}  // namespace martlet::mcp
