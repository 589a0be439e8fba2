#include "server/history.h"

#include "query/question.h"
#include "tools/answer_question.h"

namespace martlet::server {

store::Person person_of(const Call& call) {
  store::Entry entry = call.entry("");
  return {std::move(entry.name), std::move(entry.caller), std::move(entry.mart)};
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
