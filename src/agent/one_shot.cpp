// One prompt and one JSON reply, in the shape of a line of a recorded file.
#include "agent/briefing.h"
#include "agent/consult.h"
#include "agent/data.h"
#include "agent/declining.h"
#include "agent/rows.h"
#include "base/text.h"

namespace martlet::agent {
namespace {

using tools::Answer;

Json schema_for(const policy::Policy& policy) {
  const Json properties = Json::object({{"kind", one_of({"sql", "clarification", "refusal"})},
                                        {"sql", Json::object({{"type", "string"}})},
                                        {"missing", list_schema(one_of(missing_labels(policy)))},
                                        {"reason", one_of(refusal_reasons)}});
  return object_schema(properties, {"kind", "sql"});
}

// With no tool to search by, the full level has the sections that the question itself finds.
Result<std::string> sections_for(Turn& turn) {
  if (turn.settings().level != tools::Level::full || !turn.session().has_documents()) return "";
  const double start = monotonic_ms();
  const retrieval::Found found = TRY(turn.session().search_documents(turn.question()));
  turn.record({.step = "search", .ms = monotonic_ms() - start, .detail = retrieval::to_json(found)});
  std::string text;
  for (const retrieval::Hit& hit : found.hits) {
    const std::string line = retrieval::to_json(hit.section).dump() + '\n';
    if (tools::estimate_tokens(text + line) <= turn.settings().max_context / 5) text += line;
  }
  return text.empty() ? "" : "Documents:\n" + text;
}

// A server may ignore the schema, and its model put a fence or a sentence around the object.
Result<Json> object_in(const llm::Reply& reply) {
  if (reply.stop == llm::Stop::truncated)
    return fail(ErrorKind::model, "the model's reply was cut off; raise --max-tokens");
  const std::string_view text = reply.message.text;
  const std::size_t open = text.find('{'), close = text.rfind('}');
  if (open < close && close != std::string_view::npos) {
    if (auto object = Json::parse(text.substr(open, close - open + 1))) return object;
  }
  return fail(ErrorKind::model, "the model's reply is not a JSON object");
}

Result<Answer> answer_to_sql(Turn& turn, const std::string& sql, const std::string& known) {
  Answer answer = turn.run_with_approval(sql);
  if (answer.outcome == tools::Outcome::answered) return TRY(rows_of(std::move(answer), turn, known)).answer;
  // SQL that the guard cannot read is the model's failure, and must not be scored as a refusal that it chose.
  if (answer.reason == "unsupported") return Answer{.message = answer.message, .sql = sql};
  return answer;
}

Result<Answer> consult(Turn& turn, Meter& meter) {
  const policy::Policy& policy = turn.session().policy();
  const std::string sections = TRY(sections_for(turn));
  const std::string instructions =
      replace_all(data::one_shot_txt(), "{missing}", list_of(missing_labels(policy), "or"));
  llm::Request request = TRY(first_request(turn, instructions, sections));
  request.schema = schema_for(policy);
  const llm::Reply reply = TRY(meter.ask(request));
  if (reply.stop == llm::Stop::refused) return model_declined();
  const Json object = TRY(object_in(reply));
  const std::string kind = lower(object["kind"].text());
  if (kind == "clarification") return clarification_from(object, policy, said_by_person(turn), false);
  if (kind == "refusal") return refusal_for(object["reason"].text());
  const std::string sql(trim(object["sql"].text()));
  if (sql.empty()) return fail(ErrorKind::model, "the model's reply has no SQL, question back or refusal");
  return answer_to_sql(turn, sql, said_by_person(turn) + sections);
}

}  // namespace

Answer ask_once(Turn& turn, Meter& meter) {
  auto answer = consult(turn, meter);
  return answer ? *std::move(answer) : failure(answer.error());
}

}  // namespace martlet::agent
