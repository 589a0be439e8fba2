#include "tools/answer_question.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/currency.h"
#include "metrics/plan/date_filters.h"
#include "metrics/plan/defaults.h"
#include "query/calendar.h"
#include "query/describe/describe.h"
#include "query/resolve/resolve.h"
#include "query/validate.h"
#include "tools/obstacles.h"
#include "tools/own_totals.h"
#include "tools/probes.h"
#include "tools/sentence.h"

namespace martlet::tools {

std::string as_question(const query::Question& form) { return cat(form_prefix, query::form_text(form)); }

std::expected<Prepared, Answer> prepare_question(Session& session, query::BoundQuestion question, Asker asker) {
  if (const Status valid = query::validate(question, session.mart()); !valid)
    return std::unexpected(mistake_in_form(valid.error(), asker));
  const Result<Date> today = session.today();
  if (!today) return std::unexpected(Answer{Outcome::failed, sentence(today.error().message)});
  query::BoundQuestion meant = question;
  const std::vector<std::string> notes = metrics::apply_defaults(meant, session.policy(), session, *today);
  auto compiled = metrics::compile(meant, session.policy(), *today);
  if (!compiled) return std::unexpected(answer_to(compiled.error(), question, session, asker));
  keep_own_totals(*compiled, session);
  compiled->notes.insert_range(compiled->notes.begin(), notes);
  return Prepared{std::move(question), *std::move(compiled), asker, std::move(meant)};
}

Answer answer_prepared(Session& session, Prepared prepared, const Runner& run) {
  auto& [question, compiled, asker, meant] = prepared;
  std::vector<std::string> reading = query::describe(meant, session.policy());
  for (std::string& line : compiled.reading) {
    if (!std::ranges::contains(reading, line)) reading.push_back(std::move(line));
  }
  // The meaning checks learn from the reading which columns were asked for.
  Answer answer = run ? run(compiled.sql) : answer_with(session, compiled.sql, join(reading, "; "));
  if (auto missing = answer.outcome == Outcome::failed ? metrics::missing_rate_in(answer.message) : std::nullopt) {
    answer.outcome = Outcome::refused;
    answer.reason = "no_data";
    answer.message = *std::move(missing);
  }
  answer.reading = std::move(reading);
  if (answer.reason != "access_denied") answer.form = query::form_json(query::form_of(question, session.policy()));
  if (answer.outcome != Outcome::answered) return answer;
  answer.formats = std::move(compiled.columns);
  answer.notes.insert_range(answer.notes.begin(), compiled.notes);
  apply_probes(compiled.probes, session, answer);
  if (answer.outcome != Outcome::answered) return answer;
  const Date today = session.today().value_or(query::today_without_caller(session.mart()));
  if (auto note = metrics::unfinished_row_note(answer.formats, answer.result, session.mart(), today))
    answer.notes.push_back(*std::move(note));
  // The periods are those that were measured; the values, those that were named, without their other spellings.
  meant.filters = metrics::filters_besides_period(question.filters, meant, session.mart(), today);
  answer.message = describe_answer(meant, session.policy(), today, answer.result, answer.formats);
  return answer;
}

Answer answer_question(Session& session, const query::BoundQuestion& question, Asker asker, const Runner& run) {
  const double started = monotonic_ms();
  auto prepared = prepare_question(session, question, asker);
  if (!prepared) return std::move(prepared).error();
  TraceStep step{
      .step = "compile", .ms = monotonic_ms() - started, .detail = Json::object({{"sql", prepared->compiled.sql}})};
  Answer answer = answer_prepared(session, *std::move(prepared), run);
  answer.trace.insert(answer.trace.begin(), std::move(step));
  return answer;
}

}  // namespace martlet::tools
