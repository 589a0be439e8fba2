#include "server/history.h"

#include "query/question.h"
#include "tools/answer_question.h"

namespace martlet::server {

store::Person person_of(const Call& call) {
  store::Entry entry = call.entry("");
  return {std::move(entry.name), std::move(entry.caller), std::move(entry.mart)};
}

// The reader's question is kept in words, so that "last month" moves on. A model's is kept as what it wrote.
Json turn_for(const Call& call, const Json& answer) {
  const bool has_rows = answer["outcome"].text() == "answered" && !answer["sql"].is_null();
  Json turn =
      Json::object({{"typed", call.body["question"].text().empty() ? answer["view"]["title"] : call.body["question"]},
                    {"title", answer["view"]["title"]},
                    {"approval", answer["approval"]["id"]},
                    {"has_rows", has_rows}});
  for (const char* key : {"question", "outcome", "reason", "engine", "conversation"}) turn.set(key, answer[key]);
  if (!has_rows) return turn.set("message", answer["message"]).set("options", answer["options"]);
  if (answer["engine"].text() == "rules") return turn;
  return answer["form"].is_null() ? turn.set("sql", answer["sql"]) : turn.set("form", answer["form"].dump());
}

Served<agent::Inquiry> inquiry_again(const Call& call, std::int64_t id) {
  const std::vector<store::Turn> found = TRY(call.store().history(person_of(call), id));
  if (found.empty()) return refuse(404, "this caller has no such turn");
  const Json& turn = found.front().content;
  agent::Inquiry inquiry{.mode = agent::Mode::rules, .resume_sql = turn["sql"].text(), .cancel = &call.client.gone()};
  if (turn.has("form")) inquiry.form = turn["form"];
  if (!turn.has("form")) inquiry.question = turn["question"].text();
  return inquiry;
}

}  // namespace martlet::server
