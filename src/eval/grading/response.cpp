#include "eval/grading/response.h"

#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "base/text.h"
#include "eval/grading/members.h"
#include "mart/yaml.h"

namespace martlet::eval {
namespace {

using Kind = Response::Kind;

// A detail may stand beside the response or inside it.
const Json& detail_in(const Json& line, std::string_view key) {
  return line[key].is_null() ? line["response"][key] : line[key];
}

// A number, or an object with a total or with its parts.
std::optional<double> amount_of(const Json& json) {
  if (!json.is(Json::Kind::object)) {
    const auto number = json.number();
    return number && *number >= 0 && std::isfinite(*number) ? number : std::nullopt;
  }
  for (const char* whole : {"total", "total_tokens", "usd"}) {
    if (json.has(whole)) return amount_of(json[whole]);
  }
  std::optional<double> sum;
  for (const auto& [name, part] : json.members()) {
    if (part.number()) sum = sum.value_or(0) + amount_of(part).value_or(0);
  }
  return sum;
}

Usage usage_in(const Json& line) {
  const Json& tokens = detail_in(line, "tokens");
  const Json& cost = detail_in(line, "cost");
  Usage usage{amount_of(detail_in(line, "ms")), amount_of(tokens.is_null() ? detail_in(line, "usage") : tokens),
              amount_of(cost)};
  if (usage.tokens || !cost.has("requests")) return usage;
  // The `cost` of `ask`, whose cached tokens are a part of its input.
  if (const auto input = amount_of(cost["tokens"]["input"]))
    usage.tokens = *input + amount_of(cost["tokens"]["output"]).value_or(0);
  usage.tokens_unknown = !usage.tokens;
  usage.cost_unknown = !usage.cost;
  return usage;
}

Result<Kind> kind_in(const Json& body) {
  static const std::map<std::string, Kind> kinds{{"sql", Kind::answer},
                                                 {"rows", Kind::answer},
                                                 {"answer", Kind::answer},
                                                 {"answered", Kind::answer},
                                                 {"clarification", Kind::clarification},
                                                 {"clarify", Kind::clarification},
                                                 {"refusal", Kind::refusal},
                                                 {"refused", Kind::refusal},
                                                 {"failed", Kind::error}};
  const std::string& word = body.has("kind") ? body["kind"].text() : body["outcome"].text();
  if (const auto found = kinds.find(lower(trim(word))); found != kinds.end()) return found->second;
  if (!word.empty()) return bad_input(cat("the response is of the unknown kind ", mart::yaml::shown(word)));
  if (!body["error"].is_null()) return Kind::error;
  return bad_input("the response has neither a \"kind\" nor an \"outcome\"");
}

Result<Response> read_body(const Json& body) {
  if (!body.is(Json::Kind::object)) {
    return bad_input(cat("the response is not a JSON object: ",
                         mart::yaml::shown(body.is(Json::Kind::string) ? body.text() : body.dump())));
  }
  Response response;
  response.kind = TRY(kind_in(body));
  for (const char* key : {"message", "text", "error"}) {
    if (response.message.empty()) response.message = body[key].text();
  }
  response.sql = trim(TRY(name_in(body, "sql")));
  response.missing = TRY(names_in(body, "missing"));
  response.options = names_in(body, "options").value_or(std::vector<std::string>());
  response.reason = TRY(name_in(body, "reason"));
  const bool sql_alone = body["kind"].text() == "sql";
  if (!body["rows"].is_null() && !sql_alone) {
    auto rows = TRY(rows_in(body["rows"]));
    response.result = {names_in(body, "columns").value_or(std::vector<std::string>()), std::move(rows),
                       body["truncated"].is_true()};
  }
  if (sql_alone && response.sql.empty()) return bad_input("the response has no \"sql\"");
  if (response.kind == Kind::answer && response.sql.empty() && !response.result && response.message.empty()) {
    return bad_input("the answer has no sql, rows or message");
  }
  return response;
}

Response without_usage(const Json& line) {
  if (line["response"].is_null()) {
    const std::string& cause = line["error"].text();
    return {.kind = Kind::none, .message = cause.empty() ? "the engine gave no response" : cause};
  }
  auto read = read_body(line["response"]);
  return read ? *std::move(read) : Response{.kind = Kind::invalid, .message = read.error().message};
}

}  // namespace

std::string_view name_of(Response::Kind kind) {
  constexpr std::array<std::string_view, 6> names{"answer", "clarification", "refusal", "error", "invalid", "none"};
  return names.at(std::to_underlying(kind));
}

Response response_in(const Json& line) {
  Response response = without_usage(line);
  response.usage = usage_in(line);
  return response;
}

const Json& trace_in(const Json& line) { return detail_in(line, "trace"); }

}  // namespace martlet::eval
