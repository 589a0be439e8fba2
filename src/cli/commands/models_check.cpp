// martlet models check: one small tool call, and what it shows of a model's server.
#include <algorithm>

#include "base/text.h"
#include "cli/options/model_options.h"
#include "cli/render/terminal.h"

namespace martlet::cli {
namespace {

struct CheckLine {
  std::string name;
  bool passed = false;
  std::string detail;
  bool is_needed = true;
};

llm::Request probe_request() {
  constexpr int room_to_reason = 4000;
  const Json parameters = Json::parse(R"({"type": "object", "properties": {"table": {"type": "string"}},
                                          "required": ["table"], "additionalProperties": false})")
                              .value();
  return {.system = "You answer questions about a database by calling tools.",
          .tools = {{"count_rows", "Count the rows of a table.", parameters}},
          .messages = {{.text = "How many rows has the table named orders? Call the tool."}},
          .max_tokens = room_to_reason};
}

CheckLine tool_call_in(const llm::Reply& reply, bool calls_as_json) {
  const auto is_right = [](const llm::ToolCall& call) {
    return call.name == "count_rows" && iequals(Json::parse(call.arguments).value_or(Json())["table"].text(), "orders");
  };
  const auto failed = [](std::string detail) { return CheckLine{"tool call", false, std::move(detail)}; };
  if (reply.stop == llm::Stop::truncated) return failed("the reply was cut off; raise --max-tokens");
  if (reply.stop == llm::Stop::refused) return failed("the provider stopped the reply");
  if (std::ranges::any_of(reply.message.calls, is_right)) return {"tool call", true, "the model made the right call"};
  return failed(cat(reply.message.calls.empty() ? "the model replied in words" : "the model made a wrong call",
                    calls_as_json ? "; try a larger model" : "; try --tool-calls json"));
}

std::vector<CheckLine> lines_for(const llm::Reply& reply, bool calls_as_json) {
  const llm::Cost& cost = reply.cost;
  return {
      {"server", true, cat("answered in ", fixed(cost.model_ms / 1000, 1), " s")},
      tool_call_in(reply, calls_as_json),
      {"usage", cost.tokens.has_value(),
       cost.tokens ? cat(cost.tokens->input, " tokens in and ", cost.tokens->output, " out")
                   : "the server counts no tokens, so costs are unknown",
       false},
      {"price", cost.usd.has_value(),
       cost.usd ? cat("this call cost $", fixed(*cost.usd, 6)) : "unknown; --max-cost needs one from --prices", false}};
}

Result<Exit> check_model(const Arguments& arguments) {
  const auto model = TRY(open_model(unrecorded_by_default(arguments)));
  if (!model) return bad_input("name a model with --model or MARTLET_MODEL");
  const auto reply = model->complete(probe_request(), {.cancel = &interrupted()});
  if (!reply && reply.error().kind == ErrorKind::cancelled) return std::unexpected(reply.error());
  std::vector<CheckLine> lines;
  if (reply) lines = lines_for(*reply, arguments.text("--tool-calls") == "json");
  if (!reply) lines.emplace_back("server", false, reply.error().describe());
  const std::vector<std::string> notes = reply ? reply->remarks : std::vector<std::string>();
  const bool works = std::ranges::all_of(lines, [](const CheckLine& line) { return line.passed || !line.is_needed; });

  std::string text;
  Json checks = Json::array();
  for (const CheckLine& line : lines) {
    text += cat(line.passed      ? "ok    "
                : line.is_needed ? "FAIL  "
                                 : "note  ",
                line.name, ": ", one_line(line.detail), '\n');
    checks.push(Json::object({{"name", line.name}, {"passed", line.passed}, {"detail", line.detail}}));
  }
  for (const std::string& note : notes) text += cat("note  ", note, '\n');
  TRY(arguments.has("--json")
          ? emit_json(Json::object({{"model", model->name()}, {"works", works}, {"checks", checks}, {"notes", notes}}))
          : emit(cat(text, one_line(model->name()), works ? " works.\n" : " does not work yet.\n")));
  return works ? Exit::done : reply ? Exit::declined : Exit::failed;
}

const Registration models_check_command(53, [] {
  std::vector<Option> options = with_model_options({{"--json", "", "Print the result as JSON"}});
  std::erase_if(options, [](const Option& option) { return option.names.starts_with("--embeddings"); });
  return Command{.name = "models check",
                 .summary = "Make one small tool call to a model, and say what works or what to change",
                 .examples = {"martlet models check --model anthropic:claude-haiku-5-5",
                              "martlet models check --model openai:SmolLM3-3B --base-url http://127.0.0.1:8081/v1"},
                 .options = std::move(options),
                 .run = check_model};
});

}  // namespace
}  // namespace martlet::cli
