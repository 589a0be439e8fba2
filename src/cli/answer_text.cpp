// Lays out an answer.
#include "cli/answer_text.h"

#include <algorithm>

#include "base/text.h"
#include "cli/table.h"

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

}  // namespace

std::string answer_text(const tools::Answer& answer) {
  std::string text = one_line(answer.message) + '\n';
  if (answer.outcome != tools::Outcome::answered) {
    return text +
           section(answer.outcome == tools::Outcome::clarify ? "Options:" : "I can answer:", numbered(answer.options));
  }
  std::vector<std::string> findings;
  for (const meaning::Finding& finding : answer.findings) findings.push_back(cat(finding.code, ": ", finding.message));
  return cat(text, rows_text(answer), section("Read as:", answer.reading), section("Findings:", findings),
             section("SQL:", split(answer.sql, '\n')));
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
