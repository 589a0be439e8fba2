#include "page/answer_view.h"

#include <algorithm>

#include "base/text.h"
#include "page/drill.h"
#include "page/in_words.h"
#include "query/calendar.h"
#include "query/describe/describe.h"
#include "query/describe/names.h"
#include "tools/prose.h"
#include "tools/read_form.h"

namespace martlet::page {
namespace {

using query::Measure;

// Whether the figures of groups add up to that of the whole, so that they may be stacked.
bool adds_up(const Measure& measure, const mart::Mart& mart) {
  if (const auto* own = std::get_if<Measure::Aggregate>(&measure.kind))
    return own->function == query::Function::sum || own->function == query::Function::count;
  const auto* named = std::get_if<Measure::Named>(&measure.kind);
  const auto* aggregation =
      named != nullptr ? std::get_if<mart::Aggregation>(&mart.metrics[named->metric].definition) : nullptr;
  const auto* call = aggregation != nullptr ? aggregation->sql.root().as<sql::Call>() : nullptr;
  return call != nullptr && !call->distinct && (call->function == "sum" || call->function == "count") &&
         mart.metrics[named->metric].over_time.index() == 0;
}

bool is_an_age(const query::Group& group, const mart::Mart& mart) {
  if (!group.field) return false;
  const auto* computed = std::get_if<query::Field::Computed>(&group.field->target);
  return (computed != nullptr && mart.dimensions[computed->dimension].age) ||
         query::derived_as<query::Derivation::Elapsed>(*group.field);
}

Json shape_of(const query::BoundQuestion& question, const mart::Mart& mart) {
  const auto& groups = question.groups;
  if (groups.size() == 1 && groups[0].field && query::derived_as<query::Derivation::Bucket>(*groups[0].field))
    return "buckets";
  const auto* column = question.groups.size() == 1 && question.groups[0].field
                           ? std::get_if<mart::ColumnId>(&question.groups[0].field->target)
                           : nullptr;
  if (column != nullptr && is_number(mart.column(*column).type) &&
      !tools::is_among(split(query::plain_words(mart.column(*column).name), ' ').back(), " id key code zip number no "))
    return "amounts";
  const bool is_cohort = groups.size() == 2 && (is_an_age(groups[0], mart) || is_an_age(groups[1], mart) ||
                                                (groups[0].grain && groups[0].grain == groups[1].grain));
  return is_cohort ? Json("cohorts") : Json();
}

}  // namespace

Json view_of(tools::Session& session, const agent::Response& answered) {
  const tools::Answer& answer = answered.answer;
  const mart::Mart& mart = session.mart();
  std::vector<std::string> reading;
  for (const std::string& line : answer.reading) {
    if (!line.starts_with("each ")) reading.push_back(sql_in_words(line));  // a join says little to a person
  }
  Json unfinished = Json::array(), parts = Json::array();
  const Date today = session.today().value_or(query::today_without_caller(mart));
  for (const metrics::ResultColumn& format : answer.formats)
    unfinished.push(format.grain && !query::is_cyclic(*format.grain)
                        ? Json(query::start_of(today, *format.grain, mart).text())
                        : Json());
  Json view = Json::object({{"title", answered.question},
                            {"reading", reading},
                            {"unfinished", unfinished},
                            {"parts", parts},
                            {"shape", Json()},
                            {"adds_up", false},
                            {"can_drill", false}});
  if (answer.form.is_null()) return view;
  const auto question = tools::read_form(session, answer.form, tools::Asker::form);
  if (!question) return view;
  if (answered.question.starts_with(tools::form_prefix))
    view.set("title", one_line(query::paraphrase(*question, session.policy())));
  if (answer.outcome != tools::Outcome::answered) return view;
  for (const auto& [kind, index, text] : parts_of(*question, session.policy()))
    parts.push(Json::object({{"kind", kind}, {"index", index}, {"text", text}}));
  view.set("adds_up", std::ranges::all_of(question->measures, [&](const Measure& one) { return adds_up(one, mart); }));
  return view.set("parts", std::move(parts))
      .set("shape", shape_of(*question, mart))
      .set("can_drill", can_be_drilled(*question));
}

}  // namespace martlet::page
