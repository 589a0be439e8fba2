// Lays out an answer.
#include "cli/render/answer_text.h"

#include <algorithm>

#include "base/text.h"
#include "cli/render/table.h"

namespace martlet::cli {
namespace {

std::string section(std::string_view heading, const std::vector<std::string>& lines) {
  std::string text = lines.empty() ? "" : cat('\n', heading, '\n');
  for (const std::string& line : lines) text += cat("  ", one_line(line), '\n');
  return text;
}

std::vector<std::string> numbered(const std::vector<std::string>& options) {
  std::vector<std::string> lines;
  for (const std::string& option : options) lines.push_back(cat(lines.size() + 1, ". ", option));
  return lines;
}

std::string rows_text(const tools::Answer& answer) {
  std::string text = '\n' + render(answer.result, TableFormat::table);
  if (answer.result.truncated) text += cut_notice(answer.result) + '\n';
  const bool in_minor_units =
      std::ranges::any_of(answer.formats, [](const auto& column) { return column.minor_units > 0; });
  return in_minor_units ? text + "Amounts in the table are in minor units, as they are stored.\n" : text;
}

std::vector<std::string> source_lines(const tools::Answer& answer) {
  std::vector<std::string> lines;
  for (const retrieval::Section& cited : answer.citations)
    lines.push_back(cat('[', cited.id, "] ", cited.document, cited.heading.empty() ? "" : ": ", cited.heading));
  return lines;
}

std::string cost_text(const llm::Cost& cost) {
  std::string text = cat("\nModel: ", cost.requests, cost.requests == 1 ? " request, " : " requests, ");
  if (cost.tokens)
    text += cat(cost.tokens->input, " tokens in (", cost.tokens->cached, " cached), ", cost.tokens->output, " out, ");
  text += cost.usd ? cat('$', fixed(*cost.usd, 4)) : "cost unknown";
  if (cost.usd && cost.usd_without_cache > cost.usd)
    text += cat(" ($", fixed(*cost.usd_without_cache, 4), " uncached)");
  return cat(text, ", ", fixed(cost.model_ms / 1000, 1), " of ", fixed(cost.total_ms / 1000, 1), " s\n");
}

std::string body_text(const tools::Answer& answer) {
  if (answer.outcome != tools::Outcome::answered)
    return section(answer.outcome == tools::Outcome::clarify ? "Options:" : "I can answer:", numbered(answer.options));
  std::string sources = section("Sources:", source_lines(answer));
  if (answer.sql.empty()) return sources;
  return cat(rows_text(answer), section("Read as:", answer.reading), section("Findings:", finding_lines(answer)),
             sources, section("SQL:", split(answer.sql, '\n')));
}

}  // namespace

std::vector<std::string> finding_lines(const tools::Answer& answer) {
  std::vector<std::string> lines;
  for (const meaning::Finding& finding : answer.findings) lines.push_back(cat(finding.code, ": ", finding.message));
  return lines;
}

std::string answer_text(const tools::Answer& answer) {
  std::string notes;
  for (const std::string& note : answer.notes) notes += cat("Note: ", one_line(note), '\n');
  return cat(one_line(answer.message), '\n', notes, body_text(answer), answer.cost ? cost_text(*answer.cost) : "");
}

Exit exit_for(const tools::Answer& answer) {
  switch (answer.outcome) {
    case tools::Outcome::answered: return Exit::done;
    case tools::Outcome::clarify:
    case tools::Outcome::refused: return Exit::declined;
    case tools::Outcome::failed: break;
  }
  return Exit::failed;
}

}  // namespace martlet::cli
