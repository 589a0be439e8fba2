// What an engine gives for a question.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/value.h"
#include "llm/cost.h"
#include "meaning/meaning.h"
#include "metrics/compiler.h"
#include "tools/session.h"

namespace martlet::tools {

enum class Outcome : std::uint8_t { answered, clarify, refused, failed };
std::string_view name_of(Outcome outcome);

struct TraceStep {
  enum class Actor : std::uint8_t { human, model, code };
  Actor actor = Actor::code;
  std::string step;
  double ms = 0;
  Json detail = Json::object();
};

struct Answer {
  Outcome outcome = Outcome::failed;
  std::string message;
  std::string reason;                // of a refusal: access_denied, unsupported, out_of_scope, write_request, …
  std::vector<std::string> missing;  // of a question back: time_window, metric_definition, currency, …
  std::vector<std::string> options;  // replies that would settle it; with a refusal, questions that can be answered
  ResultSet result;                  // only an answer has rows
  std::vector<metrics::ResultColumn> formats;  // one for each column of the result, or none
  std::string sql;                             // in the mart's names; the trace has it as it ran
  std::vector<std::string> reading;            // how the question was read
  std::vector<std::string> notes;              // what to know so as not to be misled by the rows
  Json form;  // the query::Question that was understood; null where the rows came from SQL, or none was
  std::vector<meaning::Finding> findings;
  std::vector<retrieval::Section> citations;
  std::vector<TraceStep> trace;
  std::optional<llm::Cost> cost;  // nothing where no model was asked
};

Json to_json(const TraceStep& step);
Json to_json(const Answer& answer);

// Runs SQL for the caller, and gives the rows, the guard's refusal or the failure as an Answer with its trace.
// It leaves the message of an answered one empty.
Answer answer_with(Session& session, std::string sql, std::string_view question);
Answer answer_with(Session& session, std::string sql, const guard::Options& options);

// May be asked from several threads at once.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual Answer ask(std::string_view question, const std::shared_ptr<Session>& session) = 0;
};

}  // namespace martlet::tools
