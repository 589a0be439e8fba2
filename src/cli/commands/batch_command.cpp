// `batch`: ask, query, check and docs on one stream, so that a client needs one process and opens the mart once.
#include "base/text.h"
#include "cli/batch.h"
#include "cli/context.h"
#include "cli/options/assistant_options.h"
#include "cli/render/terminal.h"
#include "tools/documentation/documentation.h"

namespace martlet::cli {
namespace {

Result<bool> switch_member(const Json& line, std::string_view key) {
  if (line[key].is_null() || line[key].is(Json::Kind::boolean)) return line[key].is_true();
  return bad_input(cat(in_quotes(key), " must be true or false"));
}

Result<std::optional<std::size_t>> count_member(const Json& line, std::string_view key) {
  if (line[key].is_null()) return std::nullopt;
  if (const auto count = line[key].integer(); count > 0) return static_cast<std::size_t>(*count);
  return bad_input(cat(in_quotes(key), " must be a whole number of 1 or more"));
}

Result<Json> guarded(const Request& request, bool runs) {
  const Json& line = *request.line;
  if (line["sql"].is_null()) return bad_input("the request has no \"sql\"");
  guard::Options options{.question = request.question};
  options.strict = TRY(switch_member(line, "strict"));
  options.approved_by_person = TRY(switch_member(line, "approve"));
  if (const auto rows = TRY(count_member(line, "max_rows"))) options.max_rows = rows;
  if (!runs) return tools::to_json(request.session->check(request.sql, options), request.sql);
  const tools::QueryOutcome outcome = request.session->query(request.sql, options);
  Json reply = tools::to_json(outcome, request.sql);
  return outcome.error ? with_error(std::move(reply), *outcome.error) : reply;
}

Result<Json> docs(const Request& request) {
  const std::string name = TRY(text_member(*request.line, "level"));
  const auto level = name.empty() ? tools::Level::full : tools::level_named(name);
  if (!level) return bad_input(cat("\"level\" must be ", list_of(tools::level_names, "or"), ", not ", in_quotes(name)));
  if (const std::string& why = request.session->policy().turned_away(); !why.empty())
    return Json::object({{"reason", "access_denied"}, {"message", why}});
  tools::DocumentationOptions options{.level = *level, .question = request.question};
  options.max_tokens = TRY(count_member(*request.line, "budget"));
  return Json::object({{"text", tools::to_markdown(TRY(tools::document(*request.session, options)))}});
}

Result<Json> ask_request(const Request& request, agent::Assistant& assistant) {
  agent::Inquiry inquiry{.question = request.question, .form = (*request.line)["form"], .cancel = &interrupted()};
  if (trim(request.question).empty() && inquiry.form.is_null()) return bad_input("the question is empty");
  TRY(agent::check_asks(inquiry));
  inquiry.previous = TRY(text_member(*request.line, "previous"));
  inquiry.hint = TRY(text_member(*request.line, "hint"));
  if (TRY(switch_member(*request.line, "approve"))) {
    inquiry.approve = [](const std::string&) { return agent::Approval{agent::Approval::Decision::yes, "caller"}; };
  }
  const agent::Response response = assistant.respond(inquiry, request.session);
  if (response.fatal) return std::unexpected(*response.fatal);
  return to_json(response);
}

Result<Json> reply_to(const Request& request, agent::Assistant& assistant) {
  const std::string op = TRY(text_member(*request.line, "op"));
  if (op == "query" || op == "check") return guarded(request, op == "query");
  if (op == "ask") return ask_request(request, assistant);
  if (op == "docs") return docs(request);
  if (op != "info") return bad_input(cat("\"op\" must be ask, query, check, docs or info, not ", in_quotes(op)));
  const mart::Mart& mart = request.session->mart();
  return Json::object({{"protocol", 1}, {"name", mart.name}, {"dialect", name_of(mart.dialect)}});
}

Result<Exit> run_batch(const Arguments& arguments) {
  const auto reply = [](const Request& request) {
    auto json = reply_to(request, *request.assistant);
    return json ? *std::move(json) : with_error(Json::object(), json.error());
  };
  return run_batch(arguments, {.needs = "op", .failure = Json::object(), .reply = reply});
}

const Registration batch_command(55, [] {
  return Command{.name = "batch",
                 .summary = "Reply to ask, query, check and docs requests, a JSON object a line",
                 .examples = {R"(echo '{"op": "query", "sql": "SELECT 1", "max_rows": 10}' | martlet batch)"},
                 .options = with_common_options(with_assistant_options({})),
                 .run = run_batch};
});

}  // namespace
}  // namespace martlet::cli
