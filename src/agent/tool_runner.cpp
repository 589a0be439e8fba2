#include "agent/tool_runner.h"

#include <algorithm>

#include "agent/briefing.h"
#include "agent/meter.h"
#include "base/text.h"

namespace martlet::agent {
namespace {

constexpr int most_repeats = 2;

}  // namespace

// query_metrics would tell what the lower levels hold back.
ToolRunner::ToolRunner(Turn& turn)
    : turn_(turn),
      options_{.query_metrics = turn.settings().level == tools::Level::full,
               .meaning_checks = turn.settings().meaning_checks,
               .level = turn.settings().level,
               .question = turn.question(),
               .cancel = turn.inquiry().cancel} {
  options_.text_bytes = std::min(options_.text_bytes, turn.settings().max_context / 3);
}

Observation ToolRunner::call(const std::string& id, const std::string& name, const Json& arguments) {
  wants_rows_ = name == "run_sql" || name == "query_metrics" || (wants_rows_ && name != "search_documents");
  const auto [entry, is_new] = done_.try_emplace(name + arguments.dump(), id);
  if (!is_new) return repeat(entry->second);
  tools::ToolResult result = run(name, arguments);
  if (result.query && needs_approval(*result.query)) {
    if (auto refusal = turn_.seek_approval(*std::move(result.query))) return {.end = std::move(refusal)};
    result = run(name, arguments);
  }
  return absorb(std::move(result), entry->second);
}

Observation ToolRunner::repeat(const Done& done) {
  turn_.record({.step = "repeat", .detail = Json::object({{"times", ++repeats_}})});
  if (repeats_ > most_repeats) return {.end = failure({ErrorKind::model, "the model kept repeating one call"})};
  if (!done.rows) return {"You made this very call before, and it gives the same. Do something else.", true};
  rows_ = done.rows;
  setback_.reset();
  return {"You made this very call before, and its rows are above. If they answer the question, reply now."};
}

tools::ToolResult ToolRunner::run(const std::string& name, const Json& arguments) {
  options_.approved_sql = turn_.approved_sql();
  const double start = monotonic_ms();
  tools::ToolResult result = tools::call_tool(turn_.session(), name, arguments, options_);
  tools::TraceStep step{.step = "tool", .detail = Json::object({{"name", name}, {"arguments", arguments}})};
  step.ms = monotonic_ms() - start;
  for (const tools::TraceStep& part : result.trace) step.ms = std::max(0.0, step.ms - part.ms);
  if (result.is_error) step.detail.set("error", result.text);
  turn_.record(std::move(step));
  turn_.record(result.trace);
  return result;
}

Observation ToolRunner::absorb(tools::ToolResult result, Done& done) {
  for (retrieval::Section& section : result.sections) {
    if (!std::ranges::contains(sections_, section.id, &retrieval::Section::id)) sections_.push_back(std::move(section));
  }
  if (result.query && result.query->outcome == tools::Outcome::answered) {
    auto rows = rows_of(*std::move(result.query), turn_, known_text());
    if (!rows) return bad_call(rows.error());
    rows_ = done.rows = *std::move(rows);
    setback_.reset();
  } else if (result.query) {
    setback_ = std::move(result.query);
  }
  return {std::move(result.text), result.is_error, done.rows && !done.rows->answer.findings.empty()};
}

void ToolRunner::forget(const std::string& id) {
  std::erase_if(done_, [&](const auto& entry) { return entry.second.id == id; });
}

Observation ToolRunner::bad_call(const Error& error) const {
  return {tools::error_result(error, options_.text_bytes).text, true};
}

std::string ToolRunner::known_text() const {
  std::string text = said_by_person(turn_);
  for (const retrieval::Section& section : sections_) text += '\n' + section.text;
  return text;
}

}  // namespace martlet::agent
