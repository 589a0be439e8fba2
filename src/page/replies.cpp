#include "page/replies.h"

#include <algorithm>

#include "base/text.h"
#include "page/formats.h"
#include "page/topics.h"
#include "query/describe/names.h"
#include "query/question.h"
#include "query/resolve/resolve.h"
#include "sql/printer.h"
#include "tools/caller.h"

namespace martlet::page {
namespace {

constexpr std::size_t most_options = 100;

Json to_json(const english::Conversation& conversation) {
  return Json::object({{"last", conversation.last},
                       {"offered_for", conversation.offered_for},
                       {"options", conversation.options},
                       {"pending", conversation.pending}});
}

Json formats_in(tools::Session& session, const tools::Answer& answer) {
  if (!answer.formats.empty() || answer.result.columns.empty()) return formats_json(answer.result, answer.formats);
  const auto verdict = session.check(answer.sql, {.meaning_checks = false, .approved_by_person = true});
  if (!verdict.approved) return formats_json(answer.result, {});
  return formats_json(answer.result, formats_of(answer.result, verdict.approved->bound(), session.mart()));
}

}  // namespace

// It is only what the caller could have typed, so it needs no more trust than a question does.
std::optional<english::Conversation> conversation_in(const Json& json) {
  if (json.is_null()) return std::nullopt;
  english::Conversation conversation{
      .last = json["last"].text(), .offered_for = json["offered_for"].text(), .pending = json["pending"].is_true()};
  for (const Json& option : json["options"].items()) {
    if (conversation.options.size() < most_options) conversation.options.push_back(option.text());
  }
  return conversation;
}

Json answer_json(const agent::Response& answered, tools::Session& session) {
  Json json = agent::to_json(answered);
  json.set("formats", formats_in(session, answered.answer)).set("conversation", to_json(answered.conversation));
  return json;
}

// The reader's question is kept in words, so that "last month" moves on. A model's is kept as what it wrote.
Json turn_for(const std::string& typed, const Json& answer) {
  const bool has_rows = answer["outcome"].text() == "answered" && !answer["sql"].is_null();
  Json turn = Json::object({{"typed", typed.empty() ? answer["view"]["title"] : Json(typed)},
                            {"title", answer["view"]["title"]},
                            {"approval", answer["approval"]["id"]},
                            {"has_rows", has_rows}});
  for (const char* key : {"question", "outcome", "reason", "engine", "conversation"}) turn.set(key, answer[key]);
  if (!has_rows) return turn.set("message", answer["message"]).set("options", answer["options"]);
  if (answer["engine"].text() == "rules") return turn;
  return answer["form"].is_null() ? turn.set("sql", answer["sql"]) : turn.set("form", answer["form"].dump());
}

Json query_json(const tools::QueryOutcome& outcome, std::string_view sql, const mart::Mart& mart) {
  const auto formats = outcome.succeeded() ? formats_of(outcome.result, outcome.verdict.approved->bound(), mart)
                                           : std::vector<metrics::ResultColumn>();
  Json json = tools::to_json(outcome, sql);
  json.set("formats", formats_json(outcome.result, formats));
  return json;
}

Json choices_json(const std::vector<Edit>& edits, const policy::Policy& policy) {
  Json list = Json::array();
  for (const auto& [text, question] : edits)
    list.push(Json::object({{"text", text}, {"form", query::form_text(query::form_of(question, policy))}}));
  return Json::object({{"choices", std::move(list)}});
}

Result<Json> freshness_json(tools::Session& session) {
  constexpr std::size_t most_subjects = 20, most_tables = 2;
  const mart::Mart& mart = session.mart();
  const policy::Policy& policy = session.policy();
  std::vector<mart::ColumnId> times;
  Json latest = Json::array();
  for (const Subject& subject :
       policy.turned_away().empty() ? subjects_for(policy, most_subjects) : std::vector<Subject>()) {
    const auto& time = mart.tables[subject.table].time;
    if (!time || times.size() == most_tables || std::ranges::contains(times, *time) ||
        policy.column_access(*time) != bind::Access::visible)
      continue;
    times.push_back(*time);
    const std::string column = sql::identifier(mart.column(*time).name, mart.dialect);
    const std::string& table = mart.tables[time->table].name;
    const auto found = session.look_up(cat("SELECT max(", column, ") FROM ", sql::identifier(table, mart.dialect),
                                           " HAVING max(", column, ") IS NOT NULL"),
                                       1);
    if (found && !found->empty())
      latest.push(Json::object({{"of", query::plural_words(table)}, {"day", found->front().substr(0, 10)}}));
  }
  const Date today = TRY(session.today());
  return Json::object({{"today", today.text()},
                       {"is_pinned", mart.today.has_value()},
                       {"time_zone", session.time_zone().value_or("UTC")},
                       {"latest", std::move(latest)},
                       {"tenant_name", tenant_name(session, policy.caller())}});
}

Json with_whole_caller(Json object, const policy::Caller& caller) {
  object.set("role", nullptr).set("tenant", nullptr).set("attrs", Json::object());
  return tools::with_caller(std::move(object), caller);
}

Json tenant_name(tools::Session& session, const policy::Caller& of) {
  const mart::Mart& mart = session.mart();
  for (const mart::Table& table : of.tenant ? std::span(mart.tables) : std::span<const mart::Table>()) {
    if (table.tenancy.kind != mart::Tenancy::Kind::column || table.key != std::vector{table.tenancy.column} ||
        !table.label)
      continue;
    const auto found = session.look_up(
        cat("SELECT ", table.label->text(), " FROM ", sql::identifier(table.name, mart.dialect), " WHERE ",
            mart.dialect.cast(sql::identifier(table.columns[table.tenancy.column].name, mart.dialect), Type::text),
            " = ", mart.dialect.quote_text(*of.tenant)),
        1);
    return found && !found->empty() ? Json(found->front()) : Json();
  }
  return {};
}

}  // namespace martlet::page
