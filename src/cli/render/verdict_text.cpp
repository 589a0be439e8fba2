// Lays out checks, findings and refusals.
#include "cli/render/verdict_text.h"

#include <algorithm>

#include "base/text.h"

namespace martlet::cli {
namespace {

constexpr std::size_t context_bytes = 60;  // of a long line, on each side of the place

struct Problem {
  std::string_view kind;
  std::string text;  // "code: message"
  sql::Span span;
};

std::string with_suggestions(const std::string& message, std::vector<std::string> suggestions) {
  if (message.contains("did you mean")) suggestions.clear();
  return message + did_you_mean(suggestions);
}

std::vector<Problem> problems_of(const guard::Verdict& verdict) {
  std::vector<Problem> problems;
  for (const meaning::Finding& finding : verdict.findings) {
    problems.push_back({"finding", cat(finding.code, ": ", finding.message), finding.span});
  }
  // A refusal for a finding would only repeat it.
  if (const auto& refusal = verdict.refusal; refusal && (refusal->reason != sql::Reason::finding || problems.empty())) {
    problems.push_back({"refused",
                        cat(name_of(refusal->reason), ": ", with_suggestions(refusal->message, refusal->suggestions)),
                        refusal->span});
  }
  return problems;
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && (text[at] & 0xC0) == 0x80) --at;
  return at;
}

// The line of the span's start, and carets under as much of the span as it shows.
void add_excerpt(std::vector<std::string>& lines, std::string_view sql, sql::Span span) {
  const std::size_t at = std::min<std::size_t>(span.begin, sql.size());
  const std::size_t line_start = sql.substr(0, at).rfind('\n') + 1;
  const std::size_t line_end = std::min(sql.find('\n', at), sql.size());
  const std::size_t start = std::max(line_start, character_start(sql, at - std::min(at, context_bytes)));
  const std::size_t end = std::clamp(character_start(sql, at + context_bytes), at, line_end);
  if (trim(sql.substr(start, end - start)).empty()) return;
  const std::string before = (start > line_start ? "  …" : "  ") + one_line(sql.substr(start, at - start));
  const std::size_t marked = display_width(one_line(sql.substr(at, std::clamp<std::size_t>(span.end, at, end) - at)));
  lines.push_back(before + one_line(sql.substr(at, end - at)) + (end < line_end ? "…" : ""));
  lines.push_back(std::string(display_width(before), ' ') + std::string(std::max<std::size_t>(marked, 1), '^'));
}

}  // namespace

std::vector<std::string> check_lines(const guard::Verdict& verdict) {
  std::size_t width = 0;
  for (const guard::Check& check : verdict.checks) width = std::max(width, check.name.size());
  std::vector<std::string> lines;
  for (const guard::Check& check : verdict.checks) {
    const std::string gap(width - check.name.size() + 2, ' ');
    // The refusal that follows gives a failed check's detail.
    lines.push_back(check.passed ? one_line(trim(cat("ok      ", check.name, gap, check.detail)))
                                 : cat("FAILED  ", check.name));
  }
  return lines;
}

std::vector<std::string> problem_lines(const guard::Verdict& verdict, std::string_view sql) {
  std::vector<std::string> lines;
  for (const Problem& problem : problems_of(verdict)) {
    if (problem.span.end == 0) {  // about the whole query, or its caller
      lines.push_back(one_line(cat(problem.kind, ": ", problem.text)));
      continue;
    }
    const LineColumn at = locate(sql, problem.span.begin);
    lines.push_back(one_line(cat(problem.kind, " at line ", at.line, ", column ", at.column, ": ", problem.text)));
    add_excerpt(lines, sql, problem.span);
  }
  if (verdict.refusal && verdict.refusal->reason == sql::Reason::finding && !verdict.findings.empty()) {
    lines.emplace_back("refused: a finding is a refusal with --strict, or where the mart's `findings` says so");
  }
  return lines;
}

std::string lint_lines(const guard::Verdict& verdict, std::string_view sql, std::string_view path) {
  std::string out;
  for (const Problem& problem : problems_of(verdict)) {
    const LineColumn at = locate(sql, problem.span.begin);
    out += one_line(cat(path, ':', at.line, ':', at.column, ": ", problem.text)) + '\n';
  }
  return out;
}

}  // namespace martlet::cli
